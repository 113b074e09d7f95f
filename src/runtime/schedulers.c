/* The four schedulers: where each puts a task, and where it looks for one. */
#include "runtime/cancel.h"
#include "runtime/jobs/inbox.h"
#include "runtime/jobs/share.h"
#include "runtime/join.h"
#include "runtime/sleep.h"
#include "runtime/steal.h"

/* ---- static: each worker has a deque, and nobody steals ---- */

static void push_own(Worker *worker, UNUSED Slot *task, Slot *slot) {
    watched_push(&worker->watch, &worker->deque, slot);
    join_make_room(worker, slot);
}

/* A worker that waits for a job runs it itself, if nobody has taken it. */
static void take_or_help(Worker *worker, Slot *awaited) {
    if (!awaited->is_job || !inbox_run_job(worker, job_of(awaited)))
        work_until(worker, awaited);
}

static bool find_own(Worker *worker, Slot *awaited, unsigned misses) {
    if (awaited)
        return share_run_awaited(worker, awaited);
    return share_run_newest(worker) || share_push(worker, worker) || inbox_run_next(worker, misses);
}

static bool sees_own(Worker *worker, const Slot *awaited) {
    if (worker_is_done(worker, awaited))
        return true;
    return awaited ? share_has(awaited)
                   : inbox_has_work(worker->pool) || queue_count(&worker->share);
}

/* ---- steal: the same, but a worker with nothing of its own robs another ---- */

static void push_and_wake(Worker *worker, UNUSED Slot *task, Slot *slot) {
    if (watched_push(&worker->watch, &worker->deque, slot))
        wake_for_push(worker);
    join_make_room(worker, slot);
}

/* A share of jobs must not wait for a worker that is busy, while others are idle. */
static bool find_by_stealing(Worker *worker, Slot *awaited, unsigned misses) {
    return find_own(worker, awaited, misses) || steal(worker, awaited, misses) ||
           (!awaited && misses > 0 && share_push_any(worker));
}

static bool sees_any(Worker *worker, const Slot *awaited) {
    sleep_subscribe(worker);
    return sees_own(worker, awaited) || (!awaited && WS_LOAD_(worker->pool->shared_out, RELAXED)) ||
           steal_sees_work(worker, awaited);
}

/* ---- fifo: as steal, but a worker takes its own jobs oldest first ---- */

static bool find_oldest_first(Worker *worker, Slot *awaited, unsigned misses) {
    return (!awaited && share_run_oldest(worker)) || find_by_stealing(worker, awaited, misses);
}

/* ---- shared: one queue for all, and a join only waits ---- */

/* The fork keeps its slot for its result, just as if the queue had stolen it at once. */
static void push_shared(Worker *worker, Slot *task, Slot *slot) {
    deque_push(&worker->deque, slot);
    const Peek peek = deque_peek(&worker->deque);
    deque_claim(&worker->deque, &peek);
    join_make_room(worker, slot);
    if (!inbox_add(worker->pool, (Ticket){task, worker->scope, worker}))
        fatal("out of memory: the shared queue cannot grow");
}

static void submit_shared(ws_job *job, UNUSED Worker *sharer) {
    job->pushed = watch_queue_job(caller_watch(), &job->slot, PLACE_SHARED);
    if (!inbox_add(job->pool, (Ticket){&job->slot}))
        job_finish(NULL, job, error_no_memory());
}

/* A cancelled task takes its fork back, or the pool could not get out of a deadlock. */
static void only_wait(Worker *worker, Slot *awaited) {
    if (awaited->is_job || !is_cancelled(worker->scope) || !inbox_run_fork(worker, awaited))
        work_until(worker, awaited);
}

const SchedulerOps schedulers[SCHEDULER_COUNT] = {
    [WS_STEAL] = {push_and_wake, share_submit, take_or_help, find_by_stealing, sees_any,
                  PLACE_HEAD},
    [WS_FIFO] = {push_and_wake, share_submit, take_or_help, find_oldest_first, sees_any,
                 PLACE_HEAD},
    [WS_SHARED] = {push_shared, submit_shared, only_wait, find_own, sees_own, PLACE_SHARED},
    [WS_STATIC] = {push_own, share_submit, take_or_help, find_own, sees_own, PLACE_HEAD},
};
