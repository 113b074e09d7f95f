/*
 * Forks and joins that left the fast path, and failure.
 *
 * A failure costs the fast path nothing. It waits in `worker->error` with the floor raised. When
 * the failed task returns to a joiner that had called it directly, the error simply stays, and is
 * now the joiner's. Every later join takes the slow path, where task_run sets the error aside.
 */
#define WS_RARE_
#include "runtime/pool.h"

_Thread_local Worker *this_worker;

void task_push(Worker *worker, Slot *slot) {
    Deque *deque = &worker->deque;
    if ((steps_into(worker, worker) ? stepped_push : deque_push)(deque, slot))
        wake_for_push(worker);
    if (slot + 1 == deque->slots + deque->usable && !deque_grow(deque))
        fatal("out of memory: a worker's deque cannot grow past %u unjoined forks",
              deque->usable - 1);
}

static void push_to_inbox(Worker *worker, Slot *slot) {
    ws_pool *pool = worker->pool;
    pthread_mutex_lock(&pool->lock);
    if (!queue_add(&pool->inbox, (Ticket){slot, worker->scope, worker}))
        fatal("out of memory: the shared queue cannot grow");
    wake_idle_locked(pool);
    pthread_mutex_unlock(&pool->lock);
}

/* `slot` is the task itself, or a pointer to it, or NULL if only the shared queue needs it. */
void task_fork(Worker *worker, Slot *task, Slot *slot) {
    const bool one_queue = worker->pool->policy.one_queue;
    thread_settle(&worker->thread);
    if (worker->thread.tracer) {
        task->id = 0;
        task->order = one_queue ? 0 : worker->thread.tracer->unpopped++;
        trace_task(&worker->thread, EVENT_PUSH, task, slot_type(task),
                   one_queue ? PLACE_SHARED : PLACE_HEAD);
    }
    if (slot)
        task_push(worker, slot);
    if (one_queue)
        push_to_inbox(worker, task);
    thread_owe(&worker->thread, COST_PUSH);
}

bool task_take_back(Worker *worker, Slot *slot) {
    thread_offer_turn(&worker->thread);
    if (!(steps_into(worker, worker) ? stepped_pop : deque_pop)(&worker->deque, slot))
        return false;
    if (worker->thread.tracer)
        worker->thread.tracer->unpopped--;
    return true;
}

/* Takes the newest task off the worker's deque. False if a thief has it, and then `task` may be
 * gone. */
bool task_pop(Worker *worker, Slot *slot, const Slot *task) {
    if (!task_take_back(worker, slot))
        return false;
    trace(&worker->thread, EVENT_POP, task->id, PLACE_HEAD);
    thread_owe(&worker->thread, COST_POP);
    return true;
}

/* Keeps the floor raised for as long as the running task has failed or is cancelled, or is
 * of another pool, whose cancellers would not raise it. */
void task_guard(Worker *worker) {
    if (worker->lane == &worker->decoy && !worker->quick_tracer)
        return;
    /* Lowering may undo a canceller's raise, so it is followed by another look. */
    if (worker->error || worker->scope->pool != worker->pool || scope_doomed(worker) ||
        (deque_lower_floor(&worker->deque) && scope_doomed(worker)))
        deque_raise_floor(&worker->deque);
}

/* A program's task that has declared no cost takes one tick. */
static void settle_task(Thread *thread) {
    Channel *channel = probe_attach(RUNTIME_NAME)->channel;
    if (channel->is_program && !thread->declared && !ws_declared_) {
        channel->unit_costs = true;
        ws_declared_ = 1;
    }
    thread_settle(thread);
}

/* Runs a task from the worker's head, unless it is cancelled. The result replaces the arguments. */
ws_error *task_run(Worker *worker, Slot *slot, const ws_type_ *type) {
    const TaskId id = slot->id; /* its own forks may reuse the slot */
    if (WS_LOAD_(slot->cancelled, SEQ_CST) || scope_doomed(worker)) {
        trace(&worker->thread, EVENT_CANCEL, id, CANCEL_DROPPED);
        return error_cancelled();
    }
    ws_error *const outer = worker->error;
    worker->error = NULL;
    task_guard(worker);
    trace(&worker->thread, EVENT_BEGIN, id, 0);
    const bool outer_declared = worker->thread.declared;
    worker->thread.declared = false;
    type->run(worker->lane, deque_head(&worker->deque), slot->data);
    if (worker->thread.gate)
        settle_task(&worker->thread);
    worker->thread.declared = outer_declared;
    ws_error *const error = worker->error;
    trace_end(&worker->thread, id, type, slot->data, error);
    worker->error = outer;
    task_guard(worker);
    return error;
}

/* Pops a task and runs it with the head at `head`, which is its own slot or a higher one. */
static bool pop_and_run(Worker *worker, Slot *slot, Slot *head) {
    const ws_type_ *type = slot_type(slot);
    if (!task_pop(worker, slot, slot))
        return false;
    if (head > slot)
        ws_leave_hole_(&worker->deque.lane, slot, head);
    WS_STORE_(slot->state, slot_outcome(slot, task_run(worker, slot, type)), RELAXED);
    return true;
}

/* For a task that was popped on the fast path. Any error is its own: had there been one before, the
 * floor would have been raised. */
void ws_keep_outcome_(Slot *slot) {
    WS_STORE_(slot->state, slot_outcome(slot, this_worker->error), RELAXED);
    this_worker->error = NULL;
}

