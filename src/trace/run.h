/* A run: a child process, and the channel that it writes. */
#ifndef TRACE_RUN_H
#define TRACE_RUN_H

#include "trace/problem.h"
#include "trace/texts.h"

typedef struct Run Run;

typedef struct {
    char *const *arguments; /* the program first, NULL last */
    Clock clock;
    uint64_t seed;
    bool traced;
    const Steering *steering;
} Launch;

Run *run_start(const Launch *launch, Problem *problem);

/* Takes up to `most` merged events, and adds any texts that they use. Never waits. */
size_t run_read(Run *run, Event *events, size_t most, Texts *texts);

/* A descriptor that becomes readable when a ring is filling up, or the child has gone. A slow
 * trickle of events does not ring it, so wait with a timeout. */
int run_bell(Run *run);

/* Whether run_read has given all that there will be. */
bool run_is_over(const Run *run);

/* Kills the child if it is alive, frees the run, and says how it ended. */
Outcome run_finish(Run *run);

#endif
