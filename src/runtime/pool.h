/*
 * The runtime's own types, and how its files call each other.
 *
 *   traced.c  the fast path under a viewer
 *   task.c    forks and joins that left the fast path; failure
 *   spill.c   forks that would leave too many holes
 *   scope.c   ancestry: who may help a join, and whom cancel.c reaches
 *   worker.c  the loop that finds work, under each scheduler
 *   sleep.c   sleeping and waking; deadlock.c says when nobody can wake
 *   job.c     work handed in from outside, by way of inbox.c; waiting.c waits for it
 *   pool.c    starts and stops it all; process.c fits it into a process
 *   steer.c   the user's choices in a paced run
 */
#ifndef RUNTIME_POOL_H
#define RUNTIME_POOL_H

#include "runtime/error.h"
#include "runtime/queue.h"
#include "runtime/thread.h"

#include <signal.h>

/* All that differs between the schedulers. */
typedef struct {
    bool steals;
    bool oldest_first; /* outside a join, a worker takes from its own tail */
    bool one_queue;    /* forks go to the pool's inbox, and a join only waits */
} Policy;

/* A worker's run of one task that it did not simply pop: a job, or one that it stole. Everything
 * that it pushes meanwhile descends from that task. Scopes are reused but never freed, so a thief
 * may read the first four fields at any time, and trust them once its claim succeeds. */
struct Scope {
    Slot *task;
    Slot *base; /* the worker's head when the task began */
    Scope *parent;
    uint64_t depth;       /* one more than its parent's */
    ws_job *job;          /* the nearest that it is part of */
    uint64_t job_depth;   /* where that began */
    Slot *root;           /* the task at ROOT_DEPTH */
    ws_pool *pool;        /* that job's; not the worker's if the worker is a guest */
    Scope *outer, *inner; /* on the same worker */
    uint64_t sound;       /* none of the first so many `cancellations` reached it; or DOOMED */
};

enum { ROOT_DEPTH = 1 };
#define DOOMED UINT64_MAX

typedef enum { AWAKE, DROWSY, ASLEEP } Rest;

/* A worker's stay in a deque, while the user steps through it. */
typedef struct {
    Worker *owner;
    Slot *head; /* before the access */
    bool at_hole;
} Visit;

struct Worker {
    Deque deque;
    /* What tasks are given. It is the deque's own, or `decoy` when every fork and join must take
     * the slow path: then nothing that the inline code does can be seen by a thief. */
    alignas(CACHE_LINE) ws_lane_ *lane;
    ws_lane_ decoy;
    Tracer *quick_tracer; /* the thread's, if the viewer is the only reason for the decoy */
    ws_pool *pool;
    Thread thread;
    ws_error *error; /* the running task's */
    Scope *scope;    /* the innermost; `bottom` when idle */
    Scope bottom;
    Random random;
    uint64_t steals;
    size_t finished; /* jobs that the pool still counts as unfinished */
    Slot *spare_cells;
    unsigned spare_count;
    uint16_t index;
    pthread_t handle;
    Visit visit;
    /* Under the pool's lock. */
    Queue share; /* jobs submitted together, yet to be pushed */
    Rest rest;
    Slot *awaited;     /* what it sleeps for; NULL when idle */
    Worker *watched;   /* whose pushes wake it; NULL for anyone's */
    ws_error *verdict; /* why its join cannot end */
};

/* A thread outside the pool that waits for a job, or with NULL for the workers to stop. */
typedef struct Waiter {
    Thread *thread;
    const ws_job *job;
    struct Waiter *next;
    bool may_be_guest; /* it is a worker of another pool */
} Waiter;

struct ws_pool {
    Worker *workers;
    unsigned count;
    Policy policy;
    bool can_fence_all;
    unsigned generation; /* of the process, which a fork() changes */
    size_t stack_bytes;
    void (*on_lost_failure)(const ws_error *error);
    bool cancelled;
    bool shut_down;
    bool stopping;

    alignas(CACHE_LINE) ws_job *arrivals;  /* the newest first */
    alignas(CACHE_LINE) size_t references; /* its creator's, and one for each job's handle */
    size_t unfinished;                     /* jobs, plus one until it is shut down */

