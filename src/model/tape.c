#include "model/tape.h"

#include "base/platform.h"
#include "model/recording.h"
#include "model/snapshot.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCH_EVENTS = 512, /* small enough to stay in the nearest cache from merge to fold */
    WAIT_MS = 5,
    SNAPSHOT_BYTES_AN_EVENT = 1, /* so a large state is saved seldom, and costs stay linear */
};

static void begin_empty(Tape *tape) {
    const size_t cap = tape->history_cap;
    tape->steals = (StealLog){cap ? allocate(MAX_STEALS, sizeof(Steal)) : NULL};
    tape->history = cap ? history_new(cap) : NULL;
    state_init(&tape->latest, tape->heading.workers, tape->heading.clock);
    tape->latest.log = cap ? &tape->steals : NULL;
    tape->recorded_texts = 0;
}

static void free_events(Tape *tape) {
    history_free(tape->history);
    texts_free(&tape->texts);
    state_free(&tape->latest);
    free(tape->steals.items);
}

Tape *tape_new(const Heading *heading, size_t history_cap) {
    Tape *tape = allocate(1, sizeof *tape);
    tape->heading = *heading;
    tape->history_cap = history_cap;
    begin_empty(tape);
    return tape;
}

Tape *tape_start(const Heading *heading, const Recipe *recipe, size_t history_cap,
                 Problem *problem) {
    const bool paced = heading->clock == CLOCK_PACED;
    const Launch launch = {
        *recipe,           heading->is_program,
        heading->clock,    heading->seed,
        heading->traced,   heading->workers || !paced ? heading->workers : PACED_WORKERS,
        &heading->steering};
    Run *run = run_start(&launch, problem);
    if (!run)
        return NULL;
    Heading known = *heading;
    known.workers = known.is_program ? 0 : known.workers;
    Tape *tape = tape_new(&known, history_cap);
    tape->run = run;
    return tape;
}

/* A program says what it is just before its first event. */
static void identify(Tape *tape) {
    const Identity identity = run_identity(tape->run);
    memcpy(tape->heading.runtime, identity.runtime, sizeof identity.runtime);
    if (tape->heading.is_program)
        tape->heading.scheduler = identity.scheduler;
}

double tape_silence(const Tape *tape) {
    const bool listens = tape->run && tape_end(tape) && tape->heading.clock == CLOCK_REAL;
    const double seconds = (double)(platform_nanoseconds() - tape->heard) / NS_PER_SECOND;
    return listens && seconds >= 1 ? seconds : 0;
}

static void note_lack_of_tasks(Tape *tape) {
    char note[TEXT_SIZE];
    snprintf(note, sizeof note, "The program started %s, but no task began.",
             tape->heading.runtime);
    if (!run_explain_no_task(tape->run, &tape->notes))
        notes_add(&tape->notes, *tape->heading.runtime ? note : tape->if_unseen);
}

static void note_silence(Tape *tape, double seconds) {
    char note[TEXT_SIZE];
    snprintf(note, sizeof note, "No event came in the last %.1f s, which the times leave out.",
             seconds);
    notes_add(&tape->notes, note);
}

static void finish_run(Tape *tape) {
    const double silence = tape_silence(tape);
    if (!tape_end(tape))
        identify(tape);
    run_take_notes(tape->run, &tape->notes);
    if (tape->heading.is_program && tape->heading.traced && !state_counts(&tape->latest).tasks)
        note_lack_of_tasks(tape);
    tape->outcome = run_finish(tape->run);
    tape->run = NULL;
    if (tape->outcome.status == STATUS_FAILED && tape->heading.is_program &&
        state_is_stuck(&tape->latest))
        tape->outcome.status = STATUS_DEADLOCK;
    if (tape->outcome.unit_costs)
        notes_add(&tape->notes, "Tasks that declare no cost count as one unit, a tick, each. "
                                "Declare costs with ws_cost.");
    if (silence > 0 && tape->outcome.status != STATUS_OK)
        note_silence(tape, silence);
}

void tape_stop(Tape *tape) {
    if (tape->run)
        finish_run(tape);
    if (tape->recording)
        recording_finish(tape);
}

void tape_free(Tape *tape) {
    if (!tape)
        return;
    tape_stop(tape);
    free_events(tape);
    wst_close(tape->file);
    bytes_free(&tape->snapshot);
    free(tape);
}

