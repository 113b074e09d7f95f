/* A run: a child process, and the channel that it writes. */
#ifndef TRACE_RUN_H
#define TRACE_RUN_H

#include "trace/child.h"
#include "trace/problem.h"
#include "trace/texts.h"

typedef struct Run Run;

typedef struct {
    Recipe recipe;
    bool is_program; /* the user's: it is never ended for the viewer's own troubles */
    Clock clock;
    uint64_t seed;
    bool traced;
    unsigned workers; /* for a program's pools that leave it open, or 0 */
    const Steering *steering;
} Launch;

/* What a run has said of itself, besides its events. */
typedef struct {
    char runtime[RUNTIME_SIZE]; /* empty until one has attached */
    Scheduler scheduler;
} Identity;

/* NULL, with errno set, if it cannot start. */
Run *run_start(const Launch *launch, Problem *problem);

/* Takes up to `most` merged events, and adds any texts that they use. Never waits, but
 * returns 0 when the caller should. */
size_t run_read(Run *run, Event *events, size_t most, Texts *texts);
Identity run_identity(const Run *run);

/* Adds the notes that have come since the last call. */
void run_take_notes(Run *run, Notes *notes);

/* A descriptor that becomes readable when a ring is filling up or the child has gone, or -1. A slow
 * trickle of events does not ring it, so wait with a timeout. */
int run_bell(Run *run);

/* Takes no more events, for this reason. A program carries on untraced. */
void run_stop_listening(Run *run, const char *why);

/* Sends a program a signal or, given 0, notes that the terminal has. */
void run_interrupt(Run *run, int number);

/* Whether run_read has given all that there will be, and the child has gone. */
bool run_is_over(const Run *run);

/* Ends the child if it is alive, frees the run, and says how it ended. */
Outcome run_finish(Run *run);

#endif