/* Pops and runs the tasks newer than `slot`, until it is done. Returns the new `queued`. */
static Slot *run_newer(Worker *worker, Slot *slot, Slot *queued, Slot *head) {
    while (queued > slot + 1 && state_is_task(WS_LOAD_(slot->state, RELAXED))) {
        Slot *const newest = --queued;
        const ws_type_ *type = slot_type(newest);
        if (!state_is_task((uintptr_t)type))
            continue;
        if (!WS_LOAD_(newest->cancelled, RELAXED) && ws_try_pop_(worker->lane, newest)) {
            ws_leave_hole_(worker->lane, newest, head);
            type->run(worker->lane, head, newest->data);
            ws_keep_outcome_(newest);
        } else if (!pop_and_run(worker, newest, head)) {
            WS_STORE_(worker->deque.lane.head, head, RELEASE);
            return slot; /* thieves have that one, and so all the older ones */
        }
    }
    return queued;
}

Slot *ws_run_newer_(ws_lane_ *lane, Slot *slot, Slot *queued, Slot *head) {
    Worker *worker = this_worker;
    return lane == &worker->decoy ? queued : run_newer(worker, slot, queued, head);
}

/* Waits for a task that another worker has, or will take. */
static void await(Worker *worker, Slot *slot, Slot *head) {
    ws_pool *pool = worker->pool;
    WS_STORE_(worker->deque.lane.head, head, RELEASE);
    while (!slot_finished(slot)) {
        if (pool_is_inherited(pool)) {
            WS_STORE_(slot->state, slot_outcome(slot, error_inherited()), RELAXED);
            break;
        }
        if (pool->policy.one_queue && scope_doomed(worker) &&
            worker_withdraw(worker, pool, &pool->inbox, slot))
            break;
        worker_work(worker, slot);
        worker->error = error_merge(worker->error, worker->verdict);
        worker->verdict = NULL;
    }
}

void task_begin_join(Worker *worker, const Slot *slot) {
    thread_settle(&worker->thread);
    trace_tick(&worker->thread);
    trace(&worker->thread, EVENT_JOIN, slot->id, 0);
}

/* The joiner has yet to read its result, which may be in the part that is given back. */
static void trim_around(Deque *deque, Slot *joined) {
    unsigned char result[WS_ARGUMENT_BYTES];
    memcpy(result, joined->data, sizeof result);
    deque_trim(deque);
    memcpy(joined->data, result, sizeof result);
}

/* All of a join that follows its event. */
Slot *task_finish_join(Worker *worker, TaskId id, Slot *slot, Slot *queued, Slot *head,
                       Slot *next) {
    Thread *thread = &worker->thread;
    if (WS_LOAD_(slot->state, RELAXED) == WS_TAKEN_)
        fatal("a task joined the same fork twice");

    if (!worker->pool->policy.one_queue) {
        queued = run_newer(worker, slot, queued, head);
        if (queued == slot + 1 && !slot_finished(slot)) {
            queued = slot;
            pop_and_run(worker, slot, next == head ? head : slot);
        }
    }
    if (!slot_finished(slot))
        await(worker, slot, head);

    const unsigned thief = WS_LOAD_(slot->thief, RELAXED);
    if (thief && thread->tracer)
        trace_after(thread, tracer_mark(worker->pool->workers[thief - 1].thread.tracer));
    ws_error *const error = slot_error(slot);
    if (error) {
        worker->error = error_merge(worker->error, error);
        memset(slot->data, 0, sizeof slot->data);
    }
    WS_STORE_(slot->thief, 0, RELAXED);
    WS_STORE_(slot->cancelled, false, RELAXED);
    WS_STORE_(slot->state, (uintptr_t)WS_TAKEN_, RELAXED);
    if (next == head)
        WS_STORE_(worker->deque.lane.head, head, RELEASE);
    else
        deque_release(&worker->deque, next);
    if (deque_has_surplus(&worker->deque))
        trim_around(&worker->deque, slot);
    task_guard(worker);
    thread_offer_turn(thread);
    trace(thread, EVENT_JOINED, id, 0);
    return queued;
}

Worker *task_caller(const char *function) {
    if (!this_worker)
        fatal("%s was called outside a task", function);
    return this_worker;
}

static void add_error(Worker *worker, ws_error *error) {
    worker->error = error_merge(worker->error, error);
    task_guard(worker);
}

void ws_fail(int code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_error(task_caller(__func__), error_from(code, format, values));
    va_end(values);
}

bool ws_failed(void) {
    return this_worker && this_worker->error;
}

ws_error *ws_catch(void) {
    Worker *worker = task_caller(__func__);
    ws_error *error = worker->error;
    worker->error = NULL;
    return error;
}

bool ws_cancelled(void) {
    Worker *worker = this_worker;
    if (worker)
        thread_settle(&worker->thread);
    if (!worker || !scope_doomed(worker))
        return false;
    add_error(worker, error_cancelled());
    return true;
}

ws_status ws_poll_(const Slot *slot) {
    if (ws_paced_) /* or a loop that polls would keep the turn for ever */
        thread_spend(this_thread(), COST_MISS);
    if (!slot_finished(slot))
        return WS_LOAD_(slot->cancelled, RELAXED) ? WS_CANCELLING : WS_PENDING;
    const ws_error *error = slot_error(slot);
    return !error ? WS_OK : error == error_cancelled() ? WS_CANCELLED : WS_FAILED;
}

const ws_error *ws_peek_error_(const Slot *slot) {
    return slot_error(slot);
}
