/* A random but possible run, told one event at a time by a model that is as plain as can be. */
#ifndef SUPPORT_STORY_H
#define SUPPORT_STORY_H

#include "base/random.h"
#include "model/tape.h"

enum { STORY_WORKERS = 5, STORY_DEPTH = 24 };

typedef struct {
    TaskId id, awaited;
    TaskId forks[2]; /* not yet joined; 0 for none */
    bool begun;
} StoryFrame;

typedef struct {
    TaskId deque[2 * STORY_DEPTH];
    StoryFrame stack[2 * STORY_DEPTH];
    unsigned depth, height;
    uint32_t tail_takes;
    uint64_t events;
    Counts counts;
} StoryWorker;

typedef struct {
    Random random;
    bool ends_only; /* else tasks also leave from the middle of a deque */
    uint64_t time;
    StoryWorker workers[STORY_WORKERS];
    /* Of the latest event. Worker N writes ring N. */
    Mark cause;
    uint32_t order;
} Story;

Story story_new(uint64_t seed, bool ends_only);
Event story_next(Story *story);

/* A finished tape of a story. */
Tape *story_tape(uint64_t seed, size_t events, size_t history_cap);

/* Starts the real program, which WSVIZ names, with arguments separated by spaces. */
Tape *live_tape(const char *arguments);

bool same_state(const State *a, const State *b);

#endif
