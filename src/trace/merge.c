#include "trace/merge.h"

#include "base/heap.h"
#include "base/platform.h"
#include "base/problem.h"

#include <stdlib.h>

/* The reader's side of one ring. */
typedef struct {
    Ring *ring;
    const Word *words;
    uint64_t mask;
    uint64_t read, released, end; /* in words: taken, handed back, and arrived */
    uint64_t count;               /* events merged */
    uint64_t time;                /* of its next event, as the ring has it */
    uint32_t tail_takes;          /* tasks that have left the tail of its worker's deque */
    int16_t worker;
} Source;

typedef struct {
    uint64_t cycles, nanoseconds;
} Instant;

struct Merge {
    Channel *channel;
    Clock clock;
    bool damaged;
    bool backlog; /* some ring was an eighth full when the round began */
    unsigned source_count, blocked_count;
    Heap ready;
    Instant created;
    double scale; /* from a ring's time to merged time; 0 until the first event */
    uint64_t origin;
    uint64_t horizon; /* the round takes no event from after this time, as the rings have it */
    Event blank;      /* what each event starts as: zeros, with the latest time and worker */
    Source sources[MAX_RINGS];
    Source *blocked[MAX_RINGS];
    HeapEntry entries[MAX_RINGS];
};

/* Reads both clocks as nearly together as a few tries allow. */
static Instant instant_now(void) {
    Instant best = {0};
    uint64_t narrowest = UINT64_MAX;
    for (int attempt = 0; attempt < 4; attempt++) {
        const uint64_t before = platform_cycles();
        const uint64_t nanoseconds = platform_nanoseconds();
        const uint64_t width = platform_cycles() - before;
        if (width <= narrowest) {
            narrowest = width;
            best = (Instant){before + width / 2, nanoseconds};
        }
    }
    return best;
}

Merge *merge_new(Channel *channel, Clock clock) {
    Merge *merge = allocate(1, sizeof *merge);
    merge->clock = clock;
    merge->created = instant_now();
    merge_restart(merge, channel);
    return merge;
}

void merge_restart(Merge *merge, Channel *channel) {
    *merge =
        (Merge){channel, merge->clock, .ready.entries = merge->entries, .created = merge->created};
}

void merge_free(Merge *merge) {
    free(merge);
}

bool merge_damaged(const Merge *merge) {
    return merge->damaged;
}

bool merge_has_caught_up(const Merge *merge) {
    return !merge->ready.count && !merge->backlog;
}

bool merge_holds_back(const Merge *merge) {
    return merge->blocked_count > 0;
}

static const Word *next_record(const Source *source) {
    return source->words + (source->read & source->mask);
}

/* The end of what can be read in one piece: of what has arrived, or else of the ring. */
static const Word *stretch_end(const Source *source) {
    const uint64_t to_wrap = source->mask + 1 - (source->read & source->mask);
    const uint64_t arrived = source->end - source->read;
    return next_record(source) + (arrived < to_wrap ? arrived : to_wrap);
}

/* Skips wraps and times, up to the next event or its cause. False if none has arrived. */
static inline bool find_next(Source *source) {
    while (source->read < source->end) {
        const Word *at = next_record(source);
        if (record_kind(*at) == RECORD_WRAP) {
            source->read = (source->read | source->mask) + 1;
        } else if (record_kind(*at) == RECORD_TIME && at + 1 < stretch_end(source)) {
            source->time = at[1];
            source->read += record_words(RECORD_TIME);
        } else {
            return true;
        }
    }
    return false;
}

static void make_ready(Merge *merge, Source *source) {
    if (find_next(source))
        heap_add(&merge->ready, (HeapEntry){source->time, 0, source});
}

static bool add_source(Merge *merge) {
    Ring *ring = &merge->channel->rings[merge->source_count];
    const uint64_t offset = ring->offset;
    const uint64_t capacity = ring->capacity;
    const int16_t worker = ring->worker;
    if (!capacity || capacity & (capacity - 1) || offset + capacity > RING_SPACE ||
        worker < OUTSIDE || worker >= MAX_WORKERS)
        return false;
    merge->sources[merge->source_count++] = (Source){.ring = ring,
                                                     .words = merge->channel->space + offset,
                                                     .mask = capacity - 1,
                                                     .worker = worker};
    return true;
}

static void start_clock(Merge *merge) {
    const Instant now = instant_now();
    merge->origin = merge->ready.entries[0].time;
    merge->scale = merge->clock == CLOCK_PACED
                       ? 1
                       : (double)(now.nanoseconds - merge->created.nanoseconds + 1) /
                             (double)(now.cycles - merge->created.cycles + 1);
}

/* A round takes only what the rings held when it began, so that no ring runs ahead of the others.
 * The rings cannot all be looked at in one instant, so events that are newer than the start of the
 * round wait for the next one, unless there are no older ones. */
static bool begin_round(Merge *merge) {
    const uint64_t now = merge->clock == CLOCK_REAL ? platform_cycles() : UINT64_MAX;
    const uint32_t rings = atomic_load(&merge->channel->ring_count);
    while (merge->source_count < rings) {
        if (rings > MAX_RINGS || !add_source(merge))
            return false;
    }
    for (unsigned i = 0; i < merge->source_count; i++) {
        Source *source = &merge->sources[i];
        source->end = atomic_load_explicit(&source->ring->written, memory_order_acquire); /* A */
    }
    merge->blocked_count = 0;
    merge->backlog = false;
    for (unsigned i = 0; i < merge->source_count; i++) {
        Source *source = &merge->sources[i];
        if (source->end - source->read > source->mask + 1)
            return false;
        merge->backlog |= source->end - source->read > source->mask / 8;
        make_ready(merge, source);
    }
    if (merge->scale == 0 && merge->ready.count)
        start_clock(merge);
    merge->horizon = merge->ready.entries[0].time <= now ? now : UINT64_MAX;
    return true;
}

