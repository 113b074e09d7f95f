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
 * Here a task has forked a, b and c, joined b, which ran c first, and forked d. Now it joins a:
 *
 *     [ a: queued ][ b: hole ][ c: done ][ d: queued ][         ]
 *       ^ slot                                          ^ queued, head, next
 *
 *     slot     the task that is joined
 *     queued   none of the joiner's tasks from here up is still queued
 *     head     where the joiner's next fork would go. c and d keep their slots for their results,
 *              so whatever runs during this join pushes from here up. The deque's own head dips
 *              below this during each pop
 *     next     the head after this join: the joiner's lowest slot if this is its last open fork;
 *              `slot` if that is the top one; and otherwise `head`, which leaves `slot` a hole
 *
 * A program's forks and joins start in wsviz-inline.h, which finishes the commonest cases itself.
 * When one of the deque's guards stops it, and always while a viewer watches, it calls
 * ws_push_slowly_ or ws_join_slowly_ in join.c, which do the whole operation again.
 */
#pragma once

#include "runtime/worker.h"

/* For the schedulers. Makes sure that the slot after one that was just pushed can be written. */
void join_make_room(Worker *worker, const Slot *pushed);

/* `slot` is at the worker's head, and is the task or points to it. */
void join_fork(Worker *worker, Slot *task, Slot *slot);

/* The join itself, after its watch_join. Returns the new `queued`. */
Slot *join_finish(Worker *worker, Slot *slot, Slot *queued, Slot *head, Slot *next);

void spill_destroy(Worker *worker); /* spill.c */
