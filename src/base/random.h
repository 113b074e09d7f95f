/* A small seeded generator (SplitMix64). It gives the same numbers on every machine. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* From 0 to bound - 1. */
static inline uint32_t random_below(Random *random, uint32_t bound) {
    return (uint32_t)((random_next(random) >> 32) * bound >> 32);
}

/* Fibonacci hashing, to so many bits: nearby numbers land far apart. Recordings depend on it. */
static inline size_t hash_bits(uint64_t number, unsigned bits) {
    return (size_t)(number * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits));
}
