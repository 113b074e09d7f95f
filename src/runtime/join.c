#define WS_RARE_ /* under a viewer, these functions are not rare at all */
#include "runtime/join.h"

#include "runtime/task.h"

/* ---- Fork ---- */

void join_make_room(Worker *worker, const Slot *pushed) {
    Deque *deque = &worker->deque;
    if (pushed + 1 == deque->slots + deque->usable && !deque_grow(deque))
        fatal("out of memory: a worker's deque cannot grow past %u unjoined forks",
              deque->usable - 1);
}

void join_fork(Worker *worker, Slot *task, Slot *slot) {
    const SchedulerOps *scheduler = worker->pool->scheduler;
    watch_fork(&worker->watch, task, scheduler->place);
    if (LIKELY(worker->has_fast_path && ws_try_push_(&worker->deque.end, slot)))
        return;
    scheduler->push(worker, task, slot);
    watch_owe(&worker->watch, COST_PUSH);
}

__attribute__((flatten)) void ws_push_slowly_(Slot *slot) {
    join_fork(this_worker, slot, slot);
}

/* ---- Join, case 1: the task is still queued ---- */

/* Takes the error of a task that was run by a plain call. That is the task's own: had the caller
 * failed before, the floor would have been raised, and there would have been no such call. */
void ws_keep_outcome_(Slot *slot) {
    WS_STORE_(slot->state, slot_outcome(slot, this_worker->error), RELAXED);
    this_worker->error = NULL;
}

/* Pops the newest queued task and runs it. Its own forks go from `forks_from` up, which is its own
 * slot or a higher one. False if a thief has the task. */
ALWAYS_INLINE bool pop_and_run(Worker *worker, Slot *slot, Slot *forks_from) {
    Watch *watch = &worker->watch;
    const ws_type_ *type = slot_type(slot);
    /* If the floor lets a pop pass, there is no thief, no failure and no cancellation to handle. */
    const bool is_plain = worker->has_fast_path && !WS_LOAD_(slot->cancelled, RELAXED) &&
                          ws_try_pop_(&worker->deque.end, slot);
    if (UNLIKELY(!is_plain)) {
        if (!watched_pop(watch, &worker->deque, slot))
            return false;
        watch_pop(watch, slot, PLACE_HEAD);
    }
    if (forks_from > slot)
        ws_leave_hole_(&worker->deque.end, slot, forks_from);
    if (UNLIKELY(!is_plain)) {
        WS_STORE_(slot->state, slot_outcome(slot, task_run(worker, slot, type)), RELAXED);
        return true;
    }
    const Begun begun = watch_pop_and_begin(watch, slot);
    type->run(worker->end, forks_from, slot->data);
    watch_end_popped(watch, begun, type, slot, worker->error);
    WS_STORE_(slot->state, slot_outcome(slot, worker->error), RELAXED);
    worker->error = NULL;
    return true;
}

/* Runs the queued tasks that are newer than `slot`, until that is finished. Returns `queued`. */
ALWAYS_INLINE Slot *run_newer(Worker *worker, Slot *slot, Slot *queued, Slot *head) {
    while (queued > slot + 1 && !slot_finished(slot)) {
        Slot *const newest = --queued;
        if (!slot_finished(newest) && !pop_and_run(worker, newest, head)) {
            WS_STORE_(worker->deque.end.head, head, RELEASE);
            return slot; /* thieves take the oldest first, so they have all the rest too */
        }
    }
    return queued;
}

/* On `slow_end` it leaves them to ws_join_slowly_, so that the join is seen to start first. */
Slot *ws_run_newer_(ws_end_ *end, Slot *slot, Slot *queued, Slot *head) {
    Worker *worker = this_worker;
    return end == &worker->slow_end ? queued : run_newer(worker, slot, queued, head);
}

/* ---- Case 2: it is stolen ---- */

static void await(Worker *worker, Slot *slot, Slot *head) {
    WS_STORE_(worker->deque.end.head, head, RELEASE); /* a pop that failed has lowered it */
    while (!slot_finished(slot)) {
        if (pool_is_inherited(worker->pool))
            WS_STORE_(slot->state, slot_outcome(slot, error_inherited()), RELAXED);
        else
            worker->pool->scheduler->await(worker, slot);
        worker->error = error_merge(worker->error, worker->deadlock);
        worker->deadlock = NULL;
    }
}

/* ---- Case 3: it is finished ---- */

/* Hands the task's error to the joiner, and frees the slots from `next` up. */
static void collect(Worker *worker, Slot *slot, Slot *head, Slot *next) {
    Deque *deque = &worker->deque;
    const unsigned thief = WS_LOAD_(slot->thief, RELAXED);
    if (thief)
        watch_follow(&worker->watch, &worker->pool->workers[thief - 1].watch);
    ws_error *const error = slot_error(slot);
    if (error) {
        worker->error = error_merge(worker->error, error);
        memset(slot->data, 0, sizeof slot->data);
    }
    WS_STORE_(slot->thief, 0, RELAXED);
    WS_STORE_(slot->cancelled, false, RELAXED);
    if (next == head)
        WS_STORE_(deque->end.head, head, RELEASE);
    else
        deque_release(deque, next);
    if (deque_has_surplus(deque)) { /* the joiner has yet to read a result that this may wipe */
        unsigned char result[sizeof slot->data];
        memcpy(result, slot->data, sizeof result);
        deque_trim(deque);
        memcpy(slot->data, result, sizeof result);
    }
    task_update_floor(worker);
}

/* Whether collect would have nothing to do but lower the head, which this then does. */
ALWAYS_INLINE bool collect_plainly(Worker *worker, const Slot *slot, Slot *next) {
    return worker->has_fast_path && WS_LOAD_(slot->state, ACQUIRE) == WS_DONE_ &&
           !WS_LOAD_(slot->thief, RELAXED) && !WS_LOAD_(slot->cancelled, RELAXED) &&
           ws_try_pop_(&worker->deque.end, next);
}

/* ---- The whole join ---- */

Slot *join_finish(Worker *worker, Slot *slot, Slot *queued, Slot *head, Slot *next) {
    const TaskId id = slot->id; /* the task's own forks may reuse its slot */
    if (UNLIKELY(WS_LOAD_(slot->state, RELAXED) == WS_HOLE_))
        fatal("a task joined the same fork twice");
    queued = run_newer(worker, slot, queued, head); /* 1 */
    if (queued == slot + 1 && !slot_finished(slot)) {
        const bool leaves_hole = next == head;
        queued = slot;
        pop_and_run(worker, slot, leaves_hole ? head : slot); /* if this fails, it was stolen */
    }
    if (UNLIKELY(!slot_finished(slot))) /* 2 */
        await(worker, slot, head);
    if (UNLIKELY(!collect_plainly(worker, slot, next))) /* 3 */
        collect(worker, slot, head, next);
    WS_STORE_(slot->state, (uintptr_t)WS_HOLE_, RELAXED);
    watch_joined(&worker->watch, id);
    return queued;
}

__attribute__((flatten)) Slot *ws_join_slowly_(Slot *slot, Slot *queued, Slot *head, Slot *next) {
    Worker *worker = this_worker;
    watch_join(&worker->watch, slot);
    return join_finish(worker, slot, queued, head, next);
}
