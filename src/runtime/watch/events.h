/*
 * The hooks that write events; watch.h includes this. Those that every fork and join passes are
 * inline. Under the real clock they read the clock only now and then, and hold back an event that
 * another is sure to follow, so that both are published at once.
 */
#pragma once

/* What the hook for a task's end needs to know of its beginning. */
typedef struct {
    TaskId id;
    uint64_t detail; /* on the fast path, its mark; else whether the outer task had a cost */
} Begun;

/* ---- Causes. The merge puts a thread's next event after its cause ---- */

static inline void watch_after(Watch *watch, Mark cause) {
    if (watch->tracer) {
        tracer_tick(watch->tracer);
        tracer_after(watch->tracer, cause);
    }
}

/* The cause is all that another thread has done so far. */
void watch_follow(Watch *watch, const Watch *other);

/* The cause is a push, and the `order` tasks that left the tail of that deque before this one. */
void watch_leave_tail(Watch *watch, Mark push, uint32_t order);

/* ---- Tasks ---- */

void watch_pop(Watch *watch, const Slot *task, Place place);
void watch_end(Watch *watch, Begun begun, const ws_type_ *type, const Slot *task,
               const ws_error *error);
void watch_drop(Watch *watch, const Slot *task);
void watch_cancel(Watch *watch, const Slot *task);

static inline Begun watch_begin(Watch *watch, const Slot *task) {
    const Begun begun = {task->id, watch->has_cost};
    if (watch->tracer)
        tracer_emit(watch->tracer, EVENT_BEGIN, task->id, 0);
    watch->has_cost = false;
    watch->tasks++;
    return begun;
}

/* Before a thief looks. Returns the victim, which the user may have changed. */
Worker *watch_attempt(Watch *watch, Worker *victim);
void watch_miss(Watch *watch, const Watch *victim, Miss why);
void watch_steal(Watch *watch, const Watch *victim, const Slot *task);

/* ---- Sleep ---- */

void watch_sleep(Watch *watch, Sleep why);
void watch_wake(Watch *watch, const bool *is_stopping);
void watch_deadlock(Watch *watch);

/* ---- Jobs. The first three return their event's mark ---- */

Mark watch_submit(Watch *watch, Slot *job);
Mark watch_queue_job(Watch *watch, Slot *job, Place place);

static inline Mark watch_finish_job(const Watch *watch, const Watch *any_of_its_pool) {
    if (any_of_its_pool->gate)
        any_of_its_pool->gate->jobs--;
    return watch && watch->tracer ? tracer_mark(watch->tracer) : 0;
}

/* The `order` of a task that is about to be pushed on the thread's own deque. */
static inline uint32_t watch_next_order(Watch *watch) {
    return watch->tracer ? watch->tracer->unpopped++ : 0;
}

void watch_wait(Watch *watch, const Slot *job);
void watch_waited(Watch *watch, const Slot *job, Mark cause);

/* ---- Forks and joins ---- */

/* Gives a type its serial number, and returns that. */
uint16_t watch_number_type(const ws_type_ *type);

/* Widens a result that is a number to 64 bits. */
uint64_t watch_widen(const ws_type_ *type, const void *result);

/* A submit or a push. A task that has no id is given that of this event. */
ALWAYS_INLINE Event event_of_task(Tracer *tracer, EventKind kind, Slot *task, Place place) {
    const ws_type_ *type = slot_type(task);
    const ws_label label = type->label ? type->label(task->data) : (ws_label){0};
    const uint16_t serial = __atomic_load_n(&type->serial, __ATOMIC_RELAXED);
    const TextId text =
        probe_intern_constant(tracer->probe, label.format ? label.format : type->name,
                              LIKELY(serial) ? serial : watch_number_type(type));
    if (!task->is_job || !task->id)
        task->id = tracer_next_mark(tracer);
    return (Event){.task = task->id,
                   .kind = (uint8_t)kind,
                   .detail = (uint8_t)place,
                   .text = text,
                   .value = label.size,
                   .values = {label.values[0], label.values[1], label.values[2]}};
}

