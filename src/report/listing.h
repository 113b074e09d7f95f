/* A workload's pseudocode, and which line of it a worker is at. A run carries its code as plain
 * text, so the words in a line are all that says what the line does. */
#pragma once

#include "model/state.h"

enum { MAX_CODE_LINES = 16, NO_LINE = -1 };

typedef struct {
    struct {
        const char *text; /* not terminated */
        int length;
    } lines[MAX_CODE_LINES];
    int count;
} Listing;

/* `code` must outlive the listing. */
Listing listing_of(const char *code);

/* From 0, or NO_LINE. */
int listing_line(const Listing *listing, const State *state, unsigned worker);
