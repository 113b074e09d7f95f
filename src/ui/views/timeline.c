/* The timeline view: a lane for each worker, with steals drawn between the lanes. */
#include "ui/views/timeline.h"

#include "ui/views/widgets.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    wchar_t glyph;
    Colour colour;
} looks[SPENT_WAYS] = {
    [SPENT_WORKING] = {L'▇', COLOUR_ORIGINAL}, [SPENT_SEARCHING] = {'?', COLOUR_WARN},
    [SPENT_JOINING] = {'j', COLOUR_WARN},      [SPENT_ASLEEP] = {'.', COLOUR_MUTED},
    [SPENT_STALLED] = {'~', COLOUR_STEAL},
};

/* Each stretch of one task that is long enough has its name on it, `indent` columns in. */
static void label_tasks(Pane row, const Tape *tape, const LaneCell *cells, int columns,
                        int indent) {
    bool pale = row.y % 2;
    for (int start = 0, end = 1; start < columns; start = end++) {
        const Task *task = &cells[start].task;
        if (!task->id || cells[start].mostly != SPENT_WORKING)
            continue;
        while (end < columns && cells[end].task.id == task->id &&
               cells[end].mostly == SPENT_WORKING)
            end++;
        if (end - start < 2)
            continue;
        const Style style = {(uint8_t)lineage_colour(task->summary.lineage), LOOK_FILLED,
                             pale = !pale};
        const Pane stretch = pane_part(row, start, 0, end - start, row.height);
        const Phrase text = task_text(tape, &task->label, stretch.width - 1 - indent);
        for (int y = 0; y < stretch.height; y++)
            put_run(stretch, 0, y, stretch.width, (Style){style.colour, LOOK_SOLID, pale}, L'█');
        if (indent + text_width(text.text) < stretch.width)
            put_text(stretch, indent, stretch.height / 2, style, text.text);
        pane_mark(stretch, SPOT_TASK, task->id);
    }
}

static void draw_lane(Pane row, const LaneCell *cells, int columns) {
    for (int x = 0; x < columns; x++) {
        const LaneCell *cell = &cells[x];
        const Colour colour =
            cell->task.id ? lineage_colour(cell->task.summary.lineage) : COLOUR_ORIGINAL;
        const int eighths = clamped((int)lroundf((float)(8 * row.height) * fminf(cell->working, 1)),
                                    1, 8 * row.height - 1);
        for (int up = 0; cell->known && cell->mostly == SPENT_WORKING && 8 * up < eighths; up++)
            put_glyph(row, x, row.height - 1 - up, plain(colour),
                      block_of_height(eighths - 8 * up));
        if (cell->known && cell->mostly != SPENT_WORKING)
            put_glyph(row, x, row.height / 2, plain(looks[cell->mostly].colour),
                      looks[cell->mostly].glyph);
    }
}

/* A tall screen has room for thick lanes, with two rows between them. */
static int thickness_of(int pitch) {
    return larger(pitch - 2, 1);
}

static void draw_steal(Pane pane, int x, int from, int to, int pitch) {
    const int step = from < to ? 1 : -1;
    to += step < 0 ? thickness_of(pitch) - 1 : 0;
    for (int y = from + step; y != to; y += step) {
        const Cell *cell = pane_cell(pane, x, y);
        if (cell && y % pitch >= thickness_of(pitch) && cell->character == ' ')
            put_glyph(pane, x, y, plain(COLOUR_STEAL), L'│');
    }
    put_glyph(pane, x, pitch > 1 ? to - step : to, bold(COLOUR_STEAL), from < to ? L'▼' : L'▲');
}

bool draw_lanes(Pane pane, const Tape *tape, Lanes lanes) {
    const Pane plot = pane_part(pane, LANE_NAME_WIDTH, 0, pane.width, pane.height);
    const unsigned workers = tape->latest.facts.workers;
    const unsigned first = lanes.first < workers ? lanes.first : workers;
    const int count = smaller((int)(workers - first), pane.height);
    const int pitch = clamped((pane.height + 1) / larger(count, 1), 1, pane.height > 24 ? 7 : 3);
    const Window window = {lanes.start, lanes.end, plot.width};
    if (!plot.width || !count || window.end <= window.start)
        return false;

    bool coarse = false;
    LaneCell *cells = lanes_read(tape, window, first, (unsigned)count, &coarse);
    const int shown = smaller(window_column(window, lanes.shown_until) + 1, plot.width);
    for (int lane = 0; lane < count; lane++) {
        const int worker = (int)first + lane;
        const Pane row = pane_row(pane, lane * pitch + thickness_of(pitch) / 2);
        pane_mark(row, SPOT_WORKER, (uint64_t)worker);
        put_text(row, 0, 0, worker == lanes.selected ? filled(COLOUR_KEY) : bold(COLOUR_PLAIN),
                 phrase("W%d", worker).text);
        const Pane band = pane_part(plot, 0, lane * pitch, plot.width, thickness_of(pitch));
        draw_lane(band, cells + lane * plot.width, shown);
        /* With no row between the lanes, a steal's arrow is on the start of its task. */
        label_tasks(band, tape, cells + lane * plot.width, shown, pitch == 1);
    }
    free(cells);

    const Pane rows = pane_part(plot, 0, 0, shown, (count - 1) * pitch + thickness_of(pitch));
    for (const Steal *steal = tape->steals.items; steal < tape->steals.items + tape->steals.count;
         steal++) {
        if (steal->time >= window.start && steal->time <= window.end &&
            steal->time <= lanes.shown_until && (unsigned)steal->thief - first < (unsigned)count &&
            steal->thief != steal->victim)
            draw_steal(rows, window_column(window, steal->time),
                       clamped((steal->victim - (int)first) * pitch, -1, rows.height),
                       (steal->thief - (int)first) * pitch, pitch);
    }
    return coarse;
}

