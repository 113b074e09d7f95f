/*
 * When every worker sleeps and some are in a join, nothing will ever wake them. The joins at the
 * bottom of it, which wait for a job or for a task that nobody took, fail with an account of who
 * waits for what. The rest then end in their turn.
 */
#ifndef RUNTIME_DEADLOCK_H
#define RUNTIME_DEADLOCK_H

#include "runtime/worker.h"

bool deadlock_exists_locked(const ws_pool *pool);

/* Gives each of those workers its `deadlock`. The caller wakes them. */
void deadlock_explain_locked(ws_pool *pool);

#endif
