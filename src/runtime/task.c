#include "runtime/task.h"

#include "runtime/cancel.h"
#include "runtime/sleep.h"

#include <stdlib.h>

/* A guest's floor stays up, since those who cancel its job raise only their own pool's floors. */
void task_update_floor(Worker *worker) {
    if (!worker->has_fast_path)
        return;
    /* Lowering the floor may undo a canceller's raise, so it is followed by another look. */
    if (worker->error || worker->scope->pool != worker->pool || is_cancelled(worker->scope) ||
        (deque_lower_floor(&worker->deque) && is_cancelled(worker->scope)))
        deque_raise_floor(&worker->deque);
}

ws_error *task_run(Worker *worker, Slot *slot, const ws_type_ *type) {
    if (WS_LOAD_(slot->cancelled, SEQ_CST) || is_cancelled(worker->scope)) {
        watch_drop(&worker->watch, slot);
        return error_cancelled();
    }
    ws_error *const outer = worker->error;
    worker->error = NULL;
    task_update_floor(worker);
    const Begun begun = watch_begin(&worker->watch, slot);
    type->run(worker->end, deque_head(&worker->deque), slot->data);
    ws_error *const error = worker->error;
    watch_end(&worker->watch, begun, type, slot, error);
    worker->error = outer;
    task_update_floor(worker);
    return error;
}

/* ---- Scopes ---- */

static Scope *enter(Worker *worker, const Ticket *ticket, ws_pool *pool) {
    Scope *outer = worker->scope;
    if (!outer->inner) {
        outer->inner = calloc(1, sizeof(Scope));
        if (!outer->inner)
            fatal("out of memory");
        outer->inner->outer = outer;
    }
    Scope *scope = outer->inner;
    const Scope *parent = ticket->parent;
    WS_STORE_(scope->task, ticket->slot, RELAXED);
    WS_STORE_(scope->base, deque_head(&worker->deque), RELAXED);
    WS_STORE_(scope->parent, ticket->parent, RELEASE);
    WS_STORE_(scope->depth, parent ? WS_LOAD_(parent->depth, RELAXED) + 1 : ROOT_DEPTH, RELAXED);
    scope->job = parent && ticket->owner ? parent->job : scope;
    scope->root = parent ? parent->root : ticket->slot;
    scope->pool = pool;
    scope->checked = parent ? cancel_inherit(parent) : 0;
    WS_STORE_(worker->scope, scope, RELEASE);
    return scope;
}

ws_error *task_run_in_scope(Worker *worker, const Ticket *ticket, ws_pool *pool) {
    if (ticket->owner || pool == worker->pool) /* a guest has no number in the job's pool */
        WS_STORE_(ticket->slot->thief, (uint16_t)(worker->index + 1), RELAXED);
    Scope *scope = enter(worker, ticket, pool);
    ws_error *error = task_run(worker, ticket->slot, slot_type(ticket->slot));
    if (ticket->parent)
        cancel_bequeath(scope);
    WS_STORE_(worker->scope, scope->outer, RELEASE);
    if (scope->outer != &worker->bottom) /* an idle worker has no use for a floor */
        task_update_floor(worker);
    return error;
}

void task_run_stolen(Worker *worker, Ticket ticket) {
    ws_error *error = task_run_in_scope(worker, &ticket, ticket.parent->pool);
    /* From this store on, the slot is its owner's again. */
    WS_STORE_(ticket.slot->state, slot_outcome(ticket.slot, error), SEQ_CST);
    wake_joiner(ticket.owner, ticket.slot);
}

void task_free_scopes(Worker *worker) {
    for (Scope *scope = worker->bottom.inner, *inner; scope; scope = inner) {
        inner = scope->inner;
        free(scope);
    }
}

/* ---- What a task may ask ---- */

static void add_error(Worker *worker, ws_error *error) {
    worker->error = error_merge(worker->error, error);
    task_update_floor(worker);
}

void ws_fail(int code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_error(worker_calling(__func__), error_from(code, format, values));
    va_end(values);
}

bool ws_failed(void) {
    return this_worker && this_worker->error;
}

ws_error *ws_catch(void) {
    Worker *worker = worker_calling(__func__);
    ws_error *error = worker->error;
    worker->error = NULL;
    return error;
}

bool ws_cancelled(void) {
    Worker *worker = this_worker;
    if (worker)
        watch_enter(&worker->watch);
    if (!worker || !is_cancelled(worker->scope))
        return false;
    add_error(worker, error_cancelled());
    return true;
}

ws_status ws_poll_(const Slot *slot) {
    if (ws_paced_) /* model time must pass, or a loop that polls would never let another run */
        watch_spend(caller_watch(), COST_MISS);
    if (!slot_finished(slot))
        return WS_LOAD_(slot->cancelled, RELAXED) ? WS_CANCELLING : WS_PENDING;
    const ws_error *error = slot_error(slot);
    return !error ? WS_OK : error == error_cancelled() ? WS_CANCELLED : WS_FAILED;
}

const ws_error *ws_peek_error_(const Slot *slot) {
    return slot_error(slot);
}
