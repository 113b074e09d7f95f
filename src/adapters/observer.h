/*
 * What the adapters share. An Observer follows one thread of another runtime, which says only when
 * tasks are made, begun and ended. It keeps that thread's stack of tasks, so that its events
 * always nest as the viewer requires.
 */
#ifndef ADAPTERS_OBSERVER_H
#define ADAPTERS_OBSERVER_H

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
    uint32_t stolen;
} Frame;

typedef struct {
    Tracer *tracer;
    Frame *frames;
    unsigned depth, room; /* frames[depth] is the top */
} Observer;

/* Whether a viewer wants this runtime's events. A paced run ends here, with the reason. */
bool observer_is_wanted(const char *runtime);

void observer_open(Observer *observer, Tracer *tracer);
void observer_close(Observer *observer);
void observer_grow(Observer *observer);

static inline Frame *observer_top(const Observer *observer) {
    return &observer->frames[observer->depth];
}

/* Reads the clock for an event that follows at once, unless tasks are too tiny for that. */
ALWAYS_INLINE void observe_time(Tracer *tracer, bool ends_leaf) {
    tracer->at = tracer_put_glance(tracer, tracer->at, ends_leaf);
}

/* A submit or a push. Given no `task`, it introduces one. Returns the event's mark. */
ALWAYS_INLINE Mark observe_task(Tracer *tracer, EventKind kind, TaskId task, Bond bond,
                                TextId label) {
    const Mark mark = tracer_next_mark(tracer);
    tracer_write(tracer, (Event){.task = task ? task : mark,
                                 .kind = (uint8_t)kind,
                                 .bond = (int16_t)bond,
                                 .text = label});
    return mark;
}

static inline bool is_own(const Tracer *tracer, Mark mark) {
    return mark_ring(mark) == mark_ring(tracer_mark(tracer));
}

/* The next event follows one that another thread may have written. */
static inline void observe_after(Tracer *tracer, Mark cause) {
    if (!is_own(tracer, cause))
        tracer_after(tracer, cause);
}

/* A pop if this thread made the push, and otherwise a steal. */
static inline void observe_take(Tracer *tracer, TaskId task, Mark push, Place place) {
    if (is_own(tracer, push)) {
        tracer_emit(tracer, EVENT_POP, task, place);
        return;
    }
    tracer_after(tracer, push);
    tracer_write(tracer, (Event){.task = task,
                                 .kind = EVENT_STEAL,
                                 .victim = tracer->probe->tracers[mark_ring(push)].worker});
}

static inline void observe_begin(Observer *observer, TaskId task, const void *key) {
    if (observer->depth + 1 == observer->room)
        observer_grow(observer);
    observer->frames[++observer->depth] =
        (Frame){task, tracer_next_mark(observer->tracer), .key = key};
    tracer_emit(observer->tracer, EVENT_BEGIN, task, 0);
}

/* Only the outermost of nested joins is shown. */
static inline void observe_join(Observer *observer, TaskId task) {
    Frame *top = observer_top(observer);
    if (top->joins++)
        return;
    top->awaited = task;
    observe_after(observer->tracer, task);
    tracer_emit(observer->tracer, EVENT_JOIN, task, 0);
}

static inline void observe_joined(Observer *observer, Joined joined) {
    Frame *top = observer_top(observer);
    if (top->joins && !--top->joins)
        tracer_emit(observer->tracer, EVENT_JOINED, top->awaited, joined);
}

/* Ends the top task, and any join that it is in. */
static inline void observe_end(Observer *observer, Ending ending, TextId message) {
    while (observer_top(observer)->joins)
        observe_joined(observer, JOINED_TASK);
    tracer_write(observer->tracer, (Event){.task = observer->frames[observer->depth--].task,
                                           .kind = EVENT_END,
                                           .detail = (uint8_t)ending,
                                           .text = message});
}

#endif
