/* What keys and the mouse do. */
#ifndef UI_APP_CONTROLS_H
#define UI_APP_CONTROLS_H

#include "ui/app/dashboard.h"
#include "ui/playback/playback.h"
#include "ui/views/scene.h"

typedef struct {
    const Launcher *launcher;
    Tape *tape;
    Cursor *cursor;
    unsigned tape_restarts; /* when the cursor was made */
    Playback playback;
    Settings settings;
    Selection selection;
    Talk talk;
    double flourish;       /* seconds left of a jump's animation */
    Output *output;        /* a program's, or NULL */
    uint64_t output_drawn; /* in bytes */
    bool may_steer;        /* a program, which runs again at each choice */
    bool dragging;
    bool saving;  /* the run goes ahead to its end, for the recording */
    bool records; /* the tape's file is to follow the run as it is steered */
    Leaving leaving;
    Phrase notice; /* about the last key, if it is not empty */
    double notice_seconds;
    Problem *failure; /* the first write that failed, if its text is not empty */
} Controls;

#define FLOURISH_SECONDS 0.5

/* A code from terminal_key. */
void controls_key(Controls *controls, int key);
void controls_act(Controls *controls, Action action);
void controls_tell(Controls *controls, Phrase notice);

/* ---- restarts.c: whatever changes or keeps the run ---- */

/* Puts a tape on screen. It frees the last one, unless that is a lesson's. */
void controls_show(Controls *controls, Tape *tape, bool paused);
void controls_restart(Controls *controls, Change change);
void controls_save(Controls *controls);

/* After the tape has been pumped: starts afresh if it has. */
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

/* Asks whom the selected worker is to rob, and takes the answer. */
void ask_victim(Controls *controls);
void choose_victim(Controls *controls, Action action);

/* ---- mouse.c ---- */

void use_mouse(Controls *controls);

/* ---- lessons/turning.c ---- */

void turn_to(Controls *controls, unsigned page);

/* False if the key means no more in a lesson than it does elsewhere. */
bool lesson_key(Controls *controls, int key);

#endif
