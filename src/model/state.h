/*
 * The fold: the state of a run is a pure function of its events so far. Every screen and report
 * is drawn from a State, and none has scheduler logic of its own. fold.c applies each event to four
 * parts, which each have a header: places, times, span and summaries.
 */
#pragma once

#include "model/places.h"
#include "model/span.h"
#include "model/summaries.h"
#include "model/times.h"

typedef struct {
    uint64_t tasks; /* begun */
    uint64_t pushes, pops, steals, misses;
} Counts;

/* What a worker was waiting for when the pool deadlocked. */
typedef struct {
    Label runner, awaited;
    int16_t taker; /* who had the awaited task; OUTSIDE if it was still queued */
    bool is_stuck;
} Stuck;

/* What is known of a worker, besides its tasks. */
typedef struct {
    Counts counts;
    WorkerTimes times;
    Stuck stuck;
    WorkerSummary summary;
} WorkerFacts;

typedef struct {
    TaskList deque, stack;
    WorkerFacts facts;
} WorkerState;

/* What is known of the run as a whole, besides its tasks. */
typedef struct {
    uint64_t position; /* how many events it has folded */
    uint64_t time;
    uint32_t workers, tasks_made;
    bool foreign; /* the tasks are another runtime's */
    RunTimes times;
    Span span;
    Summary summary;
} Facts;

struct State {
    Facts facts;
    Tasks tasks;
    Places places;
    StealLog *log;      /* where the fold lists steals, or NULL; it is no part of the state */
    const Event *burst; /* while folding: the event that `position` is at */
    WorkerState workers[MAX_WORKERS];
};

typedef enum {
    WORKER_ASLEEP,
    WORKER_SEARCHING,
    WORKER_BUSY,
    WORKER_JOINING, /* and looking for a way to help */
    WORKER_BLOCKED, /* asleep in a join */
    WORKER_ACTIVITIES
} Activity;

/* The state before any event. More workers appear as their events do. */
void state_init(State *state, unsigned workers, Clock clock);
void state_free(State *state);

/* Folds valid events, and returns how many: fewer if one cannot have happened in that state. */
size_t state_fold(State *state, const Event *events, size_t count);

/* The list that a task's location and worker name. NULL if it is finished. */
TaskList *state_list_of(State *state, const Task *task);

/* How a worker has spent its time, if nothing more happens before `time`. */
Times state_times(const State *state, unsigned worker, uint64_t time);

/* The greatest depth that any deque has had. */
uint32_t state_peak_depth(const State *state);

/* Whether there has been a deadlock. */
bool state_is_stuck(const State *state);

Counts state_counts(const State *state);
Activity state_activity(const State *state, unsigned worker);

/* The task that a worker has taken or is running, or NULL. */
static inline Task *state_running(const State *state, unsigned worker) {
    return state->workers[worker].stack.newest;
}

/* How far the run has come: in finished size where tasks give theirs, else in events. */
static inline uint64_t state_advance(const State *state) {
    const Sizes *sizes = &state->facts.summary.sizes;
    if (!sizes->total)
        return state->facts.position;
    return sizes->done < sizes->total ? sizes->done : sizes->total;
}
