/* A thread that can wait and be watched, under either clock: a worker, or one outside the pool. */
#ifndef RUNTIME_THREAD_H
#define RUNTIME_THREAD_H

#include "probe/probe.h"
#include "runtime/deque.h"

typedef struct {
    Actor actor;
    Tracer *tracer; /* NULL when nobody watches */
    Gate *gate;     /* NULL under the real clock */
    bool declared;  /* the task that it runs has declared a cost */
} Thread;

#define RUNTIME_NAME "libwsviz"

/* The priority of destructors that clear up after the default pool, when a plugin is unloaded. */
#define LAST_TO_RUN 101

/* For one of a pool's `workers`, or with 0 for a thread outside. */
void thread_init(Thread *thread, unsigned workers);
void thread_destroy(void *thread);

/* The calling thread, when it is not a worker. */
Thread *thread_outside(void);

/* Each park takes exactly one unpark, which may come first. */
void thread_park(Thread *thread);
void thread_unpark(Thread *thread);

/* False if the time ran out. Model time never does. */
bool thread_park_for(Thread *thread, double seconds);

/* steer.c: acts on the user's choices that are due. */
void steer(Thread *thread);

/* Lets the user's choice of worker move first. The caller must hold no lock. */
static inline void thread_offer_turn(Thread *thread) {
    if (thread->gate && (thread->actor.held || gate_has_choice(thread->gate)))
        steer(thread);
}

static inline void thread_spend(Thread *thread, uint64_t ticks) {
    if (thread->gate)
        gate_spend(thread->gate, &thread->actor, ticks);
    thread_offer_turn(thread);
}

/* Spends what ws_cost has declared. Every way from a program into the library starts with this. */
static inline void thread_settle(Thread *thread) {
    if (thread->gate && ws_declared_) {
        const uint64_t ticks = ws_declared_;
        ws_declared_ = 0;
        thread->declared = true;
        gate_spend(thread->gate, &thread->actor, ticks);
    }
    thread_offer_turn(thread);
}

static inline void thread_owe(Thread *thread, Cost ticks) {
    if (thread->gate)
        gate_owe(thread->gate, &thread->actor, ticks);
    thread_offer_turn(thread);
}

/* ---- Events. Each does nothing when nobody watches ---- */

/* One that happens straight after the last, and shares its time. */
static inline void trace(Thread *thread, EventKind kind, TaskId task, unsigned detail) {
    if (thread->tracer)
        tracer_emit(thread->tracer, kind, task, detail);
}

/* Reads the clock for the next event. */
static inline void trace_tick(Thread *thread) {
    if (thread->tracer)
        tracer_tick(thread->tracer);
}

/* Reads the clock for a next event whose cause is another thread's. */
static inline void trace_after(Thread *thread, Mark cause) {
    if (thread->tracer) {
        tracer_tick(thread->tracer);
        tracer_after(thread->tracer, cause);
    }
}

/* Gives a type its serial number, and returns that. */
uint16_t type_number(const ws_type_ *type);

ALWAYS_INLINE Event event_of_task(Tracer *tracer, EventKind kind, const Slot *slot,
                                  const ws_type_ *type, Place place) {
    const ws_label label = type->label ? type->label(slot->data) : (ws_label){0};
    const uint16_t serial = __atomic_load_n(&type->serial, __ATOMIC_RELAXED);
    return (Event){.task = slot->id,
                   .kind = (uint8_t)kind,
                   .detail = (uint8_t)place,
                   .text = probe_intern_constant(tracer->probe,
                                                 label.format ? label.format : type->name,
                                                 LIKELY(serial) ? serial : type_number(type)),
                   .value = label.size,
                   .values = {label.values[0], label.values[1], label.values[2]}};
}

/* Widens a result that is a number to 64 bits. */
uint64_t result_bits(const ws_type_ *type, const void *result);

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
        event.value = result_bits(type, result);
    return event;
}

/* A submit or a push. A task with no id yet gets one. Returns the event's mark. */
Mark trace_task(Thread *thread, EventKind kind, Slot *slot, const ws_type_ *type, Place place);

void trace_end(Thread *thread, TaskId task, const ws_type_ *type, const void *result,
               const ws_error *error);

#endif
