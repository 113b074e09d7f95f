#include "trace/history.h"

#include <stdlib.h>
#include <string.h>

/* Packed bytes, in memory or else at an offset in the file. With neither, it does not exist. */
typedef struct {
    Bytes bytes;
    uint64_t offset;
} Piece;

typedef struct {
    Piece events, snapshot;
    Digest digest;
} Chunk;

struct History {
    Chunk *chunks; /* from the oldest kept to the open one, whose events are in `open` */
    size_t count;
    uint64_t start, end;
    size_t bytes, cap;
    Wst *file;
    bool recording;
    Encoder *encoder; /* of the open chunk */
    Event *open;
    Event *unpacked; /* of the chunk last read */
    uint64_t unpacked_start;
    Bytes plain, packed;
};

History *history_new(size_t cap) {
    History *history = allocate(1, sizeof *history);
    history->chunks = allocate(history->count = 1, sizeof(Chunk));
    history->cap = cap;
    history->encoder = encoder_new();
    history->open = allocate(CHUNK_EVENTS, sizeof(Event));
    history->unpacked = allocate(CHUNK_EVENTS, sizeof(Event));
    history->unpacked_start = UINT64_MAX;
    return history;
}

/* ---- Pieces ---- */

static bool exists(const Piece *piece) {
    return piece->bytes.size || piece->offset;
}

static void release(History *history, Piece *piece) {
    history->bytes -= piece->bytes.size;
    bytes_free(&piece->bytes);
}

static void keep(History *history, RecordType type, const Bytes *plain, Piece *piece) {
    bytes_pack(plain, &history->packed);
    if (history->recording && (piece->offset = wst_write(history->file, type, &history->packed)))
        return;
    bytes_add(&piece->bytes, history->packed.data, history->packed.size);
    history->bytes += piece->bytes.size;
}

static bool fetch(History *history, RecordType type, const Piece *piece, Bytes *plain) {
    const size_t limit = unpacked_limit(type);
    if (!piece->offset)
        return bytes_unpack(&piece->bytes, plain, limit);
    uint64_t offset = piece->offset;
    RecordType found = type;
    return wst_read(history->file, &offset, &found, &history->packed) == READ_WHOLE &&
           found == type && bytes_unpack(&history->packed, plain, limit);
}

static bool unpack(History *history, const Chunk *chunk, Event *events, size_t count) {
    return fetch(history, WST_EVENTS, &chunk->events, &history->plain) &&
           chunk_decode(&history->plain, events) == count;
}

/* ---- Growing and forgetting ---- */

static void forget(History *history, size_t count) {
    for (size_t i = 0; i < count; i++) {
        release(history, &history->chunks[i].events);
        release(history, &history->chunks[i].snapshot);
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
    encoder_free(history->encoder);
    free(history->open);
    free(history->unpacked);
    bytes_free(&history->plain);
    bytes_free(&history->packed);
    free(history);
}

static Chunk *chunk_at(const History *history, uint64_t position) {
    return &history->chunks[(position - history->start) / CHUNK_EVENTS];
}

static void seal(History *history, Chunk *chunk) {
    encoder_finish(history->encoder, &history->plain);
    if (!exists(&chunk->events))
        keep(history, WST_EVENTS, &history->plain, &chunk->events);
}

/* Events that will not be read again can all pass through one place, which stays in the cache. */
static Event *next_events(const History *history) {
    return history->open + (history->cap == HISTORY_WRITE_ONLY ? 0 : history->end % CHUNK_EVENTS);
}

Event *history_room(History *history, size_t *room) {
    *room = CHUNK_EVENTS - history->end % CHUNK_EVENTS;
    return next_events(history);
}

void history_add(History *history, size_t count) {
    Chunk *chunk = chunk_at(history, history->end);
    encoder_add(history->encoder, next_events(history), count, &chunk->digest);
    history->end += count;
    if (!count || history->end % CHUNK_EVENTS)
        return;

    seal(history, chunk);
    history->chunks = resize(history->chunks, ++history->count, sizeof(Chunk));
    history->chunks[history->count - 1] = (Chunk){0};
    /* The cursor is most likely still in the sealed chunk, so its events stay unpacked. */
    Event *const sealed = history->open;
    history->open = history->unpacked;
    history->unpacked = sealed;
    history->unpacked_start = history->end - CHUNK_EVENTS;
}

bool history_at_boundary(const History *history) {
    return history->end > 0 && history->end % CHUNK_EVENTS == 0 &&
           !exists(&chunk_at(history, history->end)->snapshot);
}

void history_add_snapshot(History *history, const Bytes *snapshot) {
    keep(history, WST_SNAPSHOT, snapshot, &chunk_at(history, history->end)->snapshot);
    /* What is left must start at a snapshot. */
    for (size_t next = 1; history->bytes > history->cap && next < history->count; next++) {
        if (exists(&history->chunks[next].snapshot)) {
            forget(history, next);
            next = 0;
        }
    }
}

/* ---- Reading ---- */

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
        const bool whole =
            unpack(history, chunk_at(history, start), history->unpacked, CHUNK_EVENTS);
        history->unpacked_start = whole ? start : UINT64_MAX;
    }
    *count = history->unpacked_start == start ? CHUNK_EVENTS - offset : 0;
    return *count ? history->unpacked + offset : NULL;
}

