/*
 * A model runs a small program over and over, and decides what its threads do in what order.
 * There are two: gate.c tries every interleaving, and relacy.cc tries weak memory.
 */
#ifndef PROOFS_MODEL_H
#define PROOFS_MODEL_H

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    ACCESS_LOAD,
    ACCESS_STORE,
    ACCESS_SWAP, /* compare-and-swap */
    ACCESS_EXCHANGE,
    ACCESS_ADD,
    ACCESS_READ, /* these two are not atomic */
    ACCESS_WRITE,
    ACCESS_FENCE_ALL,
} Operation;

typedef struct {
    void *place;
    size_t size;
    uint64_t value, expected;
    const char *function; /* that makes it */
    Operation operation;
    int order;
} Access;

/* A planted bug sees each access first, and may alter it. It returns false to drop it: a store or
 * a fence then does nothing, a load gives zero, and a swap reports success. */
typedef bool Bug(Access *access);

/* What is being tried, and what has been found. */
typedef struct {
    void (*program)(void);
    bool can_fence_all; /* if not, a deque's owner fences for itself */
    Bug *bug;           /* or NULL */
    unsigned outcomes;  /* every flag that some run has reached */
    const char *failure;
    char effort[64];
} Trial;

extern Trial trial;

/* ---- The world of one run: all that a program can change, bar its threads' stacks ---- */

enum { MAX_THREADS = 4, LINE_BYTES = 64, HEAP_LINES = 96 };

typedef unsigned Permits; /* a semaphore */

typedef struct {
    struct {
        void *(*body)(void *);
        void *argument;
        Permits started, finished;
    } threads[MAX_THREADS];
    unsigned thread_count;
    Permits unlocked, outsider;
    size_t lines_used;
    uint8_t block_lines[HEAP_LINES]; /* the length of the block that starts at each line */
    bool usable[HEAP_LINES];
    alignas(LINE_BYTES) unsigned char heap[HEAP_LINES][LINE_BYTES];
} World;

extern World world;

void world_reset(void);

/* The life of one thread. Thread 0 runs the program, which starts the others. */
void world_run_thread(unsigned index);

/* What the latest store left at the place. */
uint64_t world_peek(const Access *access);

/* Makes the access, at once. Returns the value that it found. */
uint64_t world_apply(const Access *access);

/* ---- What each model provides ---- */

/* Runs the trial, up to its first failure. */
void model_check(void);

/* Returns the value that it found at the place. */
uint64_t model_access(const Access *access);

void model_take(Permits *permits);
void model_give(Permits *permits);

/* Any number below `bound`. */
unsigned model_choose(unsigned bound);

/* Says that the run has shown what it was for. The gate ends it there, to save states. */
void model_may_stop(void);

__attribute__((noreturn)) void model_fail(const char *failure);

#define PROVE(condition) ((condition) ? (void)0 : model_fail(#condition))

/* The failures that a model finds for itself. */
#define STUCK "every thread waits"
#define RACE "a data race"

#endif
