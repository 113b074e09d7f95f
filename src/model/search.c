#include "model/search.h"

#include <stdlib.h>

/* ---- Events ---- */

static bool is_wanted(const Event *event, Wanted wanted) {
    return (wanted.kinds >> event->kind & 1 ||
            (event->kind == EVENT_END && wanted.endings >> event->detail & 1)) &&
           (wanted.worker == ANY_WORKER || wanted.worker == event->worker);
}

static bool may_hold(Digest digest, Wanted wanted) {
    return (digest.kinds & wanted.kinds || digest.endings & wanted.endings) &&
           (wanted.worker == ANY_WORKER || digest.workers & worker_bit(wanted.worker));
}

uint64_t find_event(const Tape *tape, Wanted wanted, uint64_t from, uint64_t to) {
    History *history = tape->history;
    const bool forward = to >= from;
    /* The events still to try are those at positions `low` to `high` - 1. */
    uint64_t low = forward ? from : to - (to > 0);
    uint64_t high = forward ? to : from - 1;
    low = low < history_start(history) ? history_start(history) : low;
    high = high > history_end(history) ? history_end(history) : high;

    while (low < high) {
        const uint64_t chunk = (forward ? low : high - 1) / CHUNK_EVENTS * CHUNK_EVENTS;
        const uint64_t first = low > chunk ? low : chunk;
        const uint64_t end = high < chunk + CHUNK_EVENTS ? high : chunk + CHUNK_EVENTS;
        size_t count = 0;
        const Event *events = may_hold(history_digest(history, chunk), wanted)
                                  ? history_read(history, first, &count)
                                  : NULL;
        for (uint64_t i = 0; events && i < end - first; i++) {
            const uint64_t at = forward ? i : end - first - 1 - i;
            if (is_wanted(&events[at], wanted))
                return first + at + 1;
        }
        if (forward)
            low = end;
        else
            high = first;
    }
    return 0;
}

/* ---- Goals ---- */

static bool is_met(const Tape *tape, const State *state, Goal goal) {
    if (goal.kind == GOAL_TIME)
        return state->facts.time >= goal.value;
    if (goal.kind == GOAL_SHARE)
        return (!goal.value || state->facts.summary.sizes.total) &&
               (double)state_advance(state) >= (double)tape->latest.facts.summary.sizes.total *
                                                   ((double)goal.value / (double)WHOLE_SHARE);
    const Task *task = tasks_find(&state->tasks, goal.value);
    if (!task)
        return state->facts.position > goal.seen; /* it is long gone, or else yet to come */
    switch (goal.kind) {
    case GOAL_QUEUED:
        return true;
    case GOAL_TAKEN:
        return task->location == AT_STACK || task->location == AT_FINISHED;
    case GOAL_BEGUN:
        return task->begun || task->location == AT_FINISHED;
    default:
        return task->location == AT_FINISHED;
    }
}

/* Bisects the snapshots for the last at which the goal is not met, and folds on from there. */
static uint64_t first_meeting(const Tape *tape, State *state, Goal goal) {
    const History *history = tape->history;
    uint64_t low = history_start(history) / CHUNK_EVENTS;
    for (uint64_t high = history_end(history) / CHUNK_EVENTS; low < high;) {
        const uint64_t middle = high - (high - low) / 2;
        if (!tape_rewind(tape, state, history_base(history, middle * CHUNK_EVENTS)))
            return NOT_YET;
        if (is_met(tape, state, goal))
            high = middle - 1;
        else
            low = middle;
    }
    bool sound = tape_rewind(tape, state, history_base(history, low * CHUNK_EVENTS));
    while (sound && !is_met(tape, state, goal))
        sound = state->facts.position < tape_end(tape) &&
                tape_fold(tape, state, state->facts.position + 1);
    return sound ? state->facts.position : NOT_YET;
}

uint64_t find_goal(const Tape *tape, Goal goal) {
    const bool unsized = !tape->latest.facts.summary.sizes.total;
    if (goal.kind == GOAL_EVENT)
        return goal.value <= tape_end(tape) ? goal.value : NOT_YET;
    if (goal.kind == GOAL_SHARE && (unsized || goal.value == WHOLE_SHARE))
        return tape->source ? NOT_YET
                            : (uint64_t)((double)tape_end(tape) *
                                         ((double)goal.value / (double)WHOLE_SHARE));
    if (!is_met(tape, &tape->latest, goal))
        return NOT_YET;
    State *state = allocate(1, sizeof *state);
    state_init(state, 0, tape->heading.clock);
    const uint64_t position = first_meeting(tape, state, goal);
    state_free(state);
    free(state);
    return position;
}
