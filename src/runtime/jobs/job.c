#include "runtime/jobs/job.h"

#include "runtime/sleep.h"
#include "runtime/task.h"

void job_run(Worker *worker, ws_job *job, Scope *parent) {
    job_finish(worker, job, task_run_in_scope(worker, &(Ticket){&job->slot, parent}, job->pool));
}

void job_finish(Worker *worker, ws_job *job, ws_error *error) {
    ws_pool *pool = job->pool;
    job->ended = watch_finish_job(worker ? &worker->watch : NULL, &pool->workers->watch);
    WS_STORE_(job->slot.state, slot_outcome(&job->slot, error), SEQ_CST);
    if (pool_is_inherited(pool))
        return;
    if (WS_LOAD_(job->awaited, SEQ_CST)) {
        pthread_mutex_lock(&pool->lock);
        wake_outsiders_locked(pool, &job->slot);
        wake_joiners_locked(pool, &job->slot);
        pthread_mutex_unlock(&pool->lock);
    }
    job_drop(job);
    if (worker && worker->pool == pool)
        worker->finished++;
    else
        job_count_finished(pool, 1);
}

void job_drop(ws_job *job) {
    if (WS_LOAD_(job->references, ACQUIRE) > 1 &&
        WS_SHARED_(sub_fetch, job->references, 1, __ATOMIC_ACQ_REL) != 0)
        return;
    ws_error *error = slot_error(&job->slot);
    if (error && error != error_cancelled() && !job->observed)
        (job->pool ? job->pool->on_lost_failure : job->on_lost_failure)(error);
    if (error || job->deadlocks) {
        ws_error_free(error);
        ws_error_free(job->deadlocks);
    }
    store_free_job(job);
}

bool job_count_new(ws_pool *pool, bool from_inside) {
    size_t unfinished = WS_LOAD_(pool->unfinished, RELAXED);
    do {
        if (!unfinished || (!from_inside && WS_LOAD_(pool->shut_down, SEQ_CST)))
            return false;
    } while (!WS_CAS_(pool->unfinished, unfinished, unfinished + 1));
    return true;
}

void job_count_finished(ws_pool *pool, size_t jobs) {
    if (WS_SHARED_(sub_fetch, pool->unfinished, jobs, __ATOMIC_SEQ_CST) != 0)
        return;
    WS_STORE_(pool->stopping, true, SEQ_CST);
    pthread_mutex_lock(&pool->lock);
    for (unsigned i = 0; i < pool->count; i++)
        wake_locked(&pool->workers[i]);
    pthread_mutex_unlock(&pool->lock);
}
