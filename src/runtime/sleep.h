/*
 * Sleeping and waking. A worker is AWAKE, DROWSY or ASLEEP, and that changes under the pool's lock.
 *
 *     sleeper                                 whoever makes work for it
 *     1. become DROWSY                        1. publish: push, finish a task, or queue a job
 *     2. subscribe to the deques it may rob   2. see whether anyone rests; a pusher only
 *     3. fence                                   asks whether its deque has a subscriber
 *     4. look everywhere once more            3. if so, make it AWAKE, and
 *     5. if still DROWSY, become ASLEEP          unpark it if it was ASLEEP
 *
 * Each side stores, then loads what the other stores, in a sequentially consistent order. So
 * either the look in step 4 finds the work, or the waker finds the sleeper: a wake-up cannot be
 * lost. A push on the fast path has no fence, so step 3 fences every thread. Where that cannot be
 * done, every push takes the slow path and fences.
 *
 * An idle worker subscribes to every deque. One in a join subscribes only to its task's thief.
 */
#pragma once

#include "runtime/worker.h"

/* Steps 1 and 5. The scheduler's `sees_work` does those between, with sleep_subscribe for 2 and 3.
 */
void sleep_until_needed(Worker *worker, Slot *awaited);
void sleep_subscribe(Worker *worker);

void wake(Worker *worker);
void wake_locked(Worker *worker);

/* Wakes one idle worker. True if another is left resting. */
bool wake_idle_locked(ws_pool *pool);
void wake_for_push(Worker *pusher);

/* Wakes the owner of a fork, if it sleeps for that. It compares `slot` and never reads it, since
 * the owner may be using it again. */
void wake_joiner(Worker *owner, const Slot *slot);

/* These wake the pool's workers, and the outsiders, that wait for a job. */
void wake_joiners_locked(ws_pool *pool, const Slot *job);
void wake_outsiders_locked(ws_pool *pool, const Slot *job);

/* Whether workers wait on other pools, and no other is awake: see jobs/waiting.c. */
bool pool_is_stalled_locked(const ws_pool *pool);
void wake_guests_locked(ws_pool *pool);

/* deadlock.c. The second gives each stuck worker its `deadlock`, and the caller wakes them. */
bool deadlock_exists_locked(const ws_pool *pool);
void deadlock_explain_locked(ws_pool *pool);
