#include "ui/keys.h"

#include "trace/problem.h"

#include <curses.h>

enum { ESCAPE = 27 };

const KeyLine key_lines[] = {
    {"space", "pause, resume", "space", "pause", {{ACTION_PAUSE, {' '}}}},
    {"→ ← or l h",
     "one event forward, back",
     "←→",
     "step",
     {{ACTION_FORWARD, {KEY_RIGHT, 'l', KEY_NPAGE}}, {ACTION_BACK, {KEY_LEFT, 'h', KEY_PPAGE}}}},
    {"n N",
     "next, previous steal",
     "n",
     "next steal",
     {{ACTION_NEXT_STEAL, {'n'}}, {ACTION_LAST_STEAL, {'N'}}}},
    {"m M",
     "next, previous miss",
     NULL,
     NULL,
     {{ACTION_NEXT_MISS, {'m'}}, {ACTION_LAST_MISS, {'M'}}}},
    {"f F",
     "next, previous failure, cancellation or deadlock",
     NULL,
     NULL,
     {{ACTION_NEXT_FAILURE, {'f'}}, {ACTION_LAST_FAILURE, {'F'}}}},
    {"i I",
     "next, previous idle worker going to sleep",
     NULL,
     NULL,
     {{ACTION_NEXT_IDLE, {'i'}}, {ACTION_LAST_IDLE, {'I'}}}},
    {". ,",
     "the selected worker's next, previous event",
     NULL,
     NULL,
     {{ACTION_WORKER_FORWARD, {'.'}}, {ACTION_WORKER_BACK, {','}}}},
    {"Home End or g G",
     "go to the start; run to the end",
     NULL,
     NULL,
     {{ACTION_START, {KEY_HOME, KEY_FIND, 'g'}}, {ACTION_END, {KEY_END, KEY_SELECT, 'G'}}}},
    {"+ -",
     "faster, slower",
     "+-",
     "speed",
     {{ACTION_FASTER, {'+', '='}}, {ACTION_SLOWER, {'-', '_'}}}},
    {":", "go to an event number, a time or a percentage", ":", "go to", {{ACTION_GO_TO, {':'}}}},
    {"a v",
     "auto speed; play in reverse",
     NULL,
     NULL,
     {{ACTION_AUTO, {'a'}}, {ACTION_REVERSE, {'v'}}}},
    {"↑ ↓",
     "select a worker",
     NULL,
     NULL,
     {{ACTION_SELECT_UP, {KEY_UP, 'k'}}, {ACTION_SELECT_DOWN, {KEY_DOWN, 'j'}}}},
    {"] [",
     "select that worker's next, previous task",
     NULL,
     NULL,
     {{ACTION_NEXT_TASK, {']'}}, {ACTION_LAST_TASK, {'['}}}},
    {"p x",
     "go to the task's push; to its steal or pop",
     NULL,
     NULL,
     {{ACTION_TASK_PUSH, {'p'}}, {ACTION_TASK_STEAL, {'x'}}}},
    {"b e",
     "go to where it begins, ends",
     NULL,
     NULL,
     {{ACTION_TASK_BEGIN, {'b'}}, {ACTION_TASK_END, {'e'}}}},
    {"s r", "save the run; restart", "s", "save", {{ACTION_SAVE, {'s'}}, {ACTION_RESTART, {'r'}}}},
    {"w W",
     "restart with a worker more, fewer",
     "wW",
     "workers",
     {{ACTION_MORE_WORKERS, {'w'}}, {ACTION_FEWER_WORKERS, {'W'}}}},
    {"t T",
     "restart with the threshold doubled, halved",
     "tT",
     "threshold",
     {{ACTION_DOUBLE_THRESHOLD, {'t'}}, {ACTION_HALVE_THRESHOLD, {'T'}}}},
    {"Esc", "close the help; select nothing", NULL, NULL, {{ACTION_CLOSE, {ESCAPE}}}},
    {"? or F1", "help", "?", "help", {{ACTION_HELP, {'?', KEY_F(1)}}}},
    {"q", "quit", "q", "quit", {{ACTION_QUIT, {'q', 'Q'}}}},
};

const size_t key_line_count = COUNT_OF(key_lines);

Action key_action(int code) {
    for (const KeyLine *line = key_lines; code && line < key_lines + key_line_count; line++) {
        for (size_t i = 0; i < COUNT_OF(line->bound); i++) {
            for (size_t k = 0; k < COUNT_OF(line->bound[i].codes); k++) {
                if (line->bound[i].codes[k] == code)
                    return line->bound[i].action;
            }
        }
    }
    return ACTION_NONE;
}
