/*
 * Turns a chunk of events into bytes that compress well, and back.
 *
 * What one worker does repeats itself; how workers interleave, and how long things take, does not.
 * So the three are kept apart: who spoke for how many events, then each worker's deeds, then each
 * worker's times. Most numbers are differences from a guess. A chunk depends on no other.
 */
#ifndef TRACE_CHUNK_H
#define TRACE_CHUNK_H

#include "probe/event.h"
#include "trace/bytes.h"

enum {
    CHUNK_EVENTS = 1 << 16,
    MAX_CHUNK_BYTES = CHUNK_EVENTS * 128,
};

/* The events must be valid, and their times must not run backwards. */
void chunk_encode(const Event *events, size_t count, Bytes *bytes);

/* Returns how many events there were, at most CHUNK_EVENTS, or 0 if the bytes are not a chunk. */
size_t chunk_decode(const Bytes *bytes, Event *events);

#endif
