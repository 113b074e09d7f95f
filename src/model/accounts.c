#include "model/accounts.h"

void sample_depths(State *state, uint64_t time) {
    Facts *facts = &state->facts;
    while (time >> facts->sample_shift >= facts->samples) {
        if (facts->samples == DEPTH_SAMPLES) {
            facts->samples /= 2;
            facts->sample_shift++;
            for (unsigned w = 0; w < facts->workers; w++) {
                uint32_t *depths = state->workers[w].facts.depths;
                for (size_t i = 0; i < DEPTH_SAMPLES; i++)
                    depths[i] = i < facts->samples ? depths[2 * i] : 0;
            }
            continue;
        }
        for (unsigned w = 0; w < facts->workers; w++)
            state->workers[w].facts.depths[facts->samples] = state->workers[w].deque.count;
        facts->samples++;
    }
}

void mark_steal(State *state) {
    Facts *facts = &state->facts;
    const uint64_t advance = state_advance(state);
    for (; advance >> facts->mark_shift >= STEAL_MARKS; facts->mark_shift++) {
        for (size_t i = 0; i < STEAL_MARKS; i++)
            facts->marks[i] =
                i < STEAL_MARKS / 2 ? facts->marks[2 * i] | facts->marks[2 * i + 1] : 0;
    }
    facts->marks[advance >> facts->mark_shift] = true;
}

Times state_times(const State *state, unsigned worker, uint64_t time) {
    if (worker >= state->facts.workers)
        return (Times){.spent[SPENT_ASLEEP] = time};
    const WorkerFacts *facts = &state->workers[worker].facts;
    const Spent way = way_of(facts, state_running(state, worker));
    Times times = facts->times;
    times.spent[way] += time > facts->since ? time - facts->since : 0;
    times.starved += is_idle(way) ? state->facts.queue_time - facts->queue_time : 0;
    return times;
}
