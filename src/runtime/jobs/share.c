#include "runtime/jobs/share.h"

#include "runtime/jobs/inbox.h"
#include "runtime/sleep.h"

void share_submit(ws_job *job, Worker *sharer) {
    ws_pool *pool = job->pool;
    if (!sharer) {
        inbox_submit(job);
        return;
    }
    job->sharer = (uint16_t)(sharer->index + 1);
    pthread_mutex_lock(&pool->lock);
    const bool added = queue_add(&sharer->share, (Ticket){&job->slot});
    WS_STORE_(pool->shared_out, pool->shared_out + added, RELAXED);
    pthread_mutex_unlock(&pool->lock);
    if (!added)
        job_finish(NULL, job, error_no_memory());
}

/* ---- Onto a deque ---- */

static void push_job(Worker *worker, ws_job *job) {
    ws_pool *pool = worker->pool;
    watch_after(&worker->watch, job->slot.id);
    job->order = watch_next_order(&worker->watch);
    job->pushed = watch_queue_job(&worker->watch, &job->slot, PLACE_HEAD);
    WS_STORE_(job->holder, (uint16_t)(worker->index + 1), SEQ_CST);
    if (WS_LOAD_(job->awaited, SEQ_CST)) { /* whoever waits for it can take it from now on */
        pthread_mutex_lock(&pool->lock);
        wake_joiners_locked(pool, &job->slot);
        pthread_mutex_unlock(&pool->lock);
    }
    Slot *slot = deque_head(&worker->deque);
    slot_point(slot, &job->slot, JOB_TAG);
    pool->scheduler->push(worker, &job->slot, slot);
    watch_owe(&worker->watch, COST_PUSH);
}

/* It leaves a quarter of the deque for the jobs' own forks. */
bool share_push(Worker *worker, Worker *sharer) {
    ws_pool *pool = worker->pool;
    if (!queue_count(&sharer->share))
        return false;
    pthread_mutex_lock(&pool->lock);
    Queue taken = queue_split(&sharer->share, (size_t)worker->deque.reserved / 4 * 3);
    WS_STORE_(pool->shared_out, pool->shared_out - taken.count, RELAXED);
    pthread_mutex_unlock(&pool->lock);
    for (Ticket ticket; queue_take(&taken, &ticket);)
        push_job(worker, job_of(ticket.slot));
    queue_destroy(&taken);
    return true;
}

bool share_push_any(Worker *worker) {
    ws_pool *pool = worker->pool;
    for (unsigned i = 0; WS_LOAD_(pool->shared_out, RELAXED) && i < pool->count; i++) {
        if (share_push(worker, &pool->workers[i]))
            return true;
    }
    return false;
}

/* ---- Off it ---- */

/* Returns the worker whose deque the job was on, or NULL to all but the first who asks. */
static const Worker *claim(ws_job *job) {
    const unsigned holder = (unsigned)WS_SHARED_(exchange_n, job->holder, 0, __ATOMIC_SEQ_CST);
    return holder ? &job->pool->workers[holder - 1] : NULL;
}

static void run_claimed(Worker *worker, const Worker *holder, ws_job *job, Place place) {
    WS_STORE_(worker->steals, worker->steals + (holder != worker), RELAXED);
    if (holder == worker)
        watch_pop(&worker->watch, &job->slot, place);
    else
        watch_steal(&worker->watch, &holder->watch, &job->slot);
    job_run(worker, job, NULL);
}

/* For one who has a job's slot, and has lost the job. */
static void discard_slot(Worker *worker, ws_job *job) {
    job_drop(job);
    worker->finished++;
}

void share_run_stolen(Worker *thief, const Worker *victim, Slot *slot) {
    ws_job *job = job_of(slot);
    watch_leave_tail(&thief->watch, job->pushed, job->order);
    if (claim(job)) {
        run_claimed(thief, victim, job, PLACE_TAIL);
    } else {
        watch_miss(&thief->watch, &victim->watch, MISS_LOST);
        discard_slot(thief, job);
    }
}

/* Brings an emptied deque's head back to its first slot. */
static bool reset(Deque *deque) {
    deque_release(deque, deque->slots);
    deque_trim(deque);
    return false;
}

bool share_run_newest(Worker *worker) {
    Deque *deque = &worker->deque;
    Slot *head = deque_head(deque);
    if (head == deque->slots)
        return false;
    if (!watched_pop(&worker->watch, deque, head - 1))
        return reset(deque);
    ws_job *job = job_of(slot_target(head - 1));
    deque_trim(deque);
    if (claim(job)) {
        watch_after(&worker->watch, job->pushed);
        run_claimed(worker, worker, job, PLACE_HEAD);
    } else {
        discard_slot(worker, job);
    }
    return true;
}

bool share_run_oldest(Worker *worker) {
    Deque *deque = &worker->deque;
    while (deque_head(deque) != deque->slots) {
        const Peek peek = deque_peek(deque);
        if (peek.found == FOUND_NOTHING)
            return reset(deque);
        if (peek.found == FOUND_TASK && deque_claim(deque, &peek)) {
            share_run_stolen(worker, worker, state_target(peek.state));
            return true;
        }
    }
    return false;
}

bool share_has(const Slot *awaited) {
    return awaited->is_job && WS_LOAD_(job_of(awaited)->holder, SEQ_CST);
}

/* The slot that is left behind is given a reference to the job, and counts as an unfinished job
 * itself, until some worker pops or steals it and discards it. */
bool share_run_awaited(Worker *worker, Slot *awaited) {
    ws_job *job = job_of(awaited);
    if (!share_has(awaited) || !job_count_new(job->pool, true))
        return false;
    WS_SHARED_(add_fetch, job->references, 1, __ATOMIC_RELAXED);
    const Worker *holder = claim(job);
    if (!holder) {
        WS_SHARED_(sub_fetch, job->references, 1, __ATOMIC_RELAXED);
        job_count_finished(job->pool, 1);
        return false;
    }
    watch_after(&worker->watch, job->pushed);
    run_claimed(worker, holder, job, PLACE_HEAD);
    return true;
}
