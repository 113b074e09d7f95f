/* The commands that read a recording. */
#include "cli/commands.h"
#include "cli/streams.h"
#include "model/recording.h"
#include "report/report.h"
#include "ui/views/scene.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The position that --at names, if it is given. False on bad usage. */
static bool find_position(const Tape *tape, const Request *request, uint64_t *position,
                          Problem *problem) {
    const char *text = request->texts[OPTION_AT];
    Goal goal;
    Problem why;
    if (!text)
        return true;
    if (!read_goal(text, tape->heading.clock, &goal, &why))
        return complain(problem, "--at: %s", why.text);
    *position = find_goal(tape, goal);
    return *position != NOT_YET ||
           complain(problem, "--at %.60s is past the end: the %srecording has %s, the last at %s",
                    text, tape->outcome.status == STATUS_INCOMPLETE ? "incomplete " : "",
                    count_of(tape_end(tape), "event").text,
                    duration(tape->latest.facts.time, tape->heading.clock).text);
}

static bool damaged(const Tape *tape, Problem *problem) {
    return complain(problem, "%s is damaged: its events do not add up", tape->file->path);
}

static bool print_frame(Tape *tape, const Request *request, uint64_t position, Problem *problem) {
    Cursor *cursor = cursor_new(tape);
    cursor_seek(cursor, position);
    const bool sound = !cursor->damaged;
    Scene scene = scene_at(cursor);
    scene.settings.view = (ViewId)request->values[OPTION_VIEW];
    Canvas canvas = {0};
    draw_screen(canvas_reset(&canvas, request->columns, request->rows), &scene);
    for (int y = 0; sound && y < canvas.height; y++) {
        char *row = canvas_row(&canvas, y, is_ascii_only());
        puts(row);
        free(row);
    }
    canvas_free(&canvas);
    cursor_free(cursor);
    return sound || damaged(tape, problem);
}

static bool export_to(Tape *tape, const Request *request, FILE *out, Problem *problem) {
    const bool as_csv = request->values[OPTION_FORMAT] == FORMAT_CSV;
    return (as_csv ? export_csv : export_perfetto)(tape, out) || damaged(tape, problem);
}

static bool export_tape(Tape *tape, const Request *request, Problem *problem) {
    const char *path = request->texts[OPTION_OUTPUT];
    if (!path || means_standard_output(path))
        return export_to(tape, request, stdout, problem);
    if (is_same_file(path, tape->file->draft.fd))
        return complain(problem, "%s is the recording itself, and would be lost", path);
    Draft draft;
    if (!draft_open(&draft, path))
        return complain(problem, "cannot write %s: %s", path, strerror(errno));
    FILE *out = fdopen(dup(draft.fd), "w");
    const bool sound = !out || export_to(tape, request, out, problem);
    int cause = !out || (ferror(out) | fclose(out)) ? errno : 0;
    if (sound && !cause)
        cause = draft_commit(&draft);
    draft_discard(&draft);
    draft_close(&draft);
    return cause ? complain(problem, "cannot write %s: %s", path, strerror(cause)) : sound;
}

/* Or the user might take an old recording for that of a run that was killed. */
static void tell_of_draft(const char *path) {
    char *draft = draft_find(path);
    if (draft)
        say("a later recording to %s is unfinished, and is in %s", path, draft);
    free(draft);
}

ExitStatus command_on_file(const Launcher *launcher, const Request *request) {
    Problem problem;
    const Command command = request->command;
    tell_of_draft(request->file);
    Tape *tape = recording_open(request->file,
                                command == COMMAND_REPORT || command == COMMAND_EXPORT, &problem);
    if (!tape)
        return fail(EXIT_FAILED, &problem);
    uint64_t position = command == COMMAND_FRAME ? tape_end(tape) : 0;
    if (!find_position(tape, request, &position, &problem)) {
        tape_free(tape);
        return fail(EXIT_USAGE, &problem);
    }
    if (command == COMMAND_OPEN && can_show(request))
        return show_tape(launcher, request, tape, position);

    bool done = true;
    if (command == COMMAND_FRAME)
        done = print_frame(tape, request, position, &problem);
    else if (command == COMMAND_EXPORT)
        done = export_tape(tape, request, &problem);
    else
        print_report(tape, request->given[OPTION_JSON], stdout);
    if (done && tape->outcome.status == STATUS_INCOMPLETE && command >= COMMAND_EXPORT)
        say("%s is incomplete: %s", request->file, tape->outcome.text);
    tape_free(tape);
    return done ? EXIT_OK : fail(EXIT_FAILED, &problem);
}
