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

static void run_from_queue(Worker *worker, Ticket ticket, const Queue *queue) {
    Thread *thread = &worker->thread;
    ws_pool *pool = worker->pool;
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
        run_from_queue(worker, ticket, &worker->pool->inbox);
    return found;
}

/* Takes and runs one given task, if it is still in that queue. */
bool worker_withdraw(Worker *worker, Queue *queue, Slot *slot) {
    ws_pool *pool = worker->pool;
    Ticket ticket;
    pthread_mutex_lock(&pool->lock);
    inbox_gather_locked(pool);
    const bool found = queue_withdraw(queue, slot, &ticket);
    if (found && queue != &pool->inbox)
        WS_STORE_(pool->shared_out, pool->shared_out - 1, RELAXED);
    pthread_mutex_unlock(&pool->lock);
    if (found)
        run_from_queue(worker, ticket, queue);
    return found;
}

/* ---- Jobs submitted together ---- */

static void push_job(Worker *worker, ws_job *job) {
    Thread *thread = &worker->thread;
    trace_after(thread, job->slot.id);
    job->order = thread->tracer ? thread->tracer->unpopped++ : 0;
    job->pushed = trace_task(thread, EVENT_PUSH, &job->slot, job->type, PLACE_HEAD);
    Slot *slot = deque_head(&worker->deque);
    WS_STORE_(slot->state, (uintptr_t)job + JOB_TAG, RELAXED);
    slot->id = job->slot.id;
    task_push(worker, slot);
    thread_owe(thread, COST_PUSH);
}

/* Moves all of a share to this worker's deque. */
static bool push_share(Worker *worker, Queue *share) {
    ws_pool *pool = worker->pool;
    if (!queue_count(share))
        return false;
    pthread_mutex_lock(&pool->lock);
    Queue taken = {share->tickets, share->capacity, share->first, share->end, share->count};
    share->tickets = NULL;
    share->capacity = 0;
    share->first = share->end;
    WS_STORE_(share->count, 0, RELAXED);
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

/* Outside any task, all that a deque can hold is jobs. */
static ws_job *pop_job(Worker *worker) {
    Deque *deque = &worker->deque;
    if (!worker->pool->policy.oldest_first) {
        Slot *newest = deque_head(deque) - 1;
        trace_tick(&worker->thread);
        return task_pop(worker, newest, newest->id) ? job_in(WS_LOAD_(newest->state, RELAXED))
                                                    : NULL;
    }
    for (Sighting seen;;) {
        const Sight sight = deque_sight(deque, &seen);
        if (sight == SIGHT_EMPTY)
            return NULL;
        if (sight == SIGHT_TASK && deque_claim(deque, &seen)) {
            ws_job *job = job_in(seen.state);
            trace_tick(&worker->thread);
            if (worker->thread.tracer)
                tracer_after_tail(worker->thread.tracer, job->pushed, job->order);
            trace(&worker->thread, EVENT_POP, job->slot.id, PLACE_TAIL);
            thread_owe(&worker->thread, COST_POP);
            return job;
        }
    }
}

static bool take_own_job(Worker *worker) {
    Deque *deque = &worker->deque;
    if (deque_head(deque) == deque->slots)
        return false;
    ws_job *job = pop_job(worker);
    if (job)
        scope_run(worker, (Ticket){&job->slot, NULL, NULL});
    else
        deque_release(deque, deque->slots);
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
    *ticket = job ? (Ticket){&job->slot, NULL, NULL}
                  : (Ticket){seen->slot, scope_holding(victim, seen->slot), victim};
    const bool helps = !awaited || ticket->slot == awaited ||
                       (ticket->parent && scope_descends(ticket->parent, awaited));
    return helps ? MISS_COUNT : MISS_UNRELATED;
}

static void trace_attempt(Worker *worker, const Worker *victim, Miss miss, const Ticket *ticket) {
    Tracer *tracer = worker->thread.tracer;
    const int16_t whose = victim->thread.tracer->worker;
    const bool stolen = miss == MISS_COUNT;

    tracer_tick(tracer);
    if (stolen && ticket->owner) {
        tracer_after_tail(tracer, ticket->slot->id, ticket->slot->order);
    } else if (stolen) {
        const ws_job *job = (const ws_job *)ticket->slot;
        tracer_after_tail(tracer, job->pushed, job->order);
    }
    tracer_write(tracer,
                 stolen ? (Event){.kind = EVENT_STEAL, .task = ticket->slot->id, .victim = whose}
                        : (Event){.kind = EVENT_MISS, .detail = (uint8_t)miss, .victim = whose});
}

static bool steal(Worker *worker, const Slot *awaited, unsigned misses) {
    if (!worker->pool->policy.steals || worker->pool->count == 1)
        return false;
    Worker *victim = choose_victim(worker, awaited, misses);
    thread_spend(&worker->thread, COST_MISS);
    if (steered_victim(worker))
        victim = steered_victim(worker);

    const bool stepped = steps_into(worker, victim);
    Sighting seen;
    Ticket ticket;
    const Sight sight = (stepped ? stepped_sight : deque_sight)(&victim->deque, &seen);
    Miss miss = judge(sight, &seen, victim, awaited, &ticket);
    if (miss == MISS_COUNT && !(stepped ? stepped_claim : deque_claim)(&victim->deque, &seen))
        miss = MISS_LOST;
    if (worker->thread.tracer)
        trace_attempt(worker, victim, miss, &ticket);
    if (miss != MISS_COUNT)
        return false;

    WS_STORE_(worker->steals, worker->steals + 1, RELAXED);
    thread_spend(&worker->thread, COST_STEAL - COST_MISS);
    scope_run(worker, ticket);
    return true;
}

/* ---- The loop ---- */

static bool is_over(Worker *worker, const Slot *awaited) {
    return awaited ? slot_finished(awaited) || worker->verdict
                   : WS_LOAD_(worker->pool->stopping, ACQUIRE);
}

/* The last look before sleeping: everywhere that the loop could find something. */
bool worker_sees_work(Worker *worker, const Slot *awaited) {
    ws_pool *pool = worker->pool;
    if (is_over(worker, awaited))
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

static bool find_work(Worker *worker, const Slot *awaited, unsigned misses) {
    if (awaited)
        return steal(worker, awaited, misses);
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
