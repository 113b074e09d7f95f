/* What the tests of the library share. */
#ifndef SUPPORT_POOLS_H
#define SUPPORT_POOLS_H

#include "support/areas.h"

#include <sched.h>
#include <stdatomic.h>
#include <wsviz.h>

static inline void assert_no_error(const ws_error *error) {
    ck_assert_msg(!error, "%s", error ? error->message : "");
}

static inline ws_pool *new_pool(unsigned workers, ws_scheduler scheduler) {
    ws_pool *pool = NULL;
    assert_no_error(ws_pool_create(&pool, &(ws_options){workers, scheduler}));
    return pool;
}

/* The test's own deadline ends a wait that never does. */
static inline void wait_for(const atomic_int *count, int value) {
    while (atomic_load(count) < value)
        sched_yield();
}

static inline void wait_until_active(ws_pool *pool, unsigned workers) {
    while (ws_pool_counters(pool).active != workers)
        sched_yield();
}

#endif
