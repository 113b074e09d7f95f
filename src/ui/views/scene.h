/* All that a screen is drawn from. Drawing changes nothing. */
#pragma once

#include "model/steering.h"
#include "report/sentence.h"
#include "trace/output.h"
#include "ui/playback/steps.h"
#include "ui/views/view.h"

enum { FRAME_ROWS = 6 }; /* of a screen that are not its view, at most */

typedef enum {
    BADGE_PAUSED,
    BADGE_LIVE,
    BADGE_REPLAY,
    BADGE_REWIND,
    BADGE_SEEKING,
    BADGE_DONE
} Badge;

/* What a lesson adds to the screen. */
typedef struct {
    void *lesson; /* the lesson's own state; NULL outside a lesson */
    void (*draw_panel)(Pane *screen, const Scene *scene); /* it takes rows off the bottom */
    void (*draw_pointer)(Pane view, const Scene *scene);  /* over the finished view */
} Commentary;

struct Scene {
    const Cursor *cursor;
    Settings settings;
    Badge badge;
    double speed; /* events a second, or 0 for auto */
    double rate;  /* events a second if they pass too quickly to be told one by one, else 0 */
    double phase; /* of the latest event's animation: 1 is at rest */
    Selection selection;
    int followed;       /* the worker that auto speed is following, or NOBODY */
    int victim;         /* the worker that the user is choosing to have robbed, or NOBODY */
    Sentence prompt;    /* an overlay's question, if `why` is not NULL */
    const char *notice; /* or NULL */
    Commentary commentary;
    Output *output; /* a program's, or NULL */
};

/* A paused scene. */
Scene scene_at(const Cursor *cursor);

/* The event to point out, or NULL: there is none, or they pass too quickly. */
const Moment *scene_moment(const Scene *scene);

void draw_screen(Pane pane, const Scene *scene);
