/* All that the viewer has of one run: what it is and can do, its events so far, and its end. */
#pragma once

#include "model/state.h"
#include "trace/history.h"
#include "trace/source.h"

typedef struct {
    Heading heading;
    struct Request *request; /* what the command line started it from, or NULL. Opaque here */
    Source *source;    /* NULL once all its events are in, as a recording's are from the start */
    uint64_t read_at;  /* when the source last gave an event, in nanoseconds */
    unsigned restarts; /* how often the source has started over. A cursor is then no longer valid */

    Texts texts;
    size_t history_cap;
    History *history; /* NULL if only the latest state is wanted */
    StealLog steals;  /* if it has a history */
    State latest;
    Outcome outcome;
    Notes notes;

    Wst *file;      /* that it was read from or is written to, or NULL */
    bool recording; /* it is still being written there */
} Tape;

/* What a run can do. Callers ask this, and never which runtime, clock or kind of process it was. */
typedef struct {
    bool can_be_steered;
    bool can_run_again;    /* a recording may be a stranger's, so it never names a program to run */
    bool can_be_changed;   /* wsviz chose its workload and pool, and can choose others */
    bool waits_for_cursor; /* it makes events only as fast as they are shown */
    bool has_model_time;   /* its times are exact, and include the scheduler's own costs */
    bool sees_misses;
    bool has_foreign_costs;   /* its tasks' overhead and memory are another runtime's */
    bool has_own_exit_status; /* which it may exit with at any moment, in place of a result */
    bool has_side_effects;    /* so it is never stopped or repeated unless the user asks */
    bool may_have_no_task;    /* for a long time, or at all */
    bool names_its_runtime;
} Abilities;

/* As far as the events in `state` show. */
static inline Abilities abilities_at(const Tape *tape, const State *state) {
    const bool paced = tape->heading.clock == CLOCK_PACED;
    const bool program = tape->heading.is_program;
    const bool foreign = state->facts.foreign;
    return (Abilities){.can_be_steered = paced,
                       .can_run_again = tape->request || !program,
                       .can_be_changed = !program,
                       .waits_for_cursor = paced,
                       .has_model_time = paced,
                       .sees_misses = !foreign,
                       .has_foreign_costs = foreign,
                       .has_own_exit_status = program,
                       .has_side_effects = program,
                       .may_have_no_task = program,
                       .names_its_runtime = program};
}

static inline Abilities tape_abilities(const Tape *tape) {
    return abilities_at(tape, &tape->latest);
}

static inline bool has_thieves(const Heading *heading) {
    return heading->scheduler == SCHEDULER_STEAL || heading->scheduler == SCHEDULER_FIFO;
}

/* An empty tape. With a `history_cap` of 0, events are folded and then forgotten. */
Tape *tape_new(const Heading *heading, size_t history_cap);
void tape_free(Tape *tape);

/* Gives an empty tape the source of its events, which it then owns. */
void tape_connect(Tape *tape, Source *source);

/* Folds and keeps valid events. False if one cannot have happened; those before it are kept. */
bool tape_add(Tape *tape, const Event *events, size_t count);

/* Takes in at most `most` events from the source. The second waits a moment if there were none. */
size_t tape_pump(Tape *tape, size_t most);
void tape_pump_or_wait(Tape *tape, size_t most);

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
