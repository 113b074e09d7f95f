/* A job is a task that is handed to a pool, and outlives the call that made it. It is kept by its
 * pool until it has run, and by its handle until that is released. */
#pragma once

#include "runtime/worker.h"

struct ws_job {
    Slot slot;
    const ws_type_ *type;
    ws_pool *pool; /* NULL if it was refused */
    union {
        ws_job *earlier;                                /* among the pool's arrivals */
        void (*on_lost_failure)(const ws_error *error); /* if it has no pool */
    };
    ws_error *deadlocks; /* that those who waited for it were given */
    Mark pushed, ended;
    uint32_t order; /* as a Slot's, for when it is on a deque */
    unsigned references;
    uint16_t sharer; /* the index, plus one, of the worker in whose share it was put */
    uint16_t holder; /* likewise, of the one whose deque it is on; 0 once it is taken */
    uint16_t index;  /* in its block of memory */
    bool awaited;    /* somebody may sleep for it */
    bool observed;   /* somebody has read its error */
};

static inline ws_job *job_of(const Slot *slot) {
    return (ws_job *)slot;
}

/* The queue that it was put in. */
static inline Queue *job_queue(const ws_job *job) {
    return job->sharer ? &job->pool->workers[job->sharer - 1].share : &job->pool->inbox;
}

/* Runs a job that the worker has taken. `parent` is NULL unless a task invoked it. */
void job_run(Worker *worker, ws_job *job, Scope *parent);

/* Publishes how it ended. `worker` is NULL if it never ran. */
void job_finish(Worker *worker, ws_job *job, ws_error *error);

/* Gives up one reference. */
void job_drop(ws_job *job);

/* A pool stops when it is shut down and has counted all its jobs as finished. The first is false
 * if it takes no more. Its own tasks may submit until the last one ends. */
bool job_count_new(ws_pool *pool, bool from_inside);
void job_count_finished(ws_pool *pool, size_t jobs);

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
