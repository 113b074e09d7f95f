/*
 * The way from a submitter to a worker. A job is pushed on the pool's `arrivals` with no lock, and
 * a worker that finds the inbox empty moves all of those there. So a busy submitter and the workers
 * meet once a batch, and not once a job.
 *
 * Whoever adds the first arrival wakes a worker, and whoever leaves jobs in the inbox wakes
 * another.
 */
#include "runtime/pool.h"

void inbox_submit(ws_pool *pool, ws_job *job) {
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

bool inbox_take(ws_pool *pool, Ticket *ticket) {
    if (!inbox_has_work(pool))
        return false;
    pthread_mutex_lock(&pool->lock);
    if (!pool->inbox.count)
        inbox_gather_locked(pool);
    const bool found = queue_take(&pool->inbox, ticket);
    queue_trim(&pool->inbox);
    if (!pool->policy.one_queue && pool->resting && inbox_has_work(pool))
        wake_idle_locked(pool);
    pthread_mutex_unlock(&pool->lock);
    return found;
}
