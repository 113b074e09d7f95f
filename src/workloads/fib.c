/* Fibonacci numbers the slow way: almost no work but the forks themselves. */
#include "workloads/workload.h"

enum { LEAF_COST = 10 };

__attribute__((noinline)) static uint64_t fib_alone(uint64_t n) {
    return n < 2 ? n : fib_alone(n - 1) + fib_alone(n - 2);
}

/* How many calls of fib_alone(n) are leaves: that is fib(n + 1). */
static uint64_t leaves(uint64_t n) {
    uint64_t count = 1;
    for (uint64_t before = 0; n > 0; n--) {
        count += before;
        before = count - before;
    }
    return count;
}

WS_TASK(uint64_t, fib, (uint64_t, n), (uint64_t, threshold)) {
    if (n < 2) {
        ws_cost(LEAF_COST);
        return n;
    }
    if (n <= threshold) {
        ws_cost(LEAF_COST * leaves(n));
        return fib_alone(n);
    }
    ws_future(fib) first = ws_fork(fib, n - 1, threshold);
    const uint64_t second = ws_call(fib, n - 2, threshold);
    return ws_join(fib, first) + second;
}

WS_LABEL(fib, task) {
    return (ws_label){.format = "fib({})", .values = {(int64_t)task->n}, .size = leaves(task->n)};
}

static ws_error *run(ws_pool *pool, Trial *trial) {
    return ws_invoke(pool, fib, &trial->result, trial->given.size, trial->given.threshold);
}

static bool is_right(const Trial *trial) {
    return trial->result == (trial->given.size ? leaves(trial->given.size - 1) : 0);
}

const Workload fib_workload = {
    .name = "fib",
    .summary = "fib(size): fork n-1 and call n-2, while n is over the threshold",
    .title = "fib({})  threshold {}",
    .code = {"fib(n):\n"
             "  if n <= threshold:\n"
             "    return fib_alone(n)\n"
             "  first = fork fib(n - 1)\n"
             "  second = fib(n - 2)\n"
             "  return second + join first\n"},
    .default_size = 35,
    .default_threshold = 12,
    .largest_size = 85,
    .past_largest = "its model time would not fit in 63 bits",
    .run = run,
    .is_right = is_right,
};
