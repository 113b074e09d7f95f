#include "model/state.h"

enum { LARGE_SHARE = 10 }; /* stealing over a tenth of all the work starts a lineage */

void summary_sample_depths(State *state, uint64_t time) {
    Summary *summary = &state->facts.summary;
    while (time >> summary->sample_shift >= summary->samples) {
        const bool full = summary->samples == DEPTH_SAMPLES;
        for (unsigned w = 0; w < state->facts.workers; w++) {
            uint32_t *depths = state->workers[w].facts.summary.depths;
            for (size_t i = 0; full && i < DEPTH_SAMPLES; i++) /* every other sample is dropped */
                depths[i] = i < DEPTH_SAMPLES / 2 ? depths[2 * i] : 0;
            if (!full)
                depths[summary->samples] = state->workers[w].deque.count;
        }
        summary->samples = full ? DEPTH_SAMPLES / 2 : summary->samples + 1;
        summary->sample_shift += full;
    }
}

static void mark(Steals *steals, uint64_t advance) {
    uint8_t *marks = steals->marks;
    for (; advance >> steals->mark_shift >= STEAL_MARKS; steals->mark_shift++) {
        for (size_t i = 0; i < STEAL_MARKS; i++)
            marks[i] = i < STEAL_MARKS / 2 ? marks[2 * i] | marks[2 * i + 1] : 0;
    }
    marks[advance >> steals->mark_shift] = true;
}

void summary_steal(State *state, Task *task, const Event *event) {
    Steals *steals = &state->facts.summary.steals;
    TaskSummary *own = &task->summary;
    if (!own->lineage || task->label.size > state->facts.summary.sizes.total / LARGE_SHARE)
        own->lineage = ++steals->lineages;
    const uint64_t after = state->facts.position + 1;
    steals->last = (Steal){after,        event->time, task->id,      task->label,
                           own->lineage, own->piece,  event->worker, event->victim};
    own->piece = ++steals->pieces;
    if (state->log && state->log->count < MAX_STEALS)
        state->log->items[state->log->count++] = steals->last;
    state->workers[event->victim].facts.summary.robbed++;
    mark(steals, state_advance(state));
}
