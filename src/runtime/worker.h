/* The runtime's data: workers, their pool, and the scheduler that they follow. */
#pragma once

#include "runtime/error.h"
#include "runtime/queue.h"
#include "runtime/watch/watch.h"

/* All that differs between the schedulers. schedulers.c has one of these for each. */
typedef struct {
    /* Queues a task. `slot` is at the worker's head, and is the task or points to it. */
    void (*push)(Worker *worker, Slot *task, Slot *slot);
    /* Queues a job, which is in the share of `sharer` if that is not NULL. */
    void (*submit)(ws_job *job, Worker *sharer);
    /* Waits for a task that the worker could not pop. */
    void (*await)(Worker *worker, Slot *awaited);
    /* Makes one attempt to find a task, and runs it. `awaited` is NULL outside a join. */
    bool (*find_work)(Worker *worker, Slot *awaited, unsigned misses);
    /* The last look before sleeping, at all the places where find_work could find something. */
    bool (*sees_work)(Worker *worker, const Slot *awaited);
    Place place; /* where a pushed task waits */
} SchedulerOps;

extern const SchedulerOps schedulers[SCHEDULER_COUNT]; /* by ws_scheduler */

/* A worker's run of one task that it did not simply pop: a job, or one that it stole. Everything
 * that it pushes meanwhile descends from that task, so ancestry costs a fork nothing. Scopes are
 * reused but never freed, so a thief may read the first four fields, and `outer`, at any time, and
 * trust them once its claim succeeds. */
struct Scope {
    Slot *task;
    Slot *base; /* the worker's head when the task began */
    Scope *parent;
    uint64_t depth;       /* one more than its parent's */
    Scope *job;           /* that of the nearest job that it is part of */
    Slot *root;           /* the task at ROOT_DEPTH */
    ws_pool *pool;        /* that job's; not the worker's if the worker is a guest */
    Scope *outer, *inner; /* on the same worker */
    uint64_t checked;     /* none of the first so many cancellations reached it; or CANCELLED */
};

enum { ROOT_DEPTH = 1 };

typedef enum { AWAKE, DROWSY, ASLEEP } Rest;

struct Worker {
    Deque deque;
    /* What its tasks' inline code pushes and pops on: the deque's own end, or else `slow_end`,
     * whose guards never pass, so that every fork and join calls join.c. Under a viewer that is so
     * even with a fast path, which join.c then takes. */
    alignas(CACHE_LINE) ws_end_ *end;
    ws_end_ slow_end;
    bool has_fast_path; /* not if paced, with a shared queue, or where no thread can fence all */
    uint16_t index;
    ws_pool *pool;
    ws_error *error; /* the running task's */
    Scope *scope;    /* the innermost; `bottom` when idle */
    Watch watch;
    Scope bottom;
    Random random;
    uint64_t steals;
    size_t finished; /* jobs that the pool still counts as unfinished */
    Slot *spare_cells;
    unsigned spare_count;
    pthread_t handle;
    /* Under the pool's lock. */
    Queue share; /* jobs submitted together, yet to be pushed */
    Rest rest;
    Slot *awaited;         /* what it sleeps for; NULL when idle */
    Worker *awaited_thief; /* who has that, and whose pushes wake it; NULL for anyone's */
    ws_error *deadlock;    /* why its join cannot end */
};

/* A thread that sleeps on a pool of which it is not a worker. */
typedef struct Outsider {
    Watch *watch;
    const Slot *awaited; /* a job, or NULL for the workers to stop */
    bool may_be_guest;   /* it is a worker of another pool */
    struct Outsider *next;
} Outsider;

struct ws_pool {
    Worker *workers;
    unsigned count;
    const SchedulerOps *scheduler;
    bool can_fence_all;
    unsigned generation; /* of the process that made it */
    size_t stack_bytes;
    void (*on_lost_failure)(const ws_error *error);
    bool cancelled, shut_down, stopping;

    alignas(CACHE_LINE) ws_job *arrivals;  /* the newest first */
    alignas(CACHE_LINE) size_t references; /* its creator's, and one for each job's handle */
    size_t unfinished;                     /* jobs, plus one until it is shut down */

    alignas(CACHE_LINE) pthread_mutex_t lock; /* a function named _locked needs it held */
    Queue inbox;
    size_t shared_out; /* jobs in all the workers' shares */
    Outsider *outsiders;
    unsigned asleep, running;
    unsigned away, guests;                /* see jobs/waiting.c */
    alignas(CACHE_LINE) unsigned resting; /* drowsy or asleep */
};

extern _Thread_local Worker *this_worker WS_QUICK_TLS_;
extern unsigned process_generation; /* one more in each child of fork(2) */

/* The calling worker. It ends the process if `function` was called by any other thread. */
Worker *worker_calling(const char *function);

static inline bool is_own_worker(const ws_pool *pool) {
    return this_worker && this_worker->pool == pool;
}

/* A forked process has its parent's pools, but none of their threads. */
static inline bool pool_is_inherited(const ws_pool *pool) {
    return pool->generation != process_generation;
}

/* The watch of any thread that calls the library. */
static inline Watch *caller_watch(void) {
    return watch_enter(this_worker ? &this_worker->watch : watch_outside());
}

/* Whether the worker's join can end or, given NULL, its pool is stopping. */
static inline bool worker_is_done(Worker *worker, const Slot *awaited) {
    return awaited ? slot_finished(awaited) || worker->deadlock || pool_is_inherited(worker->pool)
                   : WS_LOAD_(worker->pool->stopping, ACQUIRE);
}
