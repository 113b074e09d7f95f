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

void tape_connect(Tape *tape, Source *source) {
    tape->source = source;
    source->heading = &tape->heading;
    source->texts = &tape->texts;
    source->notes = &tape->notes;
}

double tape_silence(const Tape *tape) {
    const bool listens = tape->source && tape_end(tape) && !tape_abilities(tape).waits_for_cursor;
    const double seconds = (double)(platform_nanoseconds() - tape->read_at) / NS_PER_SECOND;
    return listens && seconds >= 1 ? seconds : 0;
}

static void finish_source(Tape *tape) {
    const double silence = tape_silence(tape);
    Outcome *outcome = &tape->outcome;
    *outcome = tape->source->finish(tape->source, state_counts(&tape->latest).tasks > 0);
    tape->source = NULL;
    /* An exit status cannot tell a deadlock from any other failure, but the events can. */
    if (outcome->status == STATUS_FAILED && tape_abilities(tape).has_own_exit_status &&
        state_is_stuck(&tape->latest))
        outcome->status = STATUS_DEADLOCK;
    if (outcome->unit_costs)
        notes_add(&tape->notes, "Tasks that declare no cost count as one unit, a tick, each. "
                                "Declare costs with ws_cost.");
    char note[TEXT_SIZE];
    snprintf(note, sizeof note, "No event came in the last %.1f s, which the times leave out.",
             silence);
    if (silence > 0 && outcome->status != STATUS_OK)
        notes_add(&tape->notes, note);
}

void tape_stop(Tape *tape) {
    if (tape->source)
        finish_source(tape);
    if (tape->recording)
        recording_finish(tape);
}

void tape_free(Tape *tape) {
    if (!tape)
        return;
    tape_stop(tape);
    free_events(tape);
    wst_close(tape->file);
    free(tape->request);
    free(tape);
}

static void snapshot_if_due(Tape *tape) {
    History *history = tape->history;
    const uint64_t since = tape_end(tape) - history_base(history, tape_end(tape));
    if (history_at_boundary(history) &&
        snapshot_size(&tape->latest) <= since * SNAPSHOT_BYTES_AN_EVENT) {
        Bytes snapshot = {0};
        snapshot_save(&tape->latest, &snapshot);
        history_add_snapshot(history, &snapshot);
        bytes_free(&snapshot);
    }
}

uint32_t steals_until(const Tape *tape, uint64_t position) {
    uint32_t count = 0;
    while (count < tape->steals.count && tape->steals.items[count].position <= position)
        count++;
    return count;
}

/* Events that the source may take back are kept out of the file until a whole chunk must be
 * written. */
static bool may_be_held_back(const Tape *tape, size_t more) {
    return tape_end(tape) + more < CHUNK_EVENTS && tape->source && tape->source->is_provisional;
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

/* The tape can start over unless its recording has already gone down a stream. */
static void start_over(Tape *tape) {
    const bool agreed = !tape->recording || wst_rewind(tape->file);
    tape->source->start_over(tape->source, agreed);
    if (!agreed)
        return;
    free_events(tape);
    begin_empty(tape);
    tape->restarts++;
}

size_t tape_pump(Tape *tape, size_t most) {
    Source *source = tape->source;
    if (!source)
        return 0;
    Event passing[BATCH_EVENTS];
    size_t room = BATCH_EVENTS;
    Event *events = tape->history ? history_room(tape->history, &room) : passing;
    room = room < BATCH_EVENTS ? room : BATCH_EVENTS;
    const size_t count = source->read(source, events, most < room ? most : room);
    if (count)
        tape->read_at = platform_nanoseconds();
    if (!tape_add(tape, events, count)) {
        char why[TEXT_SIZE];
        snprintf(why, sizeof why, "event %" PRIu64 " contradicts those before it",
                 tape_end(tape) + 1);
        source->reject(source, why);
    } else if (source->asks_to_start_over) {
        start_over(tape);
    } else if (source->is_over) {
        tape_stop(tape);
    }
    return count;
}

void tape_pump_or_wait(Tape *tape, size_t most) {
    if (!tape_pump(tape, most) && tape->source)
        poll(&(struct pollfd){.fd = tape->source->wakeup, .events = POLLIN}, 1, WAIT_MS);
}

void tape_pump_until(Tape *tape, uint64_t events) {
    while (tape->source && tape_end(tape) < events)
        tape_pump_or_wait(tape, events - tape_end(tape));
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
