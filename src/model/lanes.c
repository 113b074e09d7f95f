#include "model/lanes.h"

#include <stdlib.h>

enum { EXACT_CHUNKS = 5 };

/* How the workers had spent their time, by one moment. */
typedef struct {
    uint64_t time;
    Times times[MAX_WORKERS];
} Sample;

typedef struct {
    const Tape *tape;
    Window window;
    unsigned first, workers;
    LaneCell *cells;
    State state;
    Sample before, after;
} Survey;

static uint64_t column_end(Window window, int column) {
    return window.start +
           (uint64_t)((double)(window.end - window.start) * (column + 1) / window.columns);
}

static LaneCell *cell_at(const Survey *survey, unsigned lane, int column) {
    return &survey->cells[lane * (unsigned)survey->window.columns + (unsigned)column];
}

static void sample(Survey *survey, const State *state, uint64_t time) {
    survey->before.time = survey->after.time;
    survey->after.time = time;
    for (unsigned lane = 0; lane < survey->workers; lane++) {
        survey->before.times[lane] = survey->after.times[lane];
        survey->after.times[lane] = state_times(state, survey->first + lane, time);
    }
}

/* Fills a column from the difference between the last two samples. */
static void fill_column(const Survey *survey, int column) {
    for (unsigned lane = 0; lane < survey->workers; lane++) {
        double spent[SPENT_WAYS];
        double total = 0;
        for (Spent way = 0; way < SPENT_WAYS; way++)
            total += spent[way] = (double)(int64_t)(survey->after.times[lane].spent[way] -
                                                    survey->before.times[lane].spent[way]);
        spent[SPENT_WORKING] += spent[SPENT_SCHEDULING];
        spent[SPENT_SCHEDULING] = 0;
        LaneCell *cell = cell_at(survey, lane, column);
        *cell = (LaneCell){total > 0, SPENT_WORKING,
                           total > 0 ? (float)(spent[SPENT_WORKING] / total) : 0};
        for (Spent way = 0; way < SPENT_WAYS; way++)
            cell->mostly = spent[way] > spent[cell->mostly] ? way : cell->mostly;
    }
}

/* A stall's event comes at its end, so the columns that it covers were filled as something else. */
static void paint_stall(const Survey *survey, const Event *stall, int filled) {
    const unsigned lane = (unsigned)stall->worker - survey->first;
    const int from = window_column(
        survey->window, stall->time - (stall->value < stall->time ? stall->value : stall->time));
    for (int column = from + 1; lane < survey->workers && column < filled; column++)
        *cell_at(survey, lane, column) = (LaneCell){true, SPENT_STALLED};
}

static bool fold_until(Survey *survey, uint64_t time, int filled) {
    State *state = &survey->state;
    while (state->facts.position < tape_end(survey->tape)) {
        size_t count = 0;
        size_t due = 0;
        const Event *events = history_read(survey->tape->history, state->facts.position, &count);
        for (; due < count && events[due].time <= time; due++) {
            if (events[due].kind == EVENT_STALL)
                paint_stall(survey, &events[due], filled);
        }
        if (!count || state_fold(state, events, due) != due)
            return false;
        if (due < count)
            break;
    }
    return true;
}

static void read_exactly(Survey *survey, uint64_t base) {
    const Window window = survey->window;
    State *state = &survey->state;
    if (!tape_rewind(survey->tape, state, base) || !fold_until(survey, window.start, 0))
        return;
    sample(survey, state, window.start);
    const uint64_t last = survey->tape->latest.facts.time;
    for (int column = 0; column < window.columns && survey->after.time < last; column++) {
        const uint64_t time = column_end(window, column) < last ? column_end(window, column) : last;
        if (!fold_until(survey, time, column))
            return;
        if (time > survey->after.time)
            sample(survey, state, time);
        fill_column(survey, column);
        for (unsigned lane = 0;
             lane < survey->workers && survey->first + lane < state->facts.workers; lane++) {
            const Task *task = state_running(state, survey->first + lane);
            if (task)
                cell_at(survey, lane, column)->task = *task;
        }
    }
}

static void read_coarsely(Survey *survey, uint64_t base) {
    const Tape *tape = survey->tape;
    if (!tape_rewind(tape, &survey->state, base))
        return;
    sample(survey, &survey->state, survey->state.facts.time);
    for (int column = 0; column < survey->window.columns; column++) {
        if (column_end(survey->window, column - 1) >= tape->latest.facts.time)
            return;
        const uint64_t time = column_end(survey->window, column);
        if (time > survey->after.time && base < tape_end(tape)) {
            /* The first snapshot at or after the column's end; failing that, the latest state. */
            base = history_chunk_at(tape->history, time) + CHUNK_EVENTS;
            while (base < tape_end(tape) && history_base(tape->history, base) != base)
                base += CHUNK_EVENTS;
            if (base < tape_end(tape) && !tape_rewind(tape, &survey->state, base))
                return;
            const State *state = base < tape_end(tape) ? &survey->state : &tape->latest;
            sample(survey, state, state->facts.time);
        }
        if (time >= survey->before.time)
            fill_column(survey, column);
    }
}

LaneCell *lanes_read(const Tape *tape, Window window, unsigned first, unsigned workers,
                     bool *coarse) {
    LaneCell *cells = allocate((size_t)workers * (size_t)window.columns, sizeof *cells);
    Survey *survey = allocate(1, sizeof *survey);
    survey->tape = tape;
    survey->window = window;
    survey->first = first;
    survey->workers = workers;
    survey->cells = cells;
    state_init(&survey->state, 0, tape->heading.clock);

    const uint64_t base =
        history_base(tape->history, history_chunk_at(tape->history, window.start));
    *coarse = history_chunk_at(tape->history, window.end) - base >= EXACT_CHUNKS * CHUNK_EVENTS;
    (*coarse ? read_coarsely : read_exactly)(survey, base);
    state_free(&survey->state);
    free(survey);
    return cells;
}
