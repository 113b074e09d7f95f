#include "runtime/steal.h"

#include "runtime/jobs/share.h"
#include "runtime/sleep.h"
#include "runtime/task.h"

/* ---- The loop ---- */

void work_until(Worker *worker, Slot *awaited) {
    Watch *watch = &worker->watch;
    for (unsigned misses = 0; watch_checkpoint(watch), !worker_is_done(worker, awaited);) {
        /* Under work stealing, this tries the worker's own jobs, and then calls steal. */
        if (worker->pool->scheduler->find_work(worker, awaited, misses)) {
            misses = 0;
        } else if (watch_settle_costs(watch)) {
            continue; /* model time has passed, so there may be something new */
        } else if (++misses < watch_patience(watch)) {
            watch_yield(watch);
        } else {
            if (watch_may_sleep(watch))
                sleep_until_needed(worker, awaited);
            misses = 0;
        }
    }
}

/* ---- What a thief may take ---- */

/* The scope in which `owner` pushed `slot`. */
static Scope *scope_holding(Worker *owner, const Slot *slot) {
    Scope *scope = WS_LOAD_(owner->scope, ACQUIRE);
    while (scope->outer && WS_LOAD_(scope->base, RELAXED) > slot)
        scope = scope->outer;
    return scope;
}

static Ticket ticket_for(Worker *victim, const Peek *peek) {
    Slot *task = peek->state & TAGS ? state_target(peek->state) : peek->slot;
    return peek->state & JOB_TAG ? (Ticket){task}
                                 : (Ticket){task, scope_holding(victim, peek->slot), victim};
}

/* An idle worker may take anything, and one in a join only descendants of the awaited task. The
 * scopes may be changing as they are read, so their depth bounds the walk. */
static bool may_take(Ticket ticket, const Slot *awaited) {
    Scope *scope = ticket.parent;
    uint64_t steps = awaited && scope ? WS_LOAD_(scope->depth, RELAXED) : 0;
    for (; scope && steps; steps--, scope = WS_LOAD_(scope->parent, ACQUIRE)) {
        if (WS_LOAD_(scope->task, RELAXED) == awaited)
            return true;
    }
    return !awaited;
}

/* ---- Stealing ---- */

/* Any other worker, at random. But the descendants of an awaited task are most likely on the deque
 * of the worker that stole it, so a joiner tries that one every other time. */
static Worker *choose_victim(Worker *thief, const Slot *awaited, unsigned misses) {
    ws_pool *pool = thief->pool;
    const unsigned holder = awaited ? WS_LOAD_(awaited->thief, RELAXED) : 0;
    if (holder && holder - 1 != thief->index && misses % 2 == 0)
        return &pool->workers[holder - 1];
    const unsigned other = random_below(&thief->random, pool->count - 1);
    return &pool->workers[other + (other >= thief->index)];
}

static bool miss(Worker *thief, const Worker *victim, Miss why) {
    watch_miss(&thief->watch, &victim->watch, why);
    return false;
}

bool steal(Worker *thief, const Slot *awaited, unsigned misses) {
    if (thief->pool->count == 1)
        return false;
    Watch *watch = &thief->watch;
    Worker *victim = watch_attempt(watch, choose_victim(thief, awaited, misses));

    const Peek peek = watched_peek(watch, &victim->watch, &victim->deque);
    if (peek.found != FOUND_TASK)
        return miss(thief, victim, peek.found == FOUND_NOTHING ? MISS_EMPTY : MISS_LOST);
    const Ticket ticket = ticket_for(victim, &peek);
    if (!may_take(ticket, awaited))
        return miss(thief, victim, MISS_UNRELATED);
    if (!watched_claim(watch, &victim->deque, &peek))
        return miss(thief, victim, MISS_LOST);

    if (peek.state & JOB_TAG) {
        share_run_stolen(thief, victim, ticket.slot);
        return true;
    }
    WS_STORE_(thief->steals, thief->steals + 1, RELAXED);
    watch_leave_tail(watch, ticket.slot->id, ticket.slot->order);
    watch_steal(watch, &victim->watch, ticket.slot);
    task_run_stolen(thief, ticket);
    return true;
}

bool steal_sees_work(Worker *thief, const Slot *awaited) {
    for (unsigned i = 0; i < thief->pool->count; i++) {
        Worker *other = &thief->pool->workers[i];
        const Peek peek = other == thief ? (Peek){FOUND_NOTHING} : deque_peek(&other->deque);
        if (peek.found == FOUND_RIVAL ||
            (peek.found == FOUND_TASK && may_take(ticket_for(other, &peek), awaited)))
            return true;
    }
    return false;
}
