#include "ui/playback/autospeed.h"

#include <math.h>

/* In seconds. */
static const double to_first_steal = 0.9; /* of moving, besides the stops before it */
static const double whole_run = 20;       /* the whole run, at full speed */
static const double time_to_end = 1.1;    /* it slows down so that the end is always this far off */
static const double doubling = 0.45;      /* in which the rate doubles, as it speeds up */
static const double late_doubling = 3;    /* the same past `fast`, if the length is unknown */
static const double quiet_spell = 1.2;
static const double steal_dwell = 1.6;
static const double between_close_ups = 4;
static const double close_up_dwell = 0.75;

/* In events a second. */
static const double slowest = 1.5;
static const double slow = 30;
static const double fast = 1000;

enum { CLOSE_UPS = 2, CLOSE_UP_STOPS = 6, FAILURES = 5, LOOK_AHEAD = 1 << 18 };

/* The events to dwell on at the start, in turn. If a steal comes first, the rows up to the next
 * steal are skipped. */
static const struct {
    EventKind kind;
    double dwell;
} opening[] = {
    {EVENT_SUBMIT, 0.6}, {EVENT_PUSH, 0.9},  {EVENT_PUSH, 0.6},
    {EVENT_POP, 0.9},    {EVENT_STEAL, 2.8}, {EVENT_MISS, 1.4},
    {EVENT_STEAL, 1.8},  {EVENT_STEAL, 1.4}, {EVENT_END, 1.4},
};

enum { FIRST_STEAL_STOP = 4 };

static const Wanted any_steal = {1U << EVENT_STEAL, ANY_WORKER};

static const Wanted any_failure = {1U << EVENT_CANCEL, ANY_WORKER, 1U << END_FAILED};

/* How many events the run has, or seems set to have. 0 if there is no telling. */
static double expected_events(const Tape *tape) {
    const State *latest = &tape->latest;
    if (!tape->source)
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
    const double full = fmax(expected / (expected < fast ? 2.5 * whole_run : whole_run), slowest);
    if (!cursor->state.facts.summary.steals.last.position && (expected == 0 || full > slow)) {
        const uint64_t first = find_event(cursor->tape, any_steal, 0, LOOK_AHEAD);
        if (first)
            return fmax((double)first / to_first_steal, slow);
    }

    const double rising = slow * exp2(fmin(speed->since_opening / doubling, 40));
    if (expected == 0)
        return fmin(rising, fast * exp2(fmin(speed->since_opening / late_doubling, 40)));
    const double left = expected - (double)cursor_position(cursor);
    return fmin(fmin(rising, full), fmax(left / time_to_end, 4 * slow));
}

bool autospeed_is_between_stops(const AutoSpeed *speed) {
    return speed->stops_left ||
           (speed->next_stop < COUNT_OF(opening) && speed->since_dwell < quiet_spell);
}

static uint64_t dwell_on(AutoSpeed *speed, uint64_t position, double seconds) {
    speed->dwell = seconds;
    speed->dwelt = speed->since_dwell = 0;
    return position;
}

static void begin_close_up(AutoSpeed *speed, const State *state, int selected) {
    for (unsigned i = 0; i < state->facts.workers; i++) {
        const unsigned first = selected >= 0 ? (unsigned)selected : 2 * speed->close_ups + 1;
        const unsigned worker = (first + i) % state->facts.workers;
        if (state->workers[worker].deque.count > 1) {
            speed->followed = (int)worker;
            speed->stops_left = CLOSE_UP_STOPS;
            speed->close_ups++;
            return;
        }
    }
}

static uint64_t advance_close_up(AutoSpeed *speed, const Cursor *cursor, uint64_t target) {
    const Wanted push_or_pop = {1U << EVENT_PUSH | 1U << EVENT_POP, speed->followed};
    const uint64_t found = find_event(cursor->tape, push_or_pop, cursor_position(cursor), target);
    if (found) {
        speed->stops_left--;
        return dwell_on(speed, found, close_up_dwell);
    }
    if (speed->since_dwell > quiet_spell)
        speed->stops_left = 0;
    return target;
}

static uint64_t advance_opening(AutoSpeed *speed, const Cursor *cursor, uint64_t target) {
    const uint64_t from = cursor_position(cursor);
    const uint64_t steal = find_event(cursor->tape, any_steal, from, target);
    const Wanted next = {1U << opening[speed->next_stop].kind, ANY_WORKER};
    const uint64_t found = find_event(cursor->tape, next, from, steal ? steal : target);
    if (!found && steal) {
        while (speed->next_stop < COUNT_OF(opening) &&
               opening[speed->next_stop].kind != EVENT_STEAL)
            speed->next_stop++;
        if (speed->next_stop == COUNT_OF(opening))
            return target;
    }
    if (found || steal)
        return dwell_on(speed, found ? found : steal, opening[speed->next_stop++].dwell);
    if (speed->since_dwell > 2 * quiet_spell)
        speed->next_stop = COUNT_OF(opening);
    return target;
}

static uint64_t advance(AutoSpeed *speed, const Cursor *cursor, double seconds, uint64_t target,
                        int selected) {
    speed->since_steal += seconds;
    speed->since_dwell += seconds;
    if (speed->next_stop >= FIRST_STEAL_STOP)
        speed->since_opening += seconds;
    if (speed->next_stop < COUNT_OF(opening))
        return advance_opening(speed, cursor, target);

    if (!speed->stops_left && speed->close_ups < CLOSE_UPS &&
        speed->since_dwell > between_close_ups * (1 + speed->close_ups) &&
        autospeed_rate(speed, cursor) > slow)
        begin_close_up(speed, &cursor->state, selected);
    if (speed->stops_left)
        return advance_close_up(speed, cursor, target);

    const uint64_t steal = find_event(cursor->tape, any_steal, cursor_position(cursor), target);
    if (!steal)
        return target;
    const bool after_quiet = speed->since_steal > quiet_spell;
    speed->since_steal = 0;
    return after_quiet ? dwell_on(speed, steal, steal_dwell) : target;
}

uint64_t autospeed_advance(AutoSpeed *speed, const Cursor *cursor, double seconds, uint64_t target,
                           int selected) {
    if (speed->dwelt < speed->dwell) {
        speed->dwelt += seconds;
        return cursor_position(cursor);
    }
    const uint64_t failure =
        speed->failures < FAILURES
            ? find_event(cursor->tape, any_failure, cursor_position(cursor), target)
            : 0;
    const uint64_t stop = advance(speed, cursor, seconds, failure ? failure : target, selected);
    if (!failure || stop != failure)
        return stop;
    return dwell_on(speed, stop, speed->failures++ ? steal_dwell : 2 * steal_dwell);
}
