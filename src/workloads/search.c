/* Look for the one number that has a given hash. Whoever finds it cancels all the rest. */
#include "workloads/workload.h"

#include <errno.h>

typedef struct {
    uint64_t wanted;
    uint64_t threshold;
    uint64_t found; /* written by the one task that finds it */
} Query;

static void look(uint64_t lo, uint64_t hi, Query *query) {
    const uint64_t stretch = 4096; /* a long leaf asks this often whether to stop */
    for (uint64_t number = lo; number <= hi; number++) {
        if ((number - lo) % stretch == 0 && ws_cancelled())
            return;
        ws_cost(1);
        if (scramble(number) == query->wanted) {
            query->found = number;
            ws_cancel_job();
            return;
        }
    }
}

WS_ACTION(search, (uint64_t, lo), (uint64_t, hi), (Query *, query)) {
    if (hi - lo <= query->threshold) {
        look(lo, hi, query);
        return;
    }
    const uint64_t middle = lo + (hi - lo) / 2;
    ws_future(search) left = ws_fork(search, lo, middle, query);
    ws_call(search, middle + 1, hi, query);
    ws_join(search, left);
}

WS_LABEL(search, task) {
    return range_label(task->lo, task->hi);
}

static uint64_t target(const Parameters *given) {
    return given->size / 100 * 77;
}

static ws_error *run(ws_pool *pool, Trial *trial) {
    Query query = {scramble(target(&trial->given)), trial->given.threshold, NEVER};
    ws_error *error = ws_invoke(pool, search, NULL, 0, trial->given.size, &query);
    trial->result = query.found;
    if (!error || error->code != ECANCELED)
        return error;
    ws_error_free(error); /* here, to be cancelled is to succeed */
    return NULL;
}

static bool is_right(const Trial *trial) {
    return trial->result == target(&trial->given);
}

const Workload search_workload = {
    .name = "search",
    .summary = "find one number in 0..size by its hash, then cancel the rest",
    .title = "search 0..{}  threshold {}",
    .code = {"search(lo, hi):\n"
             "  if hi - lo <= threshold:\n"
             "    if found: cancel the job\n"
             "    return\n"
             "  mid = (lo + hi) / 2\n"
             "  left = fork search(lo, mid)\n"
             "  search(mid+1, hi)\n"
             "  join left\n"},
    .default_size = 100000000,
    .default_threshold = 1000,
    .largest_size = UINT64_C(1000000000000000),
    .past_largest = "the search would take weeks",
    .run = run,
    .is_right = is_right,
};
