/* Making a state, and asking it questions. fold.c changes it. */
#include "model/state.h"

#include <string.h>

void state_init(State *state, unsigned workers, Clock clock) {
    memset(&state->facts, 0, sizeof state->facts); /* padding too: it goes into files */
    state->facts.workers = workers;
    state->facts.times.paced = clock == CLOCK_PACED;
    state->places = (Places){0};
    memset(state->workers, 0, workers * sizeof *state->workers);
    tasks_init(&state->tasks);
    state->log = NULL;
}

void state_free(State *state) {
    tasks_free(&state->tasks);
}

TaskList *state_list_of(State *state, const Task *task) {
    if (task->location == AT_DEQUE)
        return &state->workers[task->worker].deque;
    if (task->location == AT_STACK)
        return &state->workers[task->worker].stack;
    return task->location == AT_FINISHED ? NULL : &state->places.lists[task->location];
}

Times state_times(const State *state, unsigned worker, uint64_t time) {
    if (worker >= state->facts.workers)
        return (Times){.spent[SPENT_ASLEEP] = time};
    const WorkerTimes *own = &state->workers[worker].facts.times;
    const Spent way = times_way(own, state_running(state, worker));
    Times times = own->total;
    times.spent[way] += time > own->since ? time - own->since : 0;
    times.starved += is_idle(way) ? state->facts.times.queue_time - own->queue_time : 0;
    return times;
}

uint32_t state_peak_depth(const State *state) {
    uint32_t peak = 0;
    for (unsigned w = 0; w < state->facts.workers; w++) {
        if (state->workers[w].facts.summary.peak_depth > peak)
            peak = state->workers[w].facts.summary.peak_depth;
    }
    return peak;
}

bool state_is_stuck(const State *state) {
    for (unsigned w = 0; w < state->facts.workers; w++) {
        if (state->workers[w].facts.stuck.is_stuck)
            return true;
    }
    return false;
}

Counts state_counts(const State *state) {
    Counts sum = {.pushes = state->facts.summary.outside_pushes};
    for (unsigned w = 0; w < state->facts.workers; w++) {
        const Counts *counts = &state->workers[w].facts.counts;
        sum.tasks += counts->tasks;
        sum.pushes += counts->pushes;
        sum.pops += counts->pops;
        sum.steals += counts->steals;
        sum.misses += counts->misses;
    }
    return sum;
}

Activity state_activity(const State *state, unsigned worker) {
    const Task *task = state_running(state, worker);
    const bool awake = state->workers[worker].facts.times.awake;
    if (!task)
        return awake ? WORKER_SEARCHING : WORKER_ASLEEP;
    if (!task->awaited)
        return WORKER_BUSY;
    return awake ? WORKER_JOINING : WORKER_BLOCKED;
}
