#include "cli/commands.h"

#include "cli/launch.h"
#include "probe/platform.h"
#include "report/report.h"
#include "ui/dashboard.h"
#include "ui/terminal.h"

#include <signal.h>
#include <unistd.h>

ExitStatus fail(ExitStatus status, const Problem *problem) {
    fprintf(stderr, "wsviz: %s\n", printable(problem->text).text);
    return status;
}

static ExitStatus exit_status_of(const Tape *tape) {
    const Status status = tape->outcome.status;
    return status == STATUS_OK ? EXIT_OK : status == STATUS_DEADLOCK ? EXIT_DEADLOCK : EXIT_FAILED;
}

/* Ends as the signal would have ended it, now that all is tidy. */
static void die_of(int number) {
    fflush(NULL);
    signal(number, SIG_DFL);
    raise(number);
}

/* ---- run ---- */

static volatile sig_atomic_t interruption;

static void on_interruption(int number) {
    interruption = number;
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

static void run_to_end(Tape *tape) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        if (signal(signals[i], on_interruption) == SIG_IGN)
            signal(signals[i], SIG_IGN);
    }
    const bool watched = isatty(STDERR_FILENO);
    const uint64_t start = platform_nanoseconds();
    uint64_t next_news = NS_PER_SECOND;
    while (tape->run && !interruption) {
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
}

ExitStatus command_run(const char *program, const Request *request) {
    Problem problem;
    Tape *tape = launch(program, request, 0, &problem);
    if (!tape)
        return fail(EXIT_FAILED, &problem);
    run_to_end(tape);
    (request->given[OPTION_JSON] ? report_json : report_text)(tape, stdout);
    const ExitStatus status = exit_status_of(tape);
    tape_free(tape);
    if (interruption)
        die_of(interruption);
    return status;
}

/* ---- The dashboard ---- */

typedef struct {
    const char *program;
    Request request;
} Restarter;

static bool change(Request *request, Action action, Problem *problem) {
    const uint64_t workers = request->values[OPTION_WORKERS];
    const uint64_t threshold = request->values[OPTION_THRESHOLD];
    switch (action) {
    case ACTION_MORE_WORKERS:
        return request_set(request, OPTION_WORKERS, workers + 1, problem);
    case ACTION_FEWER_WORKERS:
        return request_set(request, OPTION_WORKERS, workers - 1, problem);
    case ACTION_DOUBLE_THRESHOLD:
        return request_set(request, OPTION_THRESHOLD, threshold ? 2 * threshold : 1, problem);
    case ACTION_HALVE_THRESHOLD:
        return request_set(request, OPTION_THRESHOLD, threshold / 2, problem);
    default:
        return true;
    }
}

static Tape *restart(void *context, Action action, Problem *problem) {
    Restarter *restarter = context;
    Request request = restarter->request;
    Tape *tape = change(&request, action, problem)
                     ? launch(restarter->program, &request, HISTORY_CAP, problem)
                     : NULL;
    if (tape)
        restarter->request = request;
    return tape;
}

ExitStatus command_show(const char *program, const Request *request) {
    Problem problem;
    if (!isatty(STDOUT_FILENO) || request->given[OPTION_JSON])
        return command_run(program, request);
    if (!terminal_open(request->given[OPTION_ASCII], &problem)) {
        fprintf(stderr, "wsviz: %s, so here is the report instead\n", printable(problem.text).text);
        return command_run(program, request);
    }
    Restarter restarter = {program, *request};
    const DashboardOptions options = {request->given[OPTION_PAUSED],
                                      (double)request->values[OPTION_SPEED], restart, &restarter};
    Tape *tape = restart(&restarter, ACTION_RESTART, &problem);
    if (tape)
        dashboard_show(&tape, &options);
    terminal_close();
    if (!tape)
        return fail(EXIT_FAILED, &problem);

    /* To quit part of the way through is no failure. */
    const ExitStatus status = tape->run ? EXIT_OK : exit_status_of(tape);
    tape_free(tape);
    if (terminal_stop_signal())
        die_of(terminal_stop_signal());
    return status;
}
