/* Saving the run on screen, and putting another in its place. */
#include "model/recording.h"
#include "ui/app/overlay.h"

#include <errno.h>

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
    for (unsigned number = 1;; number++) {
        Wst *file = wst_create(phrase("wsviz-%u.wst", number).text, true, problem);
        if (file || errno != EEXIST)
            return file;
    }
}

Phrase controls_save(Controls *controls) {
    Tape *tape = controls->tape;
    if (tape->file && tape->file->kept_old)
        return phrase("This run made no event, so there is nothing to save.");
    if (tape->file && !tape->recording && !tape->file->failure)
        return phrase("This run is already in %s.", tape->file->path);
    if (!tape->file && history_start(tape->history))
        return phrase("The oldest events are gone, so this run cannot be saved. Use -o FILE.");
    if (!tape->file) {
        Problem problem;
        Wst *file = first_free_file(&problem);
        if (!file)
            return phrase("%s", problem.text);
        recording_start(tape, file);
    }
    controls->saving = wst_is_sound(tape->file, controls->failure);
    return controls->saving
               ? phrase("Saving to %s: the run goes ahead to its end.", tape->file->path)
               : phrase("%s", controls->failure->text);
}

static void put_away(Controls *controls) {
    controls->saving = false;
    tape_stop(controls->tape);
    controls_watch_recording(controls);
    if (controls->tape != controls->borrowed)
        tape_free(controls->tape);
}

static void start_cursor(Controls *controls, bool paused) {
    Tape *tape = controls->tape;
    controls->cursor = cursor_new(tape);
    controls->tape_restarts = tape->restarts;
    controls->settings.zoom = 0;
    controls->settings.row = NOBODY;
    playback_init(&controls->playback, controls->cursor, paused, controls->playback.speed);
    controls->selection =
        (Selection){smaller(controls->selection.worker, (int)tape->heading.workers - 1)};
}

void controls_show(Controls *controls, Tape *tape, bool paused) {
    cursor_free(controls->cursor);
    controls->cursor = NULL;
    if (controls->tape)
        put_away(controls);
    controls->tape = tape;
    if (tape)
        start_cursor(controls, paused);
}

bool controls_may(Controls *controls, Action action) {
    const bool reruns = action == ACTION_RESTART || action == ACTION_INSIDE ||
                        action == ACTION_ROB ||
                        (action == ACTION_ENTER && !views[controls->settings.view]->destination &&
                         controls->selection.worker != NOBODY);
    const bool changes = action == ACTION_MENU ||
                         (action >= ACTION_MORE_WORKERS && action <= ACTION_HALVE_THRESHOLD);
    const bool steers = reruns && action != ACTION_RESTART;
    const Tape *tape = controls->tape;
    const Abilities run = tape_abilities(tape);
    if (steers && (controls->may_steer || !run.can_be_steered))
        return true; /* the user has agreed already, or steering will refuse for itself */
    if ((changes && !run.can_be_changed) || (reruns && !run.can_run_again)) {
        controls_tell(controls, phrase(changes ? "A program chooses its own workload and pool."
                                               : "A recording cannot start its program again."));
        return false;
    }
    if (!run.has_side_effects || !(reruns || (action == ACTION_QUIT && tape->source)))
        return true;
    controls->overlay = &confirm_overlay;
    controls->asked = action;
    return false;
}

void controls_follow_tape(Controls *controls) {
    if (controls->tape_restarts == controls->tape->restarts)
        return;
    cursor_free(controls->cursor);
    start_cursor(controls, controls->playback.play == PLAY_PAUSED);
}

bool controls_end_program(Controls *controls) {
    const bool ended =
        !tape_abilities(controls->tape).has_side_effects || await_program_end(controls->tape);
    controls_follow_tape(controls);
    return ended;
}

void controls_restart(Controls *controls, Change change) {
    const Launcher *launcher = controls->launcher;
    const Tape *old = controls->tape;
    Problem problem;
    const bool paused = controls->playback.play == PLAY_PAUSED && !cursor_at_end(controls->cursor);
    const bool was_recording = old->recording;
    if (!controls_end_program(controls))
        return;
    Tape *tape = launcher->restart(launcher, old, change, &problem);
    if (!tape) {
        controls_tell(controls, phrase("Cannot restart that way: %s.", problem.text));
        return;
    }
    if (was_recording && tape_end(old))
        controls_tell(controls,
                      phrase("%s has the last run, as far as it got. This one is not recorded.",
                             old->file->path));
    controls->records = false;
    controls_show(controls, tape, paused);
}
