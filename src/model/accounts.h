/* The fold's bookkeeping: where time went, and summaries that keep a fixed size however long the
 * run. A worker's event closes the stretch of time since its last one. For fold.c alone. */
#ifndef MODEL_ACCOUNTS_H
#define MODEL_ACCOUNTS_H

#include "model/state.h"

/* Takes the samples that are due by `time`. */
void sample_depths(State *state, uint64_t time);
void mark_steal(State *state);

static inline Spent way_of(const WorkerFacts *worker, const Task *task) {
    if (!task)
        return worker->awake ? SPENT_SEARCHING : SPENT_ASLEEP;
    return task->awaited ? SPENT_JOINING : task->begun ? SPENT_WORKING : SPENT_SCHEDULING;
}

static inline bool is_idle(Spent way) {
    return way == SPENT_SEARCHING || way == SPENT_JOINING || way == SPENT_ASLEEP;
}

static inline void add_work(Facts *facts, Task *task, uint64_t time) {
    facts->work += time;
    facts->elapsed = facts->time;
    task->work += time;
    task->path += time;
    facts->span = task->path > facts->span ? task->path : facts->span;
    if (task->work > facts->longest_work) {
        facts->longest_work = task->work;
        facts->longest = task->label;
    }
}

static inline uint64_t take_part(uint64_t *time, uint64_t part) {
    part = part < *time ? part : *time;
    *time -= part;
    return part;
}

/* Under the paced clock, what a worker owes is paid as soon as its time moves.
 * Returns how much has passed. */
static inline uint64_t pass_time(State *state, WorkerState *own, const Event *event) {
    WorkerFacts *worker = &own->facts;
    const uint64_t passed = event->time - worker->since;
    uint64_t time = passed;
    if (!time)
        return 0;
    Task *task = own->stack.newest;
    const Spent way = way_of(worker, task);
    uint64_t *spent = worker->times.spent;
    if (event->kind == EVENT_STALL)
        spent[SPENT_STALLED] += take_part(&time, event->value);
    const uint64_t paid = take_part(&time, worker->owed);
    spent[SPENT_SCHEDULING] += paid;
    spent[way] += time;
    if (way == SPENT_WORKING)
        add_work(&state->facts, task, time);
    else if (is_idle(way))
        worker->times.starved += take_part(&time, state->facts.queue_time - worker->queue_time);
    worker->owed -= paid;
    worker->since = event->time;
    worker->queue_time = state->facts.queue_time;
    return passed;
}

#endif
