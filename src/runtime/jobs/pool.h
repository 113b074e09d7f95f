/* Pools, as the functions that the program calls need them. */
#pragma once

#include "runtime/jobs/job.h"

#include <signal.h>

/* pool.c */
void pool_release(ws_pool *pool);
void report_lost_failure(const ws_error *error);

/* Puts the calling thread on the pool's list of outsiders, for it to park. */
void pool_add_outsider_locked(ws_pool *pool, Outsider *outsider);

/* Replaces NULL with the pool that it stands for, and checks that the pool can be used. */
ws_error *pool_resolve(ws_pool **pool);

/* process.c */
extern pthread_mutex_t default_pool_lock;

/* submit.c: for a job that has no handle. */
void submit_unheld(ws_pool *pool, const ws_type_ *type, const void *arguments);

/* waiting.c: it stands in for a job when there is no memory for one. */
extern ws_job job_without_memory;

/* signals.c: pthread_create for a worker, and that thread's work, with its stack guarded. */
int signals_start_worker(Worker *worker, void *(*start)(void *));
void signals_work(Worker *worker);
