/*
 * The worker's loop, and stealing.
 *
 * Every worker runs one loop: find a task, run it, and after enough misses in a row, sleep. A
 * worker in a join runs the same loop, but steals only descendants of the task that it waits for.
 * That bounds its stack, and never buries the join under unrelated work.
 */
#pragma once

#include "runtime/worker.h"

/* Works until `awaited` is finished or, given NULL, until the pool stops. */
void work_until(Worker *worker, Slot *awaited);

/* Tries one victim, and runs what it gets. False for a miss. */
bool steal(Worker *thief, const Slot *awaited, unsigned misses);

/* Whether any other deque has a task that this worker could steal. */
bool steal_sees_work(Worker *thief, const Slot *awaited);
