/* Jobs: tasks handed to a pool, which outlive the call that made them. Each is counted by its
 * pool, until it has run, and by its handle, until that is released. */
#include "runtime/pool.h"

#include <errno.h>
#include <stdlib.h>

/* Stands in for a job when there is no memory for one. */
static ws_job no_memory = {.slot.state = WS_DONE_};

/* A job of the parent process that had not ended by the fork() never will. */
static bool is_orphan(const ws_job *job) {
    return job->pool && pool_is_inherited(job->pool) && !slot_finished(&job->slot);
}

const ws_error *job_read_error(ws_job *job) {
    const ws_error *error = job == &no_memory ? error_no_memory()
                            : is_orphan(job)  ? error_inherited()
                                              : slot_error(&job->slot);
    if (error)
        WS_STORE_(job->observed, true, RELAXED);
    return error;
}

static ws_job *job_new(const ws_type_ *type, const void *arguments) {
    ws_job *job = store_new_job(type);
    if (!job)
        return &no_memory;

    memcpy(job->slot.data, arguments, type->argument_bytes);
    return job;
}

/* `pool` may be NULL. */
static void job_refuse(ws_job *job, const ws_pool *pool, ws_error *error) {
    job->on_lost_failure = pool ? pool->on_lost_failure : report_lost_failure;
    WS_STORE_(job->slot.state, slot_outcome(&job->slot, error), SEQ_CST);
}

void job_drop(ws_job *job) {
    if (WS_LOAD_(job->references, ACQUIRE) > 1 &&
        WS_SHARED_(sub_fetch, job->references, 1, __ATOMIC_ACQ_REL) != 0)
        return;
    ws_error *error = slot_error(&job->slot);
    if (error && error != error_cancelled() && !job->observed)
        (job->pool ? job->pool->on_lost_failure : job->on_lost_failure)(error);
    ws_error_free(error);
    ws_error_free(job->verdicts);
    store_free_job(job);
}

static void drop_handle(ws_job *job) {
    ws_pool *pool = job->pool;
    job_drop(job);
    if (pool)
        pool_release(pool);
}

void ws_job_release(ws_job *job) {
    if (job == &no_memory)
        report_lost_failure(error_no_memory());
    else if (job)
        drop_handle(job);
}

/* Counts a job as the pool's, and shows its submission. False if it was refused, and has failed. */
static bool job_admit(ws_pool *pool, ws_job *job, bool has_handle) {
    if (job == &no_memory)
        return false;
    ws_error *error = pool_resolve(&pool);
    if (!error && !pool_count_job(pool, this_worker && this_worker->scope->pool == pool))
        error = ws_error_new(ESHUTDOWN, "the pool is shut down");
    if (error) {
        job_refuse(job, pool, error);
        return false;
    }
    job->pool = pool;
    job->references += has_handle;
    if (has_handle)
        WS_SHARED_(add_fetch, pool->references, 1, __ATOMIC_RELAXED);
    Thread *thread = this_thread();
    if (thread->gate)
        thread->gate->jobs++;
    job->pushed = trace_task(thread, EVENT_SUBMIT, &job->slot, job->type, PLACE_HEAD);
    return true;
}

void job_finish(Worker *worker, ws_job *job, ws_error *error) {
    ws_pool *pool = job->pool;
    if (worker && worker->thread.tracer)
        job->ended = tracer_mark(worker->thread.tracer);
    if (pool->workers->thread.gate)
        pool->workers->thread.gate->jobs--;
    WS_STORE_(job->slot.state, slot_outcome(&job->slot, error), SEQ_CST);
    if (pool_is_inherited(pool))
        return;
    if (WS_LOAD_(job->awaited, SEQ_CST)) {
        pthread_mutex_lock(&pool->lock);
        wake_waiters_locked(pool, job);
        pthread_mutex_unlock(&pool->lock);
    }
    job_drop(job);
    if (worker && worker->pool == pool)
        worker->finished++;
    else
        pool_count_finished(pool, 1);
}

/* Puts an admitted job in the inbox or, given a worker, in its share. */
static void job_queue(ws_job *job, Worker *sharer) {
    ws_pool *pool = job->pool;
    if (pool->policy.one_queue) {
        sharer = NULL;
        job->pushed = trace_task(this_thread(), EVENT_PUSH, &job->slot, job->type, PLACE_SHARED);
    } else if (!sharer) {
        inbox_submit(pool, job);
        return;
    }
    job->sharer = (uint16_t)(sharer ? sharer->index + 1 : 0);
    pthread_mutex_lock(&pool->lock);
    const bool added = queue_add(job_queue_of(job), (Ticket){&job->slot, NULL, NULL});
    if (added && sharer)
        WS_STORE_(pool->shared_out, pool->shared_out + 1, RELAXED);
    else if (added)
        wake_idle_locked(pool);
    pthread_mutex_unlock(&pool->lock);
    if (!added)
        job_finish(NULL, job, error_no_memory());
}

ws_job *ws_submit_(ws_pool *pool, const ws_type_ *type, const void *arguments) {
    ws_job *job = job_new(type, arguments);
    if (job_admit(pool, job, true))
        job_queue(job, NULL);
    return job;
}

void job_execute(ws_pool *pool, const ws_type_ *type, const void *arguments) {
    ws_job *job = job_new(type, arguments);
    if (job_admit(pool, job, false))
        job_queue(job, NULL);
    else
        ws_job_release(job);
}

void ws_submit_all_(ws_pool *pool, const ws_type_ *type, ws_job **jobs, const void *arguments,
                    size_t count) {
    ws_pool *used = NULL;
    for (size_t i = 0; i < count; i++) {
        ws_job *job = job_new(type, (const char *)arguments + i * type->argument_bytes);
        const bool admitted = job_admit(pool, job, jobs);
        if (admitted) {
            used = job->pool;
            job_queue(job, &used->workers[i * used->count / count]);
        }
        if (jobs)
            jobs[i] = job;
        else if (!admitted)
            ws_job_release(job);
    }
    if (!used || used->policy.one_queue)
        return;
    pthread_mutex_lock(&used->lock);
    for (unsigned i = 0; i < used->count; i++) {
        if (!used->workers[i].awaited || used->workers[i].rest == AWAKE)
            wake_locked(&used->workers[i]);
    }
    pthread_mutex_unlock(&used->lock);
}

const ws_error *ws_job_result_(ws_job *job, const ws_type_ *type, void *result) {
    const ws_error *error = ws_job_wait(job);
    if (!error && strcmp(job->type->name, type->name) != 0)
        fatal("the result of a %s job was taken as that of %s", job->type->name, type->name);
    if (!error && result)
        memcpy(result, job->slot.data, job->type->result_bytes);
    return error;
}

ws_error *ws_invoke_(ws_pool *pool, const ws_type_ *type, void *result, const void *arguments) {
    ws_job *job = job_new(type, arguments);
    if (job == &no_memory)
        return error_no_memory();
    if (job_admit(pool, job, true)) {
        if (is_own_worker(job->pool))
            scope_run(this_worker, (Ticket){&job->slot, this_worker->scope, NULL});
        else
            job_queue(job, NULL);
    }
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): still counted */
    ws_error *error = ws_job_result_(job, type, result) && is_orphan(job) ? error_inherited()
                                                                          : slot_error(&job->slot);
    WS_STORE_(job->slot.state, (uintptr_t)WS_DONE_, RELAXED); /* the error is the caller's now */
    drop_handle(job);
    return error;
}

ws_status ws_job_poll(const ws_job *job) {
    return job == &no_memory || is_orphan(job) ? WS_FAILED : ws_poll_(&job->slot);
}