    alignas(CACHE_LINE) pthread_mutex_t lock;
    Queue inbox;
    size_t shared_out; /* jobs in all the workers' shares */
    Waiter *waiters;
    unsigned asleep, running;
    unsigned away, guests;                /* see waiting.c */
    alignas(CACHE_LINE) unsigned resting; /* drowsy or asleep */
};

struct ws_job {
    Slot slot;
    const ws_type_ *type;
    ws_pool *pool; /* NULL if it never started */
    union {
        ws_job *earlier;                                /* among the arrivals */
        void (*on_lost_failure)(const ws_error *error); /* if it has no pool */
    };
    ws_error *verdicts;
    Mark pushed, ended;
    uint32_t order; /* as Slot's, for when it is on a deque */
    unsigned references;
    uint16_t sharer; /* the index, plus one, of the worker in whose share it was put */
    uint16_t holder; /* likewise, of the one whose deque it is on; 0 once it is taken */
    uint16_t index;  /* in its block */
    bool awaited;    /* somebody sleeps for it */
    bool observed;
};

/* A slot may only point to a job, or to a spilled fork. Its state is then that address, tagged. */
enum { JOB_TAG = 1, CELL_TAG = 2 };

static inline ws_job *job_in(uintptr_t state) {
    return state & JOB_TAG ? (ws_job *)(state - JOB_TAG) : NULL;
}

static inline Slot *cell_in(uintptr_t state) {
    return state & CELL_TAG ? (Slot *)(state - CELL_TAG) : NULL;
}

/* Whoever takes a job from a deque must also win this, against any that wait for the job. Returns
 * the deque's owner, or NULL to the loser. */
static inline Worker *job_claim(ws_job *job) {
    const unsigned holder = (unsigned)WS_SHARED_(exchange_n, job->holder, 0, __ATOMIC_SEQ_CST);
    return holder ? &job->pool->workers[holder - 1] : NULL;
}

static inline Queue *job_queue_of(const ws_job *job) {
    return job->sharer ? &job->pool->workers[job->sharer - 1].share : &job->pool->inbox;
}

static inline const ws_type_ *slot_type(const Slot *slot) {
    return (const ws_type_ *)WS_LOAD_(slot->state, RELAXED);
}

static inline bool slot_finished(const Slot *slot) {
    return !state_is_task(WS_LOAD_(slot->state, SEQ_CST));
}

static inline ws_error *slot_error(const Slot *slot) {
    ws_error *error = NULL;
    if (WS_LOAD_(slot->state, ACQUIRE) == WS_BROKEN_)
        memcpy(&error, slot->data, sizeof(ws_error *));
    return error;
}

/* Records how a task ended, and returns the state to publish. */
static inline uintptr_t slot_outcome(Slot *slot, ws_error *error) {
    if (error)
        memcpy(slot->data, &error, sizeof(ws_error *));
    return error ? WS_BROKEN_ : WS_DONE_;
}

extern _Thread_local Worker *this_worker WS_QUICK_TLS_;

static inline bool is_own_worker(const ws_pool *pool) {
    return this_worker && this_worker->pool == pool;
}

/* The caller, settled. */
static inline Thread *this_thread(void) {
    Thread *thread = this_worker ? &this_worker->thread : thread_outside();
    thread_settle(thread);
    return thread;
}

/* task.c */
Worker *task_caller(const char *function);
void task_fork(Worker *worker, Slot *task, Slot *slot);
void task_begin_join(Worker *worker, const Slot *slot);
Slot *task_finish_join(Worker *worker, TaskId id, Slot *slot, Slot *queued, Slot *head, Slot *next);
void task_push(Worker *worker, Slot *slot);
bool task_pop(Worker *worker, Slot *slot, const Slot *task);
bool task_take_back(Worker *worker, Slot *slot);
ws_error *task_run(Worker *worker, Slot *slot, const ws_type_ *type);
void task_guard(Worker *worker);

/* scope.c */
void scope_run(Worker *worker, Ticket ticket);
Scope *scope_holding(Worker *owner, const Slot *slot);
bool scope_descends(Scope *scope, const Slot *ancestor);
void scope_destroy(Worker *worker);

