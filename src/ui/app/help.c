/* The help overlay, made from the tables of keys. */
#include "ui/app/overlay.h"

enum { HELP_WIDTH = 76, KEYS_WIDTH = 17 };

static const char *const legend[] = {
    "Each worker pushes and pops at the head of its own deque: newest first.",
    "An idle worker steals from the tail of another's: the oldest task.",
    ("A bar is a task; a longer bar is a larger one. A large steal starts a new colour, which that "
     "work keeps as it splits and is stolen again."),
    "▶ running  … in a join  z asleep  ? idle  j joining  w waiting  × miss",
};

/* Draws from row `y`, which may be above the pane, and returns the row after the last. */
static int put_lines(Pane pane, int y, int x, Style style, const char *text) {
    return y + put_wrapped(pane_part(pane, x, y, pane.width, y < 0 ? 0 : pane.height), style, text);
}

static int put_keys(Pane pane, int y, const KeyLine *line, const KeyLine *end) {
    const bool narrow = pane.width < 2 * KEYS_WIDTH;
    for (; line < end; line++) {
        put_text(pane, 0, y, bold(COLOUR_KEY), line->keys);
        y = put_lines(pane, y + narrow, narrow ? 1 : KEYS_WIDTH, plain(COLOUR_PLAIN), line->help);
    }
    return y + 1;
}

static int put_help(Pane pane, int y, bool in_lesson) {
    if (in_lesson)
        y = put_keys(pane, y, lesson_keys.lines,
                     lesson_keys.lines + lesson_keys.count - LAST_LINES);
    y = put_keys(pane, y, dashboard_keys.lines, dashboard_keys.lines + dashboard_keys.count);
    for (size_t i = 0; i < COUNT_OF(legend); i++)
        y = put_lines(pane, y, 0, plain(COLOUR_MUTED), legend[i]);
    return y;
}

static int help_rows(Pane pane, bool in_lesson) {
    return put_help(pane_part(pane, 0, 0, smaller(pane.width - 4, HELP_WIDTH), 0), 0, in_lesson);
}

static int most_scroll(Pane pane, bool in_lesson) {
    return larger(help_rows(pane, in_lesson) - (pane.height - 2), 0);
}

static void draw_help(Pane pane, const Controls *controls) {
    const bool in_lesson = controls->guide;
    const int most = most_scroll(pane, in_lesson);
    const Pane inside = put_dialog(pane, HELP_WIDTH, help_rows(pane, in_lesson), COLOUR_KEY,
                                   most ? "Help: ↑↓ to scroll" : "Help");
    put_help(inside, -smaller(controls->input.scroll, most), in_lesson);
}

/* Up and Down scroll. Any other key closes the help, and then does what it always does. */
static bool act_in_help(Controls *controls, Action action) {
    const int down = (action == ACTION_SELECT_DOWN) - (action == ACTION_SELECT_UP);
    controls->input.scroll =
        clamped(controls->input.scroll + down, 0, most_scroll(terminal_canvas(), controls->guide));
    if (!down)
        controls->overlay = NULL;
    return down || action == ACTION_HELP || action == ACTION_CLOSE;
}

const Overlay help_overlay = {ACTION_HELP, .draw = draw_help, .act = act_in_help,
                              .hides_hints = true};
