/* What each key does. The help and the hints on the screen are made from this table. */
#pragma once

#include "ui/terminal/canvas.h"

typedef enum {
    ACTION_NONE,
    ACTION_PAUSE,
    ACTION_FORWARD,
    ACTION_BACK,
    ACTION_NEXT_STEAL,
    ACTION_LAST_STEAL,
    ACTION_WORKER_FORWARD,
    ACTION_WORKER_BACK,
    ACTION_NEXT_MISS,
    ACTION_LAST_MISS,
    ACTION_NEXT_FAILURE,
    ACTION_LAST_FAILURE,
    ACTION_NEXT_IDLE,
    ACTION_LAST_IDLE,
    ACTION_GO_TO,
    ACTION_REVERSE,
    ACTION_NEXT_TASK,
    ACTION_LAST_TASK,
    ACTION_TASK_PUSH,
    ACTION_TASK_STEAL,
    ACTION_TASK_BEGIN,
    ACTION_TASK_END,
    ACTION_SAVE,
    ACTION_NEXT_VIEW,
    ACTION_LAST_VIEW,
    ACTION_VIEW, /* the one that the key numbers */
    ACTION_ZOOM_IN,
    ACTION_ZOOM_OUT,
    ACTION_ENTER,
    ACTION_ROB,
    ACTION_INSIDE,
    ACTION_CODE,
    ACTION_MENU,
    ACTION_OUTPUT,
    ACTION_ANSWER, /* the one that the key numbers */
    ACTION_RACE,
    ACTION_START,
    ACTION_END,
    ACTION_FASTER,
    ACTION_SLOWER,
    ACTION_AUTO,
    ACTION_SELECT_UP,
    ACTION_SELECT_DOWN,
    ACTION_RESTART,
    ACTION_MORE_WORKERS,
    ACTION_FEWER_WORKERS,
    ACTION_DOUBLE_THRESHOLD,
    ACTION_HALVE_THRESHOLD,
    ACTION_CLOSE,
    ACTION_HELP,
    ACTION_QUIT,
} Action;

/* A line of the help: one action, or two that go together. */
typedef struct {
    const char *keys; /* as the help names them */
    const char *help;
    const char *hint_keys, *hint; /* for the bottom line, if it belongs there */
    struct {
        Action action;
        int codes[5]; /* from getch */
    } bound[2];
} KeyLine;

typedef struct {
    const KeyLine *lines;
    size_t count;
} KeyMap;

enum { LAST_LINES = 2 }; /* of a map, whose hints are always shown: as a rule, help and quit */

/* A lesson's keys come before the dashboard's. */
extern const KeyMap dashboard_keys, lesson_keys, course_keys, menu_keys, comparison_keys, race_keys,
    confirm_keys;

Action key_action(const KeyMap *map, int code);

/* A line of hints, each of which can be clicked. `still` turns "pause" into "play". */
void draw_hints(Pane pane, const KeyMap *map, bool still);
