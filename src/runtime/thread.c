#include "runtime/thread.h"

#include "runtime/error.h"

#include <stdlib.h>

bool ws_paced_;
__thread uint64_t ws_declared_;

void thread_init(Thread *thread, unsigned workers) {
    Probe *probe = probe_attach(RUNTIME_NAME);
    sem_init(&thread->actor.go, false, 0);
    thread->gate = probe ? probe->gate : NULL;
    thread->tracer = probe && probe->channel->traced ? probe_open(probe, workers) : NULL;
    if (thread->gate && !ws_paced_)
        ws_paced_ = true;
}

void thread_destroy(void *thread) {
    if (((Thread *)thread)->tracer)
        probe_close(((Thread *)thread)->tracer);
    ((Thread *)thread)->tracer = NULL;
}

static pthread_key_t ending;
static atomic_bool is_watching; /* that key exists */
static _Thread_local Thread outside;
static _Thread_local bool outside_is_ready;

static void forget_outside(void) {
    outside_is_ready = false;
    outside.tracer = NULL;
}

static void watch_outside_threads(void) {
    is_watching = pthread_key_create(&ending, thread_destroy) == 0;
    pthread_atfork(NULL, NULL, forget_outside);
}

__attribute__((destructor(LAST_TO_RUN))) static void stop_watching(void) {
    if (atomic_exchange(&is_watching, false))
        pthread_key_delete(ending);
}

/* Under the paced clock, the first such thread has the first turn. Nothing could give one to a
 * second. */
static void init_outside(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool first_came;
    Probe *probe = probe_attach(RUNTIME_NAME);
    if (probe && probe->gate && atomic_exchange(&first_came, true))
        probe_end(probe, EXIT_FAILURE,
                  "under the paced clock, only one thread outside the pools can use them. Use "
                  "--clock real");
    thread_init(&outside, 0);
    outside_is_ready = true;
    if (probe && pthread_once(&once, watch_outside_threads) == 0 && is_watching)
        pthread_setspecific(ending, &outside);
}

Thread *thread_outside(void) {
    if (!outside_is_ready)
        init_outside();
    return &outside;
}

void thread_park(Thread *thread) {
    if (thread->gate)
        gate_leave(thread->gate);
    platform_wait(&thread->actor.go);
}

void thread_unpark(Thread *thread) {
    if (thread->gate)
        gate_unpark(thread->gate, &thread->actor);
    else
        sem_post(&thread->actor.go);
}

bool thread_park_for(Thread *thread, double seconds) {
    const double for_ever = 1e9;
    if (thread->gate || seconds >= for_ever) {
        thread_park(thread);
        return true;
    }
    return platform_wait_for(&thread->actor.go, seconds);
}

uint16_t type_number(const ws_type_ *type) {
    static atomic_uint count;
    const uint16_t serial = (uint16_t)(count++ % UINT16_MAX + 1);
    __atomic_store_n(&((ws_type_ *)type)->serial, serial, __ATOMIC_RELAXED);
    return serial;
}

Mark trace_task(Thread *thread, EventKind kind, Slot *slot, const ws_type_ *type, Place place) {
    Tracer *tracer = thread->tracer;
    if (!tracer)
        return 0;
    tracer_tick(tracer);
    const Mark mark = tracer_next_mark(tracer);
    if (!slot->id)
        slot->id = mark;
    tracer_write(tracer, event_of_task(tracer, kind, slot, type, place));
    return mark;
}

void trace_end(Thread *thread, TaskId task, const ws_type_ *type, const void *result,
               const ws_error *error) {
    Tracer *tracer = thread->tracer;
    if (!tracer)
        return;
    tracer_tick(tracer);
    tracer_write(tracer,
                 !error ? event_of_result(task, type, result)
                        : (Event){.task = task,
                                  .kind = EVENT_END,
                                  .detail = error == error_cancelled() ? END_CANCELLED : END_FAILED,
                                  .text = probe_intern(tracer->probe, error->message),
                                  .value = (uint64_t)error->code});
}

uint64_t result_bits(const ws_type_ *type, const void *result) {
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
