/* A view fills the middle of the screen. Each is one record of operations, in a file of its own. */
#pragma once

#include "model/cursor.h"
#include "ui/terminal/keys.h"

typedef enum { VIEW_DEQUES, VIEW_TIMELINE, VIEW_TREE, VIEW_STEALS, VIEW_REPORT, VIEW_COUNT } ViewId;

/* What the user has asked to see. */
typedef struct {
    ViewId view;
    int zoom; /* of the timeline: how many times the whole run is halved */
    int row;  /* chosen in a list, or NOBODY to follow the cursor */
    bool code, output;
} Settings;

typedef struct Scene Scene;

/* All but `name` and `draw` may be NULL. */
typedef struct {
    const char *name;
    void (*draw)(Pane pane, const Scene *scene);

    /* Takes the view's own keys, whichever view is showing. If it returns true, the view is shown.
     */
    bool (*act)(Settings *settings, const Cursor *cursor, Action action);

    /* The row that Up or Down leads to, in a view `height` rows high. Without this, those keys
     * select a worker. */
    int (*move_row)(const Cursor *cursor, int row, int by, int height);

    /* The position that Enter jumps to from a row, or 0. Without this, Enter moves a worker. */
    uint64_t (*destination)(const Cursor *cursor, int row);
} View;

extern const View deques_view, timeline_view, tree_view, steals_view, report_view;
extern const View *const views[VIEW_COUNT];

/* Views mark where they draw these, so that a lesson can point at one. */
typedef enum {
    LANDMARK_NONE,
    LANDMARK_STATUS,       /* the word for what a worker is doing */
    LANDMARK_HEAD_TASK,    /* the label of a deque's newest task */
    LANDMARK_TAIL_TASK,    /* and of its oldest */
    LANDMARK_GAP,          /* where a task was until it was popped or stolen */
    LANDMARK_TAIL,         /* the name of that end of a deque */
    LANDMARK_WAITS_FOR,    /* in the card of a joiner that has no deque */
    LANDMARK_QUEUE_ORDER,  /* in the shared queue's title */
    LANDMARK_HEAD_SLOT,    /* inside a deque */
    LANDMARK_CURRENT_LINE, /* of the code */
    LANDMARK_NEXT_LINE,
    LANDMARK_JOINING_TASK, /* on the stack beside the code */
    LANDMARK_ROOT,         /* of the tree */
    LANDMARK_ROOT_RESULT,
    LANDMARK_FINDING, /* the first, in the report */
} Landmark;
