/*
 * Fork and join.
 *
 * A fork writes a task into the slot at the head of the worker's own deque, and raises the head. A
 * join finds that task in one of three places:
 *
 *   1. still queued: the worker pops the tasks above it and runs them, and then does so with it;
 *   2. stolen and unfinished: the worker helps the thief, or sleeps, until it is finished;
 *   3. finished: its result is in its slot.
 *
 * Here a task has forked a, b, c and d. It has joined b already, and now joins a:
 *
 *     [ a: queued ][ b: hole ][ c: queued ][ d: done ][         ]
 *       ^ slot                               ^ queued   ^ head
 *
 *     slot     the task that is joined
 *     queued   none of the joiner's tasks from here up is still queued
 *     head     where the joiner's next fork would go. c keeps its slot for its result, so whatever
 *              runs during this join pushes from here up
 *     next     the head after this join: the joiner's lowest slot if this is its last open fork;
 *              `slot` if that is the top one; and otherwise `head`, which leaves `slot` a hole
 *
 * wsviz-inline.h does the commonest cases inside the program's own code. It calls these functions
 * when one of the deque's guards stops it, which is always while a viewer watches.
 */
#ifndef RUNTIME_JOIN_H
#define RUNTIME_JOIN_H

#include "runtime/worker.h"

/* Makes sure that the slot after one that was just pushed can be written. */
void join_make_room(Worker *worker, const Slot *pushed);

/* `slot` is at the worker's head, and is the task or points to it. */
void join_fork(Worker *worker, Slot *task, Slot *slot);

/* All of a join but its start. Returns the new `queued`. */
Slot *join_finish(Worker *worker, Slot *slot, Slot *queued, Slot *head, Slot *next);

#endif
