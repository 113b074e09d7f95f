/*
 * Ancestry. A fork records no parent: that would cost as much as the fork. Ancestry matters only
 * between workers, so it is recorded only where a task changes hands, in a Scope.
 */
#include "runtime/pool.h"

#include <stdlib.h>

static Scope *enter(Worker *worker, Ticket ticket) {
    Scope *outer = worker->scope;
    if (!outer->inner) {
        outer->inner = calloc(1, sizeof(Scope));
        if (!outer->inner)
            fatal("out of memory");
        outer->inner->outer = outer;
    }
    Scope *scope = outer->inner;
    WS_STORE_(scope->task, ticket.slot, RELAXED);
    WS_STORE_(scope->base, deque_head(&worker->deque), RELAXED);
    WS_STORE_(scope->parent, ticket.parent, RELEASE);
    WS_STORE_(scope->depth, ticket.parent ? WS_LOAD_(ticket.parent->depth, RELAXED) + 1 : 1,
              RELAXED);
    scope->job = ticket.owner ? ticket.parent->job : (ws_job *)ticket.slot;
    scope->checked = 0;
    scope->doomed = false;
    WS_STORE_(worker->scope, scope, RELEASE);
    return scope;
}

/* Runs a task that this worker took, and tells whoever waits for it. */
void scope_run(Worker *worker, Ticket ticket) {
    Slot *slot = ticket.slot;
    WS_STORE_(slot->thief, (uint16_t)(worker->index + 1), RELAXED);
    Scope *scope = enter(worker, ticket);
    ws_error *error = task_run(worker, slot, slot_type(slot));
    WS_STORE_(worker->scope, scope->outer, RELEASE);
    task_guard(worker);

    if (!ticket.owner) {
        job_finish(worker, (ws_job *)slot, error);
        return;
    }
    /* From this store on, the slot is its owner's again. */
    WS_STORE_(slot->state, slot_outcome(slot, error), SEQ_CST);
    wake_joiner(ticket.owner, slot);
}

/* The scope in which `owner` pushed `slot`. */
Scope *scope_holding(Worker *owner, const Slot *slot) {
    Scope *scope = WS_LOAD_(owner->scope, ACQUIRE);
    while (scope->outer && WS_LOAD_(scope->base, RELAXED) > slot)
        scope = scope->outer;
    return scope;
}

bool scope_descends(Scope *scope, const Slot *ancestor) {
    /* The scopes may be changing, so the depth bounds the walk. */
    for (uint64_t steps = WS_LOAD_(scope->depth, RELAXED); scope && steps; steps--) {
        if (WS_LOAD_(scope->task, RELAXED) == ancestor)
            return true;
        scope = WS_LOAD_(scope->parent, ACQUIRE);
    }
    return false;
}

/* Works out anew whether the running task, or an ancestor, is cancelled. */
bool scope_check(Worker *worker) {
    Scope *scope = worker->scope;
    scope->checked = WS_LOAD_(worker->pool->cancellations, SEQ_CST);
    scope->doomed = WS_LOAD_(worker->pool->cancelled, SEQ_CST);
    for (Scope *at = scope; at && at->task && !scope->doomed; at = at->parent)
        scope->doomed = WS_LOAD_(at->task->cancelled, SEQ_CST);
    return scope->doomed;
}

/* Cancels one task or, given NULL, all of them. */
void scope_cancel(ws_pool *pool, Slot *task) {
    if (task) {
        Thread *thread = this_thread();
        if (slot_finished(task) || WS_SHARED_(exchange_n, task->cancelled, true, __ATOMIC_SEQ_CST))
            return;
        trace_after(thread, task->id);
        trace(thread, EVENT_CANCEL, task->id, CANCEL_ASKED);
    } else {
        WS_STORE_(pool->cancelled, true, SEQ_CST);
    }
    WS_SHARED_(add_fetch, pool->cancellations, 1, __ATOMIC_SEQ_CST);
    for (unsigned i = 0; i < pool->count; i++)
        deque_raise_floor(&pool->workers[i].deque);
}

void scope_destroy(Worker *worker) {
    for (Scope *scope = worker->bottom.inner; scope;) {
        Scope *inner = scope->inner;
        free(scope);
        scope = inner;
    }
}
