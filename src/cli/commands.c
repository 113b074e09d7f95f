#include "cli/commands.h"

#include "cli/launch.h"
#include "model/recording.h"
#include "probe/platform.h"
#include "report/report.h"
#include "ui/dashboard.h"
#include "ui/terminal.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

ExitStatus fail(ExitStatus status, const Problem *problem) {
    fprintf(stderr, "wsviz: %s\n", printable(problem->text).text);
    return status;
}

static ExitStatus exit_status_of(const Tape *tape) {
    const Status status = tape->outcome.status;
    return status == STATUS_OK ? EXIT_OK : status == STATUS_DEADLOCK ? EXIT_DEADLOCK : EXIT_FAILED;
}

/* Starts the run, and its recording if it has one. The dashboard reads a recording back. */
static Tape *start(const char *program, const Request *request, bool shown, Problem *problem) {
    const char *path = request->texts[OPTION_OUTPUT];
    Wst *file = path ? wst_create(path, false, problem) : NULL;
    Tape *tape = NULL;
    if (file && shown && !file->regular)
        complain(problem, "cannot write %s: the dashboard records only to a regular file", path);
    else if (file || !path)
        tape = launch(program, request, shown || file ? HISTORY_CAP : 0, problem);
    if (tape && file)
        recording_start(tape, file);
    else
        wst_close(file);
    return tape;
}

/* ---- run ---- */

static volatile sig_atomic_t interruption;

static void on_interruption(int number) {
    interruption = number;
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

bool run_to_end(Tape *tape) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        if (signal(signals[i], on_interruption) == SIG_IGN)
            signal(signals[i], SIG_IGN);
    }
    const bool watched = isatty(STDERR_FILENO);
    const uint64_t start = platform_nanoseconds();
    uint64_t next_news = NS_PER_SECOND;
    while (tape->run && !interruption && !(tape->file && tape->file->failure)) {
        if (!tape_pump(tape, SIZE_MAX))
            tape_wait(tape);
        if (watched && platform_nanoseconds() - start >= next_news) {
            show_progress(tape, next_news);
            next_news += NS_PER_SECOND / 4;
        }
    }
    if (next_news > NS_PER_SECOND)
        fprintf(stderr, "\r%60s\r", "");
    tape_stop(tape);
    return !interruption;
}

ExitStatus command_run(const char *program, const Request *request) {
    Problem problem;
    Tape *tape = start(program, request, false, &problem);
    if (!tape)
        return fail(EXIT_FAILED, &problem);
    run_to_end(tape);
    (request->given[OPTION_JSON] ? report_json : report_text)(tape, stdout);
    const ExitStatus status = tape->file && !wst_is_sound(tape->file, &problem)
                                  ? fail(EXIT_FAILED, &problem)
                                  : exit_status_of(tape);
    tape_free(tape);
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

bool show_dashboard(const char *program, const Request *request, Tape **tape, uint64_t start,
                    Problem *problem) {
    const Launcher launcher = launcher_of(program);
    const DashboardOptions options = {
        &launcher, request->command == COMMAND_OPEN || request->given[OPTION_PAUSED], start,
        (double)request->values[OPTION_SPEED]};
    return dashboard_show(tape, &options, problem);
}

ExitStatus show_tape(const char *program, const Request *request, Tape *tape, uint64_t start) {
    const bool replay = request->command == COMMAND_OPEN;
    Problem problem;
    const bool written = show_dashboard(program, request, &tape, start, &problem);
    terminal_close();

    /* To quit part of the way through is no failure, but a deadlock counts from when it happens. */
    ExitStatus status = tape->run || replay ? EXIT_OK : exit_status_of(tape);
    for (unsigned w = 0; !replay && w < tape->latest.facts.workers; w++)
        status = tape->latest.workers[w].facts.stuck.is_stuck ? EXIT_DEADLOCK : status;
    const bool cut = tape->recording;
    tape_stop(tape);
    if (!written || (tape->file && !wst_is_sound(tape->file, &problem)))
        status = fail(EXIT_FAILED, &problem);
    else if (cut && tape->file && tape_end(tape))
        fprintf(stderr, "wsviz: %s is incomplete: the run was stopped after %s\n",
                printable(tape->file->path).text, count_of(tape_end(tape), "event").text);
    tape_free(tape);
    die_of_interruption();
    return status;
}

ExitStatus command_show(const char *program, const Request *request) {
    if (!can_show(request))
        return command_run(program, request);
    Problem problem;
    Tape *tape = start(program, request, true, &problem);
    if (tape)
        return show_tape(program, request, tape, 0);
    terminal_close();
    return fail(EXIT_FAILED, &problem);
}
