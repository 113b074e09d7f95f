/* The classic: add up a range by splitting it in two until the halves are small. */
#include "workloads/workload.h"

#include <errno.h>
#include <inttypes.h>

enum { ORDER, FAIL_AT }; /* its own options */
typedef enum { ORDER_BOTH, ORDER_ONE, ORDER_SERIAL } Order;

static const char *order_name(size_t index) {
    return (const char *[]){"both", "one", "serial", NULL}[index];
}

static inline uint64_t leaf(uint64_t lo, uint64_t hi, const Parameters *given) {
    if (lo <= given->own[FAIL_AT] && given->own[FAIL_AT] <= hi)
        ws_fail(EDOM, "cannot add %" PRIu64 ", as --fail-at asked", given->own[FAIL_AT]);
    return add_up(lo, hi);
}

/* Fork both halves, and join both. */
WS_TASK(uint64_t, sum, (uint64_t, lo), (uint64_t, hi), (const Parameters *, given)) {
    if (hi - lo <= given->threshold)
        return leaf(lo, hi, given);
    const uint64_t middle = lo + (hi - lo) / 2;
    ws_future(sum) left = ws_fork(sum, lo, middle, given);
    ws_future(sum) right = ws_fork(sum, middle + 1, hi, given);
    const uint64_t left_total = ws_join(sum, left);
    return left_total + ws_join(sum, right);
}

/* Fork one half and compute the other: as parallel, with half the tasks. */
WS_TASK(uint64_t, sum_one, (uint64_t, lo), (uint64_t, hi), (const Parameters *, given)) {
    if (hi - lo <= given->threshold)
        return leaf(lo, hi, given);
    const uint64_t middle = lo + (hi - lo) / 2;
    ws_future(sum_one) left = ws_fork(sum_one, lo, middle, given);
    const uint64_t right_total = ws_call(sum_one, middle + 1, hi, given);
    return ws_join(sum_one, left) + right_total;
}

/* The mistake: the join comes before the other half, so the two never run together. */
WS_TASK(uint64_t, sum_serial, (uint64_t, lo), (uint64_t, hi), (const Parameters *, given)) {
    if (hi - lo <= given->threshold)
        return leaf(lo, hi, given);
    const uint64_t middle = lo + (hi - lo) / 2;
    ws_future(sum_serial) left = ws_fork(sum_serial, lo, middle, given);
    const uint64_t left_total = ws_join(sum_serial, left);
    return left_total + ws_call(sum_serial, middle + 1, hi, given);
}

WS_LABEL(sum, task) {
    return range_label(task->lo, task->hi);
}

WS_LABEL(sum_one, task) {
    return range_label(task->lo, task->hi);
}

WS_LABEL(sum_serial, task) {
    return range_label(task->lo, task->hi);
}

static ws_error *run(ws_pool *pool, Trial *trial) {
    const Parameters *given = &trial->given;
    switch ((Order)given->own[ORDER]) {
    case ORDER_ONE:
        return ws_invoke(pool, sum_one, &trial->result, 0, given->size, given);
    case ORDER_SERIAL:
        return ws_invoke(pool, sum_serial, &trial->result, 0, given->size, given);
    default:
        return ws_invoke(pool, sum, &trial->result, 0, given->size, given);
    }
}

static bool is_right(const Trial *trial) {
    return trial->result == triangle(trial->given.size);
}

#define SPLIT                                                                                      \
    "sum(lo, hi):\n"                                                                               \
    "  if hi - lo <= threshold:\n"                                                                 \
    "    return add_up(lo, hi)\n"                                                                  \
    "  mid = (lo + hi) / 2\n"                                                                      \
    "  left = fork sum(lo, mid)\n"

const Workload sum_workload = {
    .name = "sum",
    .summary = "add up 0..size, splitting ranges longer than the threshold",
    .title = "sum 0..{}  threshold {}",
    .code = {SPLIT "  right = fork sum(mid+1, hi)\n"
                   "  total = join left\n"
                   "  return total + join right\n",
             SPLIT "  right = sum(mid+1, hi)\n"
                   "  return right + join left\n",
             SPLIT "  total = join left\n"
                   "  return total + sum(mid+1, hi)\n"},
    .default_size = 100000000,
    .default_threshold = 1000,
    .largest_size = 6074000999,
    .past_largest = "the sum would not fit in 64 bits",
    .options = {[ORDER] = {"order", "NAME", "fork both halves, or one, or join at once: serial",
                           order_name, .can_vary = true, .title_omits_preset = true},
                [FAIL_AT] = {"fail-at", "N", "the leaf that holds N fails", .preset = NEVER,
                             .past_size = "no leaf holds it"}},
    .run = run,
    .is_right = is_right,
};
