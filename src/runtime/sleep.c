/*
 * Sleeping and waking. A worker is AWAKE, DROWSY or ASLEEP, and that changes under the pool's lock.
 *
 *     sleeper                                 whoever makes work for it
 *     1. become DROWSY                        1. publish: push, finish a task, or queue a job
 *     2. watch the deques it may rob          2. see whether anyone rests; a pusher
 *     3. fence                                   only asks whether its deque is watched
 *     4. look everywhere once more            3. if so, make it AWAKE, and
 *     5. if still DROWSY, become ASLEEP          unpark it if it was ASLEEP
 *
 * Each side stores, then loads what the other stores, in a sequentially consistent order. So
 * either the look in step 4 finds the work, or the waker finds the sleeper: a wake-up cannot be
 * lost. A push on the fast path has no fence, so step 3 fences every thread. Where that cannot be
 * done, every push takes the slow path and fences.
 *
 * An idle worker watches every deque. One in a join watches only the thief of its task.
 */
#include "runtime/pool.h"

static void set_rest(Worker *worker, Rest rest) {
    ws_pool *pool = worker->pool;
    if ((rest == AWAKE) != (worker->rest == AWAKE))
        WS_STORE_(pool->resting, rest == AWAKE ? pool->resting - 1 : pool->resting + 1, SEQ_CST);
    WS_STORE_(worker->rest, rest, SEQ_CST);
}

static void watch_deques(Worker *worker) {
    ws_pool *pool = worker->pool;
    if (!pool->policy.steals || pool->count == 1)
        return;
    for (unsigned i = 0; i < pool->count; i++) {
        Worker *other = &pool->workers[i];
        if (other != worker && (!worker->watched || other == worker->watched))
            deque_watch(&other->deque);
    }
    if (pool->can_fence_all)
        platform_fence_all();
}

static bool is_deadlocked_locked(const ws_pool *pool) {
    for (unsigned i = 0; pool->asleep == pool->count && !pool->guests && i < pool->count; i++) {
        if (pool->workers[i].awaited)
            return true;
    }
    return false;
}

/* Memory that was kept for another burst of forks is given back if none comes. */
static void park(Worker *worker) {
    if (worker->deque.kept > DEQUE_FEWEST_SLOTS) {
        if (thread_park_for(&worker->thread, BURST_SECONDS))
            return;
        deque_forget_bursts(&worker->deque);
    }
    thread_park(&worker->thread);
}

void sleep_until_needed(Worker *worker, Slot *awaited) {
    ws_pool *pool = worker->pool;
    const unsigned thief = awaited ? WS_LOAD_(awaited->thief, RELAXED) : 0;
    pthread_mutex_lock(&pool->lock);
    worker->awaited = awaited;
    worker->watched = thief ? &pool->workers[thief - 1] : NULL;
    set_rest(worker, DROWSY);
    pthread_mutex_unlock(&pool->lock);

    watch_deques(worker);
    const bool needed = worker_sees_work(worker, awaited);

    pthread_mutex_lock(&pool->lock);
    const bool woken = worker->rest == AWAKE;
    const bool sleeps = !needed && !woken;
    set_rest(worker, sleeps ? ASLEEP : AWAKE);
    if (needed && woken && !awaited) /* it had work already, so the wake-up is for another */
        wake_idle_locked(pool);
    pool->asleep += sleeps;
    wake_guests_locked(pool);
    const bool deadlocked = is_deadlocked_locked(pool);
    pthread_mutex_unlock(&pool->lock);
    if (!sleeps)
        return;

    trace_tick(&worker->thread);
    trace(&worker->thread, EVENT_SLEEP, 0, 0);
    if (deadlocked)
        deadlock_break(worker);
    park(worker);
    trace_waking(worker);
}

/* Waking only to stop is no event. */
void trace_waking(Worker *worker) {
    worker->thread.actor.held = 0; /* it only slept longer */
    thread_offer_turn(&worker->thread);
    if (!WS_LOAD_(worker->pool->stopping, ACQUIRE)) {
        trace_tick(&worker->thread);
        trace(&worker->thread, EVENT_WAKE, 0, 0);
    }
}

void wake_locked(Worker *worker) {
    const Rest rest = worker->rest;
    if (rest != AWAKE)
        set_rest(worker, AWAKE);
    if (rest == ASLEEP) {
        worker->pool->asleep--;
        thread_unpark(&worker->thread);
    }
}

/* Wakes one idle worker. True if another is left resting. */
bool wake_idle_locked(ws_pool *pool) {
    bool woken = false;
    for (unsigned i = 0; i < pool->count; i++) {
        Worker *worker = &pool->workers[i];
        if (worker->rest == AWAKE || worker->awaited)
            continue;
        if (woken)
            return true;
        wake_locked(worker);
        woken = true;
    }
    return false;
}

void wake_for_push(Worker *pusher) {
    ws_pool *pool = pusher->pool;
    if (!pool->policy.steals)
        return;
    pthread_mutex_lock(&pool->lock);
    for (unsigned i = 0; i < pool->count; i++) {
        Worker *worker = &pool->workers[i];
        if (worker->awaited && (!worker->watched || worker->watched == pusher))
            wake_locked(worker);
    }
    if (wake_idle_locked(pool))
        deque_watch(&pusher->deque);
    pthread_mutex_unlock(&pool->lock);
}

/* It compares `slot` and never reads it, since the owner may be using it again. */
void wake_joiner(Worker *owner, const Slot *slot) {
    if (WS_LOAD_(owner->rest, SEQ_CST) == AWAKE)
        return;
    pthread_mutex_lock(&owner->pool->lock);
    if (owner->awaited == slot)
        wake_locked(owner);
    pthread_mutex_unlock(&owner->pool->lock);
}

void wake_joiners_locked(ws_pool *pool, const Slot *slot) {
    for (unsigned i = 0; i < pool->count; i++) {
        if (pool->workers[i].awaited == slot)
            wake_locked(&pool->workers[i]);
    }
}

/* Wakes every thread that waits for a job or, given NULL, for the workers to stop. */
void wake_waiters_locked(ws_pool *pool, const ws_job *job) {
    for (Waiter **link = &pool->waiters; *link;) {
        Waiter *waiter = *link;
        if (waiter->job == job) {
            *link = waiter->next;
            thread_unpark(waiter->thread);
        } else {
            link = &waiter->next;
        }
    }
    if (job)
        wake_joiners_locked(pool, &job->slot);
}
