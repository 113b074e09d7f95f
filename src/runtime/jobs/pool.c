/* Starting and stopping pools. */
#include "runtime/jobs/pool.h"

#include "runtime/cancel.h"
#include "runtime/jobs/inbox.h"
#include "runtime/join.h"
#include "runtime/sleep.h"
#include "runtime/task.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static_assert((int)WS_MAX_WORKERS == (int)MAX_WORKERS, "the viewer can show any pool");

static_assert((int)WS_FIFO == (int)SCHEDULER_FIFO && (int)WS_SHARED == (int)SCHEDULER_SHARED &&
                  (int)WS_STATIC == (int)SCHEDULER_STATIC,
              "and knows its scheduler");

enum { DEFAULT_STACK = 64 << 20, SMALLEST_STACK = 256 << 10 };

void report_lost_failure(const ws_error *error) {
    for (; error; error = error->next)
        fprintf(stderr, "libwsviz: a job failed and nobody waited for it: %s\n", error->message);
}

/* ---- Starting ---- */

static void *worker_main(void *argument) {
    Worker *worker = this_worker = argument;
    ws_pool *pool = worker->pool;
    platform_wait(&worker->watch.actor.go); /* it starts ASLEEP */
    watch_wake(&worker->watch, &pool->stopping);
    signals_work(worker);

    pthread_mutex_lock(&pool->lock);
    if (--pool->running == 0)
        wake_outsiders_locked(pool, NULL);
    pthread_mutex_unlock(&pool->lock);
    watch_exit(&worker->watch);
    return NULL;
}

static ws_error *start_worker(ws_pool *pool, unsigned workers, Random *seeds) {
    Worker *worker = &pool->workers[pool->count];
    const bool uses_deque = pool->scheduler->place == PLACE_HEAD;
    *worker = (Worker){.slow_end = {.limit = 0, .floor = UINTPTR_MAX},
                       .has_fast_path = pool->can_fence_all && uses_deque,
                       .index = (uint16_t)pool->count,
                       .pool = pool,
                       .scope = &worker->bottom,
                       .bottom.pool = pool,
                       .random = {random_next(seeds)},
                       .rest = ASLEEP};
    watch_init(&worker->watch, workers, (Seat){worker, pool, wake, uses_deque});
    worker->end =
        worker->has_fast_path && !worker->watch.tracer ? &worker->deque.end : &worker->slow_end;
    const int cause = signals_start_worker(worker, worker_main);
    if (cause) {
        watch_destroy(&worker->watch);
        return ws_error_new(cause, "cannot start the thread of worker %u of %u: %s",
                            pool->count + 1, workers, strerror(cause));
    }
    pool->count++;
    pool->asleep++;
    pool->resting++;
    pool->running++;
    return NULL;
}

/* Deques come last: where addresses are short, they can do with fewer, and stacks cannot. */
static ws_error *reserve_deques(ws_pool *pool) {
    for (uint32_t slots = DEQUE_MAX_SLOTS; slots >= DEQUE_FEWEST_SLOTS; slots /= 4) {
        unsigned ready = 0;
        while (ready < pool->count &&
               deque_init(&pool->workers[ready].deque, slots, pool->workers[ready].has_fast_path))
            ready++;
        if (ready == pool->count)
            return NULL;
        for (unsigned i = 0; i <= ready; i++)
            deque_destroy(&pool->workers[i].deque);
    }
    return ws_error_new(ENOMEM, "out of memory for the deques of %u workers", pool->count);
}

static ws_error *check_options(ws_options *options, const Probe *probe) {
    if (options->workers > WS_MAX_WORKERS)
        return ws_error_new(EINVAL, "a pool can have at most %d workers, not %u", WS_MAX_WORKERS,
                            options->workers);
    if ((unsigned)options->scheduler >= SCHEDULER_COUNT)
        return ws_error_new(EINVAL, "there is no scheduler %d", (int)options->scheduler);
    if (options->stack_bytes && options->stack_bytes < SMALLEST_STACK)
        return ws_error_new(EINVAL, "a worker's stack needs at least %d bytes", SMALLEST_STACK);
    if (!options->workers && probe)
        options->workers = probe->channel->workers;
    if (!options->workers) {
        const unsigned cpus = platform_cpus();
        options->workers = cpus < WS_MAX_WORKERS ? cpus : WS_MAX_WORKERS;
    }
    if (!options->stack_bytes)
        options->stack_bytes = DEFAULT_STACK;
    if (!options->on_lost_failure)
        options->on_lost_failure = report_lost_failure;
    return NULL;
}

