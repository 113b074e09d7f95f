#include "probe/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Small rings keep a paced run just ahead of the cursor. Large ones spare a real run stalls. */
    SMALL_RING = 32 << 10,
    LARGE_RING = 2 << 20,
    POOL_RINGS = 8 << 20,
    /* Kept free, so that an event and its causes never wait once the event has happened. */
    HEADROOM = 4 * sizeof(Event),
    NO_MORE_TEXTS = 1,
};

void probe_init(Probe *probe, Channel *channel, int socket, Gate *gate) {
    probe->channel = channel;
    probe->socket = socket;
    probe->gate = gate;
    pthread_mutex_init(&probe->lock, NULL);
    probe_intern(probe, "");
    probe_intern(probe, "(too many different texts)");
}

/* The viewer never writes to the socket, so a read ends only when the viewer does. */
static void *end_with_viewer(void *argument) {
    const Probe *probe = argument;
    char byte;
    while (read(probe->socket, &byte, 1) < 0 && errno == EINTR)
        continue;
    _exit(EXIT_FAILURE);
}

static Channel *map_channel(int fd) {
    struct stat file;
    if (fstat(fd, &file) != 0 || file.st_size != sizeof(Channel))
        return NULL;
    Channel *channel = mmap(NULL, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (channel == MAP_FAILED)
        return NULL;
    if (channel->magic != CHANNEL_MAGIC) {
        munmap(channel, sizeof(Channel));
        return NULL;
    }
    close(fd);
    return channel;
}

static Probe process_probe;

static void attach(void) {
    static Gate gate;
    const char *names = getenv(CHANNEL_VARIABLE);
    char *rest = NULL;
    Channel *channel = names ? map_channel((int)strtol(names, &rest, 10)) : NULL;
    if (!channel)
        return;
    const int socket = (int)strtol(rest, NULL, 10);
    fcntl(socket, F_SETFD, FD_CLOEXEC);

    const bool paced = channel->clock == CLOCK_PACED;
    if (paced) {
        gate_init(&gate, channel->seed, &channel->steering);
        platform_take_turns();
    } else {
        platform_can_fence_all(); /* registers, which takes milliseconds once threads exist */
    }
    probe_init(&process_probe, channel, socket, paced ? &gate : NULL);

    pthread_t watcher;
    const int cause = pthread_create(&watcher, NULL, end_with_viewer, &process_probe);
    if (cause) {
        fprintf(stderr, "wsviz: cannot start a thread: %s\n", strerror(cause));
        _exit(EXIT_FAILURE);
    }
    pthread_detach(watcher);
}

Probe *probe_attach(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, attach);
    return process_probe.channel ? &process_probe : NULL;
}

static uint32_t ring_capacity(const Probe *probe, unsigned workers) {
    uint32_t capacity = probe->gate || !workers ? SMALL_RING : LARGE_RING;
    while (capacity > SMALL_RING && capacity * workers > POOL_RINGS)
        capacity /= 2;
    return capacity;
}

static Tracer *open_ring(Probe *probe, unsigned workers) {
    Channel *channel = probe->channel;
    const uint32_t index = atomic_load(&channel->ring_count);
    const uint32_t capacity = ring_capacity(probe, workers);
    if (index == MAX_RINGS || capacity + RING_SLACK > RING_SPACE - probe->space_used ||
        (workers && probe->workers == MAX_WORKERS))
        return NULL;

    Ring *ring = &channel->rings[index];
    sem_init(&ring->room, true, 0);
    ring->offset = probe->space_used;
    ring->capacity = capacity;
    ring->worker = (int16_t)(workers ? probe->workers++ : OUTSIDE);
    probe->space_used += capacity + RING_SLACK;
    Tracer *tracer = &probe->tracers[index];
    *tracer = (Tracer){.bytes = channel->space + ring->offset,
                       .mask = capacity - 1,
                       .mark = mark_of(index, 0),
                       .ring = ring,
                       .probe = probe,
                       .gate = probe->gate,
                       .worker = ring->worker};
    atomic_store(&channel->ring_count, index + 1);
    return tracer;
}

Tracer *probe_open(Probe *probe, unsigned workers) {
    pthread_mutex_lock(&probe->lock);
    Tracer *tracer = open_ring(probe, workers);
    pthread_mutex_unlock(&probe->lock);
    return tracer;
}

TextId probe_intern(Probe *probe, const char *text) {
    Channel *channel = probe->channel;
    pthread_mutex_lock(&probe->lock);
    const uint32_t count = atomic_load(&channel->text_count);
    uint32_t id = 0;
    while (id < count && strncmp(channel->texts[id], text, TEXT_SIZE - 1) != 0)
        id++;
    if (id == MAX_TEXTS) {
        id = NO_MORE_TEXTS;
    } else if (id == count) {
        snprintf(channel->texts[id], TEXT_SIZE, "%s", text);
        atomic_store(&channel->text_count, count + 1);
    }
    pthread_mutex_unlock(&probe->lock);
    return (TextId)id;
}

/* It is published with the event that follows it. */
static void write_after(Tracer *tracer, After after) {
    after.time = tracer->now;
    after.kind = RECORD_AFTER;
    memcpy(tracer->bytes + (tracer->written & tracer->mask), &after, sizeof after);
    tracer->written += sizeof after;
}

void tracer_after(Tracer *tracer, Mark cause) {
    if (!tracer->gate)
        write_after(tracer, (After){.cause = cause});
}

void tracer_after_tail(Tracer *tracer, Mark push, uint32_t order) {
    if (!tracer->gate)
        write_after(tracer, (After){.cause = push, .from_tail = true, .order = order});
}

/* Each turn's first event follows the last of the turn before, which orders a paced run fully. */
void tracer_take_turn(Tracer *tracer, EventKind kind) {
    gate_count(tracer->gate, kind);
    const Tracer *last = tracer->probe->last_speaker;
    tracer->now = tracer->gate->now;
    if (last && last != tracer)
        write_after(tracer, (After){.cause = tracer_mark(last)});
    tracer->probe->last_speaker = tracer;
}

static uint64_t free_bytes(const Tracer *tracer) {
    return tracer->mask + 1 - (tracer->written - atomic_load(&tracer->ring->read)); /* B */
}

static void wait_for_room(Tracer *tracer) {
    Ring *ring = tracer->ring;
    atomic_store(&ring->stalled, true); /* C */
    /* Whoever clears the flag decides: if the reader did, it also posts. */
    if (free_bytes(tracer) <= HEADROOM || !atomic_exchange(&ring->stalled, false))
        platform_wait(&ring->room);
}

void tracer_make_room(Tracer *tracer) {
    const uint64_t capacity = tracer->mask + 1;
    if (free_bytes(tracer) < capacity / 2 &&
        atomic_exchange(&tracer->probe->channel->viewer_waits, false))
        send(tracer->probe->socket, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);

    const bool full = free_bytes(tracer) <= HEADROOM;
    const uint64_t since = tracer->now;
    while (free_bytes(tracer) <= HEADROOM)
        wait_for_room(tracer);
    const uint64_t spare = free_bytes(tracer) - HEADROOM;
    tracer->look_at = tracer->written + (spare < capacity / 4 ? spare : capacity / 4);

    /* Waiting is free in model time. In real time it must not pass for work. */
    if (full && !tracer->gate) {
        tracer_tick(tracer);
        tracer_start(tracer, EVENT_STALL, 0)->value = tracer->now > since ? tracer->now - since : 0;
        tracer_publish(tracer, EVENT_STALL);
    }
}
