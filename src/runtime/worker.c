/*
 * The one loop of every worker, under every scheduler: find a task, run it, and after enough
 * misses, sleep. A worker in a join runs the same loop, but takes only descendants of the task it
 * waits for. That bounds its stack, and never buries the join under unrelated work.
 */
#include "runtime/pool.h"

#include <sched.h>

/* Misses before sleeping. */
#define PACED_PATIENCE 8
#ifndef REAL_PATIENCE
#define REAL_PATIENCE 32
#endif

/* ---- The inbox ---- */

static void run_from_queue(Worker *worker, const ws_pool *pool, Ticket ticket, const Queue *queue) {
    Thread *thread = &worker->thread;
    trace_after(thread, ticket.owner ? ticket.slot->id : ((ws_job *)ticket.slot)->pushed);
    if (pool->policy.one_queue && queue == &pool->inbox) {
        trace(thread, EVENT_POP, ticket.slot->id, PLACE_SHARED);
        thread_owe(thread, COST_POP);
    }
    scope_run(worker, ticket);
}

static bool take_from_inbox(Worker *worker) {
    Ticket ticket;
    const bool found = inbox_take(worker->pool, &ticket);
    if (found)
        run_from_queue(worker, worker->pool, ticket, &worker->pool->inbox);
    return found;
}

/* Takes and runs one given task, if it is still in that queue. */
bool worker_withdraw(Worker *worker, ws_pool *pool, Queue *queue, Slot *slot) {
    Ticket ticket;
    pthread_mutex_lock(&pool->lock);
    inbox_gather_locked(pool);
    const bool found = queue_withdraw(queue, slot, &ticket);
    if (found && queue != &pool->inbox)
        WS_STORE_(pool->shared_out, pool->shared_out - 1, RELAXED);
    pthread_mutex_unlock(&pool->lock);
    if (found)
        run_from_queue(worker, pool, ticket, queue);
    return found;
}

/* ---- Jobs submitted together ---- */

static void push_job(Worker *worker, ws_job *job) {
    Thread *thread = &worker->thread;
    trace_after(thread, job->slot.id);
    job->order = thread->tracer ? thread->tracer->unpopped++ : 0;
    job->pushed = trace_task(thread, EVENT_PUSH, &job->slot, job->type, PLACE_HEAD);
    WS_STORE_(job->holder, (uint16_t)(worker->index + 1), SEQ_CST);
    if (WS_LOAD_(job->awaited, SEQ_CST)) { /* whoever waits for it can take it from now on */
        pthread_mutex_lock(&worker->pool->lock);
        wake_joiners_locked(worker->pool, &job->slot);
        pthread_mutex_unlock(&worker->pool->lock);
    }
    Slot *slot = deque_head(&worker->deque);
    WS_STORE_(slot->state, (uintptr_t)job + JOB_TAG, RELAXED);
    task_push(worker, slot);
    thread_owe(thread, COST_PUSH);
}

/* All of a share, or else its first `most` jobs. */
static Queue take_share_locked(Queue *share, size_t most) {
    Queue taken = {0};
    if (share->count <= most) {
        taken = *share;
        share->tickets = NULL;
        share->capacity = 0;
        share->first = share->end;
        WS_STORE_(share->count, 0, RELAXED);
    }
    for (Ticket ticket; taken.count < most && queue_take(share, &ticket);) {
        if (!queue_add(&taken, ticket))
            fatal("out of memory: a share of jobs cannot be divided");
    }
    return taken;
}

/* Moves a share to this worker's deque, but leaves room there for the jobs' own forks. */
static bool push_share(Worker *worker, Queue *share) {
    ws_pool *pool = worker->pool;
    if (!queue_count(share))
        return false;
    pthread_mutex_lock(&pool->lock);
    Queue taken = take_share_locked(share, (size_t)worker->deque.reserved / 4 * 3);
    WS_STORE_(pool->shared_out, pool->shared_out - taken.count, RELAXED);
    pthread_mutex_unlock(&pool->lock);

    for (Ticket ticket; queue_take(&taken, &ticket);)
        push_job(worker, (ws_job *)ticket.slot);
    queue_destroy(&taken);
    return true;
}

/* A share must not wait for a worker that is busy, while others are idle. */
static bool push_any_share(Worker *worker) {
    ws_pool *pool = worker->pool;
    if (!pool->policy.steals || !WS_LOAD_(pool->shared_out, RELAXED))
        return false;
    for (unsigned i = 0; i < pool->count; i++) {
        if (push_share(worker, &pool->workers[i].share))
            return true;
    }
    return false;
}

