/* The help and the line of hints, both made from the table of keys. */
#include "ui/terminal/keys.h"
#include "ui/views/scene.h"

enum { HELP_WIDTH = 76, KEYS_WIDTH = 17, LAST_LINES = 2 /* of a map: help and quit */ };

static const char *const legend[] = {
    "Each worker pushes and pops at the head of its own deque: newest first.",
    "An idle worker steals from the tail of another's: the oldest task.",
    ("A bar is a task; a longer bar is a larger one. A large steal starts a new colour, which that "
     "work keeps as it splits and is stolen again."),
    "▶ running  … in a join  z asleep  ? idle  j joining  w waiting  × miss",
};

static int rows_for(Pane pane, const char *text) {
    return put_wrapped(pane_part(pane, 0, 0, pane.width, 0), plain(COLOUR_PLAIN), text);
}

/* Draws from row `y`, which may be above the pane, and returns the row after the last. */
static int put_lines(Pane pane, int y, int x, Style style, const char *text) {
    const Pane part = pane_part(pane, x, y, pane.width, y < 0 ? 0 : pane.height);
    put_wrapped(part, style, text);
    return y + rows_for(pane_part(pane, x, 0, pane.width, 0), text);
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

int help_most_scroll(Pane pane, bool in_lesson) {
    return larger(help_rows(pane, in_lesson) - (pane.height - 2), 0);
}

void draw_help(Pane pane, int scroll, bool in_lesson) {
    const int most = help_most_scroll(pane, in_lesson);
    const Pane inside = put_dialog(pane, HELP_WIDTH, help_rows(pane, in_lesson), COLOUR_KEY,
                                   most ? "Help: ↑↓ to scroll" : "Help");
    put_help(inside, -smaller(scroll, most), in_lesson);
}

static const char *hint_of(const KeyLine *line, bool still) {
    return line->bound[0].action == ACTION_PAUSE && still ? "play" : line->hint;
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
        put_text(pane, end + 1, 0, plain(COLOUR_MUTED), hint_of(line, still));
        if (line->bound[0].action != ACTION_NONE)
            pane_mark(pane_part(pane, x, 0, hint_width(line) - 2, 1), SPOT_KEY,
                      (uint64_t)line->bound[0].codes[0]);
        x += hint_width(line);
    }
}
