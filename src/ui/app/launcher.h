/* How the screens start runs. The command line supplies the means. */
#pragma once

#include "model/steering.h"
#include "trace/output.h"
#include "ui/app/words.h"

/* How a new run differs from an old one. Zero changes nothing, and steers nothing. */
typedef struct {
    int workers;   /* more, or fewer */
    int threshold; /* doubled if positive, halved if negative */
    const Steering *steering;
    bool from_menu;  /* it sets the next three */
    size_t workload; /* an index for workload_name */
    Scheduler scheduler;
    Clock clock;
} Change;

typedef struct Launcher {
    const char *wsviz; /* the path of wsviz itself */
    Output *output;    /* where a program's output goes; NULL for wsviz's own streams */
    /* Starts a workload, from arguments such as "sum -w 2". */
    Tape *(*start)(const struct Launcher *launcher, const char *arguments, Problem *problem);
    Tape *(*restart)(const struct Launcher *launcher, const Tape *old, Change change,
                     Problem *problem);
    NameOf workload_name, workload_summary;
} Launcher;

/* Starts a tape's run again, to be the same up to a choice and then follow that. */
Tape *launch_branch(const Launcher *launcher, const Tape *tape, Choice choice, Problem *problem);

/* On the open terminal, takes in events until there are `count` or the run is over. False if the
 * user would rather not wait. Other keys are kept for afterwards. */
bool await_events(Tape *tape, uint64_t count);

/* Asks a program to end, and likewise waits. If the user gives up, it is killed. False if a signal
 * has come for wsviz, with the program still running. */
bool await_program_end(Tape *tape);