static void snapshot_if_due(Tape *tape) {
    History *history = tape->history;
    const uint64_t since = tape_end(tape) - history_base(history, tape_end(tape));
    if (history_at_boundary(history) &&
        snapshot_size(&tape->latest) <= since * SNAPSHOT_BYTES_AN_EVENT) {
        snapshot_save(&tape->latest, &tape->snapshot);
        history_add_snapshot(history, &tape->snapshot);
    }
}

uint32_t steals_until(const Tape *tape, uint64_t position) {
    uint32_t count = 0;
    while (count < tape->steals.count && tape->steals.items[count].position <= position)
        count++;
    return count;
}

/* Events that another process may displace are kept out of the file for as long as that is free. */
static bool may_be_held_back(const Tape *tape, size_t more) {
    return tape_end(tape) + more < CHUNK_EVENTS && tape->run && run_is_undecided(tape->run);
}

bool tape_add(Tape *tape, const Event *events, size_t count) {
    if (!tape->history)
        return state_fold(&tape->latest, events, count) == count;
    if (count && tape->recording && !may_be_held_back(tape, count))
        recording_catch_up(tape);
    while (count) {
        size_t some = 0;
        Event *room = history_room(tape->history, &some);
        some = count < some ? count : some;
        const size_t folded = state_fold(&tape->latest, events, some);
        if (room != events)
            memcpy(room, events, folded * sizeof *events);
        history_add(tape->history, folded);
        if (folded < some)
            return false;
        snapshot_if_due(tape);
        events += some;
        count -= some;
    }
    return true;
}

static void follow_other(Tape *tape) {
    if (tape->recording && !wst_rewind(tape->file)) {
        run_ignore_other(tape->run, "The tasks ran untraced: a stream cannot take back what it has "
                                    "recorded of an earlier process. Record to a regular file.");
        return;
    }
    run_follow_other(tape->run);
    free_events(tape);
    begin_empty(tape);
    tape->restarts++;
}

size_t tape_pump(Tape *tape, size_t most) {
    if (!tape->run)
        return 0;
    if (run_is_displaced(tape->run))
        follow_other(tape);
    Event passing[BATCH_EVENTS];
    size_t room = BATCH_EVENTS;
    Event *events = tape->history ? history_room(tape->history, &room) : passing;
    room = room < BATCH_EVENTS ? room : BATCH_EVENTS;
    const size_t count = run_read(tape->run, events, most < room ? most : room, &tape->texts);
    if (count && !tape_end(tape))
        identify(tape);
    if (count)
        tape->heard = platform_nanoseconds();
    else
        run_take_notes(tape->run, &tape->notes);
    if (!tape_add(tape, events, count)) {
        char why[TEXT_SIZE];
        snprintf(why, sizeof why, "event %" PRIu64 " contradicts those before it",
                 tape_end(tape) + 1);
        run_stop_listening(tape->run, why);
    } else if (run_is_over(tape->run)) {
        tape_stop(tape);
    }
    return count;
}

void tape_wait(Tape *tape) {
    if (tape->run)
        poll(&(struct pollfd){.fd = run_bell(tape->run), .events = POLLIN}, 1, WAIT_MS);
}

void tape_pump_until(Tape *tape, uint64_t events) {
    while (tape->run && tape_end(tape) < events) {
        if (!tape_pump(tape, events - tape_end(tape)))
            tape_wait(tape);
    }
}

bool tape_rewind(const Tape *tape, State *state, uint64_t base) {
    Bytes snapshot = {0};
    const bool loaded = base && history_snapshot(tape->history, base, &snapshot) &&
                        snapshot_load(state, &snapshot) && state->facts.position == base;
    bytes_free(&snapshot);
    if (!loaded) {
        state_free(state);
        state_init(state, tape->heading.workers, tape->heading.clock);
    }
    return loaded || !base;
}

bool tape_fold(const Tape *tape, State *state, uint64_t position) {
    while (state->facts.position < position) {
        size_t count = 0;
        const Event *events = history_read(tape->history, state->facts.position, &count);
        if (count > position - state->facts.position)
            count = position - state->facts.position;
        if (!count || state_fold(state, events, count) != count)
            return false;
    }
    return true;
}
