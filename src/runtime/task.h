/*
 * Running a task, and what becomes of its failure.
 *
 * A failure costs the fast path nothing. It waits in `worker->error`, with the deque's floor
 * raised. When the failed task returns to a joiner that had called it directly, the error simply
 * stays, and is now the joiner's. Every later join meets the floor and comes to task_run, which
 * sets the error aside while another task runs.
 */
#pragma once

#include "runtime/worker.h"

/* Raises the floor if the running task has failed or is cancelled, and otherwise lowers it. */
void task_update_floor(Worker *worker);

/* Runs a task, unless it is cancelled. Its result replaces its arguments. Returns its error. */
ws_error *task_run(Worker *worker, Slot *slot, const ws_type_ *type);

/* The same, in a new scope, for a task of `pool` that the worker did not fork itself. */
ws_error *task_run_in_scope(Worker *worker, const Ticket *ticket, ws_pool *pool);

/* Runs another worker's fork, and hands that worker the result. */
void task_run_stolen(Worker *worker, Ticket ticket);

void task_free_scopes(Worker *worker);
