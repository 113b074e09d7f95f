/* Making a state, and asking it questions. fold.c changes it. */
#include "model/state.h"

#include <string.h>

void state_init(State *state, unsigned workers, Clock clock) {
    memset(&state->facts, 0, sizeof state->facts); /* padding too: it goes into files */
    state->facts.workers = workers;
    state->facts.paced = clock == CLOCK_PACED;
    memset(state->lists, 0, sizeof state->lists);
    memset(state->workers, 0, workers * sizeof *state->workers);
    tasks_init(&state->tasks);
    state->log = NULL;
}

void state_free(State *state) {
    tasks_free(&state->tasks);
}

uint32_t state_peak_depth(const State *state) {
    uint32_t peak = 0;
    for (unsigned w = 0; w < state->facts.workers; w++) {
        if (state->workers[w].facts.peak_depth > peak)
            peak = state->workers[w].facts.peak_depth;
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
    Counts sum = {.pushes = state->facts.outside_pushes};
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
    const bool awake = state->workers[worker].facts.awake;
    if (!task)
        return awake ? WORKER_SEARCHING : WORKER_ASLEEP;
    if (!task->awaited)
        return WORKER_BUSY;
    return awake ? WORKER_JOINING : WORKER_BLOCKED;
}
