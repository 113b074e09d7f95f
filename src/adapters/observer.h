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
    TaskId awaited;  /* in its outermost join */
    unsigned joins;  /* that it is in */
    const void *key; /* these two are the adapter's own */
    bool untied;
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

static inline Frame *observer_top(const Observer *observer) {
    return &observer->frames[observer->depth];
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
void observe_take(Tracer *tracer, TaskId task, Mark push, Place place);

void observe_begin(Observer *observer, TaskId task, const void *key);

/* Ends the top task, and any join that it is in. */
void observe_end(Observer *observer, Ending ending, TextId message);

/* Only the outermost of nested joins is shown. */
void observe_join(Observer *observer, TaskId task);
void observe_joined(Observer *observer, Joined joined);

#endif
