/* The classic: add up a range by splitting it in two until the halves are small. */
#include "workloads/workload.h"

static uint64_t add_up(uint64_t lo, uint64_t hi) {
    uint64_t total = 0;
    for (uint64_t number = lo; number <= hi; number++) {
        total += number;
        KEEP(total);
    }
    ws_cost(hi - lo + 1);
    return total;
}

WS_TASK(uint64_t, sum, (uint64_t, lo), (uint64_t, hi), (uint64_t, threshold)) {
    if (hi - lo <= threshold)
        return add_up(lo, hi);
    const uint64_t middle = lo + (hi - lo) / 2;
    ws_future(sum) left = ws_fork(sum, lo, middle, threshold);
    ws_future(sum) right = ws_fork(sum, middle + 1, hi, threshold);
    const uint64_t left_total = ws_join(sum, left);
    return left_total + ws_join(sum, right);
}

WS_LABEL(sum, task) {
    return (ws_label){.format = "{}..{}",
                      .values = {(int64_t)task->lo, (int64_t)task->hi},
                      .size = task->hi - task->lo + 1};
}

static ws_error *run(ws_pool *pool, const Parameters *parameters, uint64_t *result) {
    return ws_invoke(pool, sum, result, 0, parameters->size, parameters->threshold);
}

const Workload sum_workload = {
    .name = "sum",
    .summary = "add up 0..size, splitting ranges longer than the threshold",
    .title = "sum 0..{}  threshold {}",
    .has = HAS_SIZE | HAS_THRESHOLD,
    .defaults = {.size = 100000000, .threshold = 1000},
    .largest_size = 6074000999,
    .past_largest = "the sum would not fit in 64 bits",
    .run = run,
};
