#include "ui/terminal/keys.h"

#include "base/problem.h"

#include <curses.h>

enum { ESCAPE = 27 };

// clang-format off
#define ENTER '\n', '\r', KEY_ENTER
#define HELP_LINE {"? or F1", "help", "?", "help", {{ACTION_HELP, {'?', KEY_F(1)}}}}
#define QUIT_LINE(hint) {"q", hint, "q", hint, {{ACTION_QUIT, {'q', 'Q'}}}}
#define UP_AND_DOWN {{ACTION_SELECT_UP, {KEY_UP, 'k'}}, {ACTION_SELECT_DOWN, {KEY_DOWN, 'j'}}}
#define LEFT_AND_RIGHT \
    {{ACTION_FORWARD, {KEY_RIGHT, 'l', KEY_NPAGE}}, {ACTION_BACK, {KEY_LEFT, 'h', KEY_PPAGE}}}
#define HOME_AND_END \
    {{ACTION_START, {KEY_HOME, KEY_FIND, 'g'}}, {ACTION_END, {KEY_END, KEY_SELECT, 'G'}}}

static const KeyLine dashboard_lines[] = {
    {"space", "pause, resume", "space", "pause", {{ACTION_PAUSE, {' '}}}},
    {"→ ← or l h", "one event forward, back", "←→", "step", LEFT_AND_RIGHT},
    {"n N", "next, previous steal", "n", "next steal",
     {{ACTION_NEXT_STEAL, {'n'}}, {ACTION_LAST_STEAL, {'N'}}}},
    {"Home End or g G", "go to the start; run to the end", .bound = HOME_AND_END},
    {"+ -", "faster, slower", "+-", "speed",
     {{ACTION_FASTER, {'+', '='}}, {ACTION_SLOWER, {'-', '_'}}}},
    {"a v", "auto speed; play in reverse", .bound = {{ACTION_AUTO, {'a'}}, {ACTION_REVERSE, {'v'}}}},
    {"Tab Shift-Tab", "next, previous view", "tab", "view",
     {{ACTION_NEXT_VIEW, {'\t'}}, {ACTION_LAST_VIEW, {KEY_BTAB}}}},
    {"1 to 5", "deques, timeline, tree, steals, report",
     .bound = {{ACTION_VIEW, {'1', '2', '3', '4', '5'}}}},
    {"o", "menu: another workload, scheduler or clock", "o", "menu", {{ACTION_MENU, {'o'}}}},
    {"c", "show the code and the stack of joins", "c", "code", {{ACTION_CODE, {'c'}}}},
    {"O", "show more, or less, of a program's output", .bound = {{ACTION_OUTPUT, {'O'}}}},
    {"↑ ↓", "select a worker, or a row of a list", .bound = UP_AND_DOWN},
    {"Enter", "make that worker move next; jump to that steal", .bound = {{ACTION_ENTER, {ENTER}}}},
    {"R", "choose whom that worker robs", .bound = {{ACTION_ROB, {'R'}}}},
    {"d", "step inside the deques, load by store; come out", "d", "inside", {{ACTION_INSIDE, {'d'}}}},
    {":", "go to an event number, a time or a percentage", ":", "go to", {{ACTION_GO_TO, {':'}}}},
    {"m M", "next, previous miss", .bound = {{ACTION_NEXT_MISS, {'m'}}, {ACTION_LAST_MISS, {'M'}}}},
    {"f F", "next, previous failure, cancellation or deadlock",
     .bound = {{ACTION_NEXT_FAILURE, {'f'}}, {ACTION_LAST_FAILURE, {'F'}}}},
    {"i I", "next, previous idle worker going to sleep",
     .bound = {{ACTION_NEXT_IDLE, {'i'}}, {ACTION_LAST_IDLE, {'I'}}}},
    {". ,", "the selected worker's next, previous event",
     .bound = {{ACTION_WORKER_FORWARD, {'.'}}, {ACTION_WORKER_BACK, {','}}}},
    {"] [", "select that worker's next, previous task",
     .bound = {{ACTION_NEXT_TASK, {']'}}, {ACTION_LAST_TASK, {'['}}}},
    {"p x", "go to the task's push; to its steal or pop",
     .bound = {{ACTION_TASK_PUSH, {'p'}}, {ACTION_TASK_STEAL, {'x'}}}},
    {"b e", "go to where it begins, ends",
     .bound = {{ACTION_TASK_BEGIN, {'b'}}, {ACTION_TASK_END, {'e'}}}},
    {"z Z", "zoom the timeline in, out", .bound = {{ACTION_ZOOM_IN, {'z'}}, {ACTION_ZOOM_OUT, {'Z'}}}},
    {"s r", "save the run; restart", "s", "save", {{ACTION_SAVE, {'s'}}, {ACTION_RESTART, {'r'}}}},
    {"w W", "restart with a worker more, fewer", "wW", "workers",
     {{ACTION_MORE_WORKERS, {'w'}}, {ACTION_FEWER_WORKERS, {'W'}}}},
    {"t T", "restart with the threshold doubled, halved", "tT", "threshold",
     {{ACTION_DOUBLE_THRESHOLD, {'t'}}, {ACTION_HALVE_THRESHOLD, {'T'}}}},
    {"Esc", "close the help or a menu; select nothing", .bound = {{ACTION_CLOSE, {ESCAPE}}}},
    HELP_LINE,
    QUIT_LINE("quit"),
};

