/* How the screens start runs. The command line supplies the means. */
#ifndef UI_APP_LAUNCHER_H
#define UI_APP_LAUNCHER_H

#include "model/steering.h"
#include "ui/app/words.h"

/* How a new run differs from an old one. Zero changes nothing, and steers nothing. */
typedef struct {
    int workers;   /* more, or fewer */
    int threshold; /* doubled if positive, halved if negative */
    const char *workload, *scheduler, *clock;
    const Steering *steering;
} Change;

typedef struct {
    Tape *(*start)(const void *context, const Heading *like, Change change, Problem *problem);
    const void *context;
    NameOf workload_name, workload_summary;
    bool runs_programs; /* else workloads: a recording never gets to name a program to run */
} Launcher;

/* Starts a tape's run again, to be the same up to a choice and then follow that. */
Tape *launch_branch(const Launcher *launcher, const Tape *tape, Choice choice, Problem *problem);

/* On the open terminal, takes in events until there are `count` or the run is over. False if the
 * user would rather not wait. Other keys are kept for afterwards. */
bool await_events(Tape *tape, uint64_t count);

/* Asks a program to end, and likewise waits. If the user gives up, it is killed. False if a signal
 * has come for wsviz, with the program still running. */
bool await_program_end(Tape *tape);

#endif
