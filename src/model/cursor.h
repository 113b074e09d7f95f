/* A place in a tape: the state there, and the events that led up to it. What it holds depends on
 * the place alone, never on how it got there. */
#pragma once

#include "model/tape.h"

enum { CURSOR_MOMENTS = 64 };

/* An event, with the tasks that a sentence about it needs. */
typedef struct {
    Event event;
    uint64_t position; /* just after it */
    Task task;         /* the one that it names, as it was before; its id is 0 if none is known */
    Task runner;       /* what the event's worker was running; likewise */
} Moment;

typedef struct {
    Tape *tape;
    State state;
    Moment moments[CURSOR_MOMENTS];
    uint64_t moments_from; /* it has none from before here */
    bool damaged;          /* the last move stopped short, at a flaw in the recording */
} Cursor;

/* The tape must keep a history, and outlive the cursor. */
Cursor *cursor_new(Tape *tape);
void cursor_free(Cursor *cursor);

/* Moves to a position, or as near to it as the history reaches. */
void cursor_seek(Cursor *cursor, uint64_t position);

/* Moves one event on. False at the end, or at damage. */
bool cursor_step(Cursor *cursor);

static inline uint64_t cursor_position(const Cursor *cursor) {
    return cursor->state.facts.position;
}

/* The latest event, or an earlier one. NULL if that is too far back. */
const Moment *cursor_moment(const Cursor *cursor, unsigned back);

static inline bool has_victim(const Event *event) {
    return event->kind == EVENT_STEAL || event->kind == EVENT_MISS || event->kind == EVENT_ACCESS;
}

typedef enum { FROM_HEAD, FROM_MIDDLE, FROM_TAIL } Origin;

/* Where in its deque a popped or stolen task was. Only other runtimes take from the middle. */
static inline Origin moment_origin(const Moment *moment) {
    const bool at_head = moment->event.kind == EVENT_POP && moment->event.detail != PLACE_TAIL &&
                         !moment->task.newer;
    return at_head               ? FROM_HEAD
           : !moment->task.older ? FROM_TAIL
           : moment->task.newer  ? FROM_MIDDLE
                                 : FROM_HEAD;
}

/* Whether the run is over and the cursor is past its last event. */
static inline bool cursor_at_end(const Cursor *cursor) {
    return !cursor->tape->source && cursor_position(cursor) == tape_end(cursor->tape);
}
