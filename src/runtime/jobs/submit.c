/* Handing jobs to a pool. */
#include "runtime/jobs/pool.h"
#include "runtime/sleep.h"

#include <errno.h>

static ws_job *job_new(const ws_type_ *type, const void *arguments) {
    ws_job *job = store_new_job(type);
    if (job)
        memcpy(job->slot.data, arguments, type->argument_bytes);
    return job ? job : &job_without_memory;
}

/* Counts a job as the pool's, and shows its submission. False if it was refused, and has failed. */
static bool admit(ws_pool *pool, ws_job *job, bool has_handle) {
    if (job == &job_without_memory)
        return false;
    ws_error *error = pool_resolve(&pool);
    if (!error && !job_count_new(pool, this_worker && this_worker->scope->pool == pool))
        error = ws_error_new(ESHUTDOWN, "the pool is shut down");
    if (error) {
        job->on_lost_failure = pool ? pool->on_lost_failure : report_lost_failure;
        WS_STORE_(job->slot.state, slot_outcome(&job->slot, error), SEQ_CST);
        return false;
    }
    job->pool = pool;
    job->references += has_handle;
    if (has_handle)
        WS_SHARED_(add_fetch, pool->references, 1, __ATOMIC_RELAXED);
    job->pushed = watch_submit(caller_watch(), &job->slot);
    return true;
}

void ws_job_release(ws_job *job) {
    if (job == &job_without_memory) {
        report_lost_failure(error_no_memory());
    } else if (job) {
        ws_pool *pool = job->pool;
        job_drop(job);
        if (pool)
            pool_release(pool);
    }
}

ws_job *ws_submit_(ws_pool *pool, const ws_type_ *type, const void *arguments) {
    ws_job *job = job_new(type, arguments);
    if (admit(pool, job, true))
        job->pool->scheduler->submit(job, NULL);
    return job;
}

void submit_unheld(ws_pool *pool, const ws_type_ *type, const void *arguments) {
    ws_job *job = job_new(type, arguments);
    if (admit(pool, job, false))
        job->pool->scheduler->submit(job, NULL);
    else
        ws_job_release(job);
}

/* Every worker that is not in a join has a share to push, or may steal from one. */
static void wake_for_shares(ws_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    for (unsigned i = 0; pool->shared_out && i < pool->count; i++) {
        if (!pool->workers[i].awaited)
            wake_locked(&pool->workers[i]);
    }
    pthread_mutex_unlock(&pool->lock);
}

void ws_submit_all_(ws_pool *pool, const ws_type_ *type, ws_job **jobs, const void *arguments,
                    size_t count) {
    ws_pool *used = NULL;
    for (size_t i = 0; i < count; i++) {
        ws_job *job = job_new(type, (const char *)arguments + i * type->argument_bytes);
        const bool admitted = admit(pool, job, jobs);
        if (admitted) {
            used = job->pool;
            used->scheduler->submit(job, &used->workers[i * used->count / count]);
        }
        if (jobs)
            jobs[i] = job;
        else if (!admitted)
            ws_job_release(job);
    }
    if (used)
        wake_for_shares(used);
}

ws_error *ws_invoke_(ws_pool *pool, const ws_type_ *type, void *result, const void *arguments) {
    ws_job *job = job_new(type, arguments);
    if (job == &job_without_memory)
        return error_no_memory();
    const bool admitted = admit(pool, job, true);
    if (admitted && is_own_worker(job->pool))
        job_run(this_worker, job, this_worker->scope);
    else if (admitted)
        job->pool->scheduler->submit(job, NULL);
    ws_error *error = (ws_error *)ws_job_result_(job, type, result);
    WS_STORE_(job->slot.state, (uintptr_t)WS_DONE_, RELAXED); /* the error is the caller's now */
    ws_job_release(job);
    return error;
}
