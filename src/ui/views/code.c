/* A worker's place in the workload's code, beside its stack of waiting joins. */
#include "ui/views/pieces.h"

#include <string.h>

enum { MOST_LINES = 16, NO_LINE = -1, CODE_WIDTH = 33 };

typedef struct {
    Phrase text;
    char *lines[MOST_LINES];
    int count;
} Listing;

static void read_listing(const Tape *tape, Listing *listing) {
    listing->text = phrase("%s", tape->heading.code);
    listing->count = 0;
    for (char *rest = listing->text.text; rest && *rest && listing->count < MOST_LINES;)
        listing->lines[listing->count++] = strsep(&rest, "\n");
}

/* The lines with a word in them take turns. `nth` counts from 1. */
static int line_with(const Listing *listing, const char *word, unsigned nth) {
    int found[MOST_LINES];
    unsigned count = 0;
    for (int i = 1; i < listing->count; i++) {
        if (strstr(listing->lines[i], word))
            found[count++] = i;
    }
    return count && nth ? found[(nth - 1) % count] : NO_LINE;
}

int code_line(const Cursor *cursor, unsigned worker) {
    Listing listing;
    read_listing(cursor->tape, &listing);
    const WorkerFacts *facts = &cursor->state.workers[worker].facts;
    const Task *task = state_running(&cursor->state, worker);
    if (facts->summary.last_kind == EVENT_END)
        return facts->summary.ended_leaf ? line_with(&listing, "return", 1) : listing.count - 1;
    if (task && !task->begun && task->older) /* just taken, by the join of the task under it */
        task = task->older;
    if (!task)
        return NO_LINE;
    if (task->awaited || facts->summary.last_kind == EVENT_JOINED)
        return line_with(&listing, "join", task->joins);
    if (facts->summary.last_kind == EVENT_CANCEL)
        return line_with(&listing, "cancel", 1);
    return task->forks ? line_with(&listing, "fork", task->forks) : 0;
}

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
        const int end = put_text(pane, 2, y, style,
                                 task_name(scene->cursor->tape, &task->label, pane.width - 2).text);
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
    Listing listing;
    read_listing(cursor->tape, &listing);
    const Pane inside = put_box(pane, plain(COLOUR_BORDER), phrase("where W%u is", worker).text);
    const Pane code = pane_part(inside, 0, 0, listing.count ? CODE_WIDTH : 0, inside.height);
    const int marked = code_line(cursor, worker);
    const int top = clamped(marked - code.height + 1, 0, MOST_LINES);
    for (int i = top; i < listing.count; i++) {
        put_glyph(code, 0, i - top, bold(COLOUR_KEY), i == marked ? L'▶' : ' ');
        put_text(code, 2, i - top, i == marked ? bold(COLOUR_KEY) : plain(COLOUR_PLAIN),
                 listing.lines[i]);
    }
    draw_stack(pane_part(inside, code.width + 1, 0, inside.width, inside.height), scene, worker);
}