static const KeyLine lesson_lines[] = {
    {"→ PgDn space", "the lesson's next page", "→", "next",
     {{ACTION_FORWARD, {KEY_RIGHT, KEY_NPAGE, ' '}}}},
    {"← PgUp", "its previous page", "←", "back",
     {{ACTION_BACK, {KEY_LEFT, KEY_PPAGE, KEY_BACKSPACE}}}},
    {"1 2 3", "answer its question", .bound = {{ACTION_ANSWER, {'1', '2', '3'}}}},
    {"l h", "stray from the page, by one event forward, back", "l h", "one event"},
    {"r", "return to the page", .bound = {{ACTION_RESTART, {'r'}}}},
    {"Home End", "its first, last page",
     .bound = {{ACTION_START, {KEY_HOME, KEY_FIND}}, {ACTION_END, {KEY_END, KEY_SELECT}}}},
    {"Esc", "the menu of lessons", "Esc", "lessons", {{ACTION_CLOSE, {ESCAPE}}}},
    HELP_LINE,
    QUIT_LINE("quit"),
};

static const KeyLine course_lines[] = {
    {.hint_keys = "↑↓", "choose", UP_AND_DOWN},
    {.bound = {{ACTION_BACK, {KEY_PPAGE, KEY_LEFT}}}},
    {.hint_keys = "Enter", "begin", {{ACTION_ENTER, {ENTER}}, {ACTION_ENTER, {KEY_NPAGE, KEY_RIGHT, ' '}}}},
    QUIT_LINE("quit"),
};

static const KeyLine menu_lines[] = {
    {.hint_keys = "↑↓", "choose", UP_AND_DOWN},
    {.hint_keys = "←→", "change", LEFT_AND_RIGHT},
    {.hint_keys = "Enter", "run", {{ACTION_ENTER, {ENTER}}}},
    {.hint_keys = "Esc", "close", {{ACTION_CLOSE, {ESCAPE}}}},
};

static const KeyLine comparison_lines[] = {
    {.hint_keys = "↑↓", "choose", UP_AND_DOWN},
    {.bound = LEFT_AND_RIGHT},
    {.hint_keys = "Enter", "open that run", {{ACTION_ENTER, {ENTER}}}},
    {.hint_keys = "r", "race it", {{ACTION_RACE, {'r'}}}},
    QUIT_LINE("quit"),
};

static const KeyLine race_lines[] = {
    {.hint_keys = "space", "pause", {{ACTION_PAUSE, {' '}}}},
    {.hint_keys = "←→", "step", LEFT_AND_RIGHT},
    {.hint_keys = "Home End", "start, end", HOME_AND_END},
    {.bound = {{ACTION_QUIT, {ESCAPE}}}},
    {.hint_keys = "r", "again", {{ACTION_RESTART, {'r'}}}},
    QUIT_LINE("back"),
};

static const KeyLine confirm_lines[] = {
    {.hint_keys = "y", "yes", {{ACTION_ENTER, {'y', 'Y'}}}},
    {.hint_keys = "n", "no", {{ACTION_CLOSE, {'n', 'N'}}}},
};
// clang-format on

const KeyMap dashboard_keys = {dashboard_lines, COUNT_OF(dashboard_lines)};
const KeyMap lesson_keys = {lesson_lines, COUNT_OF(lesson_lines)};
const KeyMap course_keys = {course_lines, COUNT_OF(course_lines)};
const KeyMap menu_keys = {menu_lines, COUNT_OF(menu_lines)};
const KeyMap comparison_keys = {comparison_lines, COUNT_OF(comparison_lines)};
const KeyMap confirm_keys = {confirm_lines, COUNT_OF(confirm_lines)};
const KeyMap race_keys = {race_lines, COUNT_OF(race_lines)};

Action key_action(const KeyMap *map, int code) {
    for (const KeyLine *line = map->lines; code && line < map->lines + map->count; line++) {
        for (size_t i = 0; i < COUNT_OF(line->bound); i++) {
            for (size_t k = 0; k < COUNT_OF(line->bound[i].codes); k++) {
                if (line->bound[i].codes[k] == code)
                    return line->bound[i].action;
            }
        }
    }
    return ACTION_NONE;
}

static int hint_width(const KeyLine *line) {
    return line->hint ? text_width(line->hint_keys) + text_width(line->hint) + 3 : 0;
}

/* The last lines always have their place. The others have what is left, in order. */
void draw_hints(Pane pane, const KeyMap *map, bool still) {
    const KeyLine *always = map->lines + map->count - LAST_LINES;
    int spare = pane.width + 2 - hint_width(always) - hint_width(always + 1);
    int x = 0;
    for (const KeyLine *line = map->lines; line < map->lines + map->count; line++) {
        spare -= hint_width(line);
        if (!line->hint || (line < always && spare < 0))
            continue;
        const int end = put_text(pane, x, 0, bold(COLOUR_KEY), line->hint_keys);
        put_text(pane, end + 1, 0, plain(COLOUR_MUTED),
                 line->bound[0].action == ACTION_PAUSE && still ? "play" : line->hint);
        if (line->bound[0].action != ACTION_NONE)
            pane_mark(pane_part(pane, x, 0, hint_width(line) - 2, 1), SPOT_KEY,
                      (uint64_t)line->bound[0].codes[0]);
        x += hint_width(line);
    }
}