/* For a job that has just left a deque. False if one that waited for it has taken it already. */
static bool claim(Worker *worker, ws_job *job) {
    if (job_claim(job))
        return true;
    worker->finished++;
    return false;
}

/* Outside any task, all that a deque can hold is jobs. These two return one that has left it, and
 * whether the worker is to run that. */
static ws_job *pop_newest_job(Worker *worker, bool *is_ours) {
    Slot *newest = deque_head(&worker->deque) - 1;
    trace_tick(&worker->thread);
    if (!task_take_back(worker, newest))
        return NULL;
    ws_job *job = (ws_job *)(WS_LOAD_(newest->state, RELAXED) - JOB_TAG);
    if ((*is_ours = claim(worker, job)))
        trace(&worker->thread, EVENT_POP, job->slot.id, PLACE_HEAD);
    return job;
}

static ws_job *pop_oldest_job(Worker *worker, bool *is_ours) {
    Sighting seen;
    for (Sight sight; (sight = deque_sight(&worker->deque, &seen)) != SIGHT_TASK ||
                      !deque_claim(&worker->deque, &seen);) {
        if (sight == SIGHT_EMPTY)
            return NULL;
    }
    ws_job *job = (ws_job *)(seen.state - JOB_TAG);
    *is_ours = claim(worker, job);
    Tracer *tracer = worker->thread.tracer;
    if (!tracer)
        return job;
    tracer_tick(tracer);
    tracer_after_tail(tracer, job->pushed, job->order);
    tracer_write(tracer,
                 *is_ours
                     ? (Event){.kind = EVENT_POP, .task = job->slot.id, .detail = PLACE_TAIL}
                     : (Event){.kind = EVENT_MISS, .detail = MISS_LOST, .victim = tracer->worker});
    return job;
}

static bool take_own_job(Worker *worker) {
    Deque *deque = &worker->deque;
    if (deque_head(deque) == deque->slots)
        return false;
    bool is_ours = false;
    ws_job *job =
        (worker->pool->policy.oldest_first ? pop_oldest_job : pop_newest_job)(worker, &is_ours);
    if (!job)
        deque_release(deque, deque->slots);
    deque_trim(deque);
    if (is_ours) {
        thread_owe(&worker->thread, COST_POP);
        scope_run(worker, (Ticket){&job->slot, NULL, NULL});
    } else if (job) {
        job_drop(job);
    }
    return job;
}

/* ---- Stealing ---- */

static Worker *choose_victim(Worker *worker, const Slot *awaited, unsigned misses) {
    ws_pool *pool = worker->pool;
    const unsigned thief = awaited ? WS_LOAD_(awaited->thief, RELAXED) : 0;
    if (thief && thief - 1 != worker->index && misses % 2 == 0)
        return &pool->workers[thief - 1];
    const unsigned other = random_below(&worker->random, pool->count - 1);
    return &pool->workers[other + (other >= worker->index)];
}

/* Judges a look at the victim's tail. MISS_COUNT means no miss: it saw a task that it may take. */
static Miss judge(Sight sight, const Sighting *seen, Worker *victim, const Slot *awaited,
                  Ticket *ticket) {
    if (sight != SIGHT_TASK)
        return sight == SIGHT_EMPTY ? MISS_EMPTY : MISS_LOST;
    ws_job *job = job_in(seen->state);
    Slot *cell = cell_in(seen->state);
    *ticket = job ? (Ticket){&job->slot, NULL, NULL}
                  : (Ticket){cell ? cell : seen->slot, scope_holding(victim, seen->slot), victim};
    const bool helps = !awaited || (ticket->parent && scope_descends(ticket->parent, awaited));
    return helps ? MISS_COUNT : MISS_UNRELATED;
}

/* `taken` is what left the victim's tail, if anything did. That may be a job that was lost. */
static void trace_attempt(Worker *worker, const Worker *victim, Miss miss, const Ticket *taken) {
    Tracer *tracer = worker->thread.tracer;
    if (!tracer)
        return;
    const int16_t whose = victim->thread.tracer->worker;
    tracer_tick(tracer);
    if (taken && !taken->slot->is_job) {
        tracer_after_tail(tracer, taken->slot->id, taken->slot->order);
    } else if (taken) {
        const ws_job *job = (const ws_job *)taken->slot;
        tracer_after_tail(tracer, job->pushed, job->order);
    }
    tracer_write(tracer,
                 taken && miss == MISS_COUNT
                     ? (Event){.kind = EVENT_STEAL, .task = taken->slot->id, .victim = whose}
                     : (Event){.kind = EVENT_MISS, .detail = (uint8_t)miss, .victim = whose});
}

