/* A workload's pseudocode, and which line of it a worker is at. A run carries its code as plain
 * text, so the words in a line are all that says what the line does. */
#ifndef REPORT_LISTING_H
#define REPORT_LISTING_H

#include "model/state.h"

enum { MAX_CODE_LINES = 16, NO_LINE = -1 };

typedef enum { VERB_FORK, VERB_JOIN, VERB_CANCEL, VERB_RETURN, VERB_COUNT } Verb;

typedef struct {
    struct {
        const char *text; /* not terminated */
        int length;
    } lines[MAX_CODE_LINES];
    int count;
    struct {
        uint8_t lines[MAX_CODE_LINES], count;
    } with[VERB_COUNT]; /* the lines that do each thing, in order */
} Listing;

/* `code` must outlive the listing. */
Listing listing_of(const char *code);

/* From 0, or NO_LINE. */
int listing_line(const Listing *listing, const State *state, unsigned worker);

#endif
