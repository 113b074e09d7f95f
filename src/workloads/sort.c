/* Quicksort: a task with no result, which splits unevenly and works before it forks. */
#include "workloads/workload.h"

#include <stdlib.h>

/* Moves the small items of lo..hi to the front, and returns the last place among them. */
static size_t partition(uint32_t *items, size_t lo, size_t hi) {
    const uint32_t pivot = items[lo + (hi - lo) / 2];
    ws_cost(hi - lo + 1);
    for (;; lo++, hi--) {
        while (items[lo] < pivot)
            lo++;
        while (items[hi] > pivot)
            hi--;
        if (lo >= hi)
            return hi;
        const uint32_t small = items[hi];
        items[hi] = items[lo];
        items[lo] = small;
    }
}

static void sort_alone(uint32_t *items, size_t lo, size_t hi) {
    while (lo < hi) {
        const size_t split = partition(items, lo, hi);
        sort_alone(items, lo, split);
        lo = split + 1;
    }
}

WS_ACTION(sort, (uint32_t *, items), (size_t, lo), (size_t, hi), (uint64_t, threshold)) {
    if (hi - lo <= threshold) {
        sort_alone(items, lo, hi);
        return;
    }
    const size_t split = partition(items, lo, hi);
    ws_future(sort) small = ws_fork(sort, items, lo, split, threshold);
    ws_call(sort, items, split + 1, hi, threshold);
    ws_join(sort, small);
}

WS_LABEL(sort, task) {
    return range_label(task->lo, task->hi);
}

static uint32_t item_at(uint64_t place) {
    return (uint32_t)(scramble(place) >> 32);
}

static void *prepare(const Parameters *given) {
    uint32_t *items = calloc(given->size + 1, sizeof *items);
    for (size_t i = 0; items && i < given->size; i++)
        items[i] = item_at(i);
    return items;
}

static ws_error *run(ws_pool *pool, Trial *trial) {
    const size_t last = trial->given.size ? trial->given.size - 1 : 0;
    return ws_invoke(pool, sort, NULL, trial->data, 0, last, trial->given.threshold);
}

/* They are in order, and are the items that there were. */
static bool is_right(const Trial *trial) {
    const uint32_t *items = trial->data;
    uint64_t difference = 0;
    for (size_t i = 0; i < trial->given.size; i++) {
        if (i > 0 && items[i - 1] > items[i])
            return false;
        difference += scramble(items[i]) - scramble(item_at(i));
    }
    return difference == 0;
}

const Workload sort_workload = {
    .name = "sort",
    .summary = "quicksort size numbers, splitting ranges longer than the threshold",
    .title = "sort {}  threshold {}",
    .code = {"sort(lo, hi):\n"
             "  if hi - lo <= threshold:\n"
             "    return sort_alone(lo, hi)\n"
             "  split = partition(lo, hi)\n"
             "  small = fork sort(lo, split)\n"
             "  sort(split+1, hi)\n"
             "  join small\n"},
    .default_size = 1000000,
    .default_threshold = 200,
    .largest_size = 1000000000,
    .past_largest = "the numbers would take over 4 GB",
    .no_result = "sorted",
    .prepare = prepare,
    .run = run,
    .is_right = is_right,
};
