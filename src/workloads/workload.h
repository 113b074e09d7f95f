/* The demo programs. Each is one file, written against <wsviz.h> alone, and one row of the
 * catalogue. */
#ifndef WORKLOADS_WORKLOAD_H
#define WORKLOADS_WORKLOAD_H

#include <wsviz.h>

typedef enum { ORDER_BOTH, ORDER_ONE, ORDER_SERIAL, ORDER_COUNT } Order;
typedef enum { TREE_SMALL, TREE_TINY, TREE_T1, TREE_T3, TREE_T3L, TREE_COUNT } Tree;
typedef enum { COSTS_EVEN, COSTS_SKEWED, COSTS_LISTED } Costs;

#define NEVER UINT64_MAX

typedef struct {
    uint64_t size;
    uint64_t threshold; /* NEVER asks any workload for its plain serial code */
    uint64_t fail_at;   /* or NEVER */
    Order order;
    Tree tree;
    Costs costs;
    const uint64_t *listed_costs; /* `size` of them */
} Parameters;

/* The parameters that a workload can have, a bit each. */
typedef enum {
    HAS_SIZE = 1 << 0,
    HAS_THRESHOLD = 1 << 1,
    HAS_FAIL_AT = 1 << 2,
    HAS_ORDER = 1 << 3,
    HAS_TREE = 1 << 4,
    HAS_COSTS = 1 << 5,
} Has;

/* One run of a workload. */
typedef struct {
    Parameters given;
    void *data; /* from `prepare`; the caller frees it */
    uint64_t result;
} Trial;

typedef struct {
    const char *name;
    const char *summary;
    const char *title; /* a label's format, for the size and the threshold */
    /* The task in a few narrow lines, for each order that it has. The screen finds its place by the
     * words fork, join and cancel; a leaf ends at the first return, and other tasks at the last
     * line. */
    const char *code[ORDER_COUNT];
    unsigned has;
    uint64_t default_size, default_threshold;
    uint64_t largest_size;
    const char *past_largest; /* what a larger size would do */
    const char *no_result;    /* what to say instead, if it has none */
    /* Optional, and not timed: makes the trial's data. NULL if memory ran out. */
    void *(*prepare)(const Parameters *given);
    ws_error *(*run)(ws_pool *pool, Trial *trial);
    bool (*is_right)(const Trial *trial);
} Workload;

extern const Workload sum_workload, fib_workload, queens_workload, sort_workload, uts_workload,
    search_workload, batch_workload;

/* The default is first, and NULL is last. */
extern const Workload *const workloads[];

/* The sum of lo..hi, the slow way, at a tick a number. */
static inline uint64_t add_up(uint64_t lo, uint64_t hi) {
    uint64_t total = 0;
#pragma GCC unroll 4
    for (uint64_t number = lo; number < hi + 1; number++) {
        total += number;
        __asm__("" : "+r"(total)); /* or the compiler would swap the loop for a formula */
    }
    ws_cost(hi - lo + 1);
    return total;
}

/* The sum of 0..last, by that formula. */
static inline uint64_t triangle(uint64_t last) {
    return last % 2 ? (last + 1) / 2 * last : last / 2 * (last + 1);
}

static inline ws_label range_label(uint64_t lo, uint64_t hi) {
    return (ws_label){
        .format = "{}..{}", .values = {(int64_t)lo, (int64_t)hi}, .size = hi - lo + 1};
}

/* Mixes the bits of a number, one to one: a stand-in for data. */
static inline uint64_t scramble(uint64_t number) {
    number = (number + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return (number ^ number >> 32) * UINT64_C(0x9e3779b97f4a7c15);
}

#endif
