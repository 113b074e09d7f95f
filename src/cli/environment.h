/* The variables that have a user's program load wsviz's adapters. */
#ifndef CLI_ENVIRONMENT_H
#define CLI_ENVIRONMENT_H

#include "trace/texts.h"

enum { MOST_VARIABLES = 8 };

/* It starts zeroed. */
typedef struct {
    char *items[MOST_VARIABLES + 1]; /* NAME=VALUE, and then NULL */
    size_t count;
} Environment;

/* `wsviz` is the path of wsviz itself, near which they are. If they cannot be used, a note says so.
 */
void environment_add_adapters(Environment *environment, const char *wsviz, Notes *notes);

/* For pools that the program leaves at their default size. */
void environment_add_workers(Environment *environment, unsigned workers);

void environment_free(Environment *environment);

#endif
