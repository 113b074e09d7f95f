/*
 * The run's end of the channel. A Probe serves a process; each thread writes through a Tracer of
 * its own. Nothing is dropped: a full ring makes its thread wait.
 */
#pragma once

#include "base/platform.h"
#include "probe/gate.h"
#include "probe/link.h"

#include <errno.h>
#include <pthread.h>

typedef struct Probe Probe;

enum {
    KNOWN_BITS = 14,
    HEADROOM =
        4 * LONGEST_RECORD, /* words that may be written between two calls of tracer_publish */
};

typedef struct {
    alignas(CACHE_LINE) Word *at;
    Word *limit; /* where to wrap round, or see how far the reader is */
    Word *words;
    uintptr_t origin; /* where the first word would be, had the ring never wrapped */
    uint32_t capacity;
    uint32_t density;       /* of its events: this rises with each one, and falls with time */
    uint32_t period, skips; /* leaves to go untimed after each reading of the clock; those left */
    uint64_t read;          /* the ring's at the last reading, or else NOT_SAMPLING */
    Mark timed;             /* its mark at that reading */
    uint64_t now;           /* the clock as last read */
    _Atomic Mark mark;      /* of its latest event; any thread may read it */
    Ring *ring;
    Probe *probe;
    Gate *gate;
    int16_t worker;
    bool vacant;       /* its thread has gone, and the next may have it */
    uint32_t unpopped; /* its pushes less its pops from the head */
} Tracer;

typedef struct {
    _Atomic uint64_t key; /* 0 while the place is free; stored after the id */
    TextId id;
} KnownText;

struct Probe {
    Tracer tracers[MAX_RINGS];
    Channel *channel;
    Gate *gate;           /* NULL under the real clock */
    Tracer *last_writer;  /* paced: who wrote the latest event */
    pthread_mutex_t lock; /* for opening rings and interning texts */
    atomic_bool stalled;  /* some thread waits for room */
    bool forked;          /* this process is a copy of the one that attached */
    unsigned pools;
    uint32_t space_used;
    int16_t workers;
    /* Two hash tables of texts, each at most half full. */
    TextId by_content[2 * MAX_TEXTS]; /* one more than an id */
    KnownText by_address[1 << KNOWN_BITS];
    unsigned addresses;
};

/* ---- attach.c ---- */

/* For a runtime that is about to make a task. The probe of this process, or NULL if it has no
 * viewer, or another has taken that. The first call says what the runtime is called. */
Probe *probe_attach(const char *runtime);

/* The same for one that has other work to show first. It keeps the viewer only until some process
 * calls probe_attach. */
Probe *probe_attach_early(const char *runtime);

/* Whether there is a viewer, and with which clock. */
bool probe_is_offered(Clock *clock);

/* ---- probe.c ---- */

/* Readies a zeroed probe for a channel at hand. `gate` is NULL or outlives the probe. */
void probe_init(Probe *probe, Channel *channel, Gate *gate);

/* Ends the process, and tells the viewer why. */
_Noreturn void probe_end(Probe *probe, int status, const char *why);

/* A tracer for one of about so many `workers`, or with 0 for a thread outside. Past a limit, the
 * whole run is abandoned. */
Tracer *probe_open(Probe *probe, unsigned workers);

/* Its worker must have no task left. */
void probe_close(Tracer *tracer);

/* Whether the viewer still reads the channel. */
static inline bool channel_is_read(Channel *channel) {
    if (!channel->abandoned && channel->is_program &&
        pthread_mutex_trylock(&channel->viewer_lives) != EBUSY)
        channel->abandoned = true;
    return !channel->abandoned;
}

/* ---- intern.c ---- */

/* Texts are cut to TEXT_SIZE, and those past MAX_TEXTS all read as one notice. */
TextId probe_intern(Probe *probe, const char *text);

/* The same for a place in a binary. `text` is for when the viewer can find no better name. If the
 * binary is new to the viewer, this waits a moment, so that it is read before it can be deleted. */
TextId probe_intern_site(Probe *probe, const char *text, const char *binary, uint64_t offset);

TextId probe_intern_unknown(Probe *probe, const char *text, uint64_t key);

