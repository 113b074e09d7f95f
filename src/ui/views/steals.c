/* The steals view: each thief's hits and misses and whom it robbed, and a list to jump from. */
#include "ui/views/widgets.h"

#include <math.h>

enum { BAR_WIDTH = 12, MATRIX_LEFT = 38, MATRIX_CELL = 4 };

static void draw_thief(Pane row, const Scene *scene, unsigned thief, const uint32_t *robbed) {
    const State *state = &scene->cursor->state;
    const Counts *counts = &state->workers[thief].facts.counts;
    put_text(row, 0, 0, bold(COLOUR_PLAIN), phrase("W%u", thief).text);
    put_right(row, 11, 0, plain(COLOUR_STEAL), count_text(counts->steals, 6).text);
    put_right(row, 19, 0, plain(COLOUR_WARN), count_text(counts->misses, 7).text);
    const double tries = (double)counts->steals + (double)counts->misses;
    if (tries > 0) {
        put_run(row, 21, 0, BAR_WIDTH, plain(COLOUR_BORDER), L'╌');
        put_run(row, 21, 0, (int)ceil((double)BAR_WIDTH * (double)counts->steals / tries),
                plain(COLOUR_STEAL), L'━');
        put_right(row, MATRIX_LEFT, 0, plain(COLOUR_MUTED),
                  phrase("%.0f%%", 100 * (double)counts->steals / tries).text);
    }
    for (int victim = 0; victim < (int)state->facts.workers; victim++) {
        const int end = MATRIX_LEFT + 8 + (victim + 1) * MATRIX_CELL;
        if (end <= row.width)
            put_right(row, end, 0, robbed[victim] ? bold(COLOUR_PLAIN) : plain(COLOUR_BORDER),
                      robbed[victim] ? in_short(robbed[victim]).text : ".");
    }
}

static void draw_thieves(Pane pane, const Scene *scene, uint32_t so_far) {
    const Tape *tape = scene->cursor->tape;
    const Pane titles = take_top(&pane, 1);
    put_text(titles, 0, 0, plain(COLOUR_MUTED), "thief  hits  misses  hit rate            from:");
    for (int victim = 0; victim < (int)scene->cursor->state.facts.workers; victim++) {
        const int end = MATRIX_LEFT + 8 + (victim + 1) * MATRIX_CELL;
        if (end <= titles.width)
            put_right(titles, end, 0, plain(COLOUR_MUTED), phrase("W%d", victim).text);
    }
    const int first = larger(scene->selection.worker, 0) / larger(pane.height, 1) * pane.height;
    for (int y = 0; y < pane.height && first + y < (int)scene->cursor->state.facts.workers; y++) {
        uint32_t robbed[MAX_WORKERS] = {0};
        for (const Steal *steal = tape->steals.items; steal < tape->steals.items + so_far; steal++)
            robbed[steal->victim] += steal->thief == first + y;
        draw_thief(pane_row(pane, y), scene, (unsigned)(first + y), robbed);
    }
}

static void draw_entry(Pane row, const Scene *scene, int index, bool chosen, bool past) {
    const Tape *tape = scene->cursor->tape;
    const Steal *steal = &tape->steals.items[index];
    const Style style = plain(past ? COLOUR_PLAIN : COLOUR_MUTED);
    put_glyph(row, 0, 0, bold(COLOUR_KEY), chosen ? L'▶' : ' ');
    put_right(row, 7, 0, chosen ? filled(COLOUR_KEY) : plain(COLOUR_MUTED),
              with_commas((uint64_t)index + 1).text);
    put_text(row, 9, 0, style, phrase("W%d from W%d", steal->thief, steal->victim).text);
    const Pane bar = pane_part(row, 24, 0, smaller(row.width - 24, 32), 1);
    draw_task(bar, scene,
              &(Task){.id = steal->task, .label = steal->label, .summary.lineage = steal->lineage});
    if (row.width >= 74)
        put_right(row, row.width, 0, plain(COLOUR_MUTED),
                  duration(steal->time, tape->heading.clock).text);
    pane_mark(row, SPOT_EVENT, steal->position);
}

/* A run that is still going lists only what the cursor has seen. */
static int listed_steals(const Cursor *cursor) {
    return (int)steals_until(cursor->tape,
                             cursor->tape->source ? cursor_position(cursor) : UINT64_MAX);
}

int move_among_steals(const Cursor *cursor, int row, int by, UNUSED int height) {
    const int latest = (int)steals_until(cursor->tape, cursor_position(cursor)) - 1;
    return clamped((row == NOBODY ? latest : row) + by, 0, listed_steals(cursor) - 1);
}

static uint64_t position_of_steal(const Cursor *cursor, int row) {
    const StealLog *steals = &cursor->tape->steals;
    return (unsigned)row < steals->count ? steals->items[row].position : 0;
}

static void draw_steals(Pane pane, const Scene *scene) {
    const Cursor *cursor = scene->cursor;
    const int so_far = (int)steals_until(cursor->tape, cursor_position(cursor));
    const int count = listed_steals(cursor);
    pane = pane_inset(pane);
    draw_thieves(take_top(&pane, smaller((int)cursor->state.facts.workers + 1, pane.height / 2)),
                 scene, (uint32_t)so_far);

    const Phrase title = count == MAX_STEALS
                             ? phrase("the first %s steals", with_commas(MAX_STEALS).text)
                             : count_of((uint64_t)count, "steal");
    const Pane list =
        put_box(pane, plain(COLOUR_BORDER), phrase("%s: ↑↓ choose, Enter jumps", title.text).text);
    const int chosen = scene->settings.row == NOBODY ? so_far - 1 : scene->settings.row;
    const int top = first_shown(chosen, count, list.height);
    for (int y = 0; y < list.height && top + y < count; y++)
        draw_entry(pane_row(list, y), scene, top + y, top + y == chosen, top + y < so_far);
}

const View steals_view = {"steals", draw_steals, .move_row = move_among_steals,
                          .destination = position_of_steal};
