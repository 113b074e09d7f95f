/*
 * A run's events, kept as packed chunks in memory or in a file. Some chunks have a snapshot of the
 * state at their start, which is opaque here. Past its cap on memory, the history forgets its
 * oldest chunks.
 *
 * A position counts events: position N is the state after N events, and where event N + 1 is.
 */
#pragma once

#include "trace/chunk.h"
#include "trace/wst.h"

#define HISTORY_CAP ((size_t)96 << 20)
#define HISTORY_WRITE_ONLY ((size_t)1) /* a cap for one that goes to a file, and is never read */

typedef struct History History;

/* The most bytes that a record of this type may unpack to. */
static inline size_t unpacked_limit(RecordType type) {
    return type == WST_EVENTS ? MAX_CHUNK_BYTES : MAX_UNPACKED_BYTES;
}

History *history_new(size_t cap);
void history_free(History *history);

/* Where to write up to `*room` more events, which history_add then keeps. */
Event *history_room(History *history, size_t *room);
void history_add(History *history, size_t count);

/* Whether the history ends where a snapshot can go, and has none there yet. */
bool history_at_boundary(const History *history);
void history_add_snapshot(History *history, const Bytes *snapshot);

/* The positions that can be reached. */
uint64_t history_start(const History *history);
uint64_t history_end(const History *history);

/* The events from `position` to the end of their chunk, valid until the next call. NULL, with a
 * count of 0, if the file is damaged there. */
const Event *history_read(History *history, uint64_t position, size_t *count);

/* The last position at or before `position` that has a snapshot; 0 needs none. */
uint64_t history_base(const History *history, uint64_t position);
bool history_snapshot(History *history, uint64_t base, Bytes *snapshot);

Digest history_digest(const History *history, uint64_t position);

/* The start of the last chunk that begins before `time`, or of the first. */
uint64_t history_chunk_at(const History *history, uint64_t time);

/* ---- Files. Each must outlive the history ---- */

/* Moves the chunks so far to a file, and writes later ones there. None may have been forgotten. */
void history_record(History *history, Wst *file);

/* Writes the last chunk, and adds to `index` where each chunk is. */
void history_write_index(History *history, Bytes *index);

/* Makes a new history the one that an index describes. False if it is damaged. */
bool history_read_index(History *history, Wst *file, Reader *index);

/* For a file with no usable index: the chunk about to be added is already there, at `offset`. */
void history_adopt(History *history, Wst *file, uint64_t offset);
