/*
 * The fold: the state of a run is a pure function of its events so far. Every screen and report
 * is drawn from a State, and none has scheduler logic of its own.
 */
#ifndef MODEL_STATE_H
#define MODEL_STATE_H

#include "model/tasks.h"

enum { DEPTH_SAMPLES = 128, STEAL_MARKS = 512, HASTY_NS = 10000 };

typedef enum {
    SPENT_WORKING,
    SPENT_SCHEDULING, /* pushing, popping and taking; too quick for the real clock to see */
    SPENT_SEARCHING,
    SPENT_JOINING,
    SPENT_ASLEEP,
    SPENT_STALLED,
    SPENT_WAYS
} Spent;

typedef struct {
    uint64_t spent[SPENT_WAYS];
    uint64_t starved; /* idle, while some task was queued */
} Times;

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
    Times times;         /* until `since` */
    uint64_t since;      /* its latest event */
    uint64_t queue_time; /* the run's, at `since` */
    uint64_t owed;       /* ticks of pushes and pops that have yet to pass */
    uint64_t robbed;
    uint32_t peak_depth;
    bool awake;
    uint8_t last_kind; /* of its latest event */
    bool ended_leaf;   /* the task that it ended last had not forked */
    Stuck stuck;
    uint32_t depths[DEPTH_SAMPLES]; /* sampled through the whole run so far */
} WorkerFacts;

typedef struct {
    TaskList deque, stack;
    WorkerFacts facts;
} WorkerState;

typedef struct {
    uint64_t position; /* the state's, just after it; 0 if there has been none */
    uint64_t time;
    TaskId task;
    Label label;
    uint32_t lineage;
    uint32_t from_piece;
    int16_t thief, victim;
} Steal;

enum { MAX_STEALS = 20000 };

/* The first so many. */
typedef struct {
    Steal *items;
    uint32_t count;
} StealLog;

/* What is known of the run as a whole. */
typedef struct {
    uint64_t position; /* how many events it has folded */
    uint64_t time;
    uint64_t elapsed; /* until the latest work, end of a task, or deadlock */
    uint64_t total_size, done_size, smallest_size, largest_pushed;
    uint64_t work, span;
    uint64_t outside_path;   /* the longest that leads to a thread with no task, by its joins */
    uint64_t forgotten_path; /* the longest of any job that ended before a join named it */
    uint64_t longest_work;   /* of any one task */
    Label longest;

    uint64_t hasty_joins;        /* those under HASTY_NS after a push, with no event between */
    uint64_t queued, queue_time; /* tasks waiting to be taken; for how long there have been any */
    uint64_t outside_pushes;
    uint32_t workers;
    uint32_t lineages, pieces;
    uint32_t peak_shared; /* the depth of the shared queue */
    bool paced;
    bool one_queue;    /* it has seen the shared queue in use */
    bool foreign;      /* the tasks are another runtime's */
    bool orphans;      /* some loose task has outlived its parent */
    bool span_unknown; /* `span` is then only the least that it could be */
    Steal last_steal;
    /* Depths are sampled every 2^sample_shift. When the samples run out, that doubles. */
    uint32_t samples, sample_shift;
    /* Whether there was a steal in each 2^mark_shift of state_advance. That doubles likewise. */
    uint32_t mark_shift;
    uint8_t marks[STEAL_MARKS];
} Facts;

typedef struct {
    Facts facts;
    Tasks tasks;
    TaskList lists[AT_DEQUE]; /* those that belong to no worker */
    StealLog *log;            /* where the fold lists steals, or NULL; it is no part of the state */
    WorkerState workers[MAX_WORKERS];
} State;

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

/* Puts a task at the newest end of the list that its location and worker name. */
void state_place(State *state, Task *task);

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
    const Facts *facts = &state->facts;
    if (!facts->total_size)
        return facts->position;
    return facts->done_size < facts->total_size ? facts->done_size : facts->total_size;
}

#endif
