/* What keys and the mouse do. */
#ifndef UI_CONTROLS_H
#define UI_CONTROLS_H

#include "report/format.h"
#include "ui/dashboard.h"
#include "ui/playback.h"
#include "ui/scene.h"

typedef struct {
    const DashboardOptions *options;
    Tape *tape;
    Cursor *cursor;
    Playback playback;
    Selection selection;
    ViewId view;
    int zoom, row;
    bool help;
    int help_scroll;
    bool prompting;
    char typed[40];
    bool dragging;
    bool saving; /* the run goes ahead to its end, for the recording */
    bool quit;
    Phrase notice; /* about the last key, if it is not empty */
    double notice_seconds;
    Problem *failure; /* the first write that failed, if its text is not empty */
} Controls;

/* Takes the tape. */
void controls_begin(Controls *controls, Tape *tape, bool paused, double speed);

/* A code from terminal_key. */
void controls_key(Controls *controls, int key);

/* Tells of a recording that has just been finished, or has failed. True if there was news. */
bool controls_watch_recording(Controls *controls);

#endif
