#include "adapters/observer.h"

#include <stdio.h>

enum { FIRST_ROOM = 64, BAD_USAGE = 2 };

bool observer_is_wanted(const char *runtime) {
    Clock clock = CLOCK_REAL;
    const bool offered = probe_is_offered(&clock);
    Probe *probe = offered && clock == CLOCK_PACED ? probe_attach(runtime) : NULL;
    if (probe) {
        char why[TEXT_SIZE];
        snprintf(why, sizeof why,
                 "the paced clock is only for libwsviz, and this program uses %s: use --clock real",
                 runtime);
        probe_end(probe, BAD_USAGE, why);
    }
    if (!offered)
        probe_note_untraced(runtime);
    return offered;
}

static void grow(Observer *observer) {
    observer->room = observer->room ? 2 * observer->room : FIRST_ROOM;
    Frame *frames = realloc(observer->frames, observer->room * sizeof *frames);
    if (!frames)
        probe_end(observer->tracer->probe, EXIT_FAILURE, "out of memory");
    observer->frames = frames;
}

void observer_open(Observer *observer, Tracer *tracer) {
    *observer = (Observer){tracer};
    grow(observer);
    observer->frames[0] = (Frame){0};
}

void observer_close(Observer *observer) {
    if (!observer->tracer)
        return;
    tracer_tick(observer->tracer);
    while (observer->depth)
        observe_end(observer, END_PLAIN, 0);
    if (observer->tracer->worker != OUTSIDE)
        tracer_emit(observer->tracer, EVENT_SLEEP, 0, 0);
    probe_close(observer->tracer);
    free(observer->frames);
    *observer = (Observer){0};
}

void observe_take(Tracer *tracer, TaskId task, Mark push, Place place) {
    if (is_own(tracer, push)) {
        tracer_emit(tracer, EVENT_POP, task, place);
        return;
    }
    tracer_after(tracer, push);
    tracer_write(tracer, (Event){.task = task,
                                 .kind = EVENT_STEAL,
                                 .victim = tracer->probe->tracers[mark_ring(push)].worker});
}

void observe_begin(Observer *observer, TaskId task, const void *key) {
    if (observer->depth + 1 == observer->room)
        grow(observer);
    observer->frames[++observer->depth] = (Frame){task, .key = key};
    tracer_emit(observer->tracer, EVENT_BEGIN, task, 0);
}

void observe_end(Observer *observer, Ending ending, TextId message) {
    while (observer_top(observer)->joins)
        observe_joined(observer, JOINED_TASK);
    tracer_write(observer->tracer, (Event){.task = observer->frames[observer->depth--].task,
                                           .kind = EVENT_END,
                                           .detail = (uint8_t)ending,
                                           .text = message});
}

void observe_join(Observer *observer, TaskId task) {
    Frame *top = observer_top(observer);
    if (top->joins++)
        return;
    top->awaited = task;
    observe_after(observer->tracer, task);
    tracer_emit(observer->tracer, EVENT_JOIN, task, 0);
}

void observe_joined(Observer *observer, Joined joined) {
    Frame *top = observer_top(observer);
    if (top->joins && !--top->joins)
        tracer_emit(observer->tracer, EVENT_JOINED, top->awaited, joined);
}
