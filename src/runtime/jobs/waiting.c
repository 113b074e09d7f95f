/*
 * Waiting for a job. Whatever a worker runs meanwhile lies on top of the waiting task, which cannot
 * go on until that has ended. So a worker runs only what it is waiting for anyway: the job itself,
 * wherever it is queued, or its descendants. Then any waiting that has no cycle in it finishes.
 *
 * A worker that waits for a job of another pool is *away* from its own. Two pools could then each
 * wait for a job that the other has no worker left to take. So if a pool has stalled like that, a
 * worker that waits for one of its jobs runs that job itself, as a *guest*.
 */
#include "runtime/cancel.h"
#include "runtime/jobs/inbox.h"
#include "runtime/jobs/pool.h"
#include "runtime/jobs/share.h"
#include "runtime/sleep.h"

ws_job job_without_memory = {.slot.state = WS_DONE_};

/* ---- In the job's own pool ---- */

/* Returns why the wait cannot end, or NULL. */
static const ws_error *wait_as_worker(Worker *worker, ws_job *job) {
    ws_pool *pool = job->pool;
    pool->scheduler->await(worker, &job->slot);
    ws_error *deadlock = worker->deadlock;
    if (deadlock) {
        worker->deadlock = NULL;
        pthread_mutex_lock(&pool->lock);
        job->deadlocks = error_merge(job->deadlocks, deadlock);
        pthread_mutex_unlock(&pool->lock);
    }
    return deadlock;
}

/* ---- Outside it ---- */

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
    if (!pool_is_stalled_locked(pool))
        return false;
    inbox_gather_locked(pool);
    return share_has(&job->slot) || queue_has(job_queue(job), &job->slot);
}

static void run_as_guest(Worker *worker, ws_job *job) {
    ws_pool *pool = job->pool;
    set_away(worker, false);
    if (!inbox_run_job(worker, job))
        share_run_awaited(worker, &job->slot);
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
        Outsider outsider = {caller_watch(), &job->slot, .may_be_guest = worker};
        pthread_mutex_lock(&pool->lock);
        const bool is_guest = worker && needs_guest_locked(pool, job);
        const bool waits = !is_guest && !slot_finished(&job->slot);
        pool->guests += is_guest;
        if (waits)
            pool_add_outsider_locked(pool, &outsider);
        pthread_mutex_unlock(&pool->lock);
        if (waits)
            watch_park(outsider.watch);
        else if (is_guest)
            run_as_guest(worker, job);
    } while (worker && !slot_finished(&job->slot) && !pool_is_inherited(pool));
    set_away(worker, false);
}

/* ---- For the program ---- */

/* A job of the parent process that had not ended by the fork() never will. */
static ws_error *error_of(const ws_job *job) {
    if (job == &job_without_memory)
        return error_no_memory();
    const bool is_orphan = job->pool && pool_is_inherited(job->pool) && !slot_finished(&job->slot);
    return is_orphan ? error_inherited() : slot_error(&job->slot);
}

const ws_error *ws_job_wait(ws_job *job) {
    const ws_error *deadlock = NULL;
    if (job->pool && !pool_is_inherited(job->pool)) {
        Watch *watch = caller_watch();
        watch_wait(watch, &job->slot);
        if (!slot_finished(&job->slot)) {
            WS_STORE_(job->awaited, true, SEQ_CST);
            if (is_own_worker(job->pool))
                deadlock = wait_as_worker(this_worker, job);
            else
                wait_outside(this_worker, job);
        }
        watch_waited(watch, &job->slot, deadlock ? job->slot.id : job->ended);
    }
    const ws_error *error = deadlock ? NULL : error_of(job);
    if (error)
        WS_STORE_(job->observed, true, RELAXED);
    return deadlock ? deadlock : error;
}

const ws_error *ws_job_result_(ws_job *job, const ws_type_ *type, void *result) {
    const ws_error *error = ws_job_wait(job);
    if (!error && strcmp(job->type->name, type->name) != 0)
        fatal("the result of a %s job was taken as that of %s", job->type->name, type->name);
    if (!error && result)
        memcpy(result, job->slot.data, job->type->result_bytes);
    return error;
}

/* The first to read a failure waits for it, which takes no time, so that a viewer knows. */
const ws_error *ws_job_peek_error(ws_job *job) {
    const ws_error *error = error_of(job);
    return error && !WS_LOAD_(job->observed, RELAXED) ? ws_job_wait(job) : error;
}

ws_status ws_job_poll(const ws_job *job) {
    const ws_error *error = error_of(job);
    return error && error != slot_error(&job->slot) ? WS_FAILED : ws_poll_(&job->slot);
}

void ws_job_cancel(ws_job *job) {
    if (job->pool)
        cancel_task(job->pool, &job->slot, ROOT_DEPTH);
}
