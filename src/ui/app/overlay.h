/* An overlay takes the keys from the view until it closes, and playback waits meanwhile. Enter, Esc
 * and q close any overlay. */
#pragma once

#include "ui/app/controls.h"
#include "ui/terminal/terminal.h"

/* Each operation may be NULL. Those that take input return false to pass it on. */
struct Overlay {
    Action opener;
    bool hides_hints;                 /* a click on a hint then only closes it */
    bool (*open)(Controls *controls); /* false if it cannot open now */

    void (*prompt)(Scene *scene,
                   const Controls *controls);            /* adds to the scene before it is drawn */
    void (*draw)(Pane screen, const Controls *controls); /* over the finished screen */

    bool (*key)(Controls *controls, int key); /* before the key is taken for an action */
    bool (*act)(Controls *controls, Action action);
    bool (*click)(Controls *controls, Mouse mouse);
};

extern const Overlay help_overlay, menu_overlay, confirm_overlay, victim_overlay;

/* All of them, and then NULL. */
extern const Overlay *const overlays[];