static bool steal(Worker *worker, const Slot *awaited, unsigned misses) {
    if (!worker->pool->policy.steals || worker->pool->count == 1)
        return false;
    Worker *victim = choose_victim(worker, awaited, misses);
    thread_spend(&worker->thread, COST_MISS);
    Worker *steered = steered_victim(worker);
    victim = steered ? steered : victim;

    const bool stepped = steps_into(worker, victim);
    Sighting seen;
    Ticket ticket;
    const Sight sight = (stepped ? stepped_sight : deque_sight)(&victim->deque, &seen);
    Miss miss = judge(sight, &seen, victim, awaited, &ticket);
    const bool taken =
        miss == MISS_COUNT && (stepped ? stepped_claim : deque_claim)(&victim->deque, &seen);
    const bool too_late = taken && job_in(seen.state) && !claim(worker, (ws_job *)ticket.slot);
    if (miss == MISS_COUNT && (!taken || too_late))
        miss = MISS_LOST;
    trace_attempt(worker, victim, miss, taken ? &ticket : NULL);
    if (too_late) {
        job_drop((ws_job *)ticket.slot);
        return true;
    }
    if (miss != MISS_COUNT)
        return false;

    WS_STORE_(worker->steals, worker->steals + 1, RELAXED);
    thread_spend(&worker->thread, COST_STEAL - COST_MISS);
    scope_run(worker, ticket);
    return true;
}

/* ---- The loop ---- */

static bool is_over(Worker *worker, const Slot *awaited) {
    return awaited ? slot_finished(awaited) || worker->verdict || pool_is_inherited(worker->pool)
                   : WS_LOAD_(worker->pool->stopping, ACQUIRE);
}

/* The last look before sleeping: everywhere that the loop could find something. */
bool worker_sees_work(Worker *worker, const Slot *awaited) {
    ws_pool *pool = worker->pool;
    if (is_over(worker, awaited) || (awaited && job_is_on_deque(awaited)))
        return true;
    if (!awaited && (inbox_has_work(pool) || queue_count(&worker->share) ||
                     (pool->policy.steals && WS_LOAD_(pool->shared_out, RELAXED))))
        return true;
    for (unsigned i = 0; pool->policy.steals && i < pool->count; i++) {
        if (i == worker->index)
            continue;
        Sighting seen;
        Ticket ticket;
        Worker *other = &pool->workers[i];
        const Miss miss = judge(deque_sight(&other->deque, &seen), &seen, other, awaited, &ticket);
        if (miss == MISS_COUNT || miss == MISS_LOST)
            return true;
    }
    return false;
}

static bool find_work(Worker *worker, Slot *awaited, unsigned misses) {
    if (awaited)
        return (awaited->is_job && job_take_from_deque(worker, (ws_job *)awaited)) ||
               steal(worker, awaited, misses);
    /* Straight after a job, it lets new ones pile up for a moment, and leaves their submitter
     * alone. */
    const bool lets_pile = REAL_PATIENCE > 1 && !worker->thread.gate && worker->finished &&
                           !misses && !queue_count(&worker->pool->inbox);
    if (take_own_job(worker) || push_share(worker, &worker->share) ||
        (!lets_pile && take_from_inbox(worker)))
        return true;
    /* Only now, since all the workers and submitters write that count. */
    if (worker->finished && !lets_pile) {
        pool_count_finished(worker->pool, worker->finished);
        worker->finished = 0;
        return true;
    }
    return steal(worker, NULL, misses) || (misses > 0 && push_any_share(worker));
}

/* Works until `awaited` is finished or, given NULL, until the pool stops. */
void worker_work(Worker *worker, Slot *awaited) {
    const bool paced = worker->thread.gate;
    const unsigned patience = paced ? PACED_PATIENCE : REAL_PATIENCE;
    for (unsigned misses = 0; thread_offer_turn(&worker->thread), !is_over(worker, awaited);) {
        if (find_work(worker, awaited, misses)) {
            misses = 0;
        } else if (worker->thread.actor.owed) {
            thread_spend(&worker->thread, 0); /* no debt is carried into sleep */
        } else if (++misses == patience) {
            thread_offer_turn(&worker->thread);
            if (!steered_victim(worker))
                sleep_until_needed(worker, awaited);
            misses = 0;
        } else if (!paced) {
            sched_yield();
        }
    }
}
