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
    return offered;
}

void *observer_needs(Tracer *tracer, void *memory) {
    if (!memory)
        probe_end(tracer->probe, EXIT_FAILURE, "out of memory");
    return memory;
}

void observer_grow(Observer *observer) {
    const ptrdiff_t depth = observer->top - observer->bottom;
    const size_t room = 2 * (size_t)(observer->end - observer->bottom);
    Frame *frames =
        observer_needs(observer->tracer, realloc(observer->bottom, room * sizeof(Frame)));
    *observer = (Observer){observer->tracer, frames, frames + depth, frames + room};
}

void observer_open(Observer *observer, Tracer *tracer) {
    Frame *frames = observer_needs(tracer, calloc(FIRST_ROOM, sizeof(Frame)));
    *observer = (Observer){tracer, frames, frames, frames + FIRST_ROOM};
}

void observer_close(Observer *observer) {
    if (!observer->tracer)
        return;
    tracer_tick(observer->tracer);
    while (observer_has_task(observer))
        observe_end(observer, END_PLAIN, 0);
    if (observer->tracer->worker != OUTSIDE)
        observe(observer->tracer, EVENT_SLEEP, 0, 0);
    probe_close(observer->tracer);
    free(observer->bottom);
    *observer = (Observer){0};
}
