/* What keys and the mouse do. */
#pragma once

#include "ui/app/dashboard.h"
#include "ui/playback/playback.h"

typedef struct Overlay Overlay;

typedef enum { MENU_WORKLOAD, MENU_SCHEDULER, MENU_CLOCK, MENU_ROWS } MenuRow;

typedef struct {
    MenuRow row;
    int chosen[MENU_ROWS];
} Menu;

/* Emptied whenever an overlay opens. */
typedef struct {
    int scroll;
    char typed[40];
} OverlayInput;

struct Controls {
    const Launcher *launcher;
    Tape *tape;
    Cursor *cursor;
    unsigned tape_restarts; /* when the cursor was made */
    Playback playback;
    Settings settings;
    Selection selection;
    const Guide *guide;    /* a lesson's, or NULL */
    const Tape *borrowed;  /* the lesson's own tape, which the dashboard must not free */
    double animation;      /* seconds left of animating a move that a key made */
    Output *output;        /* a program's, or NULL */
    uint64_t output_drawn; /* in bytes */
    bool may_steer;        /* the user has agreed that the program runs again at each choice */
    bool dragging;
    bool saving;  /* the run goes ahead to its end, for the recording */
    bool records; /* the tape's file is to follow the run as it is steered */
    Leaving leaving;
    Phrase notice; /* about the last key, if it is not empty */
    double notice_seconds;
    Problem *failure; /* the first write that failed, if its text is not empty */

    const Overlay *overlay; /* the open one, or NULL. The overlays keep their state below */
    OverlayInput input;
    Menu menu;
    int victim;
    Action asked; /* what is to be confirmed */
};

#define ANIMATION_SECONDS 0.5

/* A code from terminal_key. */
void controls_key(Controls *controls, int key);

/* Offers the action to the open overlay, checks that it is allowed, and then performs it. */
void controls_act(Controls *controls, Action action);
void controls_perform(Controls *controls, Action action);

/* Draws the scene, with the open overlay if there is one. */
void controls_draw(const Controls *controls, Scene *scene, Pane screen);

/* Shows a notice for a few seconds. */
void controls_tell(Controls *controls, Phrase notice);

/* ---- restarts.c: whatever changes or keeps the run ---- */

/* Puts a tape on screen. It frees the last one, unless that is a lesson's. */
void controls_show(Controls *controls, Tape *tape, bool paused);
void controls_restart(Controls *controls, Change change);

/* Starts a recording unless there is one, and returns what to tell the user. */
Phrase controls_save(Controls *controls);

/* After the tape has been pumped: if it now follows another process, makes a new cursor. */
void controls_follow_tape(Controls *controls);

/* Ends the run if it is a program's, since two at once could fight over its files. False if it is
 * still running. */
bool controls_end_program(Controls *controls);

/* False if the action would stop or repeat a program: it is then refused, or the user is asked. */
bool controls_may(Controls *controls, Action action);

/* Tells of a recording that has just been finished, or has failed. True if there was news. */
bool controls_watch_recording(Controls *controls);

/* ---- steer.c ---- */

void steer_worker(Controls *controls, int victim);
void steer_inside(Controls *controls);

/* ---- mouse.c ---- */

void use_mouse(Controls *controls);
