/* The process of a run: starting it, signalling it and learning how it ended. */
#ifndef TRACE_CHILD_H
#define TRACE_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

enum { INHERIT = -1, STREAMS = 3 };

typedef struct {
    char *const *arguments; /* the program first, NULL last */
    char *const *variables; /* NAME=VALUE, to set for it; NULL last */
    int streams[STREAMS];   /* what its standard ones are to be, or INHERIT */
    bool detached;          /* from the terminal; signals then go to all that it starts */
} Recipe;

typedef struct {
    pid_t pid;
    bool detached, ended;
    int status; /* as waitpid gives it */
} Child;

/* The child also gets `variable`, and inherits `kept`. Returns 0 or an errno. */
int child_start(Child *child, const Recipe *recipe, char *variable, int kept);
void child_signal(const Child *child, int number);

/* Never waits. */
bool child_has_ended(Child *child);

/* Asks it to end, and after so many milliseconds makes it. */
void child_stop(Child *child, int patience);

/* Once it has ended: its status as a shell would give it. */
int child_exit_status(const Child *child);

#endif
