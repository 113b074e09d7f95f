#include "cli/commands.h"

#include "cli/launch.h"
#include "cli/streams.h"
#include "model/recording.h"
#include "ui/app/dashboard.h"
#include "ui/terminal/terminal.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

ExitStatus fail(ExitStatus status, const Problem *problem) {
    say("%s", problem->text);
    return status;
}

static ExitStatus exit_status_of(const Tape *tape) {
    const Status status = tape->outcome.status;
    if (tape->heading.is_program)
        return (ExitStatus)tape->outcome.exit_status;
    return status == STATUS_OK ? EXIT_OK : status == STATUS_DEADLOCK ? EXIT_DEADLOCK : EXIT_FAILED;
}

/* Starts the run, and its recording if it has one. The dashboard reads a recording back. */
static ExitStatus start(const Program *program, bool shown, Tape **tape, Problem *problem) {
    const Request *request = program->request;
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
    *tape = request->program ? program_start(program, &request->steering, cap, problem)
                             : launch(program->wsviz, request, cap, problem);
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

ExitStatus command_run(const char *program, const Request *request) {
    Problem problem;
    Tape *tape = NULL;
    ExitStatus status = start(&(Program){program, request}, false, &tape, &problem);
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

bool show_dashboard(const Program *program, Tape **tape, uint64_t start, Problem *problem) {
    const Request *request = program->request;
    const Launcher launcher =
        request->program ? program_launcher(program) : launcher_of(program->wsviz);
    const DashboardOptions options = {&launcher, program->output,
                                      request->command == COMMAND_OPEN ||
                                          request->given[OPTION_PAUSED],
                                      start, (double)request->values[OPTION_SPEED]};
    return dashboard_show(tape, &options, problem);
}

ExitStatus show_tape(const Program *program, Tape *tape, uint64_t start) {
    Problem problem;
    const bool written = show_dashboard(program, &tape, start, &problem);
    terminal_close();
    const bool cut = tape->recording;
    const bool early = tape->run;
    if (program->output) {
        output_release(program->output);
        let_program_end(tape, terminal_stop_signal() ? terminal_stop_signal() : SIGTERM);
    }
    tape_stop(tape);

    /* To quit a workload part of the way through is no failure, but a deadlock counts from when it
     * happens. */
    ExitStatus status = exit_status_of(tape);
    if (program->request->command == COMMAND_OPEN)
        status = EXIT_OK;
    else if (!tape->heading.is_program)
        status = state_is_stuck(&tape->latest) ? EXIT_DEADLOCK : early ? EXIT_OK : status;

    Problem loss;
    if (program->output && !output_close(program->output, &loss))
        status = fail(status ? status : EXIT_FAILED, &loss);
    if (!written || (tape->file && !wst_is_sound(tape->file, &problem)))
        status = fail(EXIT_FAILED, &problem);
    else if (cut && tape->file && tape_end(tape) && tape->outcome.status == STATUS_INCOMPLETE)
        say("%s is incomplete: the run was stopped after %s", tape->file->path,
            count_of(tape_end(tape), "event").text);
    tell_if_unrecorded(tape);
    tape_free(tape);
    if (!program->output || status > EXIT_SIGNALLED)
        die_of_interruption();
    return status;
}

ExitStatus command_show(const char *wsviz, const Request *request) {
    if (!can_show(request))
        return command_run(wsviz, request);
    Problem problem;
    const Program program = {wsviz, request,
                             request->program ? output_open(terminal_close, &problem) : NULL};
    Tape *tape = NULL;
    const ExitStatus status =
        request->program && !program.output ? EXIT_FAILED : start(&program, true, &tape, &problem);
    if (tape)
        return show_tape(&program, tape, 0);
    terminal_close();
    if (program.output)
        output_close(program.output, &(Problem){""});
    return fail(status, &problem);
}
