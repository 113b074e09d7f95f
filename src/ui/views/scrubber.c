/* The line that shows where the cursor is in the run, and where the steals are. */
#include "ui/views/parts.h"

#include <math.h>

/* The value of state_advance at the end of the line. */
static double extent(const Tape *tape) {
    const uint64_t size = tape->latest.facts.summary.sizes.total;
    return fmax((double)(size ? size : tape_end(tape)), 1);
}

static int column_of(Pane line, double share) {
    return (int)(fmin(share, 1) * (line.width - 1));
}

static void draw_line(Pane line, const Cursor *cursor) {
    const Tape *tape = cursor->tape;
    const int here = column_of(line, (double)state_advance(&cursor->state) / extent(tape));
    put_run(line, 0, 0, line.width, plain(COLOUR_BORDER), L'─');
    put_run(line, 0, 0, here, plain(COLOUR_KEY), L'━');

    /* While a run is going, only the steals up to the cursor are marked. How far the run has got
     * beyond the cursor depends on timing, and one position must always give the same screen. */
    const State *state = tape->source ? &cursor->state : &tape->latest;
    const Steals *steals = &state->facts.summary.steals;
    for (int mark = 0; mark < STEAL_MARKS; mark++) {
        if (steals->marks[mark])
            put_glyph(line, column_of(line, ldexp(mark, (int)steals->mark_shift) / extent(tape)), 0,
                      plain(COLOUR_STEAL), L'┃');
    }
    if (history_start(tape->history))
        put_text(line, 0, 0, plain(COLOUR_WARN), "oldest gone ");
    put_glyph(line, here, 0, bold(COLOUR_PLAIN), L'●');
    pane_mark(line, SPOT_SCRUBBER, 0);
}

static int put_figure(Pane pane, int x, const char *name, const char *value) {
    x = put_text(pane, x, 0, plain(COLOUR_MUTED), name);
    return put_text(pane, x + 1, 0, plain(COLOUR_PLAIN), value) + 2;
}

void draw_scrubber(Pane pane, const Scene *scene) {
    enum { BRIEF = 22, FULL = 36, TIMED = 60 };
    const Cursor *cursor = scene->cursor;
    const Tape *tape = cursor->tape;
    const int figures = pane.width >= 110 ? TIMED : pane.width >= 56 ? FULL : BRIEF;
    int x = larger(pane.width - figures, 0);
    draw_line(pane_part(pane, 0, 0, x, 1), cursor);

    const double share = (double)state_advance(&cursor->state) / extent(tape);
    const int percent = cursor_at_end(cursor) && tape->outcome.status != STATUS_INCOMPLETE
                            ? 100
                            : (int)fmin(100 * share, 99);
    const bool known = tape->latest.facts.summary.sizes.total || !tape->source || !tape_end(tape);
    x += 5;
    put_right(pane, x, 0, bold(COLOUR_PLAIN), known ? phrase("%d%%", percent).text : "");
    x = put_figure(pane, x + 2, "event", with_commas(cursor_position(cursor)).text);
    if (figures >= FULL)
        x = put_figure(pane, x, "steal", with_commas(state_counts(&cursor->state).steals).text);
    if (figures == TIMED)
        put_right(pane, larger(pane.width, x), 0, plain(COLOUR_MUTED),
                  duration(cursor->state.facts.time, tape->heading.clock).text);
}
