/* Finding places in a tape, as a debugger would. */
#pragma once

#include "model/tape.h"

enum { ANY_WORKER = -2 };

/* An event of one of these kinds, or an end in one of these ways. Each is a set of bits. */
typedef struct {
    unsigned kinds;
    int worker;
    unsigned endings;
} Wanted;

/* The position just after the nearest wanted event that lies beyond `from`, but not beyond `to`.
 * It looks back if `to` is less than `from`. 0 if there is none. */
uint64_t find_event(const Tape *tape, Wanted wanted, uint64_t from, uint64_t to);

typedef enum {
    GOAL_EVENT,
    GOAL_TIME,
    GOAL_SHARE, /* of the whole run, in millionths */
    /* The life of one task. */
    GOAL_QUEUED,
    GOAL_TAKEN,
    GOAL_BEGUN,
    GOAL_ENDED,
} GoalKind;

enum { WHOLE_SHARE = 1000000 };

/* Something that, once true of a run, stays true. */
typedef struct {
    GoalKind kind;
    uint64_t value; /* a position, a time, a share or a task's id */
    uint64_t seen;  /* for a task: a position at which it was alive */
} Goal;

#define NOT_YET UINT64_MAX

/* The first position at which a goal is met, or NOT_YET. It costs a few snapshots and a chunk. */
uint64_t find_goal(const Tape *tape, Goal goal);
