#include "runtime/jobs/inbox.h"

#include "runtime/sleep.h"
#include "runtime/task.h"

/* ---- In ---- */

void inbox_submit(ws_job *job) {
    ws_pool *pool = job->pool;
    ws_job *newest = WS_LOAD_(pool->arrivals, RELAXED);
    do
        job->earlier = newest;
    while (!WS_CAS_(pool->arrivals, newest, job));
    if (newest || !WS_LOAD_(pool->resting, SEQ_CST))
        return;
    pthread_mutex_lock(&pool->lock);
    wake_idle_locked(pool);
    pthread_mutex_unlock(&pool->lock);
}

bool inbox_has_work(ws_pool *pool) {
    return queue_count(&pool->inbox) || WS_LOAD_(pool->arrivals, SEQ_CST);
}

void inbox_gather_locked(ws_pool *pool) {
    if (!WS_LOAD_(pool->arrivals, RELAXED))
        return;
    ws_job *oldest = NULL;
    for (ws_job *job = (ws_job *)WS_SHARED_(exchange_n, pool->arrivals, NULL, __ATOMIC_SEQ_CST),
                *earlier;
         job; job = earlier) {
        store_prefetch(job, -JOBS_AHEAD);
        earlier = job->earlier;
        job->earlier = oldest; /* now the later one */
        oldest = job;
    }
    for (ws_job *job = oldest; job; job = job->earlier) {
        if (!queue_add(&pool->inbox, (Ticket){&job->slot, NULL, NULL}))
            fatal("out of memory: the inbox cannot grow");
    }
}

bool inbox_add(ws_pool *pool, Ticket ticket) {
    pthread_mutex_lock(&pool->lock);
    const bool added = queue_add(&pool->inbox, ticket);
    wake_idle_locked(pool);
    pthread_mutex_unlock(&pool->lock);
    return added;
}

/* ---- Out ---- */

static void run(Worker *worker, const ws_pool *pool, Ticket ticket) {
    watch_after(&worker->watch, ticket.owner ? ticket.slot->id : job_of(ticket.slot)->pushed);
    if (pool->scheduler->place == PLACE_SHARED)
        watch_pop(&worker->watch, ticket.slot, PLACE_SHARED);
    if (ticket.owner)
        task_run_stolen(worker, ticket);
    else
        job_run(worker, job_of(ticket.slot), NULL);
}

static bool run_oldest(Worker *worker) {
    ws_pool *pool = worker->pool;
    Ticket ticket;
    if (!inbox_has_work(pool))
        return false;
    pthread_mutex_lock(&pool->lock);
    if (!pool->inbox.count)
        inbox_gather_locked(pool);
    const bool found = queue_take(&pool->inbox, &ticket);
    queue_trim(&pool->inbox);
    /* Tasks that inbox_add pushed have each woken a worker already. */
    if (pool->scheduler->place != PLACE_SHARED && pool->resting && inbox_has_work(pool))
        wake_idle_locked(pool);
    pthread_mutex_unlock(&pool->lock);
    if (found)
        run(worker, pool, ticket);
    return found;
}

/* A worker and a busy submitter slow each other whenever they touch the same memory. So a worker
 * that has just emptied the inbox takes one miss before it looks at the arrivals. And it tells the
 * pool how many jobs it has finished only when it has no other to run. */
bool inbox_run_next(Worker *worker, unsigned misses) {
    ws_pool *pool = worker->pool;
    if (REAL_PATIENCE > 1 && !watch_is_paced(&worker->watch) && worker->finished && !misses &&
        !queue_count(&pool->inbox))
        return false;
    if (run_oldest(worker))
        return true;
    const size_t finished = worker->finished;
    worker->finished = 0;
    if (finished)
        job_count_finished(pool, finished);
    return finished;
}

static bool run_out_of_turn(Worker *worker, ws_pool *pool, Queue *queue, const Slot *slot) {
    Ticket ticket;
    pthread_mutex_lock(&pool->lock);
    inbox_gather_locked(pool);
    const bool found = queue_withdraw(queue, slot, &ticket);
    if (found && queue != &pool->inbox)
        WS_STORE_(pool->shared_out, pool->shared_out - 1, RELAXED);
    pthread_mutex_unlock(&pool->lock);
    if (found)
        run(worker, pool, ticket);
    return found;
}

bool inbox_run_job(Worker *worker, ws_job *job) {
    return run_out_of_turn(worker, job->pool, job_queue(job), &job->slot);
}

bool inbox_run_fork(Worker *worker, Slot *fork) {
    return run_out_of_turn(worker, worker->pool, &worker->pool->inbox, fork);
}
