/*
 * Cancellation. To cancel a task is only to mark it. Its descendants find that out for themselves,
 * by looking up through their scopes, and they look only when the count of cancellations has moved.
 *
 * Three things keep those looks short. A scope passes on what it knows, to its children when they
 * begin and to its parent when it ends. The depths of the latest cancellations are kept, and no
 * look goes higher than those. And a job at the root is one step from every scope.
 */
#pragma once

#include "runtime/worker.h"

#define CANCELLED UINT64_MAX

extern uint64_t cancellations; /* so far, in all pools */

/* Cancels one task, which is at that depth, or given NULL all of the pool's. */
void cancel_task(ws_pool *pool, Slot *task, uint64_t depth);

/* Counts the cancellation of a task that has been marked. */
void cancel_count(uint64_t depth);

/* The `checked` of a new child of this scope; and what a child that ends tells its parent. */
uint64_t cancel_inherit(const Scope *parent);
void cancel_bequeath(const Scope *scope);

bool cancel_check(Scope *scope);

/* Whether the scope's task, or an ancestor, is cancelled. */
static inline bool is_cancelled(Scope *scope) {
    const uint64_t count = WS_LOAD_(cancellations, SEQ_CST);
    return count && WS_LOAD_(scope->checked, RELAXED) != count && cancel_check(scope);
}
