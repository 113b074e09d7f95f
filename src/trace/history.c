#include "trace/history.h"

#include "trace/problem.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Bytes events, snapshot; /* packed; either may be empty */
    unsigned kinds;
} Chunk;

struct History {
    Chunk *chunks; /* from the oldest kept to the open one, whose events are in `open` */
    size_t count;
    uint64_t start, end;
    size_t bytes, cap;
    Event *open;
    Event *unpacked; /* of the chunk last read */
    uint64_t unpacked_start;
    Bytes plain, packed;
};

History *history_new(size_t cap) {
    History *history = allocate(1, sizeof *history);
    history->chunks = allocate(history->count = 1, sizeof(Chunk));
    history->cap = cap;
    history->open = allocate(CHUNK_EVENTS, sizeof(Event));
    history->unpacked = allocate(CHUNK_EVENTS, sizeof(Event));
    history->unpacked_start = UINT64_MAX;
    return history;
}

static void forget(History *history, size_t count) {
    for (size_t i = 0; i < count; i++) {
        history->bytes -= history->chunks[i].events.size + history->chunks[i].snapshot.size;
        bytes_free(&history->chunks[i].events);
        bytes_free(&history->chunks[i].snapshot);
    }
    history->count -= count;
    history->start += count * CHUNK_EVENTS;
    memmove(history->chunks, history->chunks + count, history->count * sizeof(Chunk));
}

void history_free(History *history) {
    if (!history)
        return;
    forget(history, history->count);
    free(history->chunks);
    free(history->open);
    free(history->unpacked);
    bytes_free(&history->plain);
    bytes_free(&history->packed);
    free(history);
}

static Chunk *chunk_at(const History *history, uint64_t position) {
    return &history->chunks[(position - history->start) / CHUNK_EVENTS];
}

static void keep(History *history, const Bytes *plain, Bytes *kept) {
    bytes_pack(plain, &history->packed);
    bytes_add(kept, history->packed.data, history->packed.size);
    history->bytes += kept->size;
}

Event *history_room(History *history, size_t *room) {
    *room = CHUNK_EVENTS - history->end % CHUNK_EVENTS;
    return history->open + history->end % CHUNK_EVENTS;
}

void history_add(History *history, size_t count) {
    Chunk *chunk = chunk_at(history, history->end);
    for (size_t i = 0; i < count; i++)
        chunk->kinds |= 1U << history->open[history->end % CHUNK_EVENTS + i].kind;
    history->end += count;
    if (!count || history->end % CHUNK_EVENTS)
        return;

    chunk_encode(history->open, CHUNK_EVENTS, &history->plain);
    keep(history, &history->plain, &chunk->events);
    history->chunks = resize(history->chunks, ++history->count, sizeof(Chunk));
    history->chunks[history->count - 1] = (Chunk){0};
    /* The cursor is most likely still in that chunk. */
    Event *const sealed = history->open;
    history->open = history->unpacked;
    history->unpacked = sealed;
    history->unpacked_start = history->end - CHUNK_EVENTS;
}

bool history_at_boundary(const History *history) {
    return history->end > 0 && history->end % CHUNK_EVENTS == 0 &&
           !chunk_at(history, history->end)->snapshot.size;
}

void history_add_snapshot(History *history, const Bytes *snapshot) {
    keep(history, snapshot, &chunk_at(history, history->end)->snapshot);
    /* What is left must start at a snapshot. */
    for (size_t next = 1; history->bytes > history->cap && next < history->count; next++) {
        if (history->chunks[next].snapshot.size) {
            forget(history, next);
            next = 0;
        }
    }
}

uint64_t history_start(const History *history) {
    return history->start;
}

uint64_t history_end(const History *history) {
    return history->end;
}

const Event *history_read(History *history, uint64_t position, size_t *count) {
    const size_t offset = position % CHUNK_EVENTS;
    const uint64_t start = position - offset;
    if (history->end - start < CHUNK_EVENTS) {
        *count = history->end - position;
        return history->open + offset;
    }
    if (history->unpacked_start != start) {
        history->unpacked_start = UINT64_MAX;
        if (!bytes_unpack(&chunk_at(history, start)->events, &history->plain, MAX_CHUNK_BYTES) ||
            !chunk_decode(&history->plain, history->unpacked, CHUNK_EVENTS)) {
            *count = 0;
            return NULL;
        }
        history->unpacked_start = start;
    }
    *count = CHUNK_EVENTS - offset;
    return history->unpacked + offset;
}

uint64_t history_base(const History *history, uint64_t position) {
    uint64_t base = position - position % CHUNK_EVENTS;
    while (base > history->start && !chunk_at(history, base)->snapshot.size)
        base -= CHUNK_EVENTS;
    return base;
}

bool history_snapshot(History *history, uint64_t base, Bytes *snapshot) {
    return bytes_unpack(&chunk_at(history, base)->snapshot, snapshot, UINT_MAX);
}

unsigned history_kinds(const History *history, uint64_t position) {
    return chunk_at(history, position)->kinds;
}
