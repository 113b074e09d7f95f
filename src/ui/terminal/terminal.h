/* The terminal, through ncurses. It is restored on every way out that a process can see coming. */
#pragma once

#include "base/problem.h"
#include "ui/terminal/canvas.h"

/* False if this terminal cannot show a dashboard. */
bool terminal_open(bool mouse, Problem *problem);
void terminal_close(void);

/* A blank canvas the size of the screen, and then its showing. */
Pane terminal_canvas(void);
void terminal_show(void);

/* A canvas with what is on the screen, to draw over. */
Pane terminal_canvas_as_shown(void);

/* Waits for a key, a resize, a signal or `bell`, which may be -1. Negative seconds are for ever. */
void terminal_wait(double seconds, int bell);

/* The next key's code, with KEY_RESIZE among them; 0 if there is none. */
int terminal_key(void);
void terminal_put_back(int key);

/* For a screen that is one list: waits as terminal_wait does for a key, and returns it or 0. The
 * wheel comes as Up and Down, and a click on a hint as its key. A click on a row is an Enter that
 * sets `row` first. */
int terminal_next_key(double seconds, int *row);

typedef enum {
    MOUSE_NOTHING,
    MOUSE_PRESS,
    MOUSE_MOVE,
    MOUSE_RELEASE,
    MOUSE_UP,
    MOUSE_DOWN
} MouseKind;

typedef struct {
    MouseKind kind;
    int x, y;
} Mouse;

/* After KEY_MOUSE. */
Mouse terminal_mouse(void);

/* On the screen as last shown; NULL if there is none. `kinds` is a set of bits. */
const Spot *terminal_spot_at(int x, int y, unsigned kinds);
const Spot *terminal_spot_of(SpotKind kind);

/* The signal that has asked wsviz to stop, or 0. A terminal that has gone counts as SIGHUP. */
int terminal_stop_signal(void);
