#include "ui/playback/autospeed.h"

#include <math.h>

/* In seconds. */
static const double to_first_steal = 0.9; /* of moving, besides the looks before it */
static const double cruise = 20;          /* the whole run, at full speed */
static const double endgame = 1.1;        /* never be further than this from the end */
static const double doubling = 0.45;      /* of the rate, on the way up */
static const double blind_doubling = 3;   /* the same past `brisk`, if the length is unknown */
static const double quiet_spell = 1.2;
static const double steal_dwell = 1.6;
static const double between_interludes = 4;
static const double interlude_dwell = 0.75;

/* In events a second. */
static const double reading = 1.5;
static const double walking = 30;
static const double brisk = 1000;

enum { INTERLUDES = 2, INTERLUDE_STOPS = 6, TROUBLES = 5, LOOK_AHEAD = 1 << 18 };

/* The opening: what to dwell on, in turn. A steal skips those that come before the next steal. */
static const struct {
    EventKind kind;
    double dwell;
} looks[] = {
    {EVENT_SUBMIT, 0.6}, {EVENT_PUSH, 0.9},  {EVENT_PUSH, 0.6},
    {EVENT_POP, 0.9},    {EVENT_STEAL, 2.8}, {EVENT_MISS, 1.4},
    {EVENT_STEAL, 1.8},  {EVENT_STEAL, 1.4}, {EVENT_END, 1.4},
};

enum { FIRST_STEAL_LOOK = 4 };

static const Wanted any_steal = {1U << EVENT_STEAL, ANY_WORKER};

static const Wanted any_trouble = {1U << EVENT_CANCEL, ANY_WORKER, 1U << END_FAILED};

/* How many events the run has, or seems set to have. 0 if there is no telling. */
static double expected_events(const Tape *tape) {
    const State *latest = &tape->latest;
    if (!tape->run)
        return (double)tape_end(tape);
    if (!latest->facts.summary.sizes.total || !state_advance(latest))
        return 0;
    return (double)tape_end(tape) * (double)latest->facts.summary.sizes.total /
           (double)state_advance(latest);
}

double autospeed_rate(const AutoSpeed *speed, const Cursor *cursor) {
    if (speed->dwelt < speed->dwell)
        return 0;
    const double expected = expected_events(cursor->tape);
    /* A short run has few reasons to dwell, so it can spend that time moving. */
    const double full = fmax(expected / (expected < brisk ? 2.5 * cruise : cruise), reading);
    if (!cursor->state.facts.summary.steals.last.position && (expected == 0 || full > walking)) {
        const uint64_t first = find_event(cursor->tape, any_steal, 0, LOOK_AHEAD);
        if (first)
            return fmax((double)first / to_first_steal, walking);
    }

    const double rising = walking * exp2(fmin(speed->since_opening / doubling, 40));
    if (expected == 0)
        return fmin(rising, brisk * exp2(fmin(speed->since_opening / blind_doubling, 40)));
    const double left = expected - (double)cursor_position(cursor);
    return fmin(fmin(rising, full), fmax(left / endgame, 4 * walking));
}

bool autospeed_is_hopping(const AutoSpeed *speed) {
    return speed->stops_left ||
           (speed->next_look < COUNT_OF(looks) && speed->since_dwell < quiet_spell);
}

static uint64_t dwell_on(AutoSpeed *speed, uint64_t position, double seconds) {
    speed->dwell = seconds;
    speed->dwelt = speed->since_dwell = 0;
    return position;
}

static void begin_interlude(AutoSpeed *speed, const State *state, int selected) {
    for (unsigned i = 0; i < state->facts.workers; i++) {
        const unsigned first = selected >= 0 ? (unsigned)selected : 2 * speed->interludes + 1;
        const unsigned worker = (first + i) % state->facts.workers;
        if (state->workers[worker].deque.count > 1) {
            speed->followed = (int)worker;
            speed->stops_left = INTERLUDE_STOPS;
            speed->interludes++;
            return;
        }
    }
}

static uint64_t steer_interlude(AutoSpeed *speed, const Cursor *cursor, uint64_t target) {
    const Wanted deed = {1U << EVENT_PUSH | 1U << EVENT_POP, speed->followed};
    const uint64_t found = find_event(cursor->tape, deed, cursor_position(cursor), target);
    if (found) {
        speed->stops_left--;
        return dwell_on(speed, found, interlude_dwell);
    }
    if (speed->since_dwell > quiet_spell)
        speed->stops_left = 0;
    return target;
}

static uint64_t steer_opening(AutoSpeed *speed, const Cursor *cursor, uint64_t target) {
    const uint64_t from = cursor_position(cursor);
    const uint64_t steal = find_event(cursor->tape, any_steal, from, target);
    const Wanted next = {1U << looks[speed->next_look].kind, ANY_WORKER};
    const uint64_t found = find_event(cursor->tape, next, from, steal ? steal : target);
    if (!found && steal) {
        while (speed->next_look < COUNT_OF(looks) && looks[speed->next_look].kind != EVENT_STEAL)
            speed->next_look++;
        if (speed->next_look == COUNT_OF(looks))
            return target;
    }
    if (found || steal)
        return dwell_on(speed, found ? found : steal, looks[speed->next_look++].dwell);
    if (speed->since_dwell > 2 * quiet_spell)
        speed->next_look = COUNT_OF(looks);
    return target;
}

static uint64_t steer(AutoSpeed *speed, const Cursor *cursor, double seconds, uint64_t target,
                      int selected) {
    speed->since_steal += seconds;
    speed->since_dwell += seconds;
    if (speed->next_look >= FIRST_STEAL_LOOK)
        speed->since_opening += seconds;
    if (speed->next_look < COUNT_OF(looks))
        return steer_opening(speed, cursor, target);

    if (!speed->stops_left && speed->interludes < INTERLUDES &&
        speed->since_dwell > between_interludes * (1 + speed->interludes) &&
        autospeed_rate(speed, cursor) > walking)
        begin_interlude(speed, &cursor->state, selected);
    if (speed->stops_left)
        return steer_interlude(speed, cursor, target);

    const uint64_t steal = find_event(cursor->tape, any_steal, cursor_position(cursor), target);
    if (!steal)
        return target;
    const bool after_quiet = speed->since_steal > quiet_spell;
    speed->since_steal = 0;
    return after_quiet ? dwell_on(speed, steal, steal_dwell) : target;
}

uint64_t autospeed_steer(AutoSpeed *speed, const Cursor *cursor, double seconds, uint64_t target,
                         int selected) {
    if (speed->dwelt < speed->dwell) {
        speed->dwelt += seconds;
        return cursor_position(cursor);
    }
    const uint64_t trouble =
        speed->troubles < TROUBLES
            ? find_event(cursor->tape, any_trouble, cursor_position(cursor), target)
            : 0;
    const uint64_t stop = steer(speed, cursor, seconds, trouble ? trouble : target, selected);
    if (!trouble || stop != trouble)
        return stop;
    return dwell_on(speed, stop, speed->troubles++ ? steal_dwell : 2 * steal_dwell);
}
