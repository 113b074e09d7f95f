#include "runtime/sleep.h"

/* ---- Sleeping ---- */

static void set_rest(Worker *worker, Rest rest) {
    ws_pool *pool = worker->pool;
    if ((rest == AWAKE) != (worker->rest == AWAKE))
        WS_STORE_(pool->resting, rest == AWAKE ? pool->resting - 1 : pool->resting + 1, SEQ_CST);
    WS_STORE_(worker->rest, rest, SEQ_CST);
}

void sleep_subscribe(Worker *worker) {
    ws_pool *pool = worker->pool;
    for (unsigned i = 0; i < pool->count; i++) {
        Worker *other = &pool->workers[i];
        if (other != worker && (!worker->awaited_thief || other == worker->awaited_thief))
            deque_subscribe(&other->deque); /* 2 */
    }
    if (pool->can_fence_all && pool->count > 1)
        platform_fence_all(); /* 3 */
}

/* Memory that the deque kept for another burst of forks is given back if none comes. */
static void park(Worker *worker) {
    if (worker->deque.kept > DEQUE_FEWEST_SLOTS) {
        if (watch_park_for(&worker->watch, BURST_SECONDS))
            return;
        deque_forget_bursts(&worker->deque);
    }
    watch_park(&worker->watch);
}

/* Every worker is asleep, so nothing will ever wake those that are in a join. */
static void break_deadlock(Worker *finder) {
    ws_pool *pool = finder->pool;
    watch_deadlock(&finder->watch);
    pthread_mutex_lock(&pool->lock);
    deadlock_explain_locked(pool);
    for (unsigned i = 0; i < pool->count; i++) {
        if (pool->workers[i].rest == ASLEEP && pool->workers[i].deadlock)
            wake_locked(&pool->workers[i]);
    }
    pthread_mutex_unlock(&pool->lock);
}

void sleep_until_needed(Worker *worker, Slot *awaited) {
    ws_pool *pool = worker->pool;
    const unsigned thief = awaited ? WS_LOAD_(awaited->thief, RELAXED) : 0;
    pthread_mutex_lock(&pool->lock);
    worker->awaited = awaited;
    worker->awaited_thief = thief ? &pool->workers[thief - 1] : NULL;
    set_rest(worker, DROWSY); /* 1 */
    pthread_mutex_unlock(&pool->lock);

    const bool needed = pool->scheduler->sees_work(worker, awaited); /* 2 to 4 */

    pthread_mutex_lock(&pool->lock);
    const bool woken = worker->rest == AWAKE;
    const bool sleeps = !needed && !woken;
    set_rest(worker, sleeps ? ASLEEP : AWAKE); /* 5 */
    if (needed && woken && !awaited) /* it had work already, so the wake-up is for another */
        wake_idle_locked(pool);
    pool->asleep += sleeps;
    wake_guests_locked(pool);
    const bool deadlocked = deadlock_exists_locked(pool);
    pthread_mutex_unlock(&pool->lock);
    if (!sleeps)
        return;

    watch_sleep(&worker->watch, SLEEP_AGAIN);
    if (deadlocked)
        break_deadlock(worker);
    park(worker);
    watch_wake(&worker->watch, &pool->stopping);
}

/* ---- Waking workers ---- */

void wake_locked(Worker *worker) {
    const Rest rest = worker->rest;
    if (rest != AWAKE)
        set_rest(worker, AWAKE);
    if (rest == ASLEEP) {
        worker->pool->asleep--;
        watch_unpark(&worker->watch);
    }
}

void wake(Worker *worker) {
    pthread_mutex_lock(&worker->pool->lock);
    wake_locked(worker);
    pthread_mutex_unlock(&worker->pool->lock);
}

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

/* A push uses up the deque's subscription, so it is renewed for the idle workers that are left. */
void wake_for_push(Worker *pusher) {
    ws_pool *pool = pusher->pool;
    pthread_mutex_lock(&pool->lock);
    for (unsigned i = 0; i < pool->count; i++) {
        Worker *worker = &pool->workers[i];
        if (worker->awaited && (!worker->awaited_thief || worker->awaited_thief == pusher))
            wake_locked(worker);
    }
    if (wake_idle_locked(pool))
        deque_subscribe(&pusher->deque);
    pthread_mutex_unlock(&pool->lock);
}

void wake_joiner(Worker *owner, const Slot *slot) {
    if (WS_LOAD_(owner->rest, SEQ_CST) == AWAKE)
        return;
    pthread_mutex_lock(&owner->pool->lock);
    if (owner->awaited == slot)
        wake_locked(owner);
    pthread_mutex_unlock(&owner->pool->lock);
}

void wake_joiners_locked(ws_pool *pool, const Slot *job) {
    for (unsigned i = 0; i < pool->count; i++) {
        if (pool->workers[i].awaited == job)
            wake_locked(&pool->workers[i]);
    }
}

/* ---- Waking outsiders ---- */

static void wake_some_locked(ws_pool *pool, const Slot *job, bool guests) {
    for (Outsider **link = &pool->outsiders; *link;) {
        Outsider *outsider = *link;
        if (guests ? outsider->may_be_guest : outsider->awaited == job) {
            *link = outsider->next;
            watch_unpark(outsider->watch);
        } else {
            link = &outsider->next;
        }
    }
}

void wake_outsiders_locked(ws_pool *pool, const Slot *job) {
    wake_some_locked(pool, job, false);
}

bool pool_is_stalled_locked(const ws_pool *pool) {
    return (pool->away || pool->guests) && pool->asleep + pool->away == pool->count;
}

void wake_guests_locked(ws_pool *pool) {
    if (pool_is_stalled_locked(pool))
        wake_some_locked(pool, NULL, true);
}
