/* All that a screen is drawn from, and the parts that draw it. Drawing changes nothing. */
#ifndef UI_SCENE_H
#define UI_SCENE_H

#include "ui/canvas.h"
#include "ui/steps.h"

enum { FRAME_ROWS = 6 }; /* of a screen that are not its view, at most */

typedef enum {
    BADGE_PAUSED,
    BADGE_LIVE,
    BADGE_REPLAY,
    BADGE_REWIND,
    BADGE_SEEKING,
    BADGE_DONE
} Badge;

typedef enum { VIEW_DEQUES, VIEW_TIMELINE, VIEW_TREE, VIEW_STEALS, VIEW_REPORT, VIEW_COUNT } ViewId;

typedef struct {
    const Cursor *cursor;
    ViewId view;
    int zoom; /* of the timeline: how many times the whole run is halved */
    int row;  /* chosen in a list, or NOBODY to follow the cursor */
    Badge badge;
    double speed; /* events a second, or 0 for auto */
    double rate;  /* events a second while they are a blur, else 0 */
    double phase; /* of the latest event's animation: 1 is at rest */
    Selection selection;
    int followed;       /* a worker, or NOBODY */
    const char *notice; /* or NULL */
    const char *typed;  /* at the prompt, or NULL */
    bool help;
    int help_scroll;
} Scene;

typedef struct {
    const char *name;
    void (*draw)(Pane pane, const Scene *scene);
    int (*rows)(
        const Cursor *cursor); /* that Up and Down move through; NULL if they choose a worker */
} View;

extern const View views[VIEW_COUNT];

/* A paused scene. */
Scene scene_at(const Cursor *cursor);

/* The event to point out, or NULL: there is none, or they pass too quickly. */
const Moment *scene_moment(const Scene *scene);

/* screen.c: the whole screen. */
void draw_screen(Pane pane, const Scene *scene);

/* deques.c: a card for each worker if that fits, else table.c: a row for each. */
void draw_deques(Pane pane, const Scene *scene);
void draw_table(Pane pane, const Scene *scene);

/* timeline.c, tree.c and steals.c */
void draw_timeline(Pane pane, const Scene *scene);
void draw_tree(Pane pane, const Scene *scene);
void draw_steals(Pane pane, const Scene *scene);
int listed_steals(const Cursor *cursor);

/* queue.c */
bool has_one_queue(const Cursor *cursor);
void draw_shared_queue(Pane pane, const Scene *scene);
void draw_deadlock(Pane pane, const Scene *scene);

/* narration.c */
void draw_sentence(Pane pane, const Scene *scene);
void draw_log(Pane pane, const Scene *scene);
void draw_summary(Pane pane, const Scene *scene);

/* scrubber.c */
void draw_scrubber(Pane pane, const Scene *scene);

/* help.c */
void draw_help(Pane pane, int scroll);
int help_most_scroll(Pane pane);
void draw_hints(Pane pane, const Scene *scene);

#endif
