/*
 * The way from a submitter to a worker. A job is pushed on the pool's `arrivals` with no lock, and
 * a worker that finds the inbox empty moves all of those there. So a busy submitter and the workers
 * meet once a batch, and not once a job.
 *
 * Whoever adds the first arrival wakes a worker, and whoever leaves jobs in the inbox wakes
 * another. The shared scheduler uses the inbox as its one queue.
 */
#pragma once

#include "runtime/jobs/job.h"

void inbox_submit(ws_job *job);
void inbox_gather_locked(ws_pool *pool);
bool inbox_has_work(ws_pool *pool);

/* Goes straight to the inbox, under the lock. False if memory ran out. */
bool inbox_add(ws_pool *pool, Ticket ticket);

/* For an idle worker. False if there is nothing for it to do here. */
bool inbox_run_next(Worker *worker, unsigned misses);

/* These take one task out of turn and run it, if it is still in the inbox or in a share. */
bool inbox_run_job(Worker *worker, ws_job *job);
bool inbox_run_fork(Worker *worker, Slot *fork);