ws_error *ws_pool_create(ws_pool **created, const ws_options *given) {
    *created = NULL;
    ws_options options = given ? *given : (ws_options){0};
    Probe *probe = probe_attach(RUNTIME_NAME);
    ws_error *error = check_options(&options, probe);
    if (error)
        return error;
    ws_pool *pool = aligned_alloc(alignof(ws_pool), sizeof *pool);
    Worker *workers = aligned_alloc(alignof(Worker), options.workers * sizeof *workers);
    if (!pool || !workers) {
        free(pool);
        free(workers);
        return error_no_memory();
    }
    *pool = (ws_pool){.workers = workers,
                      .scheduler = &schedulers[options.scheduler],
                      .can_fence_all = !(probe && probe->gate) && platform_can_fence_all(),
                      .generation = process_generation,
                      .stack_bytes = options.stack_bytes,
                      .on_lost_failure = options.on_lost_failure,
                      .references = 1,
                      .unfinished = 1};
    pthread_mutex_init(&pool->lock, NULL);
    Random seeds = {probe ? ~probe->channel->seed : 0};
    while (!error && pool->count < options.workers)
        error = start_worker(pool, options.workers, &seeds);
    if (!error)
        error = reserve_deques(pool);
    if (!error && probe && probe->channel->is_program) {
        if (probe->gate)
            caller_watch(); /* it holds the turn */
        watch_pool(&workers[pool->count - 1].watch, options.scheduler);
    }
    if (error)
        ws_pool_destroy(pool);
    else
        *created = pool;
    return error;
}

/* ---- The default pool ---- */

static ws_pool *default_pool;
static atomic_bool is_exiting;

static void note_exit(void) {
    is_exiting = true;
}

static ws_error *find_default_pool(ws_pool **found) {
    pthread_mutex_lock(&default_pool_lock);
    const bool is_first = !default_pool;
    ws_error *error =
        is_first || pool_is_inherited(default_pool) ? ws_pool_create(&default_pool, NULL) : NULL;
    *found = default_pool;
    pthread_mutex_unlock(&default_pool_lock);
    if (is_first && !error)
        atexit(note_exit);
    return error;
}

/* If the library is part of a plugin, its workers must not outlive their code. At exit they may,
 * and then note_exit has run first. */
__attribute__((destructor)) static void stop_default_pool(void) {
    if (!is_exiting && !this_worker)
        ws_pool_destroy(default_pool);
}

ws_error *pool_resolve(ws_pool **pool) {
    if (!*pool && !this_worker)
        return find_default_pool(pool);
    if (!*pool)
        *pool = this_worker->scope->pool;
    return pool_is_inherited(*pool) ? error_inherited() : NULL;
}

static bool resolved(ws_pool **pool) {
    ws_error *error = pool_resolve(pool);
    ws_error_free(error);
    return !error && *pool;
}

/* ---- Stopping ---- */

void ws_pool_shutdown(ws_pool *pool) {
    if (resolved(&pool) && !WS_SHARED_(exchange_n, pool->shut_down, true, __ATOMIC_SEQ_CST))
        job_count_finished(pool, 1);
}

void ws_pool_cancel(ws_pool *pool) {
    if (!resolved(&pool))
        return;
    cancel_task(pool, NULL, ROOT_DEPTH);
    ws_pool_shutdown(pool);
}

void pool_add_outsider_locked(ws_pool *pool, Outsider *outsider) {
    outsider->next = pool->outsiders;
    pool->outsiders = outsider;
}

bool ws_pool_wait(ws_pool *pool, double seconds) {
    if (!resolved(&pool))
        return true;
    if (is_own_worker(pool) || (this_worker && this_worker->scope->pool == pool))
        fatal("a task waited for its own pool to stop");
    Outsider outsider = {caller_watch()};
    pthread_mutex_lock(&pool->lock);
    const bool waits = pool->running > 0;
    if (waits)
        pool_add_outsider_locked(pool, &outsider);
    pthread_mutex_unlock(&pool->lock);
    if (!waits || watch_park_for(outsider.watch, seconds))
        return true;

    pthread_mutex_lock(&pool->lock);
    Outsider **link = &pool->outsiders;
    while (*link && *link != &outsider)
        link = &(*link)->next;
    const bool timed_out = *link;
    if (timed_out)
        *link = outsider.next;
    pthread_mutex_unlock(&pool->lock);
    if (!timed_out)
        watch_park(outsider.watch); /* it was unparked just too late */
    return !timed_out;
}

void pool_release(ws_pool *pool) {
    if (WS_SHARED_(sub_fetch, pool->references, 1, __ATOMIC_ACQ_REL) != 0)
        return;
    pthread_mutex_destroy(&pool->lock);
    free(pool->workers);
    free(pool);
}

void ws_pool_destroy(ws_pool *pool) {
    if (!pool || !resolved(&pool))
        return;
    ws_pool_shutdown(pool);
    ws_pool_wait(pool, INFINITY);
    for (unsigned i = 0; i < pool->count; i++) {
        Worker *worker = &pool->workers[i];
        pthread_join(worker->handle, NULL);
        watch_destroy(&worker->watch);
        deque_destroy(&worker->deque);
        queue_destroy(&worker->share);
        task_free_scopes(worker);
        spill_destroy(worker);
    }
    queue_destroy(&pool->inbox);
    pool_release(pool);
}

ws_counters ws_pool_counters(ws_pool *pool) {
    if (!resolved(&pool))
        return (ws_counters){0};
    pthread_mutex_lock(&pool->lock);
    inbox_gather_locked(pool);
    ws_counters counters = {.workers = pool->count,
                            .active = pool->running ? pool->running - pool->asleep : 0,
                            .queued = pool->inbox.count + pool->shared_out};
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->count; i++) {
        counters.steals += WS_LOAD_(pool->workers[i].steals, RELAXED);
        counters.queued += deque_depth(&pool->workers[i].deque);
    }
    return counters;
}
