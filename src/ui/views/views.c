/* The table of views, and the two that only arrange what others draw or write. */
#include "report/report.h"
#include "ui/views/scene.h"

#include <stdlib.h>
#include <string.h>

/* The workers, with a deque's inside below them, or the code beside or below them. */
static void draw_deques(Pane pane, const Scene *scene) {
    enum { NARROWEST_CARD = 12, CODE_ROWS = 11, INSIDE_ROWS = 16 };
    const Cursor *cursor = scene->cursor;
    const int workers = (int)cursor->state.facts.workers;
    const int below = larger(pane.height - workers - 1, pane.height / 2);
    const int code_width = clamped(pane.width * 2 / 5, 52, 70);
    if (!scene->settings.code &&
        steering_is_inside(&cursor->tape->heading.steering, cursor_position(cursor))) {
        draw_inside(take_bottom(&pane, smaller(below, INSIDE_ROWS)), scene);
    } else if (scene->settings.code && pane.width - code_width >= workers * NARROWEST_CARD) {
        pane.width -= code_width;
        draw_code((Pane){pane.canvas, pane.x + pane.width, pane.y, code_width, pane.height}, scene);
    } else if (scene->settings.code) {
        draw_code(take_bottom(&pane, smaller(below, CODE_ROWS)), scene);
    }
    draw_workers(pane, scene);
}

/* The caller frees it. */
static char *report_of(const Cursor *cursor, int *lines) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = checked(open_memstream(&text, &size));
    report_state(cursor->tape, &cursor->state, out);
    fclose(out);
    *lines = 0;
    for (char *end = checked(text); (end = strchr(end, '\n')); *end++ = '\0')
        ++*lines;
    return text;
}

static int report_lines(const Cursor *cursor) {
    int lines = 0;
    free(report_of(cursor, &lines));
    return lines;
}

static void draw_report(Pane pane, const Scene *scene) {
    int lines = 0;
    char *text = report_of(scene->cursor, &lines);
    const Pane inside = pane_part(pane, 1, 0, pane.width - 2, pane.height);
    const int top = clamped(scene->settings.row, 0, larger(lines - inside.height, 0));
    const char *line = text;
    for (int i = 0; i < lines; i++, line += strlen(line) + 1) {
        const bool finding = strncmp(line, "finding", strlen("finding")) == 0;
        const bool headings = strncmp(line, "worker ", strlen("worker ")) == 0;
        put_text(inside, 0, i - top,
                 finding ? bold(COLOUR_WARN)
                         : plain(*line == ' ' ? COLOUR_WARN
                                 : headings   ? COLOUR_MUTED
                                              : COLOUR_PLAIN),
                 line);
    }
    if (top + inside.height < lines)
        put_right(inside, inside.width, inside.height - 1, bold(COLOUR_KEY), " ↓ more");
    free(text);
}

const View views[VIEW_COUNT] = {
    [VIEW_DEQUES] = {"deques", draw_deques},
    [VIEW_TIMELINE] = {"timeline", draw_timeline},
    [VIEW_TREE] = {"tree", draw_tree, listed_steals},
    [VIEW_STEALS] = {"steals", draw_steals, listed_steals},
    [VIEW_REPORT] = {"report", draw_report, report_lines},
};
