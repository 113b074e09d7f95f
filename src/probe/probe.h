/*
 * The run's end of the channel. A Probe serves a process; each thread writes through a Tracer of
 * its own. Nothing is dropped: a full ring makes its thread wait.
 */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "probe/gate.h"
#include "probe/platform.h"

#include <pthread.h>

typedef struct Probe Probe;

enum { REMEMBERED_TEXTS = 16 };

typedef struct {
    alignas(CACHE_LINE) unsigned char *bytes;
    uint64_t written;
    uint64_t mask;
    uint64_t look_at;  /* the value of `written` at which to see how far the reader is */
    uint64_t now;      /* the clock as last read */
    _Atomic Mark mark; /* of its latest event; any thread may read it */
    Ring *ring;
    Probe *probe;
    Gate *gate;
    int16_t worker;
    bool vacant;       /* its thread has gone, and the next may have it */
    uint32_t unpopped; /* its pushes less its pops from the head */
    struct {
        const char *text;
        TextId id;
    } remembered[REMEMBERED_TEXTS];
} Tracer;

struct Probe {
    Tracer tracers[MAX_RINGS];
    Channel *channel;
    Gate *gate;           /* NULL under the real clock */
    Tracer *last_speaker; /* paced: who wrote the latest event */
    pthread_mutex_t lock; /* for opening rings and interning texts */
    atomic_bool stalled;  /* some thread waits for room */
    bool forked;          /* this process is a copy of the one that attached */
    unsigned pools;
    uint32_t space_used;
    int16_t workers;
};

/* ---- attach.c ---- */

/* The probe of this process, or NULL if it has no viewer, or another has taken that. The first call
 * says what the runtime is called. */
Probe *probe_attach(const char *runtime);

/* Whether probe_attach would find a viewer, and with which clock. */
bool probe_is_offered(Clock *clock);

/* One line for the report. It needs no probe, and does nothing where there is no viewer. */
void probe_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void probe_note_untraced(const char *runtime);

/* Ends the process, and tells the viewer why. */
_Noreturn void probe_end(Probe *probe, int status, const char *why);

/* ---- probe.c ---- */

/* Readies a zeroed probe for a channel at hand. `gate` is NULL or outlives the probe. */
void probe_init(Probe *probe, Channel *channel, Gate *gate);

/* A tracer for one of about so many `workers`, or with 0 for a thread outside. Past a limit, the
 * whole run goes unheard. */
Tracer *probe_open(Probe *probe, unsigned workers);

/* Its worker must have no task left. */
void probe_close(Tracer *tracer);

/* Texts are cut to TEXT_SIZE, and those past MAX_TEXTS all read as one notice. */
TextId probe_intern(Probe *probe, const char *text);

/* The same, remembered by address: for text that never changes. */
static inline TextId tracer_intern(Tracer *tracer, const char *text) {
    const size_t at = (uintptr_t)text / sizeof(int) % REMEMBERED_TEXTS;
    if (tracer->remembered[at].text != text) {
        tracer->remembered[at].text = text;
        tracer->remembered[at].id = probe_intern(tracer->probe, text);
    }
    return tracer->remembered[at].id;
}

/* Reads the real clock. Events keep the last reading, since it costs more than they do. */
static inline void tracer_tick(Tracer *tracer) {
    if (!tracer->gate)
        tracer->now = platform_cycles();
}

static inline Mark tracer_mark(const Tracer *tracer) {
    return atomic_load_explicit(&tracer->mark, memory_order_relaxed);
}

/* The mark that the next event will have: the id for a task that it introduces. */
static inline Mark tracer_next_mark(const Tracer *tracer) {
    return tracer_mark(tracer) + MAX_RINGS;
}

/* The next event must be merged after `cause`. */
void tracer_after(Tracer *tracer, Mark cause);

/* Likewise, and after the `order` tasks that left the tail of that deque before. */
void tracer_after_tail(Tracer *tracer, Mark push, uint32_t order);

void tracer_take_turn(Tracer *tracer, EventKind kind);
void tracer_make_room(Tracer *tracer);

/* Tells that the time since an earlier reading of the clock was the viewer's, and not work. */
void tracer_stalled(Tracer *tracer, uint64_t since);

/* Starts an event in the ring. Fill in what else its kind uses, then call tracer_publish. */
static inline Event *tracer_start(Tracer *tracer, EventKind kind, TaskId task) {
    if (tracer->gate)
        tracer_take_turn(tracer, kind);
    Event *event = (Event *)(void *)(tracer->bytes + (tracer->written & tracer->mask));
    event->time = tracer->now;
    event->task = task;
    event->kind = (uint8_t)kind;
    event->detail = 0;
    event->worker = 0; /* the ring tells */
    event->victim = 0;
    event->text = 0;
    return event;
}

static inline void tracer_publish(Tracer *tracer, EventKind kind) {
    tracer->written += event_size(kind);
    atomic_store_explicit(&tracer->ring->written, tracer->written, memory_order_release); /* A */
    atomic_store_explicit(&tracer->mark, tracer_next_mark(tracer), memory_order_relaxed);
    if (tracer->written >= tracer->look_at)
        tracer_make_room(tracer);
}

/* A whole event of a kind that has no more than a detail. */
static inline void tracer_emit(Tracer *tracer, EventKind kind, TaskId task, unsigned detail) {
    tracer_start(tracer, kind, task)->detail = (uint8_t)detail;
    tracer_publish(tracer, kind);
}

#endif
