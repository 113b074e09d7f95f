/* The demo programs. Each is one file, written against <wsviz.h> alone, and one row of the
 * catalogue. */
#ifndef WORKLOADS_WORKLOAD_H
#define WORKLOADS_WORKLOAD_H

#include <wsviz.h>

typedef struct {
    uint64_t size;
    uint64_t threshold;
} Parameters;

/* The parameters that a workload can have, a bit each. */
typedef enum {
    HAS_SIZE = 1 << 0,
    HAS_THRESHOLD = 1 << 1,
} Has;

typedef struct {
    const char *name;
    const char *summary;
    const char *title; /* a label's format, for the size and the threshold */
    unsigned has;
    Parameters defaults;
    uint64_t largest_size;
    const char *past_largest; /* what a larger size would do */
    /* Runs it, and checks its result where it can. */
    ws_error *(*run)(ws_pool *pool, const Parameters *parameters, uint64_t *result);
} Workload;

extern const Workload sum_workload, fib_workload;

/* The default is first, and NULL is last. */
extern const Workload *const workloads[];

/* Makes the compiler really compute a variable, and not replace a loop with a formula. */
#define KEEP(variable) __asm__("" : "+r"(variable))

#endif