/* spill.c */
void spill_destroy(Worker *worker);

/* cancel.c */
extern uint64_t cancellations; /* in all pools */

/* Cancels one task, at that depth, or given NULL all of them. */
void cancel_task(ws_pool *pool, Slot *task, uint64_t depth);
void cancel_count(uint64_t depth);
void cancel_learn(Scope *scope, uint64_t sound);
bool cancel_check(Scope *scope);

/* Whether the running task, or an ancestor, is cancelled. */
static inline bool scope_doomed(Worker *worker) {
    const uint64_t count = WS_LOAD_(cancellations, SEQ_CST);
    return count && WS_LOAD_(worker->scope->sound, RELAXED) != count && cancel_check(worker->scope);
}

/* worker.c */
void worker_work(Worker *worker, Slot *awaited);
bool worker_sees_work(Worker *worker, const Slot *awaited);
bool worker_withdraw(Worker *worker, ws_pool *pool, Queue *queue, Slot *slot);

/* sleep.c; those named so need the pool's lock. */
void sleep_until_needed(Worker *worker, Slot *awaited);
void trace_waking(Worker *worker);
void wake_for_push(Worker *pusher);
void wake_joiner(Worker *owner, const Slot *slot);
void wake_locked(Worker *worker);
bool wake_idle_locked(ws_pool *pool);
void wake_joiners_locked(ws_pool *pool, const Slot *slot);
void wake_waiters_locked(ws_pool *pool, const ws_job *job);

/* steer.c */
Worker *steered_victim(const Worker *thief);

/* Whether `worker` is to use the stepped build of `owner`'s deque. */
static inline bool steps_into(Worker *worker, Worker *owner) {
    if (!worker->thread.gate || !worker->thread.gate->inside || worker->pool->policy.one_queue)
        return false;
    worker->visit.owner = owner;
    return true;
}

/* deadlock.c */
void deadlock_break(Worker *finder);

/* inbox.c */
void inbox_submit(ws_pool *pool, ws_job *job);
bool inbox_has_work(ws_pool *pool);
void inbox_gather_locked(ws_pool *pool);
bool inbox_take(ws_pool *pool, Ticket *ticket);

/* store.c. A new job is NULL if memory has run out. */
ws_job *store_new_job(const ws_type_ *type);
void store_free_job(ws_job *job);

enum { JOBS_AHEAD = 6 };

/* Asks for the job that was, or will be, made so many after this one. Another core had it last. */
static inline void store_prefetch(const ws_job *job, intptr_t distance) {
    const uintptr_t other = (uintptr_t)job + (uintptr_t)distance * sizeof *job;
    for (size_t line = 0; line < sizeof *job; line += CACHE_LINE)
        platform_will_write((const void *)(other + line));
}

/* job.c */
void job_execute(ws_pool *pool, const ws_type_ *type, const void *arguments);
void job_finish(Worker *worker, ws_job *job, ws_error *error);
void job_drop(ws_job *job);
const ws_error *job_read_error(ws_job *job);

/* waiting.c */
bool job_is_on_deque(const Slot *awaited);
bool job_take_from_deque(Worker *worker, ws_job *job);
void wake_guests_locked(ws_pool *pool);

/* process.c */
extern unsigned process_generation; /* one more in each forked child */
ws_error *process_default_pool(ws_pool **found);

/* Blocks, for this thread, the signals that are sent to the whole process. Returns its old mask. */
sigset_t process_block_signals(void);

/* A forked process has its parent's pools, but none of their threads. */
static inline bool pool_is_inherited(const ws_pool *pool) {
    return pool->generation != process_generation;
}

/* pool.c */
ws_error *pool_resolve(ws_pool **pool);
bool pool_count_job(ws_pool *pool, bool from_inside);
void pool_count_finished(ws_pool *pool, size_t jobs);
void pool_release(ws_pool *pool);
void report_lost_failure(const ws_error *error);

/* overflow.c */
#define STACK_GUARD ((size_t)1 << 20) /* wide, so that a large frame cannot step over it */
void overflow_watch(size_t stack_bytes, void (*body)(Worker *), Worker *worker);

#endif
