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

void observer_grow(Observer *observer) {
    observer->room = observer->room ? 2 * observer->room : FIRST_ROOM;
    Frame *frames = realloc(observer->frames, observer->room * sizeof *frames);
    if (!frames)
        probe_end(observer->tracer->probe, EXIT_FAILURE, "out of memory");
    observer->frames = frames;
}

void observer_open(Observer *observer, Tracer *tracer) {
    *observer = (Observer){tracer};
    observer_grow(observer);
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
