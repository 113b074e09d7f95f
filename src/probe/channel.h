/*
 * The memory that a run shares with its viewer: a ring for each thread, the interned texts, and
 * the outcome. The viewer creates it and names it, with a socket, in CHANNEL_VARIABLE.
 *
 * A ring has one writer, a thread of the run, and one reader, the viewer. It holds records back
 * to back: the used part of an Event, or an After. A record that starts near the end runs on into
 * RING_SLACK, so none is ever split.
 *
 *   writer                          reader
 *   write a record                  (A) load `written`
 *   (A) store `written`             copy the records out
 *                                   (B) store `read`
 *   when full: (C) set `stalled`,   (C) if `stalled`, clear it and post `room`
 *   (B) load `read`, wait on `room`
 *
 * (A) and (B) pair a release with an acquire. (B) and (C) are sequentially consistent, so either
 * the writer sees the room or the reader sees the writer.
 */
#ifndef PROBE_CHANNEL_H
#define PROBE_CHANNEL_H

#include "probe/event.h"
#include "probe/steering.h"

#include <semaphore.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>

#define CHANNEL_VARIABLE "WSVIZ_CHANNEL"
#define CHANNEL_MAGIC UINT64_C(0x01007a69767377)

enum {
    CACHE_LINE = 64,
    MAX_RINGS = 1024,
    RING_SLACK = CACHE_LINE,
    RING_SPACE = 48 << 20, /* for all rings together; only what is used is ever touched */
    MAX_TEXTS = 4096,
    TEXT_SIZE = 256,
};

/* A place in a run: the count of one ring's events, and that ring. A task's id is the mark of
 * the event that introduced it. */
typedef uint64_t Mark;

static inline Mark mark_of(unsigned ring, uint64_t count) {
    return count * MAX_RINGS + ring;
}

static inline unsigned mark_ring(Mark mark) {
    return (unsigned)(mark % MAX_RINGS);
}

static inline uint64_t mark_count(Mark mark) {
    return mark / MAX_RINGS;
}

enum { RECORD_AFTER = EVENT_KINDS };

/* Names the cause of the next event in its ring, for the merge. It starts as an Event does. */
typedef struct {
    uint64_t time;
    Mark cause;
    uint8_t kind; /* RECORD_AFTER */
    uint8_t from_tail;
    uint16_t unused;
    uint32_t order; /* from_tail: how many tasks left the tail of the cause's deque before */
} After;

typedef struct {
    alignas(CACHE_LINE) _Atomic uint64_t written; /* bytes, ever */
    alignas(CACHE_LINE) _Atomic uint64_t read;
    atomic_bool stalled;
    sem_t room;
    uint32_t offset;   /* of its bytes in Channel.space */
    uint32_t capacity; /* a power of two */
    int16_t worker;
} Ring;

typedef enum {
    STATUS_INCOMPLETE,
    STATUS_OK,
    STATUS_FAILED,
    STATUS_CANCELLED,
    STATUS_DEADLOCK,
    STATUS_COUNT
} Status;

/* What a built-in workload says of its run. */
typedef struct {
    Status status;
    uint64_t elapsed;     /* nanoseconds or ticks */
    char text[TEXT_SIZE]; /* the result, or what went wrong */
} Outcome;

typedef struct {
    /* Set by the viewer before the run starts. */
    uint64_t magic;
    uint64_t seed;
    Clock clock;
    bool traced;
    Steering steering;

    atomic_bool viewer_waits; /* it wants a byte on the socket when a ring fills up */

    /* Set by the run. Each count is released after what it counts. */
    Outcome outcome;
    _Atomic uint32_t ring_count;
    _Atomic uint32_t text_count;
    Ring rings[MAX_RINGS];
    char texts[MAX_TEXTS][TEXT_SIZE];
    alignas(CACHE_LINE) unsigned char space[RING_SPACE];
} Channel;

#endif
