/*
 * Waiting for a job. Whatever a worker runs meanwhile lies on top of the waiting task, which cannot
 * go on until that has ended. So a worker runs only what it is waiting for anyway: the job itself,
 * wherever it is queued, or its descendants. Then any waiting that has no cycle in it finishes.
 *
 * A worker that waits for a job of another pool is *away* from its own. Two pools could then each
 * wait for a job that the other has no worker left to take. So if a pool has stalled like that, a
 * worker that waits for one of its jobs runs that job itself, as a *guest*.
 */
#include "runtime/pool.h"

/* ---- Taking a job out of turn ---- */

bool job_is_on_deque(const Slot *awaited) {
    return awaited->is_job && WS_LOAD_(((const ws_job *)awaited)->holder, SEQ_CST);
}

/* The deque's slot still points to the job. So that is given a reference of its own, and keeps the
 * pool from stopping, until some worker pops or steals it and finds that it has come too late. */
bool job_take_from_deque(Worker *worker, ws_job *job) {
    ws_pool *pool = job->pool;
    if (!job_is_on_deque(&job->slot) || !pool_count_job(pool, true))
        return false;
    WS_SHARED_(add_fetch, job->references, 1, __ATOMIC_RELAXED);
    const Worker *holder = job_claim(job);
    if (!holder) {
        WS_SHARED_(sub_fetch, job->references, 1, __ATOMIC_RELAXED);
        pool_count_finished(pool, 1);
        return false;
    }
    Thread *thread = &worker->thread;
    trace_after(thread, job->pushed);
    if (holder == worker)
        trace(thread, EVENT_POP, job->slot.id, PLACE_HEAD);
    else if (thread->tracer)
        tracer_write(thread->tracer, (Event){.kind = EVENT_STEAL,
                                             .task = job->slot.id,
                                             .victim = holder->thread.tracer->worker});
    WS_STORE_(worker->steals, worker->steals + (holder != worker), RELAXED);
    thread_spend(thread, holder == worker ? COST_POP : COST_STEAL);
    scope_run(worker, (Ticket){&job->slot, NULL, NULL});
    return true;
}

/* ---- In the job's own pool ---- */

/* Returns why the wait cannot end, or NULL. */
static const ws_error *wait_as_worker(Worker *worker, ws_job *job) {
    ws_pool *pool = job->pool;
    if (!pool->policy.one_queue && worker_withdraw(worker, pool, job_queue_of(job), &job->slot))
        return NULL;
    worker_work(worker, &job->slot);
    ws_error *verdict = worker->verdict;
    if (verdict) {
        worker->verdict = NULL;
        pthread_mutex_lock(&pool->lock);
        job->verdicts = error_merge(job->verdicts, verdict);
        pthread_mutex_unlock(&pool->lock);
    }
    return verdict;
}

/* ---- Outside it ---- */

static bool is_stalled_locked(const ws_pool *pool) {
    return (pool->away || pool->guests) && pool->asleep + pool->away == pool->count;
}

void wake_guests_locked(ws_pool *pool) {
    for (Waiter **link = &pool->waiters; is_stalled_locked(pool) && *link;) {
        Waiter *waiter = *link;
        if (waiter->may_be_guest) {
            *link = waiter->next;
            thread_unpark(waiter->thread);
        } else {
            link = &waiter->next;
        }
    }
}

static void set_away(const Worker *worker, bool away) {
    if (!worker)
        return;
    ws_pool *home = worker->pool;
    pthread_mutex_lock(&home->lock);
    home->away = away ? home->away + 1 : home->away - 1;
    wake_guests_locked(home);
    pthread_mutex_unlock(&home->lock);
}

static bool needs_guest_locked(ws_pool *pool, const ws_job *job) {
    if (!is_stalled_locked(pool))
        return false;
    inbox_gather_locked(pool);
    return job_is_on_deque(&job->slot) || queue_has(job_queue_of(job), &job->slot);
}

static void run_as_guest(Worker *worker, ws_job *job) {
    ws_pool *pool = job->pool;
    set_away(worker, false);
    if (!worker_withdraw(worker, pool, job_queue_of(job), &job->slot))
        job_take_from_deque(worker, job);
    pthread_mutex_lock(&pool->lock);
    pool->guests--;
    pthread_mutex_unlock(&pool->lock);
    set_away(worker, true);
}

/* `worker` is NULL for a thread that is in no pool. */
static void wait_outside(Worker *worker, ws_job *job) {
    ws_pool *pool = job->pool;
    set_away(worker, true);
    do {
        Waiter waiter = {this_thread(), job, .may_be_guest = worker};
        pthread_mutex_lock(&pool->lock);
        const bool is_guest = worker && needs_guest_locked(pool, job);
        const bool waits = !is_guest && !slot_finished(&job->slot);
        pool->guests += is_guest;
        if (waits) {
            waiter.next = pool->waiters;
            pool->waiters = &waiter;
        }
        pthread_mutex_unlock(&pool->lock);
        if (waits)
            thread_park(waiter.thread);
        else if (is_guest)
            run_as_guest(worker, job);
    } while (worker && !slot_finished(&job->slot) && !pool_is_inherited(pool));
    set_away(worker, false);
}

/* ---- For the program ---- */

const ws_error *ws_job_wait(ws_job *job) {
    const ws_error *verdict = NULL;
    if (job->pool && !pool_is_inherited(job->pool)) {
        Thread *thread = this_thread();
        trace_after(thread, job->slot.id);
        trace(thread, EVENT_JOIN, job->slot.id, 0);
        if (!slot_finished(&job->slot)) {
            WS_STORE_(job->awaited, true, SEQ_CST);
            if (is_own_worker(job->pool))
                verdict = wait_as_worker(this_worker, job);
            else
                wait_outside(this_worker, job);
        }
        thread_offer_turn(thread);
        trace_after(thread, verdict ? job->slot.id : job->ended);
        trace(thread, EVENT_JOINED, job->slot.id, 0);
    }
    return verdict ? verdict : job_read_error(job);
}

/* The first to read a failure waits for it, which takes no time, so that the viewer knows. */
const ws_error *ws_job_peek_error(ws_job *job) {
    return slot_error(&job->slot) && !WS_LOAD_(job->observed, RELAXED) ? ws_job_wait(job)
                                                                       : job_read_error(job);
}
