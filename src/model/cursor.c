#include "model/cursor.h"

#include "model/snapshot.h"

#include <stdlib.h>

Cursor *cursor_new(Tape *tape) {
    Cursor *cursor = allocate(1, sizeof *cursor);
    cursor->tape = tape;
    state_init(&cursor->state, tape->heading.workers);
    return cursor;
}

void cursor_free(Cursor *cursor) {
    if (!cursor)
        return;
    state_free(&cursor->state);
    bytes_free(&cursor->snapshot);
    free(cursor);
}

static bool restart_at(Cursor *cursor, uint64_t base) {
    cursor->folded_from = base;
    if (base)
        return history_snapshot(cursor->tape->history, base, &cursor->snapshot) &&
               snapshot_load(&cursor->state, &cursor->snapshot) && cursor_position(cursor) == base;
    state_free(&cursor->state);
    state_init(&cursor->state, cursor->tape->heading.workers);
    return true;
}

static bool fold_to(Cursor *cursor, uint64_t position) {
    while (cursor_position(cursor) < position) {
        size_t count = 0;
        const Event *events = history_read(cursor->tape->history, cursor_position(cursor), &count);
        if (count > position - cursor_position(cursor))
            count = position - cursor_position(cursor);
        if (!count || state_fold(&cursor->state, events, count) != count)
            return false;
    }
    return true;
}

static Task copy_of(const Task *task) {
    return task ? *task : (Task){0};
}

/* Folds one event, and keeps its moment. */
static bool step(Cursor *cursor) {
    State *state = &cursor->state;
    size_t count = 0;
    const Event *event = history_read(cursor->tape->history, cursor_position(cursor), &count);
    if (!count)
        return false;
    const bool in_pool = (unsigned)event->worker < state->facts.workers;
    Moment moment = {*event, cursor_position(cursor) + 1,
                     copy_of(tasks_find(&state->tasks, event->task)),
                     copy_of(in_pool ? state_running(state, (unsigned)event->worker) : NULL)};
    if (!state_fold(state, event, 1))
        return false;
    if (!moment.task.id) /* the event introduced it */
        moment.task = copy_of(tasks_find(&state->tasks, event->task));
    cursor->moments[moment.position % CURSOR_MOMENTS] = moment;
    return true;
}

void cursor_seek(Cursor *cursor, uint64_t position) {
    History *history = cursor->tape->history;
    const uint64_t start = history_start(history);
    position = position > history_end(history) ? history_end(history) : position;
    position = position < start ? start : position;
    const uint64_t first_moment =
        position - start > CURSOR_MOMENTS ? position - CURSOR_MOMENTS : start;
    const uint64_t base = history_base(history, first_moment);

    const bool on_the_way = cursor_position(cursor) >= base && cursor_position(cursor) <= position;
    if ((on_the_way || restart_at(cursor, base)) && fold_to(cursor, first_moment)) {
        while (cursor_position(cursor) < position && step(cursor))
            continue;
    }
}

const Moment *cursor_moment(const Cursor *cursor, unsigned back) {
    if (back >= CURSOR_MOMENTS || cursor_position(cursor) - cursor->folded_from <= back)
        return NULL;
    return &cursor->moments[(cursor_position(cursor) - back) % CURSOR_MOMENTS];
}

static bool is_wanted(const Event *event, Wanted wanted) {
    return wanted.kinds >> event->kind & 1 &&
           (!wanted.details || wanted.details >> event->detail & 1) &&
           (wanted.worker == ANY_WORKER || wanted.worker == event->worker);
}

uint64_t cursor_find(const Cursor *cursor, Wanted wanted, uint64_t from, uint64_t to) {
    History *history = cursor->tape->history;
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
        const Event *events = history_kinds(history, chunk) & wanted.kinds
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
