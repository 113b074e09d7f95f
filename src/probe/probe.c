#include "probe/probe.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    /* Small rings keep a paced run just ahead of the cursor. Large ones spare a real run stalls. */
    SMALL_RING = 4 << 10, /* words */
    OUTSIDE_RING = 32 << 10,
    LARGE_RING = 128 << 10,
    POOL_RINGS = 1 << 20,
};

void probe_init(Probe *probe, Channel *channel, Gate *gate) {
    probe->channel = channel;

    probe->gate = gate;
    pthread_mutex_init(&probe->lock, NULL);
    probe_intern(probe, "");
    probe_intern(probe, "(too many different texts)");
}

void probe_end(Probe *probe, int status, const char *why) {
    probe->channel->outcome.status = STATUS_FAILED;
    snprintf(probe->channel->outcome.text, TEXT_SIZE, "%s", why);
    if (ftrylockfile(stdout) == 0)
        fflush(stdout);
    _exit(status);
}

/* Whatever comes first, there is room left for every other ring to be a small one. */
static uint32_t ring_capacity(const Probe *probe, unsigned workers) {
    const uint32_t spare = RING_SPACE - MAX_RINGS * SMALL_RING;
    uint32_t capacity = probe->gate ? SMALL_RING : workers ? LARGE_RING : OUTSIDE_RING;
    while (capacity > SMALL_RING &&
           (capacity * workers > POOL_RINGS || probe->space_used + capacity > spare))
        capacity /= 2;
    return capacity;
}

static void start_tracer(Tracer *tracer, Probe *probe, Ring *ring, Word *words) {
    *tracer = (Tracer){.at = words,
                       .limit = words,
                       .words = words,
                       .origin = (uintptr_t)words,
                       .capacity = ring->capacity,
                       .read = NOT_SAMPLING,
                       .ring = ring,
                       .probe = probe,
                       .gate = probe->gate,
                       .worker = ring->worker};
}

static Tracer *open_ring(Probe *probe, unsigned workers) {
    Channel *channel = probe->channel;
    const uint32_t index = atomic_load(&channel->ring_count);
    const uint32_t capacity = ring_capacity(probe, workers);
    if (index == MAX_RINGS || (workers && probe->workers == MAX_WORKERS))
        return NULL;
    Ring *ring = &channel->rings[index];
    sem_init(&ring->room, true, 0);
    ring->offset = probe->space_used;
    ring->capacity = capacity;
    ring->worker = (int16_t)(workers ? probe->workers++ : OUTSIDE);
    probe->space_used += capacity;
    Tracer *tracer = &probe->tracers[index];
    start_tracer(tracer, probe, ring, channel->space + ring->offset);
    atomic_init(&tracer->mark, mark_of(index, 0));
    atomic_store(&channel->ring_count, index + 1);
    return tracer;
}

/* The program must carry on, so this one writes where nobody reads. */
static Tracer *open_unread(Probe *probe) {
    typedef struct {
        Tracer tracer;
        Ring ring;
        Word words[4 * HEADROOM];
    } Spare;
    Spare *spare = aligned_alloc(alignof(Spare), sizeof *spare);
    if (!spare)
        probe_end(probe, EXIT_FAILURE, "out of memory");
    probe->channel->abandoned = true;
    *spare = (Spare){.ring.capacity = 4 * HEADROOM};
    start_tracer(&spare->tracer, probe, &spare->ring, spare->words);
    return &spare->tracer;
}

Tracer *probe_open(Probe *probe, unsigned workers) {
    pthread_mutex_lock(&probe->lock);
    Tracer *tracer = probe->tracers;
    const Tracer *end = probe->tracers + atomic_load(&probe->channel->ring_count);
    while (tracer < end && !(tracer->vacant && (tracer->worker == OUTSIDE) == !workers))
        tracer++;
    tracer = tracer < end ? tracer : open_ring(probe, workers);
    tracer = tracer ? tracer : open_unread(probe);
    tracer->vacant = false;
    pthread_mutex_unlock(&probe->lock);
    return tracer;
}

void probe_close(Tracer *tracer) {
    Probe *probe = tracer->probe;
    pthread_mutex_lock(&probe->lock);
    tracer->vacant = true;
    if (tracer->capacity < SMALL_RING && probe->last_writer != tracer)
        free(tracer);
    pthread_mutex_unlock(&probe->lock);
}

