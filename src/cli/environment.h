/* The variables that have a user's program load wsviz's adapters. */
#ifndef CLI_ENVIRONMENT_H
#define CLI_ENVIRONMENT_H

#include "trace/texts.h"

enum { MOST_VARIABLES = 8 };

typedef struct {
    char *items[MOST_VARIABLES + 1]; /* NAME=VALUE, and then NULL */
    size_t count;
} Environment;

/* `workers`, unless 0, is for pools that the program leaves at their default size. The adapters are
 * looked for near `wsviz`, unless that is NULL. If they cannot be used, a note says so. */
Environment environment_for(unsigned workers, const char *wsviz, Notes *notes);
void environment_free(Environment *environment);

#endif
