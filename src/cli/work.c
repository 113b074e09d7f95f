/* The child's side of a built-in run. */
#include "cli/launch.h"

#include "probe/probe.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

/* Under the paced clock, waking the thread that waits for the last job is no part of the run. */
static uint64_t time_since(const Probe *probe, uint64_t start) {
    if (!probe->gate)
        return platform_nanoseconds() - start;
    return probe->gate->now > COST_WAKE ? probe->gate->now - COST_WAKE : 0;
}

static Status status_of(const ws_error *error) {
    return !error                     ? STATUS_OK
           : error->code == EDEADLK   ? STATUS_DEADLOCK
           : error->code == ECANCELED ? STATUS_CANCELLED
                                      : STATUS_FAILED;
}

static ws_error *run_trial(const Request *request, const Probe *probe, Trial *trial,
                           uint64_t *elapsed) {
    const Workload *workload = request->workload;
    if (workload->prepare && !(trial->data = workload->prepare(&trial->given)))
        return ws_error_new(ENOMEM, "out of memory for the data of %s", workload->name);
    const ws_options pool_options = {.workers = (unsigned)request->values[OPTION_WORKERS],
                                     .scheduler = (ws_scheduler)request->values[OPTION_SCHEDULER]};
    ws_pool *pool = NULL;
    ws_error *error = ws_pool_create(&pool, &pool_options);
    if (error)
        return error;
    const uint64_t start = platform_nanoseconds();
    error = workload->run(pool, trial);
    *elapsed = time_since(probe, start);
    ws_pool_destroy(pool);
    if (!error && !workload->is_right(trial))
        return ws_error_new(EDOM, "%s got a wrong result", workload->name);
    return error;
}

bool work(const Request *request, Problem *problem) {
    const Probe *probe = probe_attach("libwsviz");
    if (!probe)
        return complain(problem, "%s is only for wsviz itself", WORK_COMMAND);
    Trial trial = {request_parameters(request)};
    Outcome outcome = {0};
    ws_error *error = run_trial(request, probe, &trial, &outcome.elapsed);
    outcome.status = status_of(error);
    const char *words = error ? error->message : request->workload->no_result;
    if (words)
        snprintf(outcome.text, sizeof outcome.text, "%s", words);
    else
        snprintf(outcome.text, sizeof outcome.text, "%" PRIu64, trial.result);
    probe->channel->outcome = outcome;
    ws_error_free(error);
    free(trial.data);
    return true;
}
