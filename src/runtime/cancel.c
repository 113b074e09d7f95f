#include "runtime/cancel.h"

/* A depth is kept in the low bits of a word, under its cancellation's number. */
enum { REMEMBERED = 64, DEPTH_BITS = 24, DEEPEST = (1 << DEPTH_BITS) - 1 };

alignas(CACHE_LINE) uint64_t cancellations;
static alignas(CACHE_LINE) _Atomic uint64_t depths[REMEMBERED];

void cancel_count(uint64_t depth) {
    const uint64_t number = WS_SHARED_(add_fetch, cancellations, 1, __ATOMIC_SEQ_CST);
    depths[number % REMEMBERED] =
        number << DEPTH_BITS | (depth <= ROOT_DEPTH || depth > DEEPEST ? DEEPEST : depth);
}

/* Of the tasks, other than roots, that were cancelled after one count and up to another. */
static uint64_t shallowest(uint64_t after, uint64_t last) {
    uint64_t least = DEEPEST;
    for (uint64_t number = after + 1; number <= last && least; number++) {
        const uint64_t depth = depths[number % REMEMBERED] ^ number << DEPTH_BITS;
        least = depth > DEEPEST ? 0 : depth < least ? depth : least; /* 0 if it is not there */
    }
    return least;
}

static bool is_marked(const Scope *scope) {
    return WS_LOAD_(scope->task->cancelled, SEQ_CST) ||
           WS_LOAD_(scope->checked, RELAXED) == CANCELLED;
}

/* Raises `checked`, which other workers may be raising too. */
static void learn(Scope *scope, uint64_t checked) {
    uint64_t known = WS_LOAD_(scope->checked, RELAXED);
    while (known < checked && !WS_CAS_(scope->checked, known, checked))
        continue;
}

uint64_t cancel_inherit(const Scope *parent) {
    return WS_LOAD_(cancellations, RELAXED) ? WS_LOAD_(parent->checked, RELAXED) : 0;
}

/* What did not reach a task did not reach its parent. */
void cancel_bequeath(const Scope *scope) {
    if (scope->checked && scope->checked != CANCELLED)
        learn(scope->parent, scope->checked);
}

bool cancel_check(Scope *scope) {
    const uint64_t count = WS_LOAD_(cancellations, SEQ_CST);
    const uint64_t known = WS_LOAD_(scope->checked, RELAXED);
    if (known == CANCELLED)
        return true;
    const bool is_root_cancelled = WS_LOAD_(scope->pool->cancelled, SEQ_CST) ||
                                   (scope->root && WS_LOAD_(scope->root->cancelled, SEQ_CST));
    const uint64_t highest = shallowest(known, count);
    Scope *marked = scope->task ? scope : NULL;
    while (!is_root_cancelled && marked && !is_marked(marked))
        marked = marked->depth > highest ? marked->parent : NULL;
    for (Scope *at = scope; marked && at != marked; at = at->parent)
        learn(at, CANCELLED);
    learn(marked ? marked : scope, marked ? CANCELLED : count);
    return marked;
}

void cancel_task(ws_pool *pool, Slot *task, uint64_t depth) {
    if (pool_is_inherited(pool) && !is_own_worker(pool))
        return;
    if (task) {
        Watch *watch = caller_watch();
        if (slot_finished(task) || WS_SHARED_(exchange_n, task->cancelled, true, __ATOMIC_SEQ_CST))
            return;
        watch_cancel(watch, task);
    } else {
        WS_STORE_(pool->cancelled, true, SEQ_CST);
    }
    cancel_count(depth);
    for (unsigned i = 0; i < pool->count; i++)
        deque_raise_floor(&pool->workers[i].deque);
    if (this_worker) /* or a burst of its own would make it look all the way up */
        cancel_check(this_worker->scope);
}

void ws_cancel_slot_(Slot *slot) {
    cancel_task(this_worker->pool, slot, this_worker->scope->depth + 1);
}

void ws_cancel_job(void) {
    const Scope *job = worker_calling(__func__)->scope->job;
    cancel_task(this_worker->pool, job->task, job->depth);
}
