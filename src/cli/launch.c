#include "cli/launch.h"

#include "probe/probe.h"

#include <errno.h>
#include <inttypes.h>

Tape *launch(const char *program, const Request *request, size_t history_cap, Problem *problem) {
    const uint64_t *values = request->values;
    Heading heading = {.scheduler = "steal",
                       .seed = values[OPTION_SEED],
                       .workers = (unsigned)values[OPTION_WORKERS],
                       .clock = (Clock)values[OPTION_CLOCK],
                       .traced = !request->given[OPTION_NO_TRACE]};
    const int64_t figures[LABEL_VALUES] = {(int64_t)values[OPTION_SIZE],
                                           (int64_t)values[OPTION_THRESHOLD]};
    snprintf(heading.title, sizeof heading.title, "%.*s", TEXT_SIZE - 1,
             label_text(request->workload->title, figures, true).text);

    Phrase options[OPTION_COUNT];
    const char *arguments[OPTION_COUNT + 4] = {program, WORK_COMMAND, request->workload->name};
    size_t count = 3;
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        options[id] = request_argument(request, id);
        if (*options[id].text)
            arguments[count++] = options[id].text;
    }
    return tape_start(&heading, (char *const *)arguments, history_cap, problem);
}

/* The program is woken when its last job ends, and that is no part of the run. */
static uint64_t time_since(const Probe *probe, uint64_t start) {
    if (!probe->gate)
        return platform_nanoseconds() - start;
    return probe->gate->now > COST_WAKE ? probe->gate->now - COST_WAKE : 0;
}

static Status status_of(const ws_error *error) {
    if (!error)
        return STATUS_OK;
    return error->code == EDEADLK     ? STATUS_DEADLOCK
           : error->code == ECANCELED ? STATUS_CANCELLED
                                      : STATUS_FAILED;
}

bool work(const Request *request, Problem *problem) {
    const Probe *probe = probe_attach();
    if (!probe)
        return complain(problem, "%s is only for wsviz itself", WORK_COMMAND);
    const uint64_t *values = request->values;
    const Parameters parameters = {.size = values[OPTION_SIZE],
                                   .threshold = values[OPTION_THRESHOLD]};
    const ws_options options = {.workers = (unsigned)values[OPTION_WORKERS]};
    Outcome outcome = {0};
    uint64_t result = 0;

    ws_pool *pool = NULL;
    ws_error *error = ws_pool_create(&pool, &options);
    if (!error) {
        const uint64_t start = platform_nanoseconds();
        error = request->workload->run(pool, &parameters, &result);
        outcome.elapsed = time_since(probe, start);
    }
    ws_pool_destroy(pool);

    outcome.status = status_of(error);
    if (error)
        snprintf(outcome.text, sizeof outcome.text, "%s", error->message);
    else
        snprintf(outcome.text, sizeof outcome.text, "%" PRIu64, result);
    ws_error_free(error);
    probe->channel->outcome = outcome;
    return true;
}
