#include "cli/commands.h"

#include "cli/launch.h"
#include "model/recording.h"
#include "probe/platform.h"
#include "report/report.h"
#include "ui/dashboard.h"
#include "ui/terminal.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

ExitStatus fail(ExitStatus status, const Problem *problem) {
    fprintf(stderr, "wsviz: %s\n", printable(problem->text).text);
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
    Wst *file = path ? wst_create(path, false, problem) : NULL;
    if (path && !file)
        return EXIT_FAILED;
    if (file && shown && !file->regular) {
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

/* ---- run ---- */

static volatile sig_atomic_t interruption, interruptions, from_terminal;

static void on_interruption(int number, siginfo_t *origin, void *context) {
    (void)context;
    interruption = number;
    interruptions++;
    from_terminal = origin->si_code > 0;
}

static void catch_interruptions(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(signals[i],
                      &(struct sigaction){.sa_sigaction = on_interruption,
                                          .sa_flags = SA_SIGINFO | SA_RESTART},
                      NULL);
    }
}

void die_of_interruption(void) {
    const int number = interruption ? interruption : terminal_stop_signal();
    if (!number)
        return;
    fflush(NULL);
    signal(number, SIG_DFL);
    raise(number);
}

static void show_progress(const Tape *tape, uint64_t nanoseconds) {
    const State *state = &tape->latest;
    fprintf(stderr, "\r%s s", with_commas(nanoseconds / NS_PER_SECOND).text);
    if (tape->heading.traced)
        fprintf(stderr, ", %s", count_of(tape_end(tape), "event").text);
    if (state->facts.total_size)
        fprintf(stderr, ", %.0f%%",
                100 * (double)state_advance(state) / (double)state->facts.total_size);
}

static void pump(Tape *tape) {
    if (!tape_pump(tape, SIZE_MAX))
        tape_wait(tape);
}

/* A program gets the signal too, and has a while to end in its own way. */
static void pass_on_interruption(Tape *tape) {
    const uint64_t deadline = platform_nanoseconds() + 3 * NS_PER_SECOND;
    const sig_atomic_t so_far = interruptions;
    if (tape->run)
        run_interrupt(tape->run, from_terminal ? 0 : interruption);
    while (tape->run && interruptions == so_far && platform_nanoseconds() < deadline)
        pump(tape);
}

bool run_to_end(Tape *tape) {
    catch_interruptions();
    const bool is_program = tape->heading.is_program;
    const bool watched = isatty(STDERR_FILENO) && !is_program; /* which has the terminal */
    const uint64_t start = platform_nanoseconds();
    uint64_t next_news = NS_PER_SECOND;
    while (tape->run && !interruption && (is_program || !tape->file || !tape->file->failure)) {
        pump(tape);
        if (watched && platform_nanoseconds() - start >= next_news) {
            show_progress(tape, next_news);
            next_news += NS_PER_SECOND / 4;
        }
    }
    if (next_news > NS_PER_SECOND)
        fprintf(stderr, "\r%60s\r", "");
    if (is_program && interruption)
        pass_on_interruption(tape);
    tape_stop(tape);
    return !interruption;
}

ExitStatus command_run(const char *program, const Request *request) {
    Problem problem;
    Tape *tape = NULL;
    ExitStatus status = start(&(Program){program, request}, false, &tape, &problem);
    if (!tape)
        return fail(status, &problem);
    run_to_end(tape);
    if (request->given[OPTION_JSON])
        report_json(tape, stdout);
    else
        report_text(tape, request->program ? stderr : stdout);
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
    if (terminal_open(request->given[OPTION_ASCII], !request->given[OPTION_NO_MOUSE], &problem))
        return true;
    fprintf(stderr, "wsviz: %s, so here is plain text instead\n", printable(problem.text).text);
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
    else if (cut && tape->file && tape_end(tape))
        fprintf(stderr, "wsviz: %s is incomplete: the run was stopped after %s\n",
                printable(tape->file->path).text, count_of(tape_end(tape), "event").text);
    tape_free(tape);
    die_of_interruption();
    return status;
}

ExitStatus command_show(const char *wsviz, const Request *request) {
    if (!can_show(request))
        return command_run(wsviz, request);
    Problem problem;
    const Program program = {wsviz, request, request->program ? output_open(&problem) : NULL};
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
