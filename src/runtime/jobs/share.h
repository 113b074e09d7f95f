/*
 * Jobs that are submitted together. Each worker is given a contiguous share of them, which it moves
 * to its deque, where they are popped and stolen as forks are. Outside any task, all that a deque
 * can hold is such jobs.
 *
 * A worker that waits for one of them takes it from wherever it is in a deque. Its slot still
 * points to it then, so whoever pops or steals a job must also win its `holder`.
 */
#pragma once

#include "runtime/jobs/job.h"

/* Puts a job in a worker's share or, given none, in the inbox. */
void share_submit(ws_job *job, Worker *sharer);

/* These move a share to the worker's deque. False if there was none. */
bool share_push(Worker *worker, Worker *sharer);
bool share_push_any(Worker *worker);

/* These take a job from the worker's own deque and run it. False if that is empty. */
bool share_run_newest(Worker *worker);
bool share_run_oldest(Worker *worker);

void share_run_stolen(Worker *thief, const Worker *victim, Slot *job);

/* Whether an awaited task is a job on some deque; and, if so, taking and running it. */
bool share_has(const Slot *awaited);
bool share_run_awaited(Worker *worker, Slot *awaited);