/* Also decides whether to sample the clock from here on, and how often. */
Word *tracer_put_reading(Tracer *tracer, Word *at) {
    enum {
        EVENT_CYCLES = 1024,  /* events that come quicker than this add to the density */
        DENSE = 2048,         /* the density at which sampling starts */
        LONG_CYCLES = 65536,  /* one such gap between readings stops it */
        SAMPLE_CYCLES = 8192, /* wanted between readings while it goes on */
        LONGEST_PERIOD = 15,
    };
    const uint64_t now = platform_cycles();
    const uint64_t passed = now - tracer->now;
    const uint64_t gained = tracer->density + mark_count(tracer_mark(tracer) - tracer->timed);
    const uint64_t lost = (passed + EVENT_CYCLES / 2) / EVENT_CYCLES;
    const uint64_t density = passed > LONG_CYCLES || lost > gained ? 0 : gained - lost;
    tracer->density = density < 2 * DENSE ? (uint32_t)density : 2 * DENSE;
    tracer->timed = tracer_mark(tracer);
    tracer->period = density < DENSE          ? 0
                     : passed < SAMPLE_CYCLES ? tracer->period + (tracer->period < LONGEST_PERIOD)
                                              : tracer->period - (tracer->period + 3) / 4;
    tracer->skips = tracer->period;
    tracer->read = density < DENSE
                       ? NOT_SAMPLING
                       : atomic_load_explicit(&tracer->ring->read, memory_order_relaxed);
    return tracer_put_time(tracer, at, now);
}

/* It is published with the event that follows it. */
static void write_after(Tracer *tracer, Mark cause, bool from_tail, uint32_t order) {
    *tracer->at++ = record_head(RECORD_AFTER, from_tail, cause);
    *tracer->at++ = order;
}

void tracer_after(Tracer *tracer, Mark cause) {
    if (!tracer->gate)
        write_after(tracer, cause, false, 0);
}

void tracer_after_tail(Tracer *tracer, Mark push, uint32_t order) {
    if (!tracer->gate)
        write_after(tracer, push, true, order);
}

/* Each turn's first event follows the last of the turn before, which orders a paced run fully. */
void tracer_take_turn(Tracer *tracer, EventKind kind) {
    const Tracer *last = tracer->probe->last_writer;
    gate_count(tracer->gate, kind);
    if (tracer->now != tracer->gate->now)
        tracer->at = tracer_put_time(tracer, tracer->at, tracer->gate->now);
    if (last && last != tracer)
        write_after(tracer, tracer_mark(last), false, 0);
    tracer->probe->last_writer = tracer;
}

/* A wrap may waste as much again as the headroom. */
enum { RESERVE = 3 * HEADROOM };

static uint64_t free_words(const Tracer *tracer) {
    const uint64_t written = tracer_written(tracer, tracer->at);
    return tracer->capacity - (written - atomic_load(&tracer->ring->read)); /* B */
}

/* The reader posts only if it is the one to clear the flag. A post that comes late does no harm. */
static void wait_for_room(Tracer *tracer) {
    Ring *ring = tracer->ring;
    atomic_store(&ring->stalled, true); /* C */
    if (free_words(tracer) <= RESERVE)
        platform_wait_for(&ring->room, 0.1);
    atomic_store(&ring->stalled, false);
}

void tracer_stalled(Tracer *tracer, uint64_t since) {
    const uint64_t now = platform_cycles();
    tracer->at = tracer_put_time(tracer, tracer->at, now);
    tracer_write(tracer, (Event){.kind = EVENT_STALL, .value = now > since ? now - since : 0});
}

void tracer_make_room(Tracer *tracer) {
    Probe *probe = tracer->probe;
    const int program_errno = errno;
    if (free_words(tracer) < tracer->capacity / 2 &&
        atomic_exchange(&probe->channel->viewer_waits, false))
        link_ring_bell();
    const bool full = free_words(tracer) <= RESERVE;
    const uint64_t since = full ? platform_cycles() : 0;
    while (free_words(tracer) <= RESERVE && channel_is_read(probe->channel)) {
        probe->stalled = true;
        wait_for_room(tracer);
        probe->stalled = false;
    }
    errno = program_errno;

    Word *const last = tracer->words + tracer->capacity - HEADROOM - 1;
    const uint64_t spare =
        probe->channel->abandoned ? tracer->capacity : free_words(tracer) - RESERVE;
    if (tracer->at >= last) {
        *tracer->at = record_head(RECORD_WRAP, 0, 0);
        tracer->at = tracer->words;
        tracer->origin -= tracer->capacity * sizeof(Word);
    }
    const uint64_t stretch = spare < tracer->capacity / 4 ? spare : tracer->capacity / 4;
    tracer->limit = stretch < (uint64_t)(last - tracer->at) ? tracer->at + stretch : last;

    /* Waiting is free in model time. In real time it must not pass for work. */
    if (full && !tracer->gate && !probe->channel->abandoned)
        tracer_stalled(tracer, since);
}
