#include "cli/commands.h"

#include "cli/streams.h"
#include "lessons/course.h"
#include "model/recording.h"
#include "ui/app/dashboard.h"
#include "ui/terminal/terminal.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

ExitStatus fail(ExitStatus status, const Problem *problem) {
    say("%s", problem->text);
    return status;
}

static ExitStatus exit_status_of(const Tape *tape) {
    const Status status = tape->outcome.status;
    if (tape_abilities(tape).has_own_exit_status)
        return (ExitStatus)tape->outcome.exit_status;
    return status == STATUS_OK ? EXIT_OK : status == STATUS_DEADLOCK ? EXIT_DEADLOCK : EXIT_FAILED;
}

/* Starts the run, and its recording if it has one. The dashboard reads a recording back. */
static ExitStatus start(const Launcher *launcher, const Request *request, bool shown, Tape **tape,
                        Problem *problem) {
    const char *path = request->texts[OPTION_OUTPUT];
    Wst *file = path ? open_recording(path, problem) : NULL;
    if (path && !file)
        return EXIT_FAILED;
    if (file && shown && !wst_can_be_read(file)) {
        complain(problem, "cannot write %s: the dashboard records only to a regular file", path);
        wst_close(file);
        return EXIT_FAILED;
    }
    const size_t cap = shown ? HISTORY_CAP : file ? HISTORY_WRITE_ONLY : 0;
    *tape = launch(launcher, request, cap, problem);
    const int cause = request->program ? errno : 0;
    if (*tape && file)
        recording_start(*tape, file);
    else
        wst_close(file);
    return *tape             ? EXIT_OK
           : !cause          ? EXIT_FAILED
           : cause == ENOENT ? EXIT_NOT_FOUND
                             : EXIT_CANNOT_RUN;
}

static void tell_if_unrecorded(const Tape *tape) {
    if (tape->file && tape->file->kept_old)
        say("%s is left as it was: the run made no event", tape->file->path);
}

ExitStatus command_run(const Launcher *launcher, const Request *request) {
    Problem problem;
    Tape *tape = NULL;
    ExitStatus status = start(launcher, request, false, &tape, &problem);
    if (!tape)
        return fail(status, &problem);
    run_to_end(tape);
    const bool as_json = request->given[OPTION_JSON];
    print_report(tape, as_json, request->program && !as_json ? stderr : stdout);
    tell_if_unrecorded(tape);
    status = exit_status_of(tape);
    if (tape->file && !wst_is_sound(tape->file, &problem))
        status = fail(request->program && status ? status : EXIT_FAILED, &problem);
    tape_free(tape);
    if (!request->program || status > EXIT_SIGNALLED)
        die_of_interruption();
    return status;
}

/* ---- The dashboard ---- */

bool can_show(const Request *request) {
    Problem problem;
    if (!isatty(STDOUT_FILENO) || request->given[OPTION_JSON])
        return false;
    if (terminal_open(!request->given[OPTION_NO_MOUSE], &problem))
        return true;
    say("%s, so here is plain text instead", problem.text);
    return false;
}

bool show_dashboard(const Launcher *launcher, const Request *request, Tape **tape, uint64_t start,
                    Problem *problem) {
    const bool paused = request->command == COMMAND_OPEN || request->given[OPTION_PAUSED];
    const DashboardOptions options = {launcher, paused, start,
                                      (double)request->values[OPTION_SPEED]};
    return dashboard_show(tape, &options, problem);
}

ExitStatus show_tape(const Launcher *launcher, const Request *request, Tape *tape, uint64_t start) {
    Problem problem;
    const bool written = show_dashboard(launcher, request, &tape, start, &problem);
    terminal_close();
    const bool cut = tape->recording;
    const bool early = tape->source;
    if (launcher->output) {
        output_release(launcher->output);
        let_program_end(tape, terminal_stop_signal() ? terminal_stop_signal() : SIGTERM);
    }
    tape_stop(tape);

    /* To quit a workload part of the way through is no failure, but a deadlock counts from when it
     * happens. */
    ExitStatus status = exit_status_of(tape);
    if (request->command == COMMAND_OPEN)
        status = EXIT_OK;
    else if (!tape_abilities(tape).has_own_exit_status)
        status = state_is_stuck(&tape->latest) ? EXIT_DEADLOCK : early ? EXIT_OK : status;

    Problem loss;
    if (launcher->output && !output_close(launcher->output, &loss))
        status = fail(status ? status : EXIT_FAILED, &loss);
    if (!written || (tape->file && !wst_is_sound(tape->file, &problem)))
        status = fail(EXIT_FAILED, &problem);
    else if (cut && tape->file && tape_end(tape) && tape->outcome.status == STATUS_INCOMPLETE)
        say("%s is incomplete: the run was stopped after %s", tape->file->path,
            count_of(tape_end(tape), "event").text);
    tell_if_unrecorded(tape);
    tape_free(tape);
    if (!launcher->output || status > EXIT_SIGNALLED)
        die_of_interruption();
    return status;
}

ExitStatus command_show(const Launcher *launcher, const Request *request) {
    if (!can_show(request))
        return command_run(launcher, request);
    Problem problem;
    Launcher shown = *launcher;
    shown.output = request->program ? output_open(terminal_close, &problem) : NULL;
    Tape *tape = NULL;
    const bool ready = !request->program || shown.output;
    const ExitStatus status = ready ? start(&shown, request, true, &tape, &problem) : EXIT_FAILED;
    if (tape)
        return show_tape(&shown, request, tape, 0);
    terminal_close();
    if (shown.output)
        output_close(shown.output, &(Problem){""});
    return fail(status, &problem);
}

ExitStatus command_lesson(const Launcher *launcher, const Request *request) {
    Problem problem;
    if (can_show(request)) {
        const bool shown = course_show(request->lesson, launcher, &problem);
        terminal_close();
        die_of_interruption();
        return shown ? EXIT_OK : fail(EXIT_FAILED, &problem);
    }
    if (request->lesson < 0) {
        print_lessons(stdout);
        return EXIT_OK;
    }
    Slides *slides = slides_make(lessons[request->lesson], launcher, &problem);
    if (!slides)
        return fail(EXIT_FAILED, &problem);
    print_handout(slides, is_ascii_only(), stdout);
    slides_free(slides);
    return EXIT_OK;
}
