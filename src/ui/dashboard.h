/* The dashboard: reads keys, takes in the run's events, moves the cursor and draws. */
#ifndef UI_DASHBOARD_H
#define UI_DASHBOARD_H

#include "model/tape.h"
#include "ui/keys.h"

typedef struct {
    bool paused;
    uint64_t start; /* a position */
    double speed;   /* events a second, or 0 for auto */
    /* Starts the run again, changed as one of the restarting actions asks. */
    Tape *(*restart)(void *context, Action action, Problem *problem);
    void *context;
} DashboardOptions;

/* Shows a tape on the open terminal, until the user quits or a signal comes. Restarts replace the
 * tape; the caller frees the last one. False if a recording could not be written. */
bool dashboard_show(Tape **tape, const DashboardOptions *options, Problem *problem);

#endif
