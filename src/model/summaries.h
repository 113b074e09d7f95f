/* The part of the fold that keeps what screens and findings want to know of the whole run so far.
 * Each summary has a fixed size, however long the run. */
#pragma once

#include "model/tasks.h"

enum { DEPTH_SAMPLES = 128, STEAL_MARKS = 512, MAX_STEALS = 20000, HASTY_NS = 10000 };

/* Of the sizes that tasks declare. They measure progress, and set the scale of a task's bar. */
typedef struct {
    uint64_t total, done, smallest, largest_pushed;
} Sizes;

typedef struct {
    uint64_t position; /* the state's, just after it; 0 if there has been none */
    uint64_t time;
    TaskId task;
    Label label;
    uint32_t lineage;
    uint32_t from_piece;
    int16_t thief, victim;
} Steal;

/* The first MAX_STEALS of a run. */
typedef struct {
    Steal *items;
    uint32_t count;
} StealLog;

typedef struct {
    Steal last;
    uint32_t lineages, pieces; /* how many have begun: see TaskSummary */
    /* Whether each 2^mark_shift of state_advance had a steal. That doubles when they run out. */
    uint32_t mark_shift;
    uint8_t marks[STEAL_MARKS];
} Steals;

typedef struct {
    Sizes sizes;
    uint64_t longest_work; /* of any one task */
    Label longest;
    uint64_t hasty_joins; /* those under HASTY_NS after a push, with no event between */
    uint64_t outside_pushes;
    uint32_t peak_shared; /* the greatest depth of the shared queue; 0 until it is used */
    /* Depths are sampled every 2^sample_shift of time. That doubles when the samples run out. */
    uint32_t samples, sample_shift;
    Steals steals;
} Summary;

typedef struct {
    uint64_t robbed;
    uint64_t pushed_at; /* the time of its latest push */
    uint32_t peak_depth;
    uint8_t last_kind; /* of its latest event */
    bool ended_leaf;   /* the task that it ended last had not forked */
    uint32_t depths[DEPTH_SAMPLES];
} WorkerSummary;

typedef struct State State;

/* Takes the samples that are due by `time`. */
void summary_sample_depths(State *state, uint64_t time);

void summary_steal(State *state, Task *task, const Event *event);

static inline void summary_work(Summary *summary, Task *task, uint64_t work) {
    task->summary.work += work;
    if (task->summary.work > summary->longest_work) {
        summary->longest_work = task->summary.work;
        summary->longest = task->label;
    }
}

/* `maker` is NULL for a job from outside. */
static inline void summary_fork(Summary *summary, Task *maker, Task *task) {
    const uint64_t size = task->summary.own_size = task->label.size;
    if (size - 1 < summary->sizes.smallest - 1) /* 0, for unknown, wraps to the top */
        summary->sizes.smallest = size;
    if (maker) {
        task->summary.lineage = maker->summary.lineage;
        task->summary.piece = maker->summary.piece;
        maker->summary.own_size -= size < maker->summary.own_size ? size : maker->summary.own_size;
    } else {
        summary->sizes.total += size;
    }
}

/* `depth` is that of the queue that the task has just entered. */
static inline void summary_push(Summary *summary, WorkerSummary *worker, const Task *task,
                                uint32_t depth, uint64_t time) {
    const bool shared = task->location == AT_SHARED_QUEUE;
    uint32_t *peak = shared ? &summary->peak_shared : &worker->peak_depth;
    if (depth > *peak)
        *peak = depth;
    if (task->label.size > summary->sizes.largest_pushed)
        summary->sizes.largest_pushed = task->label.size;
    worker->pushed_at = time;
}

static inline void summary_join(Summary *summary, const WorkerSummary *worker, uint64_t time) {
    if (worker->last_kind == EVENT_PUSH && time - worker->pushed_at < HASTY_NS)
        summary->hasty_joins++;
}
