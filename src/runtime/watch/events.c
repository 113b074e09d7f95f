#include "runtime/error.h"
#include "runtime/watch/watch.h"

void watch_note(Watch *watch, EventKind kind, TaskId task, unsigned detail) {
    if (watch->tracer)
        tracer_emit(watch->tracer, kind, task, detail);
}

/* Reads the clock for the next event. Any other event shares the time of the last. */
static Watch *timed(Watch *watch) {
    if (watch->tracer)
        tracer_tick(watch->tracer);
    return watch;
}

/* ---- Causes ---- */

void watch_follow(Watch *watch, const Watch *other) {
    if (watch->tracer)
        watch_after(watch, tracer_mark(other->tracer));
}

void watch_leave_tail(Watch *watch, Mark push, uint32_t order) {
    if (timed(watch)->tracer)
        tracer_after_tail(watch->tracer, push, order);
}

/* ---- Tasks ---- */

uint16_t watch_number_type(const ws_type_ *type) {
    static atomic_uint count;
    const uint16_t serial = (uint16_t)(count++ % UINT16_MAX + 1);
    __atomic_store_n(&((ws_type_ *)type)->serial, serial, __ATOMIC_RELAXED);
    return serial;
}

uint64_t watch_widen(const ws_type_ *type, const void *result) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        int16_t s16;
        int32_t s32;
        float single;
        double real;
    } as;
    memcpy(&as, result, sizeof as);
    const bool is_signed = type->number == WS_SIGNED_;
    switch (type->result_bytes) {
    case sizeof(uint8_t):
        return is_signed ? (uint64_t)(int8_t)as.u8 : as.u8;
    case sizeof(uint16_t):
        return is_signed ? (uint64_t)as.s16 : as.u16;
    case sizeof(uint32_t):
        if (type->number != WS_REAL_)
            return is_signed ? (uint64_t)as.s32 : as.u32;
        as.real = as.single;
        return as.u64;
    default:
        return as.u64;
    }
}

static Mark write_task(Watch *watch, EventKind kind, Slot *task, Place place) {
    Tracer *tracer = timed(watch)->tracer;
    const Mark mark = tracer ? tracer_next_mark(tracer) : 0;
    if (tracer)
        tracer_write(tracer, event_of_task(tracer, kind, task, place));
    return mark;
}

void watch_fork_slowly(Watch *watch, Slot *task, Place place) {
    if (watch_enter(watch)->tracer && place == PLACE_HEAD)
        task->order = watch_next_order(watch);
    write_task(watch, EVENT_PUSH, task, place);
}

void watch_pop(Watch *watch, const Slot *task, Place place) {
    watch_note(watch, EVENT_POP, task->id, place);
    watch_owe(watch, COST_POP);
}

/* A program's task that has declared no cost takes one tick. */
static void spend_on_task(Watch *watch) {
    Channel *channel = probe_attach(RUNTIME_NAME)->channel;
    if (channel->is_program && !watch->has_cost && !ws_declared_) {
        channel->unit_costs = true;
        ws_declared_ = 1;
    }
    watch_spend_declared(watch);
}

void watch_end(Watch *watch, Begun begun, const ws_type_ *type, const Slot *task,
               const ws_error *error) {
    if (watch->gate)
        spend_on_task(watch);
    watch->has_cost = begun.detail;
    watch->tasks--;
    Tracer *tracer = timed(watch)->tracer;
    if (tracer && !error)
        tracer_write(tracer, event_of_result(begun.id, type, task->data));
    else if (tracer)
        tracer_write(tracer,
                     (Event){.task = begun.id,
                             .kind = EVENT_END,
                             .detail = error == error_cancelled() ? END_CANCELLED : END_FAILED,
                             .text = probe_intern(tracer->probe, error->message),
                             .value = (uint64_t)error->code});
}

void watch_drop(Watch *watch, const Slot *task) {
    watch_note(watch, EVENT_CANCEL, task->id, CANCEL_DROPPED);
}

void watch_cancel(Watch *watch, const Slot *task) {
    watch_after(watch, task->id);
    watch_note(watch, EVENT_CANCEL, task->id, CANCEL_ASKED);
}

/* ---- Steals. Any attempt costs a miss, and one that succeeds then costs the rest ---- */

Worker *watch_attempt(Watch *watch, Worker *victim) {
    watch_spend(watch, COST_MISS);
    Worker *steered = steered_victim(watch);
    return steered ? steered : victim;
}

static void write_attempt(Watch *watch, const Watch *victim, Event event) {
    if (!watch->tracer)
        return;
    event.victim = victim->tracer->worker;
    tracer_write(watch->tracer, event);
}

void watch_miss(Watch *watch, const Watch *victim, Miss why) {
    write_attempt(timed(watch), victim, (Event){.kind = EVENT_MISS, .detail = (uint8_t)why});
}

void watch_steal(Watch *watch, const Watch *victim, const Slot *task) {
    write_attempt(watch, victim, (Event){.kind = EVENT_STEAL, .task = task->id});
    watch_spend(watch, COST_STEAL - COST_MISS);
}

/* ---- Sleep ---- */

void watch_sleep(Watch *watch, Sleep why) {
    watch_note(timed(watch), EVENT_SLEEP, 0, why);
}

/* The viewer cannot know a program's pools in advance. */
void watch_pool(Watch *last, ws_scheduler scheduler) {
    Probe *probe = probe_attach(RUNTIME_NAME);
    pthread_mutex_lock(&probe->lock);
    if (probe->pools++)
        link_note("The program made several pools. Their workers are numbered as one, and a new "
                  "pool takes over the numbers of one that is gone.");
    else
        probe->channel->scheduler = (Scheduler)scheduler;
    pthread_mutex_unlock(&probe->lock);
    watch_sleep(last, SLEEP_AT_START);
}

/* Waking only to stop is no event. */
void watch_wake(Watch *watch, const bool *is_stopping) {
    watch->actor.held = 0; /* it only slept longer */
    watch_checkpoint(watch);
    if (watch->tracer && !WS_LOAD_(*is_stopping, ACQUIRE))
        watch_note(timed(watch), EVENT_WAKE, 0, 0);
}

void watch_deadlock(Watch *watch) {
    watch_note(watch, EVENT_DEADLOCK, 0, 0);
}

/* ---- Jobs ---- */

Mark watch_submit(Watch *watch, Slot *job) {
    if (watch->gate)
        watch->gate->jobs++;
    return write_task(watch, EVENT_SUBMIT, job, PLACE_HEAD);
}

Mark watch_queue_job(Watch *watch, Slot *job, Place place) {
    return write_task(watch, EVENT_PUSH, job, place);
}

void watch_wait(Watch *watch, const Slot *job) {
    watch_after(watch, job->id);
    watch_note(watch, EVENT_JOIN, job->id, 0);
}

void watch_waited(Watch *watch, const Slot *job, Mark cause) {
    watch_checkpoint(watch);
    watch_after(watch, cause);
    watch_note(watch, EVENT_JOINED, job->id, 0);
}
