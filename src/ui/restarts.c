/* Saving the run on screen, and putting another in its place. */
#include "model/recording.h"
#include "ui/controls.h"

#include <unistd.h>

bool controls_watch_recording(Controls *controls) {
    const Tape *tape = controls->tape;
    if (tape->file && !*controls->failure->text && !wst_is_sound(tape->file, controls->failure))
        controls_tell(controls, phrase("%s", controls->failure->text));
    else if (controls->saving && !tape->recording && !tape->file->failure)
        controls_tell(controls, phrase("Saved as %s.", tape->file->path));
    else
        return false;
    controls->saving = false;
    return true;
}

static Wst *first_free_file(Problem *problem) {
    Phrase path = phrase("wsviz-1.wst");
    for (unsigned number = 2; access(path.text, F_OK) == 0; number++)
        path = phrase("wsviz-%u.wst", number);
    return wst_create(path.text, true, problem);
}

void controls_save(Controls *controls) {
    Tape *tape = controls->tape;
    if (tape->file && !tape->recording && !tape->file->failure) {
        controls_tell(controls, phrase("This run is already in %s.", tape->file->path));
        return;
    }
    if (!tape->file && history_start(tape->history)) {
        controls_tell(
            controls,
            phrase("The oldest events are gone, so this run cannot be saved. Use -o FILE."));
        return;
    }
    if (!tape->file) {
        Problem problem;
        Wst *file = first_free_file(&problem);
        if (!file) {
            controls_tell(controls, phrase("%s", problem.text));
            return;
        }
        recording_start(tape, file);
    }
    controls->saving = wst_is_sound(tape->file, controls->failure);
    controls_tell(controls,
                  controls->saving
                      ? phrase("Saving to %s: the run goes ahead to its end.", tape->file->path)
                      : phrase("%s", controls->failure->text));
}

static void put_away(Controls *controls) {
    controls->saving = false;
    tape_stop(controls->tape);
    controls_watch_recording(controls);
    if (!slides_own(controls->talk.slides, controls->tape))
        tape_free(controls->tape);
}

void controls_show(Controls *controls, Tape *tape, bool paused) {
    cursor_free(controls->cursor);
    if (controls->tape)
        put_away(controls);
    controls->tape = tape;
    controls->cursor = tape ? cursor_new(tape) : NULL;
    if (!tape)
        return;
    controls->settings.zoom = 0;
    controls->settings.row = NOBODY;
    playback_init(&controls->playback, controls->cursor, paused, controls->playback.speed);
    controls->selection =
        (Selection){smaller(controls->selection.worker, (int)tape->heading.workers - 1)};
}

void controls_restart(Controls *controls, Change change) {
    const Launcher *launcher = controls->launcher;
    const Tape *old = controls->tape;
    Problem problem;
    Tape *tape = launcher->start(launcher->context, old->heading.arguments, change, &problem);
    if (!tape) {
        controls_tell(controls, phrase("Cannot restart that way: %s.", problem.text));
        return;
    }
    if (old->recording)
        controls_tell(controls,
                      phrase("%s has the last run, as far as it got. This one is not recorded.",
                             old->file->path));
    controls->records = false;
    controls_show(controls, tape,
                  controls->playback.play == PLAY_PAUSED && !cursor_at_end(controls->cursor));
}