void draw_axis(Pane row, Clock clock, uint64_t start, uint64_t end, uint64_t now) {
    const Pane plot = pane_part(row, LANE_NAME_WIDTH, 0, row.width, 1);
    put_run(plot, 0, 0, plot.width, plain(COLOUR_BORDER), L'─');
    if (end <= start)
        return;
    /* Each end's time steps aside for the cursor. */
    const int x = window_column((Window){start, end, plot.width}, now);
    const Phrase left = phrase(" %s ", duration(start, clock).text);
    const Phrase right = phrase(" %s ", duration(end, clock).text);
    put_text(plot, x < text_width(left.text) ? x + 1 : 0, 0, plain(COLOUR_MUTED), left.text);
    put_right(plot, x >= plot.width - text_width(right.text) ? x : plot.width, 0,
              plain(COLOUR_MUTED), right.text);
    put_glyph(plot, x, 0, bold(COLOUR_KEY), L'●');
}

void draw_legend(Pane row) {
    int x = 0;
    for (Spent way = 0; way < SPENT_WAYS; way++) {
        if (!looks[way].glyph)
            continue;
        put_glyph(row, x, 0, plain(looks[way].colour), looks[way].glyph);
        x = put_text(row, x + 2, 0, plain(COLOUR_MUTED), spent_names[way]) + 2;
    }
    put_text(row, put_text(row, x, 0, plain(COLOUR_STEAL), "▲▼") + 1, 0, plain(COLOUR_MUTED),
             "to the thief");
}

int most_zoom(const Tape *tape) {
    const uint64_t narrowest = 64; /* ticks or nanoseconds */
    int zoom = 0;
    while (tape->latest.facts.time >> (zoom + 1) >= narrowest)
        zoom++;
    return zoom;
}

static bool change_zoom(Settings *settings, const Cursor *cursor, Action action) {
    const int by = (action == ACTION_ZOOM_IN) - (action == ACTION_ZOOM_OUT);
    if (by)
        settings->zoom = clamped(settings->zoom + by, 0, most_zoom(cursor->tape));
    return by;
}

static void draw_timeline(Pane pane, const Scene *scene) {
    const Tape *tape = scene->cursor->tape;
    const Facts *last = &tape->latest.facts;
    const uint64_t end =
        tape->outcome.status == STATUS_OK && last->times.elapsed ? last->times.elapsed : last->time;
    const uint64_t now =
        scene->cursor->state.facts.time < end ? scene->cursor->state.facts.time : end;
    const uint64_t known = tape->source ? now : end;
    const uint64_t width = known >> scene->settings.zoom ? known >> scene->settings.zoom : 1;
    uint64_t start = now > width / 2 ? now - width / 2 : 0;
    start = start + width > known && known >= width ? known - width : start;

    pane = pane_inset(pane);
    const Pane caption = take_top(&pane, pane.height > 8);
    const Pane legend = take_bottom(&pane, pane.height > 8);
    draw_axis(take_top(&pane, 1), tape->heading.clock, start, start + width, now);
    const int page = larger(pane.height, 1);
    const Lanes lanes = {start, start + width, known,
                         (unsigned)(larger(scene->selection.worker, 0) / page * page),
                         scene->selection.worker};
    const bool coarse = draw_lanes(pane, tape, lanes);
    draw_legend(legend);
    const int zoom = scene->settings.zoom;
    const Phrase part = phrase("1/%s of the run", with_commas(UINT64_C(1) << zoom).text);
    const Phrase text = phrase("%s; z Z zoom%s%s", zoom ? part.text : "The whole run",
                               coarse ? "; averaged at this zoom" : "",
                               (int)last->workers > page ? "; ↑↓ for more workers" : "");
    put_text(caption, 0, 0, plain(COLOUR_MUTED), text.text);
}

const View timeline_view = {"timeline", draw_timeline, .act = change_zoom};
