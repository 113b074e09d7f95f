/*
 * Turns a chunk of events into bytes that compress well, and back.
 *
 * What one worker does repeats itself; how workers interleave, and how long things take, does not.
 * So the three are kept apart: each worker's stream of events, the order in which the streams take
 * turns, and each stream's times. Most numbers are differences from a guess. A chunk depends on no
 * other. wsviz(5) gives the layout.
 */
#pragma once

#include "base/bytes.h"
#include "probe/event.h"

enum {
    CHUNK_EVENTS = 1 << 16,
    MAX_CHUNK_BYTES = CHUNK_EVENTS * 128,
};

/* What a chunk has in it, so that a search can skip it. */
typedef struct {
    uint32_t kinds, endings; /* sets of bits */
    uint64_t workers;        /* likewise */
    uint64_t time;           /* of its first event */
} Digest;

static inline uint64_t worker_bit(int worker) {
    return UINT64_C(1) << (unsigned)(worker - OUTSIDE) % 64;
}

/* An encoder takes events as they come, while they are still in the cache. */
typedef struct Encoder Encoder;

Encoder *encoder_new(void);
void encoder_free(Encoder *encoder);

/* The events must be valid, and their times must not run backwards. Adds them to `digest`. */
void encoder_add(Encoder *encoder, const Event *events, size_t count, Digest *digest);

/* Replaces `bytes` with the chunk, and begins another. */
void encoder_finish(Encoder *encoder, Bytes *bytes);

/* Returns how many events there were, at most CHUNK_EVENTS, or 0 if the bytes are not a chunk. */
size_t chunk_decode(const Bytes *bytes, Event *events);
