/* All that the viewer has of one run: what it is, its events so far, and how it ended. */
#ifndef MODEL_TAPE_H
#define MODEL_TAPE_H

#include "model/state.h"
#include "trace/history.h"
#include "trace/run.h"

enum {
    ARGUMENTS_SIZE = 6000,
    CODE_SIZE = 2 * TEXT_SIZE,

    PACED_WORKERS = 6 /* by default */
};

typedef struct {
    char title[TEXT_SIZE]; /* the workload and its parameters */
    Scheduler scheduler;
    uint64_t seed;
    unsigned workers;
    Clock clock;
    bool traced;
    unsigned cpus;
    char arguments[ARGUMENTS_SIZE]; /* to repeat the run with, separated by spaces */
    char code[CODE_SIZE];           /* the workload in a few lines, or nothing */
    Steering steering;
    bool is_program; /* the user's; `arguments` is then its command, and `workers` is 0 */
    char runtime[RUNTIME_SIZE];
} Heading;

typedef struct {
    Heading heading;
    Texts texts;
    size_t history_cap;
    History *history; /* NULL if only the latest state is wanted */
    Run *run;         /* NULL once it is over */
    Outcome outcome;
    Notes notes;
    const char *if_unseen; /* why a program had no task, if its processes do not say */
    uint64_t heard;        /* when its latest event came, in nanoseconds */
    unsigned restarts; /* times that it was emptied to follow another process. Cursors die then */
    State latest;
    Bytes snapshot;
    StealLog steals; /* if it has a history */
    Wst *file;       /* that it was read from or is written to, or NULL */
    bool recording;
    unsigned recorded_texts;
} Tape;

static inline bool has_thieves(const Heading *heading) {
    return heading->scheduler == SCHEDULER_STEAL || heading->scheduler == SCHEDULER_FIFO;
}

/* Starts a run. With a `history_cap` of 0, events are folded and then forgotten. A
 * program's `workers` are for its pools that leave that open. */
Tape *tape_start(const Heading *heading, const Recipe *recipe, size_t history_cap,
                 Problem *problem);

/* An empty tape, to be filled by tape_add. */
Tape *tape_new(const Heading *heading, size_t history_cap);
void tape_free(Tape *tape);

/* Folds and keeps valid events. False if one cannot have happened; those before it are kept. */
bool tape_add(Tape *tape, const Event *events, size_t count);

/* Takes in some of what the run has written, at most `most` events. Never waits. */
size_t tape_pump(Tape *tape, size_t most);

/* Waits a moment for the run to write more. */
void tape_wait(Tape *tape);

/* Pumps and waits, until the tape has so many events or the run is over. */
void tape_pump_until(Tape *tape, uint64_t events);

/* For how many seconds a real run that is still going has made no event; 0 if less than one. */
double tape_silence(const Tape *tape);

/* Kills the run, if it is still going. */
void tape_stop(Tape *tape);

/* Make `state` the one at a base of the history, and fold it on to a later position. Each is
 * false if the recording is damaged there. */
bool tape_rewind(const Tape *tape, State *state, uint64_t base);
bool tape_fold(const Tape *tape, State *state, uint64_t position);

/* How many of the listed steals have happened by a position. */
uint32_t steals_until(const Tape *tape, uint64_t position);

static inline uint64_t tape_end(const Tape *tape) {
    return tape->latest.facts.position;
}

#endif