/* As probe_intern, with no lock and no look at the text. That must not change for as long as its
 * address comes with the same `owner`. */
static inline TextId probe_intern_constant(Probe *probe, const char *text, uint16_t owner) {
    const uint64_t key = (uintptr_t)text ^ (uint64_t)owner << 48;
    const KnownText *known = &probe->by_address[hash_bits(key, KNOWN_BITS)];
    return LIKELY(atomic_load_explicit(&known->key, memory_order_acquire) == key)
               ? known->id
               : probe_intern_unknown(probe, text, key);
}

/* ---- Writing events ---- */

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

ALWAYS_INLINE uint64_t tracer_written(const Tracer *tracer, const Word *end) {
    return ((uintptr_t)end - tracer->origin) / sizeof(Word);
}

/* Shows the reader what has been written up to `end`, which has so many events in it. */
ALWAYS_INLINE void tracer_publish(Tracer *tracer, Word *end, unsigned events) {
    tracer->at = end;
    platform_will_write(
        (const void *)((uintptr_t)end + 16 * CACHE_LINE)); /* the reader had it last */
    atomic_store_explicit(&tracer->ring->written, tracer_written(tracer, end),
                          memory_order_release); /* A */
    atomic_store_explicit(&tracer->mark, tracer_mark(tracer) + (Mark)events * MAX_RINGS,
                          memory_order_relaxed);
    if (UNLIKELY(end >= tracer->limit))
        tracer_make_room(tracer);
}

ALWAYS_INLINE Word *tracer_put_time(Tracer *tracer, Word *at, uint64_t now) {
    at[0] = record_head(RECORD_TIME, 0, 0);
    at[1] = tracer->now = now;
    return at + record_words(RECORD_TIME);
}

/*
 * Clock sampling. A reading of the clock costs as much as a tiny task and all its events. So a
 * thread whose last two thousand events came within about a third of a microsecond of each other
 * makes fewer: only when a leaf ends, and if leaves are very short, only at every few. Events
 * between share a time.
 *
 * The reader takes what was written within milliseconds, so a stretch of work that is longer than
 * that finds `read` changed, and is timed wherever it is.
 */
#define NOT_SAMPLING UINT64_MAX

Word *tracer_put_reading(Tracer *tracer, Word *at);

/* Whether the next event can do without a reading. If so, a leaf that it ends is counted. */
ALWAYS_INLINE bool tracer_skips_reading(Tracer *tracer, bool ends_leaf) {
    if (tracer->read != atomic_load_explicit(&tracer->ring->read, memory_order_relaxed) ||
        (ends_leaf && !tracer->skips))
        return false;
    tracer->skips -= ends_leaf;
    return true;
}

ALWAYS_INLINE Word *tracer_put_sample(Tracer *tracer, Word *at, bool ends_leaf) {
    return LIKELY(tracer_skips_reading(tracer, ends_leaf)) ? at : tracer_put_reading(tracer, at);
}

/* Reads the real clock. Events keep the last reading. */
static inline void tracer_tick(Tracer *tracer) {
    if (!tracer->gate)
        tracer_publish(tracer, tracer_put_reading(tracer, tracer->at), 0);
}

/* One event, under the real clock. */
ALWAYS_INLINE void tracer_put(Tracer *tracer, Event event) {
    tracer_publish(tracer, record_put(tracer->at, event), 1);
}

/* The same for one that is published with the next. */
ALWAYS_INLINE void tracer_hold(Tracer *tracer, Event event) {
    tracer->at = record_put(tracer->at, event);
    atomic_store_explicit(&tracer->mark, tracer_next_mark(tracer), memory_order_relaxed);
}

/* One event, under either clock. */
ALWAYS_INLINE void tracer_write(Tracer *tracer, Event event) {
    if (tracer->gate)
        tracer_take_turn(tracer, event.kind);
    tracer_put(tracer, event);
}

/* The same for a kind that has no more than a detail. */
ALWAYS_INLINE void tracer_emit(Tracer *tracer, EventKind kind, TaskId task, unsigned detail) {
    tracer_write(tracer, (Event){.task = task, .kind = (uint8_t)kind, .detail = (uint8_t)detail});
}
