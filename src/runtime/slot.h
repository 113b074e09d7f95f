/*
 * A slot holds one task: first its arguments, and in the end its result or its error. Its `state`
 * says which.
 *
 *     the address of the task's type   it is queued, or a thief is running it
 *     WS_HOLE_                        its owner is running it, or has joined it
 *     WS_DONE_, WS_BROKEN_             it has a result, or an error
 *
 * A slot of a deque may instead point to a task that lives elsewhere: a job, or a spilled fork. Its
 * state is then that task's address, plus a tag. The struct itself is in wsviz-inline.h.
 */
#pragma once

#include "runtime/wsviz.h"

typedef ws_slot_ Slot;
typedef struct Scope Scope;
typedef struct Worker Worker;

/* A task on its way to the worker that will run it. */
typedef struct {
    Slot *slot;
    Scope *parent; /* what it descends from */
    Worker *owner; /* who forked it; NULL for a job */
} Ticket;

/* Jobs and forks have a tag each, since a thief must not follow a pointer until it has won it. */
enum { JOB_TAG = 1, SPILL_TAG = 2, TAGS = JOB_TAG | SPILL_TAG };

static inline bool state_is_task(uintptr_t state) {
    return state > WS_BROKEN_;
}

static inline Slot *state_target(uintptr_t state) {
    return (Slot *)(state & ~(uintptr_t)TAGS);
}

static inline void slot_point(Slot *slot, const Slot *task, uintptr_t tag) {
    WS_STORE_(slot->state, (uintptr_t)task + tag, RELAXED);
}

static inline Slot *slot_target(const Slot *slot) {
    return state_target(WS_LOAD_(slot->state, RELAXED));
}

static inline const ws_type_ *slot_type(const Slot *slot) {
    return (const ws_type_ *)WS_LOAD_(slot->state, RELAXED);
}

/* Also true of a hole. */
static inline bool slot_finished(const Slot *slot) {
    return !state_is_task(WS_LOAD_(slot->state, SEQ_CST));
}

static inline ws_error *slot_error(const Slot *slot) {
    ws_error *error = NULL;
    if (WS_LOAD_(slot->state, ACQUIRE) == WS_BROKEN_)
        memcpy(&error, slot->data, sizeof(ws_error *));
    return error;
}

/* Records how a task ended, and returns the state to publish. */
static inline uintptr_t slot_outcome(Slot *slot, ws_error *error) {
    if (error)
        memcpy(slot->data, &error, sizeof(ws_error *));
    return error ? WS_BROKEN_ : WS_DONE_;
}
