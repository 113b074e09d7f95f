/* The part of the fold that knows where time went. Each event of a worker closes the stretch of
 * time since its last one, and the whole stretch goes to what the worker was doing. */
#pragma once

#include "model/tasks.h"

typedef enum {
    SPENT_WORKING,
    SPENT_SCHEDULING, /* pushing, popping and taking; too quick for the real clock to see */
    SPENT_SEARCHING,
    SPENT_JOINING,
    SPENT_ASLEEP,
    SPENT_STALLED,
    SPENT_WAYS
} Spent;

typedef struct {
    uint64_t spent[SPENT_WAYS];
    uint64_t starved; /* idle, while some task was queued */
} Times;

typedef struct {
    Times total;         /* until `since` */
    uint64_t since;      /* the time of its latest event */
    uint64_t queue_time; /* the run's, at `since` */
    uint64_t owed;       /* ticks that its pushes and pops cost, and that have yet to pass */
    bool awake;
} WorkerTimes;

typedef struct {
    uint64_t elapsed;    /* until the latest work, end of a task, or deadlock */
    uint64_t work;       /* of all tasks */
    uint64_t queue_time; /* for how long some task has been queued */
    bool paced;
} RunTimes;

/* What a worker is spending its time on, with `task` on top of its stack. */
static inline Spent times_way(const WorkerTimes *worker, const Task *task) {
    if (!task)
        return worker->awake ? SPENT_SEARCHING : SPENT_ASLEEP;
    return task->awaited ? SPENT_JOINING : task->begun ? SPENT_WORKING : SPENT_SCHEDULING;
}

static inline bool is_idle(Spent way) {
    return way == SPENT_SEARCHING || way == SPENT_JOINING || way == SPENT_ASLEEP;
}

/* Under the paced clock a step has a cost, which comes out of the worker's next stretch. */
static inline void times_charge(const RunTimes *run, WorkerTimes *worker, unsigned ticks) {
    if (run->paced)
        worker->owed += ticks;
}

/* Takes `part` from `*whole`, or all that there is. Returns what it took. */
static inline uint64_t take_part(uint64_t *whole, uint64_t part) {
    part = part < *whole ? part : *whole;
    *whole -= part;
    return part;
}

/* Closes the worker's stretch at `event`. Returns how much of it was the work of `task`. */
static inline uint64_t times_pass(RunTimes *run, WorkerTimes *worker, const Task *task,
                                  const Event *event) {
    uint64_t time = event->time - worker->since;
    if (!time)
        return 0;
    const Spent way = times_way(worker, task);
    uint64_t *spent = worker->total.spent;
    if (event->kind == EVENT_STALL)
        spent[SPENT_STALLED] += take_part(&time, event->value);
    const uint64_t paid = take_part(&time, worker->owed);
    worker->owed -= paid;
    spent[SPENT_SCHEDULING] += paid;
    spent[way] += time;
    if (is_idle(way))
        worker->total.starved += take_part(&time, run->queue_time - worker->queue_time);
    worker->since = event->time;
    worker->queue_time = run->queue_time;
    if (way != SPENT_WORKING)
        return 0;
    run->work += time;
    run->elapsed = event->time;
    return time;
}
