/* All that a screen is drawn from, and the parts that draw it. Drawing changes nothing. */
#ifndef UI_VIEWS_SCENE_H
#define UI_VIEWS_SCENE_H

#include "lessons/slides.h"
#include "trace/output.h"
#include "ui/app/menu.h"
#include "ui/playback/steps.h"
#include "ui/terminal/canvas.h"

enum { FRAME_ROWS = 6 }; /* of a screen that are not its view, at most */

typedef enum {
    BADGE_PAUSED,
    BADGE_LIVE,
    BADGE_REPLAY,
    BADGE_REWIND,
    BADGE_SEEKING,
    BADGE_DONE
} Badge;

/* What has the keys, in front of the view. */
typedef enum {
    OVERLAY_NONE,
    OVERLAY_HELP,
    OVERLAY_GO_TO,
    OVERLAY_MENU,
    OVERLAY_VICTIM,
    OVERLAY_CONFIRM
} Overlay;

/* What the user has asked to see. */
typedef struct {
    ViewId view;
    int zoom; /* of the timeline: how many times the whole run is halved */
    int row;  /* chosen in a list, or NOBODY to follow the cursor */
    bool code, output;
    Overlay overlay;
    int help_scroll;
    char typed[40];
    Menu menu;
    int victim;
    Action asked; /* what is to be confirmed */
} Settings;

typedef struct {
    const Cursor *cursor;
    Settings settings;
    Badge badge;
    double speed; /* events a second, or 0 for auto */
    double rate;  /* events a second while they are a blur, else 0 */
    double phase; /* of the latest event's animation: 1 is at rest */
    Selection selection;
    int followed;       /* a worker, or NOBODY */
    const char *notice; /* or NULL */
    Talk talk;
    Output *output; /* a program's, or NULL */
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
void draw_workers(Pane pane, const Scene *scene);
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
void draw_notes(Pane pane, const Scene *scene);
void draw_summary(Pane pane, const Scene *scene);

/* scrubber.c */
void draw_scrubber(Pane pane, const Scene *scene);

/* code.c. The line of the heading's code that a worker is at, from 0; -1 if none. */
int code_line(const Cursor *cursor, unsigned worker);
void draw_code(Pane pane, const Scene *scene);

/* output.c: it takes the rows that it needs off the view. */
void draw_output(Pane *view, const Scene *scene);

/* inside.c */
void draw_inside(Pane pane, const Scene *scene);

/* lessons/panel.c. The pointer is false if it has nothing to point at. */
int panel_height(Pane pane, const Scene *scene);
void draw_panel(Pane pane, const Scene *scene);
bool draw_pointer(Pane view, const Scene *scene);

/* help.c */
void draw_help(Pane pane, int scroll, bool in_lesson);
int help_most_scroll(Pane pane, bool in_lesson);

#endif
