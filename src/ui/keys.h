/* What each key does. The help and the hints on the screen are made from this table. */
#ifndef UI_KEYS_H
#define UI_KEYS_H

#include <stddef.h>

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

extern const KeyLine key_lines[];
extern const size_t key_line_count;

Action key_action(int code);

#endif
