/* The last lines that a watched program has written. */
#include "ui/views/parts.h"

void draw_output(Pane *view, const Scene *scene) {
    enum { FEWEST_ROWS = 3, SHORTEST_VIEW = 8 };
    const bool whole = scene->settings.output;
    if (!scene->output || (!whole && view->height < SHORTEST_VIEW))
        return;
    OutputLine lines[OUTPUT_LINES];
    const int room = whole ? view->height - 1 : larger(view->height / 6, FEWEST_ROWS);
    const int count = output_tail(scene->output, lines, clamped(room, 0, OUTPUT_LINES));
    if (!count && !whole)
        return;
    Pane pane = take_bottom(view, whole ? view->height : count + 1);
    const Pane rule = take_top(&pane, 1);
    put_run(rule, 1, 0, rule.width - 2, plain(COLOUR_BORDER), L'─');
    put_text(rule, 2, 0, plain(COLOUR_MUTED),
             whole ? " its output: O for less " : " its output: O for more ");
    for (int y = 0; y < count; y++)
        put_text(pane, 1, y, plain(lines[y].is_error ? COLOUR_WARN : COLOUR_PLAIN), lines[y].text);
}