uint64_t history_base(const History *history, uint64_t position) {
    uint64_t base = position - position % CHUNK_EVENTS;
    while (base > history->start && !exists(&chunk_at(history, base)->snapshot))
        base -= CHUNK_EVENTS;
    return base;
}

bool history_snapshot(History *history, uint64_t base, Bytes *snapshot) {
    return fetch(history, WST_SNAPSHOT, &chunk_at(history, base)->snapshot, snapshot);
}

Digest history_digest(const History *history, uint64_t position) {
    return chunk_at(history, position)->digest;
}

uint64_t history_chunk_at(const History *history, uint64_t time) {
    size_t low = 0;
    for (size_t high = history->count - (history->end % CHUNK_EVENTS == 0); low + 1 < high;) {
        const size_t middle = low + (high - low) / 2;
        *(history->chunks[middle].digest.time < time ? &low : &high) = middle;
    }
    return history->start + low * CHUNK_EVENTS;
}

/* ---- Files ---- */

static void move_to_file(History *history, RecordType type, Piece *piece) {
    if (piece->bytes.size && (piece->offset = wst_write(history->file, type, &piece->bytes)))
        release(history, piece);
}

void history_record(History *history, Wst *file) {
    history->file = file;
    history->recording = true;
    for (Chunk *chunk = history->chunks; chunk < history->chunks + history->count; chunk++) {
        move_to_file(history, WST_SNAPSHOT, &chunk->snapshot);
        move_to_file(history, WST_EVENTS, &chunk->events);
    }
}

void history_write_index(History *history, Bytes *index) {
    if (history->end % CHUNK_EVENTS)
        seal(history, chunk_at(history, history->end));
    history->recording = false;
    bytes_add_number(index, history->end);
    for (const Chunk *chunk = history->chunks; chunk < history->chunks + history->count; chunk++) {
        const uint64_t numbers[] = {chunk->events.offset,  chunk->snapshot.offset,
                                    chunk->digest.kinds,   chunk->digest.endings,
                                    chunk->digest.workers, chunk->digest.time};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            bytes_add_number(index, numbers[i]);
    }
}

bool history_read_index(History *history, Wst *file, Reader *index) {
    const uint64_t end = read_number(index);
    if (end / CHUNK_EVENTS >= (uint64_t)(index->end - index->at) / 5 + 1)
        return false;
    history->file = file;
    history->end = end;
    history->count = end / CHUNK_EVENTS + 1;
    history->chunks = resize(history->chunks, history->count, sizeof(Chunk));
    for (Chunk *chunk = history->chunks; chunk < history->chunks + history->count; chunk++) {
        *chunk = (Chunk){.events.offset = read_number(index)};
        chunk->snapshot.offset = read_number(index);
        chunk->digest.kinds = (uint32_t)read_number(index);
        chunk->digest.endings = (uint32_t)read_number(index);
        chunk->digest.workers = read_number(index);
        chunk->digest.time = read_number(index);
    }
    return !index->failed && (end % CHUNK_EVENTS == 0 || unpack(history, chunk_at(history, end),
                                                                history->open, end % CHUNK_EVENTS));
}

void history_adopt(History *history, Wst *file, uint64_t offset) {
    history->file = file;
    chunk_at(history, history->end)->events.offset = offset;
}
