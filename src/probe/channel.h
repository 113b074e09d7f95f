/*
 * The memory that a run shares with its viewer: a ring for each thread, the interned texts, and
 * the outcome. The viewer creates it, and offers it on the socket that link.h describes.
 *
 * A ring has one writer, a thread of the run, and one reader, the viewer. record.h says what it
 * holds.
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
#pragma once

#include "base/platform.h"
#include "probe/record.h"
#include "probe/steering.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>

#define CHANNEL_MAGIC (UINT64_C(0x04007a69767377) | PLATFORM_LIBC << 56)

enum {
    CACHE_LINE = 64,
    MAX_RINGS = 1024,
    RING_SPACE = 6 << 20, /* words for all rings together; only what is used is ever touched */
    MAX_TEXTS = 4096,
    TEXT_SIZE = 256,
    RUNTIME_SIZE = 32,
    MAX_BINARIES = 256,
    PATH_SIZE = 4096,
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

typedef struct {
    alignas(CACHE_LINE) _Atomic uint64_t written; /* words, ever */
    alignas(CACHE_LINE) _Atomic uint64_t read;
    atomic_bool stalled;
    sem_t room;
    uint32_t offset;   /* of its words in Channel.space */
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

/* How a run ended. A built-in workload says so itself. */
typedef struct {
    Status status;
    uint64_t elapsed;     /* nanoseconds or ticks */
    char text[TEXT_SIZE]; /* the result, or what went wrong */
    int exit_status;
    bool unit_costs; /* some paced task declared no cost */
} Outcome;

/* A place in a program's code. The viewer looks up its name, so the program never has to. */
typedef struct {
    uint32_t binary; /* one more than its index in Channel.binaries, or 0 for no place */
    uint64_t offset; /* from where that file is loaded */
} Site;

typedef struct {
    /* Set by the viewer before the run starts. */
    uint64_t seed;
    Clock clock;
    bool traced;
    bool is_program;  /* the user's, and not a built-in workload */
    unsigned workers; /* for a program's pools that leave it open, or 0 */
    pid_t viewer;
    pthread_mutex_t viewer_lives; /* robust, and held by the viewer */
    Steering steering;

    atomic_bool viewer_waits;    /* it wants a line on the socket when a ring fills up */
    _Atomic uint32_t texts_read; /* how many it has copied, and named the sites of */

    /* Set by either. From then on the run does not wait for room, and its rings mean nothing. */
    atomic_bool abandoned;

    /* Set by the run. Each count is released after what it counts. */
    pid_t writer;
    char runtime[RUNTIME_SIZE];
    Scheduler scheduler; /* of its first pool */
    atomic_bool unit_costs;
    Outcome outcome;
    _Atomic uint32_t ring_count;
    _Atomic uint32_t text_count;
    Ring rings[MAX_RINGS];
    char texts[MAX_TEXTS][TEXT_SIZE];
    Site sites[MAX_TEXTS]; /* what each text stands for, if it stands for one */
    char binaries[MAX_BINARIES][PATH_SIZE];
    alignas(CACHE_LINE) Word space[RING_SPACE];
} Channel;

/*
 * A program may start many processes, and the viewer follows the first that makes a task. Until one
 * has, it shows the first that does anything, such as a parallel loop. That one has the first
 * channel. If another then beats it to a task, that has the second, and the viewer starts afresh.
 */
enum { CLAIM_FIRST_CHANNEL = 1, CLAIM_FIRST_TASK = 2 };

typedef struct {
    atomic_uint claims;
    Channel first, second;
} Channels;
