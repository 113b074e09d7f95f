/*
 * What the adapters share. An Observer follows one thread of another runtime, which says only when
 * tasks are made, begun and ended. It keeps that thread's stack of tasks, so that its events
 * always nest as the viewer requires.
 */
#pragma once

#include "probe/probe.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    TaskId task;     /* 0 for the thread itself, at the bottom */
    Mark begun;      /* the mark of its begin */
    TaskId awaited;  /* in its outermost join */
    unsigned joins;  /* that it is in */
    const void *key; /* these are the adapter's own */
    bool untied;
    TextId loop;
    uint32_t stolen;
} Frame;

typedef struct {
    Tracer *tracer;
    Frame *bottom, *top, *end; /* of the stack, and of its room */
} Observer;

/* Whether a viewer wants this runtime's events. A paced run ends here, with the reason. */
bool observer_is_wanted(const char *runtime);

/* Returns memory that was asked for, or ends the process if there was none. */
void *observer_needs(Tracer *tracer, void *memory);

void observer_open(Observer *observer, Tracer *tracer);
void observer_close(Observer *observer);
void observer_grow(Observer *observer);

static inline bool observer_has_task(const Observer *observer) {
    return observer->top != observer->bottom;
}

/* Whether the top task has made no event since it began. */
static inline bool observer_ends_leaf(const Observer *observer) {
    return observer->top->begun == tracer_mark(observer->tracer);
}

/* An event that has no more than a detail. */
ALWAYS_INLINE void observe(Tracer *tracer, EventKind kind, TaskId task, unsigned detail) {
    tracer_put(tracer, (Event){.task = task, .kind = (uint8_t)kind, .detail = (uint8_t)detail});
}

/* Reads the clock for an event that follows at once, unless tasks are too tiny for that. */
ALWAYS_INLINE void observe_time(Tracer *tracer, bool ends_leaf) {
    tracer->at = tracer_put_sample(tracer, tracer->at, ends_leaf);
}

ALWAYS_INLINE Mark observe_arrival(Tracer *tracer, Event event) {
    const Mark mark = tracer_next_mark(tracer);
    event.task = event.task ? event.task : mark;
    tracer_put(tracer, event);
    return mark;
}

/* A submit or a push. Given no `task`, it introduces one. Returns the event's mark. */
ALWAYS_INLINE Mark observe_task(Tracer *tracer, EventKind kind, TaskId task, ForkKind fork_kind,
                                TextId label) {
    return observe_arrival(tracer, (Event){.task = task,
                                           .kind = (uint8_t)kind,
                                           .fork_kind = (int16_t)fork_kind,
                                           .text = label});
}

/* The same for a push onto the shared queue. */
ALWAYS_INLINE Mark observe_shared_push(Tracer *tracer, TaskId task, ForkKind fork_kind,
                                       TextId label) {
    return observe_arrival(tracer, (Event){.task = task,
                                           .kind = EVENT_PUSH,
                                           .detail = PLACE_SHARED,
                                           .fork_kind = (int16_t)fork_kind,
                                           .text = label});
}

static inline bool is_own(const Tracer *tracer, Mark mark) {
    return mark_ring(mark) == mark_ring(tracer_mark(tracer));
}

/* The next event follows one that another thread may have written. */
ALWAYS_INLINE void observe_after(Tracer *tracer, Mark cause) {
    if (!is_own(tracer, cause))
        tracer_after(tracer, cause);
}

/* A begin or a cancel must follow either of these. */
ALWAYS_INLINE void observe_pop(Tracer *tracer, TaskId task, Place place) {
    tracer_hold(tracer, (Event){.task = task, .kind = EVENT_POP, .detail = (uint8_t)place});
}

static inline void observe_steal(Tracer *tracer, TaskId task, Mark push) {
    const int16_t victim = tracer->probe->channel->rings[mark_ring(push)].worker;
    tracer_after(tracer, push);
    tracer_hold(tracer, (Event){.task = task, .kind = EVENT_STEAL, .victim = victim});
}

/* The frame needs only its task, and what is the adapter's own. */
ALWAYS_INLINE void observe_begin(Observer *observer, Frame frame) {
    frame.begun = tracer_next_mark(observer->tracer);
    *++observer->top = frame;
    observe(observer->tracer, EVENT_BEGIN, frame.task, 0);
    if (UNLIKELY(observer->top + 1 == observer->end))
        observer_grow(observer);
}

/* Only the outermost of nested joins is shown. */
ALWAYS_INLINE void observe_join(Observer *observer, TaskId task) {
    Frame *top = observer->top;
    if (top->joins++)
        return;
    top->awaited = task;
    observe_after(observer->tracer, task);
    observe(observer->tracer, EVENT_JOIN, task, 0);
}

ALWAYS_INLINE void observe_joined(Observer *observer, Joined joined) {
    Frame *top = observer->top;
    if (top->joins && !--top->joins)
        observe(observer->tracer, EVENT_JOINED, top->awaited, joined);
}

/* Ends the top task, and any join that it is in. */
ALWAYS_INLINE void observe_end(Observer *observer, Ending ending, TextId message) {
    if (UNLIKELY(observer->top->joins))
        tracer_hold(observer->tracer,
                    (Event){.task = observer->top->awaited, .kind = EVENT_JOINED});
    tracer_put(observer->tracer, (Event){.task = (observer->top--)->task,
                                         .kind = EVENT_END,
                                         .detail = (uint8_t)ending,
                                         .text = message});
}