ALWAYS_INLINE Event event_of_result(TaskId task, const ws_type_ *type, const void *result) {
    static_assert((int)WS_OPAQUE_ == (int)END_PLAIN && (int)WS_SIGNED_ == (int)END_SIGNED &&
                      (int)WS_UNSIGNED_ == (int)END_UNSIGNED && (int)WS_REAL_ == (int)END_REAL,
                  "a number's kind is its ending");
    Event event = {.task = task, .kind = EVENT_END};
    if (type->number == WS_OPAQUE_ || type->result_bytes > sizeof event.value)
        return event;
    event.detail = (uint8_t)type->number;
    if (type->result_bytes == sizeof event.value)
        memcpy(&event.value, result, sizeof event.value);
    else
        event.value = watch_widen(type, result);
    return event;
}

void watch_fork_slowly(Watch *watch, Slot *task, Place place);

/* A loop of forks ends no leaf. Never timed, it would all seem to come before its thieves. */
ALWAYS_INLINE void watch_fork(Watch *watch, Slot *task, Place place) {
    enum { UNTIMED_PUSHES = 64 };
    Tracer *tracer = watch->tracer;
    if (UNLIKELY(!tracer || watch->gate || place != PLACE_HEAD)) {
        watch_fork_slowly(watch, task, place);
        return;
    }
    task->order = tracer->unpopped++;
    Word *at = LIKELY(tracer->unpopped % UNTIMED_PUSHES)
                   ? tracer_put_sample(tracer, tracer->at, false)
                   : tracer_put_reading(tracer, tracer->at);
    tracer_publish(tracer, record_put(at, event_of_task(tracer, EVENT_PUSH, task, PLACE_HEAD)), 1);
}

/* An event that has only a task, under either clock. */
void watch_note(Watch *watch, EventKind kind, TaskId task, unsigned detail);

ALWAYS_INLINE void watch_join(Watch *watch, const Slot *task) {
    Tracer *tracer = watch->tracer;
    if (UNLIKELY(watch->gate)) {
        watch_note(watch_enter(watch), EVENT_JOIN, task->id, 0);
    } else if (tracer) {
        tracer->at = tracer_put_sample(tracer, tracer->at, false);
        tracer_hold(tracer, (Event){.task = task->id, .kind = EVENT_JOIN});
    }
}

ALWAYS_INLINE void watch_joined(Watch *watch, TaskId id) {
    if (UNLIKELY(watch->gate)) {
        watch_checkpoint(watch);
        watch_note(watch, EVENT_JOINED, id, 0);
    } else if (watch->tracer) {
        tracer_put(watch->tracer, (Event){.task = id, .kind = EVENT_JOINED});
    }
}

/* These two are for the fast path, which the paced clock never takes. */
ALWAYS_INLINE Begun watch_pop_and_begin(Watch *watch, const Slot *task) {
    Tracer *tracer = watch->tracer;
    if (!tracer)
        return (Begun){0};
    const TaskId id = task->id;
    tracer->unpopped--;
    Word *at = record_put(tracer->at, (Event){.task = id, .kind = EVENT_POP});
    tracer_publish(tracer, record_put(at, (Event){.task = id, .kind = EVENT_BEGIN}), 2);
    return (Begun){id, tracer_mark(tracer)};
}

ALWAYS_INLINE void watch_end_popped(Watch *watch, Begun begun, const ws_type_ *type,
                                    const Slot *task, const ws_error *error) {
    Tracer *tracer = watch->tracer;
    if (tracer && UNLIKELY(error)) {
        watch_end(watch, (Begun){begun.id}, type, task, error);
    } else if (tracer) {
        tracer->at = tracer_put_sample(tracer, tracer->at, tracer_mark(tracer) == begun.detail);
        tracer_hold(tracer, event_of_result(begun.id, type, task->data));
    }
}
