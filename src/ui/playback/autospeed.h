/*
 * Auto speed: plays a run of any length in about a minute, lingering on what teaches.
 *
 * To dwell is to stay on one event for long enough that it can be read. It opens by dwelling on the
 * first event of each kind, and reaches the first steal within five seconds. It speeds up while all
 * are busy, and now and then shows a close-up of one worker's pushes and pops. It dwells on a steal
 * after a quiet spell and on the first failures and cancellations, and slows down for the many
 * steals at the end.
 */
#pragma once

#include "model/cursor.h"
#include "model/search.h"

/* Zero it to begin. Times are in seconds; all but `dwell` count only time spent moving. */
typedef struct {
    double dwell, dwelt; /* on the event at the cursor: in all, and so far */
    double since_opening, since_steal, since_dwell;
    unsigned next_stop; /* in the opening */
    unsigned close_ups, stops_left;
    unsigned failures; /* failures and cancellations dwelt on */
    int followed;      /* the close-up's worker, while it has stops left */
} AutoSpeed;

/* How many events a second to move at now: 0 while dwelling. */
double autospeed_rate(const AutoSpeed *speed, const Cursor *cursor);

/* Whether it is only on its way from one dwell to the next. */
bool autospeed_is_between_stops(const AutoSpeed *speed);

/* Lets `seconds` pass, and returns where to stop on the way to `target`. A close-up follows the
 * `selected` worker, unless that is negative. */
uint64_t autospeed_advance(AutoSpeed *speed, const Cursor *cursor, double seconds, uint64_t target,
                           int selected);
