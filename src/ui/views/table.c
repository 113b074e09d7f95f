/* The deque view in compact form, for many workers or a small terminal: a row to a worker. */
#include "ui/views/parts.h"

#include <math.h>

enum {
    NARROWEST = 20, /* number, glyph and the three counts */
    WITH_DEQUE = 26,
    WITH_WORDS = 52,
    WITH_HISTORY = 96,
    HISTORY_WIDTH = 20,
    SIZED_CELL = 5,
    SHORTEST_LOG = 5,
};

/* Where each field ends or starts, in a row of some width. 0 for one that is left out. */
typedef struct {
    int number_end, status, depth_end, pops_end, steals_end, running, deque, history;
    int pops_width;
} Fields;

static Fields fields_of(int width, unsigned workers) {
    const int digits = text_width(with_commas(workers - 1).text);
    if (width >= WITH_WORDS)
        return (Fields){5, 6, 19, 29, 36, 38, 45, width >= WITH_HISTORY ? width - HISTORY_WIDTH : 0,
                        9};
    if (width >= WITH_DEQUE + 8)
        return (Fields){digits + 2, digits + 3, 11, 16, 23, 0, 24, 0, 4};
    return (Fields){
        larger(digits, 2), larger(digits, 2), 7, 12, 19, 0, width >= WITH_DEQUE ? 20 : 0, 0, 4};
}

static Pane deque_part(Pane row, const Fields *fields) {
    const int end = fields->history ? fields->history : row.width;
    return pane_part(row, fields->deque, 0, fields->deque ? end - fields->deque - 1 : 0, 1);
}

static void draw_titles(Pane row, const Fields *fields) {
    const Style style = plain(COLOUR_MUTED);
    put_right(row, fields->depth_end, 0, style, "depth");
    put_right(row, fields->pops_end, 0, style, "pops");
    put_right(row, fields->steals_end, 0, style, "steals");
    if (fields->running)
        put_text(row, fields->running, 0, style, "task");
    const Pane deque = deque_part(row, fields);
    put_text(deque, 0, 0, style, deque.width >= 11 ? "tail → head" : "deque");
    if (fields->history)
        put_text(row, fields->history, 0, style, "depth history");
}

static void draw_cell(Pane pane, int x, int width, const Scene *scene, const Task *task) {
    const Colour colour = task->cancelled ? COLOUR_MUTED : lineage_colour(task->summary.lineage);
    const int eighths = 1 + (int)lround(6 * size_share(scene, task->label.size));
    if (width == SIZED_CELL)
        put_text(pane, x, 0, filled(colour), phrase("%4s", in_short(task->label.size).text).text);
    else
        put_glyph(pane, x, 0, plain(colour), block_of_height(eighths));
    mark_task(pane_part(pane, x, 0, width, 1), scene, task);
}

/* On its side, tail first. A cell is its size if all would fit, else a block of that height. */
static void draw_deque(Pane pane, const Scene *scene, const TaskList *deque) {
    const State *state = &scene->cursor->state;
    const bool roomy = state->facts.summary.sizes.total && pane.width + 1 >= SIZED_CELL &&
                       state_peak_depth(state) <= (uint32_t)(pane.width + 1) / SIZED_CELL;
    const int width = roomy ? SIZED_CELL : 1;
    Excerpt at = excerpt_of(deque, pane.width, (pane.width - 1) / 2);
    for (; at.place < at.places; excerpt_step(&at)) {
        if (at.task)
            draw_cell(pane, at.place * width, width, scene, at.task);
        else
            put_glyph(pane, at.place, 0, plain(COLOUR_MUTED), L'…');
    }
}

static void draw_row(Pane row, const Scene *scene, const Fields *fields, unsigned worker) {
    const State *state = &scene->cursor->state;
    const WorkerState *own = &state->workers[worker];
    const WorkerStatus status = worker_status(scene, worker);
    const bool alarming = status.style.colour == COLOUR_STEAL;
    const Style name = scene->selection.worker == (int)worker ? filled(COLOUR_KEY)
                       : alarming                             ? filled(COLOUR_STEAL)
                                                              : bold(COLOUR_PLAIN);
    pane_mark(row, SPOT_WORKER, worker);
    if (fields->running && scene->selection.worker == (int)worker)
        put_glyph(row, 0, 0, bold(COLOUR_KEY), L'▶');
    const bool lettered = fields->status > fields->number_end;
    put_right(row, fields->number_end, 0, name, phrase("%s%u", lettered ? "W" : "", worker).text);
    if (fields->running)
        put_landmark(row, fields->status, 0, status.style, status.word, LANDMARK_STATUS);
    else
        put_glyph(row, fields->status, 0, status.style, status.glyph);

    const Task *task = state_running(state, worker);
    const Colour colour = task ? lineage_colour(task->summary.lineage) : COLOUR_MUTED;
    const Counts *counts = &own->facts.counts;
    put_right(row, fields->depth_end, 0, own->deque.count ? bold(colour) : plain(COLOUR_MUTED),
              count_text(own->deque.count, 4).text);
    put_right(row, fields->pops_end, 0, plain(counts->pops ? COLOUR_PLAIN : COLOUR_MUTED),
              count_text(counts->pops, fields->pops_width).text);
    const int margin = fields->deque ? 0 : 2; /* from the next column's worker */
    put_right(row, fields->steals_end - margin, 0,
              plain(counts->steals ? COLOUR_STEAL : COLOUR_MUTED),
              count_text(counts->steals, 6 - margin).text);

    const Pane running = pane_part(row, fields->running, 0, fields->running ? 6 : 0, 1);
    if (task)
        put_text(running, 0, 0, bold(colour),
                 task_text(scene->cursor->tape, &task->label, running.width).text);
    draw_deque(deque_part(row, fields), scene, &own->deque);
    if (fields->history)
        draw_depth_history(pane_part(row, fields->history, 0, HISTORY_WIDTH - 1, 1), state, worker);
}

void draw_table(Pane pane, const Scene *scene) {
    const int workers = (int)scene->cursor->state.facts.workers;
    const int most_columns = larger(pane.width / NARROWEST, 1);
    const bool paged = workers > most_columns * (pane.height - 1);
    const int height = larger(pane.height - 1 - (paged && pane.height > 3), 1);
    const int columns = clamped((workers + height - 1) / height, 1, most_columns);
    const int rows = clamped((workers + columns - 1) / columns, 1, height);
    const int page = rows * columns;
    const int first = larger(scene->selection.worker, 0) / page * page;
    const int end = smaller(first + page, workers);

    const Fields fields = fields_of(pane.width / columns, (unsigned)workers);
    const Pane table = take_top(&pane, rows + 1);
    for (int i = 0; first + i < end; i++) {
        const int width = table.width / columns;
        const Pane column = pane_part(table, i / rows * width, 0, width, table.height);
        if (i % rows == 0)
            draw_titles(pane_row(column, 0), &fields);
        draw_row(pane_row(column, 1 + i % rows), scene, &fields, (unsigned)(first + i));
        if (i / rows < columns - 1)
            put_glyph(column, width - 1, 1 + i % rows, plain(COLOUR_BORDER), L'│');
    }
    if (paged)
        put_text(pane, 1, 0, plain(COLOUR_MUTED),
                 phrase("W%d to W%d of %d; ↑↓ for the rest", first, end - 1, workers).text);
    else if (pane.height >= SHORTEST_LOG)
        draw_log(take_bottom(&pane, smaller(pane.height, CURSOR_MOMENTS)), scene);
}
