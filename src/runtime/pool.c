/* Starting and stopping pools. */
#include "runtime/pool.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static_assert((int)WS_MAX_WORKERS == (int)MAX_WORKERS, "the viewer can show any pool");

static_assert((int)WS_FIFO == (int)SCHEDULER_FIFO && (int)WS_SHARED == (int)SCHEDULER_SHARED &&
                  (int)WS_STATIC == (int)SCHEDULER_STATIC,
              "and knows its scheduler");

enum { DEFAULT_STACK = 64 << 20, SMALLEST_STACK = 256 << 10 };

static const Policy policies[] = {
    [WS_STEAL] = {.steals = true},
    [WS_FIFO] = {.steals = true, .oldest_first = true},
    [WS_SHARED] = {.one_queue = true},
    [WS_STATIC] = {0},
};

void report_lost_failure(const ws_error *error) {
    for (; error; error = error->next)
        fprintf(stderr, "libwsviz: a job failed and nobody waited for it: %s\n", error->message);
}

static void work(Worker *worker) {
    worker_work(worker, NULL);
}

/* Tells the gate which actor the user means by this worker's number. */
static void seat(const Worker *worker, Actor *actor) {
    if (worker->thread.gate && worker->thread.tracer)
        worker->thread.gate->workers[worker->thread.tracer->worker] = actor;
}

static void *worker_main(void *argument) {
    Worker *worker = this_worker = argument;
    ws_pool *pool = worker->pool;
    platform_wait(&worker->thread.actor.go); /* it starts ASLEEP */
    trace_waking(worker);
    overflow_watch(pool->stack_bytes, work, worker);

    pthread_mutex_lock(&pool->lock);
    if (--pool->running == 0)
        wake_waiters_locked(pool, NULL);
    pthread_mutex_unlock(&pool->lock);
    if (worker->thread.gate) {
        seat(worker, NULL);
        gate_leave(worker->thread.gate);
    }
    return NULL;
}

static ws_error *start_worker(ws_pool *pool, unsigned workers, Random *seeds) {
    Worker *worker = &pool->workers[pool->count];
    *worker = (Worker){.decoy = {.limit = 0, .floor = UINTPTR_MAX},
                       .pool = pool,
                       .scope = &worker->bottom,
                       .bottom.pool = pool,
                       .random = {random_next(seeds)},
                       .index = (uint16_t)pool->count,
                       .rest = ASLEEP};
    thread_init(&worker->thread, workers);
    const bool fast = pool->can_fence_all && !pool->policy.one_queue;
    worker->quick_tracer = fast ? worker->thread.tracer : NULL;
    worker->lane = fast && !worker->thread.tracer ? &worker->deque.lane : &worker->decoy;

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, pool->stack_bytes);
    pthread_attr_setguardsize(&attributes, STACK_GUARD);
    const sigset_t usual = process_block_signals(); /* the new thread inherits that */
    const int cause = pthread_create(&worker->handle, &attributes, worker_main, worker);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    pthread_attr_destroy(&attributes);
    if (cause) {
        thread_destroy(&worker->thread);
        return ws_error_new(cause, "cannot start the thread of worker %u of %u: %s",
                            pool->count + 1, workers, strerror(cause));
    }
    seat(worker, &worker->thread.actor);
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
               deque_init(&pool->workers[ready].deque, slots, pool->can_fence_all))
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
    if ((unsigned)options->scheduler >= sizeof policies / sizeof *policies)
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

/* The viewer cannot know a program's pools in advance. */
static void announce(ws_pool *pool, Probe *probe, ws_scheduler scheduler) {
    Thread *last = &pool->workers[pool->count - 1].thread;
    if (last->gate)
        this_thread();
    pthread_mutex_lock(&probe->lock);
    if (probe->pools++)
        link_note("The program made several pools. Their workers are numbered as one, and a new "
                  "pool takes over the numbers of one that is gone.");
    else
        probe->channel->scheduler = (Scheduler)scheduler;
    pthread_mutex_unlock(&probe->lock);
    trace_tick(last);
    trace(last, EVENT_SLEEP, 0, SLEEP_AT_START);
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
                      .policy = policies[options.scheduler],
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
    if (!error && probe && probe->channel->is_program)
        announce(pool, probe, options.scheduler);
    if (error)
        ws_pool_destroy(pool);
    else
        *created = pool;
    return error;
}

/* Replaces NULL with the pool that it stands for, and checks that the pool can be used. */
ws_error *pool_resolve(ws_pool **pool) {
    if (!*pool && !this_worker)
        return process_default_pool(pool);
    if (!*pool)
        *pool = this_worker->scope->pool;
    return pool_is_inherited(*pool) ? error_inherited() : NULL;
}

static bool resolved(ws_pool **pool) {
    ws_error *error = pool_resolve(pool);
    ws_error_free(error);
    return !error && *pool;
}

/* False if the pool takes no more jobs. Its own tasks may submit until the last one ends. */
bool pool_count_job(ws_pool *pool, bool from_inside) {
    size_t unfinished = WS_LOAD_(pool->unfinished, RELAXED);
    do {
        if (!unfinished || (!from_inside && WS_LOAD_(pool->shut_down, SEQ_CST)))
            return false;
    } while (!WS_CAS_(pool->unfinished, unfinished, unfinished + 1));

    return true;
}

void pool_count_finished(ws_pool *pool, size_t jobs) {
    if (WS_SHARED_(sub_fetch, pool->unfinished, jobs, __ATOMIC_SEQ_CST) != 0)
        return;
    WS_STORE_(pool->stopping, true, SEQ_CST);
    pthread_mutex_lock(&pool->lock);
    for (unsigned i = 0; i < pool->count; i++)
        wake_locked(&pool->workers[i]);
    pthread_mutex_unlock(&pool->lock);
}

void ws_pool_shutdown(ws_pool *pool) {
    if (resolved(&pool) && !WS_SHARED_(exchange_n, pool->shut_down, true, __ATOMIC_SEQ_CST))
        pool_count_finished(pool, 1);
}

void ws_pool_cancel(ws_pool *pool) {
    if (!resolved(&pool))
        return;
    cancel_task(pool, NULL, ROOT_DEPTH);
    ws_pool_shutdown(pool);
}

bool ws_pool_wait(ws_pool *pool, double seconds) {
    if (!resolved(&pool))
        return true;
    if (is_own_worker(pool) || (this_worker && this_worker->scope->pool == pool))
        fatal("a task waited for its own pool to stop");
    Waiter waiter = {this_thread()};
    pthread_mutex_lock(&pool->lock);
    const bool waits = pool->running > 0;
    if (waits) {
        waiter.next = pool->waiters;
        pool->waiters = &waiter;
    }
    pthread_mutex_unlock(&pool->lock);
    if (!waits || thread_park_for(waiter.thread, seconds))
        return true;

    pthread_mutex_lock(&pool->lock);
    Waiter **link = &pool->waiters;
    while (*link && *link != &waiter)
        link = &(*link)->next;
    const bool timed_out = *link;
    if (timed_out)
        *link = waiter.next;
    pthread_mutex_unlock(&pool->lock);
    if (!timed_out)
        thread_park(waiter.thread); /* it was unparked just too late */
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
        thread_destroy(&worker->thread);
        deque_destroy(&worker->deque);
        queue_destroy(&worker->share);
        scope_destroy(worker);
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
        counters.queued += pool->policy.one_queue ? 0 : deque_depth(&pool->workers[i].deque);
    }
    return counters;
}
