/*
 * The fast path again, with its events. Under a viewer every fork and join leaves the inline code,
 * and comes here first. This uses the deque's own guards just as the inline code would, so anything
 * rare still goes on to task.c, and so does every step of a paced run.
 */
#define WS_RARE_
#include "runtime/pool.h"

void ws_push_slowly_(Slot *slot) {
    Worker *worker = this_worker;
    Tracer *tracer = worker->quick_tracer;
    ws_lane_ *lane = &worker->deque.lane;
    if (WS_UNLIKELY_(!tracer || (uintptr_t)slot >= WS_LOAD_(lane->limit, RELAXED))) {
        task_fork(worker, slot, slot);
        return;
    }
    /* A loop of forks ends no leaf. Untimed, it would all seem to come before its thieves. */
    enum { UNTIMED_PUSHES = 64 };
    const uint32_t order = tracer->unpopped;
    Word *at = WS_LIKELY_((order + 1) % UNTIMED_PUSHES)
                   ? tracer_put_glance(tracer, tracer->at, false)
                   : tracer_put_reading(tracer, tracer->at);
    Event push = event_of_task(tracer, EVENT_PUSH, slot, slot_type(slot), PLACE_HEAD);
    push.task = tracer_next_mark(tracer);
    tracer->unpopped = order + 1;
    slot->id = push.task;
    slot->order = order;
    tracer_publish(tracer, record_put(at, push), 1);
    if (WS_UNLIKELY_(!ws_try_push_(lane, slot)))
        task_push(worker, slot);
}

ALWAYS_INLINE Word *put_plain(Word *at, EventKind kind, TaskId task) {
    return record_put(at, (Event){.task = task, .kind = (uint8_t)kind});
}

/* Events that are written and not yet published. */
typedef struct {
    Word *end;
    unsigned count;
} Draft;

/* Pops a task and runs it with the head at `head`. False if a guard is in the way. */
ALWAYS_INLINE bool pop_and_run(Worker *worker, Tracer *tracer, Draft *draft, Slot *slot,
                               Slot *head) {
    const ws_type_ *type = slot_type(slot);
    const TaskId id = slot->id;
    if (WS_UNLIKELY_(WS_LOAD_(slot->cancelled, RELAXED) || !ws_try_pop_(&worker->deque.lane, slot)))
        return false;
    if (head > slot)
        ws_leave_hole_(&worker->deque.lane, slot, head);
    tracer->unpopped--;
    tracer_publish(tracer, put_plain(put_plain(draft->end, EVENT_POP, id), EVENT_BEGIN, id),
                   draft->count + 2);
    const Mark begun = tracer_mark(tracer);

    type->run(&worker->decoy, head, slot->data);

    if (WS_UNLIKELY_(worker->error)) {
        trace_end(&worker->thread, id, type, slot->data, worker->error);
        ws_keep_outcome_(slot);
        *draft = (Draft){tracer->at, 0};
        return true;
    }
    Word *at = tracer_put_glance(tracer, tracer->at, tracer_mark(tracer) == begun);
    *draft = (Draft){record_put(at, event_of_result(id, type, slot->data)), 1};
    WS_STORE_(slot->state, (uintptr_t)WS_DONE_, RELAXED);
    return true;
}

/* Ends a join, on the fast path if this worker has run the task and nothing went wrong. */
ALWAYS_INLINE Slot *collect(Worker *worker, Tracer *tracer, Draft draft, TaskId id, Slot *slot,
                            Slot *queued, Slot *head, Slot *next) {
    const bool is_own = WS_LOAD_(slot->state, ACQUIRE) == WS_DONE_ &&
                        !WS_LOAD_(slot->thief, RELAXED) && !WS_LOAD_(slot->cancelled, RELAXED);
    if (WS_UNLIKELY_(!is_own || !ws_try_pop_(&worker->deque.lane, next))) {
        tracer_publish(tracer, draft.end, draft.count);
        return task_finish_join(worker, id, slot, queued, head, next);
    }
    WS_STORE_(slot->state, (uintptr_t)WS_TAKEN_, RELAXED);
    tracer_publish(tracer, put_plain(draft.end, EVENT_JOINED, id), draft.count + 1);
    return queued;
}

Slot *ws_join_slowly_(Slot *slot, Slot *queued, Slot *head, Slot *next) {
    Worker *worker = this_worker;
    Tracer *tracer = worker->quick_tracer;
    const TaskId id = slot->id;
    if (WS_UNLIKELY_(!tracer)) {
        task_begin_join(worker, slot);
        return task_finish_join(worker, id, slot, queued, head, next);
    }

    Draft draft = {put_plain(tracer_put_glance(tracer, tracer->at, false), EVENT_JOIN, id), 1};
    if (WS_LOAD_(slot->state, RELAXED) == WS_DONE_ || queued <= slot)
        return collect(worker, tracer, draft, id, slot, queued, head, next);
    for (; queued > slot + 1; queued--) {
        if (!slot_finished(queued - 1) &&
            (slot_finished(slot) || !pop_and_run(worker, tracer, &draft, queued - 1, head)))
            return collect(worker, tracer, draft, id, slot, queued, head, next);
    }
    if (!slot_finished(slot) &&
        pop_and_run(worker, tracer, &draft, slot, next == head ? head : slot))
        queued = slot;
    return collect(worker, tracer, draft, id, slot, queued, head, next);
}
