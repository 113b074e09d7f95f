/* The process of a run: starting it, signalling it and learning how it ended. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum { INHERIT = -1, STREAMS = 3 };

typedef struct {
    char *const *arguments; /* the program first, NULL last */
    char *const *variables; /* NAME=VALUE, to set for it; NULL last */
    int streams[STREAMS];   /* what its standard ones are to be, or INHERIT */
    bool detached;          /* from the terminal; signals then go to all that it starts */
    bool adopted; /* the viewer adopts its orphans, and passes on signals that it has no use for */
} Recipe;

/* A thread waits for it, so it must stay where it is until child_finish. */
typedef struct {
    int socket; /* which it inherits; an empty line is written there when it ends */
    pid_t pid;
    pthread_t waiter;
    pid_t signalled;        /* for kill: its own id, or its group's */
    pid_t awaited;          /* for waitpid: its own id, or -1 to reap its orphans too */
    bool owns_all_children; /* any other child of the viewer is an orphan of this one */
    atomic_bool ended;
    int status;        /* as waitpid gives it */
    uint64_t lifetime; /* in nanoseconds */
} Child;

/* Given a child with its socket set. It also gets `variable`. Returns 0 or an errno. */
int child_start(Child *child, const Recipe *recipe, char *variable);
void child_signal(const Child *child, int number);

/* Kills it if it is alive, and waits until it has gone. */
void child_finish(Child *child);

/* Once it has ended: its status as a shell would give it. */
int child_exit_status(const Child *child);

/* Whether it is known that some process that it started has outlived it. */
bool child_left_orphans(const Child *child);
