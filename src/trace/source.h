/* Where a tape's events come from while they are still coming. A source is this record of
 * operations, as the first member of a struct of its own. run.c is one. */
#pragma once

#include "trace/heading.h"
#include "trace/texts.h"

typedef struct Source Source;

struct Source {
    /* Takes up to `most` events, and adds the texts that they use. It never waits, but returns 0
     * when the caller should. */
    size_t (*read)(Source *source, Event *events, size_t most);
    /* The reader wants no more events, for this reason. */
    void (*reject)(Source *source, const char *why);
    /* Stops the source if it is still going, frees it, and says how it ended. */
    Outcome (*finish)(Source *source, bool had_tasks);
    /* Sends a signal or, given 0, notes that the terminal has. Only for a run with side effects. */
    void (*interrupt)(Source *source, int number);
    /* Only as the answer to `asks_to_start_over`: whether the reader drops all that it has read. */
    void (*start_over)(Source *source, bool agreed);

    /* Set by the source. */
    int wakeup;   /* a descriptor, or -1: readable at the end, or when many events are waiting */
    bool is_over; /* it has given all that there will be */
    bool is_provisional;     /* it may yet ask to start over */
    bool asks_to_start_over; /* it has other events to give in place of those so far */

    /* The reader's, for the source to add to. */
    Heading *heading;
    Texts *texts;
    Notes *notes;
};
