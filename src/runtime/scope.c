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
    const Scope *parent = ticket.parent;
    const bool is_fork = parent && ticket.owner;
    const uint64_t depth = parent ? WS_LOAD_(parent->depth, RELAXED) + 1 : ROOT_DEPTH;
    WS_STORE_(scope->task, ticket.slot, RELAXED);
    WS_STORE_(scope->base, deque_head(&worker->deque), RELAXED);
    WS_STORE_(scope->parent, ticket.parent, RELEASE);
    WS_STORE_(scope->depth, depth, RELAXED);
    scope->job = is_fork ? parent->job : (ws_job *)ticket.slot;
    scope->job_depth = is_fork ? parent->job_depth : depth;
    scope->root = parent ? parent->root : ticket.slot;
    scope->pool = is_fork ? parent->pool : scope->job->pool;
    scope->sound =
        parent && WS_LOAD_(cancellations, RELAXED) ? WS_LOAD_(parent->sound, RELAXED) : 0;
    WS_STORE_(worker->scope, scope, RELEASE);
    return scope;
}

/* Runs a task that this worker took, and tells whoever waits for it. */
void scope_run(Worker *worker, Ticket ticket) {
    Slot *slot = ticket.slot;
    if (ticket.owner || ((ws_job *)slot)->pool == worker->pool) /* a guest has no number there */
        WS_STORE_(slot->thief, (uint16_t)(worker->index + 1), RELAXED);
    Scope *scope = enter(worker, ticket);
    ws_error *error = task_run(worker, slot, slot_type(slot));
    if (ticket.parent && scope->sound && scope->sound != DOOMED)
        cancel_learn(ticket.parent, scope->sound);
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

void scope_destroy(Worker *worker) {
    for (Scope *scope = worker->bottom.inner; scope;) {
        Scope *inner = scope->inner;
        free(scope);
        scope = inner;
    }
}