static bool has_cause(const Merge *merge, const Word *after) {
    const Mark mark = record_task(after[0]);
    const Source *cause = &merge->sources[mark_ring(mark)];
    return cause->count >= mark_count(mark) &&
           (!record_detail(after[0]) || cause->tail_takes == after[1]);
}

static void unblock(Merge *merge) {
    for (unsigned i = merge->blocked_count; i-- > 0;) {
        if (has_cause(merge, next_record(merge->blocked[i]))) {
            make_ready(merge, merge->blocked[i]);
            merge->blocked[i] = merge->blocked[--merge->blocked_count];
        }
    }
}

static uint64_t scaled(const Merge *merge, uint64_t duration) {
    if (duration > INT64_MAX) /* negative */
        return 0;
    if (merge->clock == CLOCK_PACED)
        return duration;
    const double nanoseconds = (double)(int64_t)duration * merge->scale;
    return nanoseconds < 0x1p63 ? (uint64_t)(int64_t)nanoseconds : 0;
}

/* Returns the next record, or NULL if this one is no valid event. */
ALWAYS_INLINE const Word *take_event(const Word *at, const Word *end, Word head, unsigned kind,
                                     const Event *blank, Event *event) {
    const unsigned words = record_words(kind);
    if (words > 1 && at + words > end)
        return NULL;
    *event = *blank;
    record_get(at, head, kind, event);
    /* A record of one word has only its detail to get wrong. */
    const bool valid =
        words > 1 ? event_is_valid(event) : event->detail < event_layouts[kind].details;
    return LIKELY(valid) ? at + words : NULL;
}

/* The same for any record. Each kind gets its own copy of take_event, in which the compiler knows
 * its size and its limits. */
ALWAYS_INLINE const Word *take_any_event(const Word *at, const Word *end, Word head,
                                         const Event *blank, Event *event) {
#define TAKE(kind, ...)                                                                            \
    case kind:                                                                                     \
        return take_event(at, end, head, kind, blank, event);                                      \
    case RECORD_BRIEF + (kind):                                                                    \
        return take_event(at, end, head, RECORD_BRIEF + (kind), blank, event);
    switch (record_kind(head)) {
        EVENT_TABLE(TAKE)
    default:
        return NULL;
    }
}

/* Copies events for as long as they share a time and name no cause. */
static Event *take_events(Merge *merge, Source *source, Event *restrict first_event,
                          const Event *last) {
    const Word *const first = next_record(source);
    const Word *const end = stretch_end(source);
    const Word *const stop = end - first < last - first_event ? end : first + (last - first_event);
    const uint64_t time = scaled(merge, source->time - merge->origin);
    merge->blank.time = time > merge->blank.time ? time : merge->blank.time;
    merge->blank.worker = source->worker;
    const Word *at = first;
    Event *event = first_event;
    for (const Word *next; at < stop; at = next, event++) {
        const Word head = *at;
        __builtin_prefetch((const void *)((uintptr_t)at + 32 * CACHE_LINE));
        next = take_any_event(at, end, head, &merge->blank, event);
        if (!next) {
            merge->damaged = record_is_event(record_kind(head));
            break;
        }
    }
    if (event > first_event && first_event->kind == EVENT_STALL) /* a stall always comes first */
        first_event->value = scaled(merge, first_event->value);
    source->read += (uint64_t)(at - first);
    source->count += (uint64_t)(event - first_event);
    return event;
}

static Event *take_earliest(Merge *merge, Event *event, const Event *last) {
    Source *source = merge->ready.entries[0].item;
    const Word *at = next_record(source);
    const unsigned kind = record_kind(*at);
    if (!record_is_event(kind) && (kind != RECORD_AFTER || at + 1 >= stretch_end(source))) {
        merge->damaged = true;
        return event;
    }
    if (kind == RECORD_AFTER && !has_cause(merge, at)) {
        merge->blocked[merge->blocked_count++] = heap_take(&merge->ready);
        return event;
    }
    if (kind == RECORD_AFTER) {
        merge->sources[mark_ring(record_task(*at))].tail_takes += record_detail(*at) != 0;
        source->read += record_words(RECORD_AFTER);
    }
    event = take_events(merge, source, event, last);
    if (find_next(source))
        heap_replace(&merge->ready, (HeapEntry){source->time, 0, source});
    else
        heap_take(&merge->ready);
    return event;
}

/* A stalled writer is woken at half empty, so that it does not stall again at once. */
static void release(Source *source) {
    Ring *ring = source->ring;
    atomic_store(&ring->read, source->released = source->read); /* B */
    if (atomic_load(&ring->stalled) &&                          /* C */
        atomic_load(&ring->written) - source->read <= source->mask / 2 &&
        atomic_exchange(&ring->stalled, false))
        sem_post(&ring->room);
}

size_t merge_read(Merge *merge, Event *events, size_t most) {
    if (!merge->damaged && !merge->ready.count && !begin_round(merge))
        merge->damaged = true;
    Event *next = events;
    while (next < events + most && merge->ready.count && !merge->damaged) {
        next = take_earliest(merge, next, events + most);
        if (merge->blocked_count)
            unblock(merge);
        if (merge->ready.entries[0].time > merge->horizon)
            merge->ready.count = 0;
    }
    for (unsigned i = 0; i < merge->source_count; i++) {
        Source *source = &merge->sources[i];
        const uint64_t taken = source->read - source->released;
        if (taken > source->mask / 16 || (taken && !merge->ready.count))
            release(source);
    }
    return (size_t)(next - events);
}
