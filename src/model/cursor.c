#include "model/cursor.h"

#include <stdlib.h>

Cursor *cursor_new(Tape *tape) {
    Cursor *cursor = allocate(1, sizeof *cursor);
    cursor->tape = tape;
    state_init(&cursor->state, tape->heading.workers, tape->heading.clock);
    return cursor;
}

void cursor_free(Cursor *cursor) {
    if (!cursor)
        return;
    state_free(&cursor->state);
    free(cursor);
}

static Task copy_of(const Task *task) {
    return task ? *task : (Task){0};
}

bool cursor_step(Cursor *cursor) {
    State *state = &cursor->state;
    if (cursor_position(cursor) >= tape_end(cursor->tape))
        return false;
    size_t count = 0;
    const Event *event = history_read(cursor->tape->history, cursor_position(cursor), &count);
    cursor->damaged = !count;
    if (cursor->damaged)
        return false;
    const bool in_pool = (unsigned)event->worker < state->facts.workers;
    Moment moment = {*event, cursor_position(cursor) + 1,
                     copy_of(tasks_find(&state->tasks, event->task)),
                     copy_of(in_pool ? state_running(state, (unsigned)event->worker) : NULL)};
    cursor->damaged = !state_fold(state, event, 1);
    if (cursor->damaged)
        return false;
    if (!moment.task.id) /* the event introduced it */
        moment.task = copy_of(tasks_find(&state->tasks, event->task));
    cursor->moments[moment.position % CURSOR_MOMENTS] = moment;
    return true;
}

void cursor_seek(Cursor *cursor, uint64_t position) {
    Tape *tape = cursor->tape;
    const uint64_t start = history_start(tape->history);
    position = position > tape_end(tape) ? tape_end(tape) : position;
    position = position < start ? start : position;
    const uint64_t first_moment =
        position - start > CURSOR_MOMENTS ? position - CURSOR_MOMENTS : start;
    const uint64_t base = history_base(tape->history, first_moment);

    const bool on_the_way =
        !cursor->damaged && cursor_position(cursor) >= base && cursor_position(cursor) <= position;
    cursor->moments_from = on_the_way ? cursor->moments_from : base;
    cursor->damaged = !((on_the_way || tape_rewind(tape, &cursor->state, base)) &&
                        tape_fold(tape, &cursor->state, first_moment));
    if (cursor->damaged)
        cursor->moments_from = cursor_position(cursor);
    while (!cursor->damaged && cursor_position(cursor) < position && cursor_step(cursor))
        continue;
}

const Moment *cursor_moment(const Cursor *cursor, unsigned back) {
    if (back >= CURSOR_MOMENTS || cursor_position(cursor) - cursor->moments_from <= back)
        return NULL;
    return &cursor->moments[(cursor_position(cursor) - back) % CURSOR_MOMENTS];
}
