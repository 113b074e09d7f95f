/* A run: a child process, and the channel that it writes. */
#ifndef TRACE_RUN_H
#define TRACE_RUN_H

#include "base/problem.h"
#include "trace/child.h"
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

/* Whether the process that the events come from has made no task yet, and so may be displaced. */
bool run_is_undecided(const Run *run);

/* Whether another process has made a task first. The caller must then do one of the next two. */
bool run_is_displaced(const Run *run);

/* Later events and texts are that other's, and have nothing to do with those before. */
void run_follow_other(Run *run);

/* It carries on untraced, for this reason. */
void run_ignore_other(Run *run, const char *why);

/* Adds the notes that have come so far. */
void run_take_notes(const Run *run, Notes *notes);

/* Adds what the run's processes have told of why there was no task. False if they told nothing. */
bool run_explain_no_task(const Run *run, Notes *notes);

/* A descriptor that becomes readable when a ring is filling up or the child has gone. A slow
 * trickle of events does not ring it, so wait with a timeout. */
int run_bell(Run *run);

/* Takes no more events, for this reason. A program carries on untraced. */
void run_stop_listening(Run *run, const char *why);

/* Sends a program a signal or, given 0, notes that the terminal has. */
void run_interrupt(Run *run, int number);

/* Whether run_read has given all that there will be, and the child has gone. */
bool run_is_over(const Run *run);

/* Kills the child if it is alive, frees the run, and says how it ended. */
Outcome run_finish(Run *run);

#endif
