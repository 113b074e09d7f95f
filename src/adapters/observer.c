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

static void make_room(Observer *observer, size_t room) {
    const ptrdiff_t depth = observer->bottom ? observer->top - observer->bottom : 0;
    Frame *frames = realloc(observer->bottom, room * sizeof *frames);
    if (!frames)
        probe_end(observer->tracer->probe, EXIT_FAILURE, "out of memory");
    *observer = (Observer){observer->tracer, frames, frames + depth, frames + room};
}

void observer_grow(Observer *observer) {
    make_room(observer, 2 * (size_t)(observer->end - observer->bottom));
}

void observer_open(Observer *observer, Tracer *tracer) {
    *observer = (Observer){tracer};
    make_room(observer, FIRST_ROOM);
    *observer->bottom = (Frame){0};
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
