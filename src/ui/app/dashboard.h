/* The dashboard: reads keys, takes in the run's events, moves the cursor and draws. */
#pragma once

#include "ui/app/launcher.h"
#include "ui/views/scene.h"

typedef struct {
    const Launcher *launcher;
    bool paused;
    uint64_t start; /* a position */
    double speed;   /* events a second, or 0 for auto */
} DashboardOptions;

/* Shows a tape on the open terminal, until the user quits or a signal comes. Restarts replace the
 * tape; the caller frees the last one. False if a recording could not be written. */
bool dashboard_show(Tape **tape, const DashboardOptions *options, Problem *problem);

/* How the user left. */
typedef enum { LEAVE_NOT, LEAVE_QUIT, LEAVE_BACK, LEAVE_FORWARD } Leaving;

typedef struct Controls Controls;

/* How a lesson leads the dashboard. */
typedef struct {
    Commentary commentary;
    void (*begin)(Controls *controls);        /* it puts the first tape on screen */
    bool (*key)(Controls *controls, int key); /* false to leave the key to the dashboard */
} Guide;

/* Shows what a guide chooses, until the user leaves or a signal comes. */
Leaving dashboard_teach(const Guide *guide, const Launcher *launcher);
