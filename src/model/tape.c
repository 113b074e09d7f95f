#include "model/tape.h"

#include "model/recording.h"
#include "model/snapshot.h"
#include "probe/platform.h"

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

Tape *tape_new(const Heading *heading, size_t history_cap) {
    Tape *tape = allocate(1, sizeof *tape);
    tape->heading = *heading;
    tape->steals.items = history_cap ? allocate(MAX_STEALS, sizeof(Steal)) : NULL;
    tape->history = history_cap ? history_new(history_cap) : NULL;
    state_init(&tape->latest, heading->workers, heading->clock);
    tape->latest.log = history_cap ? &tape->steals : NULL;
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
    const Status status = tape->outcome.status;
    char note[TEXT_SIZE];
    snprintf(note, sizeof note, "The program started %s, but no task began.",
             tape->heading.runtime);
    if (!*tape->heading.runtime)
        notes_add(&tape->notes, tape->if_unseen);
    else if (status == STATUS_OK)
        notes_add(&tape->notes, note);
    if (!*tape->heading.runtime && status == STATUS_FAILED && tape->if_failed_unseen)
        notes_add(&tape->notes, tape->if_failed_unseen);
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
    tape->outcome = run_finish(tape->run);
    tape->run = NULL;
    if (tape->outcome.status == STATUS_FAILED && tape->heading.is_program &&
        state_is_stuck(&tape->latest))
        tape->outcome.status = STATUS_DEADLOCK;
    if (tape->outcome.unit_costs)
        notes_add(&tape->notes, "Tasks that declare no cost count as one unit, a tick, each. "
                                "Declare costs with ws_cost.");
    if (tape->heading.is_program && tape->heading.traced && !state_counts(&tape->latest).tasks)
        note_lack_of_tasks(tape);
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
    history_free(tape->history);
    wst_close(tape->file);
    texts_free(&tape->texts);
    state_free(&tape->latest);
    bytes_free(&tape->snapshot);
    free(tape->steals.items);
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

bool tape_add(Tape *tape, const Event *events, size_t count) {
    if (!tape->history)
        return state_fold(&tape->latest, events, count) == count;
    if (count && tape->recording)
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

size_t tape_pump(Tape *tape, size_t most) {
    if (!tape->run)
        return 0;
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
    const int bell = tape->run ? run_bell(tape->run) : -1;
    if (tape->run)
        poll(&(struct pollfd){.fd = bell, .events = POLLIN}, 1, bell < 0 ? 1 : WAIT_MS);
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
