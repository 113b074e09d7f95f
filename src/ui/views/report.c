/* The report view: the report as far as the cursor, a screenful at a time. */
#include "report/report.h"

#include "ui/views/widgets.h"

#include <stdlib.h>

static const Style styles[] = {
    [LINE_PLAIN] = {COLOUR_PLAIN, LOOK_PLAIN},
    [LINE_FINDING] = {COLOUR_WARN, LOOK_BOLD},
    [LINE_EXPLANATION] = {COLOUR_WARN, LOOK_PLAIN},
    [LINE_HEADINGS] = {COLOUR_MUTED, LOOK_PLAIN},
};

static void draw_report(Pane pane, const Scene *scene) {
    int count = 0;
    ReportLine *lines = report_lines(scene->cursor->tape, &scene->cursor->state, &count);
    pane = pane_inset(pane);
    const int top = clamped(scene->settings.row, 0, count - pane.height);
    for (int y = 0; y < pane.height && top + y < count; y++) {
        const ReportLine *line = &lines[top + y];
        put_landmark(pane, 0, y, styles[line->kind], line->text,
                     line->kind == LINE_FINDING ? LANDMARK_FINDING : LANDMARK_NONE);
    }
    if (top + pane.height < count)
        put_right(pane, pane.width, pane.height - 1, bold(COLOUR_KEY), " ↓ more");
    free(lines);
}

/* The row is the line at the top, and it stops once the last line is in view. */
static int scroll(const Cursor *cursor, int row, int by, int height) {
    int count = 0;
    free(report_lines(cursor->tape, &cursor->state, &count));
    return clamped(larger(row, 0) + by, 0, count - height);
}

const View report_view = {"report", draw_report, .move_row = scroll};
