/*
 * A run's events, kept as packed chunks. Some chunks have a snapshot of the state at their start,
 * which is opaque here. Past its cap, the history forgets its oldest chunks.
 *
 * A position counts events: position N is the state after N events, and where event N + 1 is.
 */
#ifndef TRACE_HISTORY_H
#define TRACE_HISTORY_H

#include "trace/chunk.h"

#define HISTORY_CAP ((size_t)96 << 20)

typedef struct History History;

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

/* The events from `position` to the end of their chunk, valid until the next call. */
const Event *history_read(History *history, uint64_t position, size_t *count);

/* The last position at or before `position` that has a snapshot; 0 needs none. */
uint64_t history_base(const History *history, uint64_t position);
bool history_snapshot(History *history, uint64_t base, Bytes *snapshot);

/* The kinds of event, a bit each, in the chunk at `position`: a search can skip the others. */
unsigned history_kinds(const History *history, uint64_t position);

#endif
