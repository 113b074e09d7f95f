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
static _Thread_local Thread outside;
static _Thread_local bool outside_is_ready;

static void forget_outside(void) {
    outside_is_ready = false;
    outside.tracer = NULL;
}

static void watch_outside_threads(void) {
    pthread_key_create(&ending, thread_destroy);
    pthread_atfork(NULL, NULL, forget_outside);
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
    if (probe && pthread_once(&once, watch_outside_threads) == 0)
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

Mark trace_task(Thread *thread, EventKind kind, Slot *slot, const ws_type_ *type, Place place) {
    Tracer *tracer = thread->tracer;
    if (!tracer)
        return 0;
    const ws_label label = type->label ? type->label(slot->data) : (ws_label){0};
    const TextId format = tracer_intern(tracer, label.format ? label.format : type->name);
    const Mark mark = tracer_next_mark(tracer);
    if (!slot->id)
        slot->id = mark;
    tracer_tick(tracer);
    Event *event = tracer_start(tracer, kind, slot->id);
    event->detail = (uint8_t)place;
    event->text = format;
    event->value = label.size;
    for (int i = 0; i < LABEL_VALUES; i++)
        event->values[i] = label.values[i];
    tracer_publish(tracer, kind);
    return mark;
}

/* Widens a result that is a number to 64 bits. */
static uint64_t result_bits(const ws_type_ *type, const void *result) {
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

void trace_end(Thread *thread, TaskId task, const ws_type_ *type, const void *result,
               const ws_error *error) {
    static const Ending endings[] = {[WS_OPAQUE_] = END_PLAIN,
                                     [WS_SIGNED_] = END_SIGNED,
                                     [WS_UNSIGNED_] = END_UNSIGNED,
                                     [WS_REAL_] = END_REAL};
    Tracer *tracer = thread->tracer;
    if (!tracer)
        return;
    tracer_tick(tracer);
    Event *event = tracer_start(tracer, EVENT_END, task);
    if (error) {
        event->detail = error == error_cancelled() ? END_CANCELLED : END_FAILED;
        event->value = (uint64_t)error->code;
        event->text = probe_intern(tracer->probe, error->message);
    } else {
        const bool number = type->number != WS_OPAQUE_ && type->result_bytes <= sizeof(uint64_t);
        event->detail = (uint8_t)(number ? endings[type->number] : END_PLAIN);
        event->value = number ? result_bits(type, result) : 0;
    }
    tracer_publish(tracer, EVENT_END);
}
