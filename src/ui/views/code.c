/* A worker's place in the workload's code, beside its stack of waiting joins. */
#include "report/listing.h"
#include "ui/views/parts.h"

#include <string.h>

enum { CODE_WIDTH = 33 };

static void draw_stack(Pane pane, const Scene *scene, unsigned worker) {
    const State *state = &scene->cursor->state;
    const uint32_t count = state->workers[worker].stack.count;
    put_text(take_top(&pane, 1), 0, 0, plain(COLOUR_MUTED), count ? "its stack" : "it has no task");
    const Task *task = state_running(state, worker);
    for (int y = 0; task && y < pane.height; y++, task = task->older) {
        if (y == pane.height - 1 && task->older) {
            put_text(pane, 0, y, plain(COLOUR_MUTED),
                     phrase("+%s more", with_commas(count - (uint32_t)y).text).text);
            break;
        }
        const bool waits = task->awaited || task->newer;
        const Style style =
            waits ? plain(COLOUR_MUTED) : bold(lineage_colour(task->summary.lineage));
        put_glyph(pane, 0, y, style, waits ? L'…' : L'▶');
        const Phrase name = task_name(scene->cursor->tape, &task->label, pane.width - 2);
        const int end = put_landmark(pane, 2, y, style, name.text,
                                     waits ? LANDMARK_JOINING_TASK : LANDMARK_NONE);
        if (waits && end + 10 <= pane.width)
            put_text(pane, end + 1, y, plain(COLOUR_BORDER), "in a join");
        mark_task(pane_row(pane, y), scene, task);
    }
}

void draw_code(Pane pane, const Scene *scene) {
    const Cursor *cursor = scene->cursor;
    const unsigned worker = (unsigned)worker_in_view(&scene->selection, cursor);
    if (worker >= cursor->state.facts.workers)
        return;
    const Listing listing = listing_of(cursor->tape->heading.code);
    const Pane inside = put_box(pane, plain(COLOUR_BORDER), phrase("where W%u is", worker).text);
    const Pane code = pane_part(inside, 0, 0, listing.count ? CODE_WIDTH : 0, inside.height);
    const int marked = listing_line(&listing, &cursor->state, worker);
    const int top = clamped(marked - code.height + 1, 0, MAX_CODE_LINES);
    for (int i = top; i < listing.count; i++) {
        put_glyph(code, 0, i - top, bold(COLOUR_KEY), i == marked ? L'▶' : ' ');
        const Phrase line = phrase("%.*s", listing.lines[i].length, listing.lines[i].text);
        const int indent = (int)strspn(line.text, " ");
        put_landmark(code, 2 + indent, i - top,
                     i == marked ? bold(COLOUR_KEY) : plain(COLOUR_PLAIN), line.text + indent,
                     i == marked       ? LANDMARK_CURRENT_LINE
                     : i == marked + 1 ? LANDMARK_NEXT_LINE
                                       : LANDMARK_NONE);
    }
    draw_stack(pane_part(inside, code.width + 1, 0, inside.width, inside.height), scene, worker);
}
