/* Independent jobs, submitted together, which never fork. They share out one long sum in
 * proportion to their costs. This is where a fixed share for each worker goes wrong. */
#include "workloads/workload.h"

#include <stdlib.h>

#define NUMBERS UINT64_C(48000000)

enum { COSTS }; /* its own option */
enum { COSTS_EVEN, COSTS_SKEWED };

static const char *costs_name(size_t index) {
    return (const char *[]){"even", "skewed", NULL}[index];
}

WS_TASK(uint64_t, job, (uint64_t, place), (uint64_t, lo), (uint64_t, hi)) {
    (void)place;
    return add_up(lo, hi);
}

WS_LABEL(job, task) {
    return (ws_label){
        .format = "job {}", .values = {(int64_t)task->place}, .size = task->hi + 1 - task->lo};
}

static double cost_of(const Parameters *given, uint64_t place) {
    if (given->list)
        return (double)given->list[place - 1];
    return given->own[COSTS] == COSTS_SKEWED ? (double)place * (double)place : 1;
}

/* The jobs' arguments, and after them room for their handles. */
static void *prepare(const Parameters *given) {
    ws_arguments(job) *jobs = calloc(given->size + 1, sizeof *jobs + sizeof(ws_job *));
    double total = 0;
    for (uint64_t place = 1; place <= given->size; place++)
        total += cost_of(given, place);
    double so_far = 0;
    for (uint64_t place = 1, lo = 1; jobs && place <= given->size; place++) {
        so_far += cost_of(given, place);
        const uint64_t hi = (uint64_t)(so_far / total * NUMBERS);
        jobs[place - 1] = (ws_arguments(job)){place, lo, hi};
        lo = hi + 1;
    }
    return jobs;
}

static ws_error *run(ws_pool *pool, Trial *trial) {
    const size_t count = trial->given.size;
    if (trial->given.threshold == NEVER && count)
        return ws_invoke(pool, job, &trial->result, 1, 1, NUMBERS);
    ws_arguments(job) *arguments = trial->data;
    ws_job **jobs = (ws_job **)(arguments + count);
    ws_submit_all(pool, job, jobs, arguments, count);
    ws_error *failure = NULL;
    for (size_t i = 0; i < count; i++) {
        uint64_t total = 0;
        const ws_error *error = ws_job_result(job, jobs[i], &total);
        if (error && !failure)
            failure = ws_error_new(error->code, "job %zu: %s", i + 1, error->message);
        trial->result += total;
        ws_job_release(jobs[i]);
    }
    return failure;
}

static bool is_right(const Trial *trial) {
    return trial->result == (trial->given.size ? triangle(NUMBERS) : 0);
}

const Workload batch_workload = {
    .name = "batch",
    .summary = "size independent jobs, submitted together",
    .title = "batch of {}",
    .code = {"job(lo, hi):\n"
             "  return add_up(lo, hi)\n"},
    .default_size = 48,
    .largest_size = 10000000,
    .past_largest = "the jobs would take gigabytes",
    .options = {[COSTS] = {"costs", "COSTS", "even, skewed, or a list such as 8,1,1,1", costs_name,
                           .list_of = "cost", .list_for = "job"}},
    .prepare = prepare,
    .run = run,
    .is_right = is_right,
};
