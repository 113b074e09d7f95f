/* The deque view: a card for each worker. Each deque is drawn upright, with its tail at the bottom.
 */
#include "ui/views/parts.h"

#include "report/report.h"

#include <math.h>

enum {
    NARROWEST_CARD = 10,
    WIDEST_CARD = 40,
    FIXED_ROWS = 8, /* three borders, the running task, the row of steals, and three counts */
    FEWEST_CELLS = 5,
    USUAL_CELLS = 9,
    ENOUGH_CELLS = 19,
    SHORT_CARD = 5, /* with no deque */
};

typedef struct {
    bool one_queue;
    int left, card_width;
    int joins, cells, history, log; /* rows */
} Layout;

/* Rows beyond those of an 80x24 screen go to longer deques, joins, history and the log. */
static Layout lay_out(Pane pane, int workers, bool one_queue) {
    Layout layout = {one_queue, .card_width = smaller(pane.width / workers, WIDEST_CARD),
                     .history = 1};
    layout.left = (pane.width - workers * layout.card_width) / 2;
    const int rows = pane.height - FIXED_ROWS;
    const int spare = rows - USUAL_CELLS - layout.history;
    if (spare >= 10) {
        layout.log = clamped(spare * 3 / 10, 5, CURSOR_MOMENTS / 2);
        layout.joins = one_queue ? 0 : clamped(spare / 5, 2, ENOUGH_CELLS);
    }
    layout.history += clamped(spare / 10, 0, 5);
    layout.cells = rows - layout.joins - layout.history - layout.log;
    return layout;
}

static int tail_row(const Layout *layout) {
    return layout->joins + layout->cells + 3;
}

static int middle_of(const Layout *layout, int worker) {
    return layout->left + worker * layout->card_width + layout->card_width / 2;
}

/* ---- One card ---- */

/* Where a task was, until the latest event. */
static void draw_gap(Pane row, Style style, const char *word, const Label *label) {
    const Phrase sized = phrase("%s %s", word, in_short(label->size).text);
    const bool fits = label->size && text_width(sized.text) <= row.width;
    put_landmark(row, 0, 0, style, fits ? sized.text : word, LANDMARK_GAP);
}

/* A long deque hides its middle, never an end. Returns the row just above its head. */
static int draw_cells(Pane pane, const Scene *scene, const TaskList *deque) {
    Excerpt at = excerpt_of(deque, pane.height, (pane.height - 1) / 2);
    for (; at.place < at.places; excerpt_step(&at)) {
        const Pane row = pane_row(pane, pane.height - 1 - at.place);
        if (at.task)
            draw_task(row, scene, at.task);
        else
            put_text(row, 0, 0, plain(COLOUR_MUTED),
                     phrase("+%s more", count_text(at.hidden, pane.width - 6).text).text);
    }
    return pane.height - 1 - at.places;
}

/* A task has just been taken from the tail or the middle. A gap shows where it was, between the
 * older tasks and the newer. */
static void draw_with_gap(Pane pane, const Scene *scene, const Moment *moment,
                          const TaskList *deque) {
    TaskList older = {deque->oldest, moment->task.older, 0};
    for (const Task *task = older.newest; task; task = task->older)
        older.count++;
    const TaskList newer = {older.count ? older.newest->newer : deque->oldest, deque->newest,
                            deque->count - older.count};
    const int spare = pane.height - 1 - smaller((int)newer.count, (pane.height - 1) / 2);
    draw_cells(take_bottom(&pane, smaller((int)older.count, spare)), scene, &older);
    const bool stolen = moment->event.kind == EVENT_STEAL;
    draw_gap(take_bottom(&pane, 1), bold(stolen ? COLOUR_STEAL : COLOUR_GOOD),
             stolen ? "stolen" : "popped", &moment->task.label);
    draw_cells(pane, scene, &newer);
}

static void draw_deque(Pane pane, const Scene *scene, int worker) {
    const Moment *moment = scene_moment(scene);
    const Event *event = moment ? &moment->event : &(Event){.kind = EVENT_KINDS};
    const bool own = event->worker == worker;
    const bool own_pop = own && event->kind == EVENT_POP && event->detail != PLACE_SHARED;
    const bool popped = own_pop && moment_origin(moment) == FROM_HEAD;
    const Pane whole = pane;
    if (!popped && (own_pop || (event->kind == EVENT_STEAL && event->victim == worker))) {
        draw_with_gap(pane, scene, moment, &scene->cursor->state.workers[worker].deque);
        return;
    }
    take_top(&pane, popped);
    const int above = draw_cells(pane, scene, &scene->cursor->state.workers[worker].deque) + popped;

    if (popped) {
        const int risen = (int)lround(scene->phase * (above + 1));
        draw_gap(pane_row(whole, above), bold(COLOUR_GOOD), "popped", &moment->task.label);
        for (int y = above - 1; y > above - risen && y >= 0; y--)
            put_glyph(whole, 2, y, plain(COLOUR_GOOD), L'↑');
        pane_clear(pane_row(whole, above - risen));
        if (risen <= above)
            draw_task(pane_row(whole, above - risen), scene, &moment->task);
    } else if (own && event->kind == EVENT_PUSH && event->detail == PLACE_HEAD) {
        const int fallen = (int)lround(scene->phase * (above + 1));
        for (int y = 0; y < fallen; y++)
            put_glyph(whole, 2, y, plain(COLOUR_KEY), L'↓');
        if (fallen <= above) {
            pane_clear(pane_row(whole, above + 1));
            draw_task(pane_row(whole, fallen), scene, &moment->task);
        }
    }
}

static void draw_running(Pane row, const Scene *scene, unsigned worker) {
    const Task *task = state_running(&scene->cursor->state, worker);
    if (!task)
        return;
    const Style style = bold(lineage_colour(task->summary.lineage));
    put_glyph(row, 0, 0, style, task->awaited ? L'…' : L'▶');
    const Phrase text = task_text(scene->cursor->tape, &task->label, row.width - 1);
    put_text(row, text_width(text.text) + 2 <= row.width ? 2 : 1, 0, style, text.text);
    mark_task(row, scene, task);
}

/* The tasks under the running one, each waiting in a join; the nearest is lowest. */
static void draw_joins(Pane pane, const Scene *scene, unsigned worker) {
    const State *state = &scene->cursor->state;
    const uint32_t stacked = state->workers[worker].stack.count;
    if (stacked < 2)
        return;
    const Task *task = state_running(state, worker);
    int y = pane.height - 1;
    while (y > 0 && (task = task->older)) {
        put_text(pane, 1, y, plain(COLOUR_MUTED),
                 task_text(scene->cursor->tape, &task->label, pane.width - 1).text);
        mark_task(pane_row(pane, y--), scene, task);
    }
    const Phrase count = count_of(stacked - 1, "join");
    const Phrase waiting = phrase("%s waiting", count.text);
    put_text(pane, 1, y, plain(COLOUR_BORDER),
             text_width(waiting.text) < pane.width ? waiting.text : count.text);
}

static void draw_count(Pane pane, int y, const char *name, uint64_t count, Style style) {
    const int x = put_text(pane, 0, y, plain(COLOUR_MUTED), name) + 1;
    put_text(pane, x, y, count ? style : plain(COLOUR_MUTED),
             count_text(count, pane.width - x).text);
}

static void draw_title(Pane row, const Scene *scene, unsigned worker) {
    const WorkerStatus status = worker_status(scene, worker);
    const Phrase name = phrase("W%u", worker);
    const int room = row.width - text_width(name.text) - 1 - text_width(status.word);
    const Style style =
        scene->selection.worker == (int)worker ? filled(COLOUR_KEY) : bold(COLOUR_PLAIN);
    int x = put_text(row, room > 3, 0, style, room > 1 ? " " : "");
    x = put_text(row, x, 0, style, name.text);
    x = put_text(row, x, 0, style, " ");
    x = put_landmark(row, x, 0, status.style, status.word, LANDMARK_STATUS);
    put_glyph(row, x, 0, status.style, ' ');
}

/* With one shared queue there is no deque to show, and a join only waits. */
static void draw_awaited(Pane pane, const Scene *scene, unsigned worker) {
    const State *state = &scene->cursor->state;
    const Task *runner = state_running(state, worker);
    const Task *awaited = runner ? tasks_find(&state->tasks, runner->awaited) : NULL;
    if (!awaited)
        return;
    put_landmark(pane, 0, 0, plain(COLOUR_WARN), "waits for", LANDMARK_WAITS_FOR);
    put_text(pane, 0, 1, plain(COLOUR_WARN),
             task_text(scene->cursor->tape, &awaited->label, pane.width).text);
}

static void draw_ends(Pane box, int head_row, Style border) {
    const Pane head = pane_row(box, head_row);
    put_run(head, 0, 0, head.width, border, L'─');
    put_glyph(head, 0, 0, border, L'├');
    put_glyph(head, head.width - 1, 0, border, L'┤');
    put_centred(head, 0, plain(COLOUR_MUTED), " head ");
    put_centred(box, box.height - 1, plain(COLOUR_MUTED), " tail ");
    put_landmark(box, centred(box, "tail"), box.height - 1, plain(COLOUR_MUTED), "tail",
                 LANDMARK_TAIL);
}

static void draw_card(Pane pane, const Scene *scene, const Layout *layout, unsigned worker) {
    const State *state = &scene->cursor->state;
    const WorkerStatus status = worker_status(scene, worker);
    const bool chosen = scene->selection.worker == (int)worker || scene->followed == (int)worker;
    const Style border = status.style.look == LOOK_BOLD || status.style.colour == COLOUR_STEAL
                             ? plain(status.style.colour)
                             : plain(chosen ? COLOUR_KEY : COLOUR_BORDER);
    pane_mark(pane, SPOT_WORKER, worker);
    Pane box = take_top(&pane, tail_row(layout) + 1);
    if (layout->one_queue)
        box.height = SHORT_CARD;
    Pane inside = put_box(box, border, NULL);
    draw_title(pane_part(box, 1, 0, box.width - 2, 1), scene, worker);
    draw_joins(take_top(&inside, layout->joins), scene, worker);
    draw_running(take_top(&inside, 1), scene, worker);

    if (layout->one_queue) {
        draw_awaited(inside, scene, worker);
    } else {
        draw_ends(box, layout->joins + 2, border);
        take_top(&inside, 1);
        draw_deque(inside, scene, (int)worker);
    }

    const WorkerState *own = &state->workers[worker];
    pane = pane_part(pane, 1, 1, pane.width - 2, pane.height);
    const Pane counts = {pane.canvas, pane.x, pane.y, pane.width + 1, smaller(pane.height, 3)};
    draw_count(counts, 0, "depth", own->deque.count, bold(COLOUR_PLAIN));
    draw_count(counts, 1, "pops", own->facts.counts.pops, plain(COLOUR_PLAIN));
    draw_count(counts, 2, "steals", own->facts.counts.steals, bold(COLOUR_STEAL));
    take_top(&pane, 3);
    draw_depth_history(pane, state, worker);
}

/* ---- The row under the tails, along which stolen tasks travel ---- */

static void draw_path(Pane row, int from, int to, Style style, wchar_t line) {
    put_run(row, smaller(from, to), 0, larger(from, to) - smaller(from, to), style, line);
}

static void draw_steal(Pane row, const Scene *scene, const Layout *layout, bool fresh) {
    const Steal *steal = &scene->cursor->state.facts.summary.steals.last;
    const int from = middle_of(layout, steal->victim);
    const int to = middle_of(layout, steal->thief);
    const Style style = fresh ? bold(COLOUR_STEAL) : plain(COLOUR_BORDER);
    draw_path(row, from, to, style, fresh ? L'━' : L'─');
    put_glyph(row, from, 0, style, fresh ? (from < to ? L'┗' : L'┛') : (from < to ? L'╰' : L'╯'));
    put_glyph(row, to, 0, style, L'▲');

    /* The task travels from the victim's end, and comes to rest beside the thief. */
    const int room = larger(from, to) - smaller(from, to) - 3;
    const Phrase text =
        fresh ? phrase(" %s ", task_text(scene->cursor->tape, &steal->label, room - 2).text)
              : phrase(" last steal ");
    const int slack = room - text_width(text.text);
    const int travelled = fresh ? (int)lround(scene->phase * slack) : slack / 2;
    if (slack >= 0)
        put_text(row, smaller(from, to) + 2 + (from < to ? travelled : slack - travelled), 0,
                 fresh ? filled(lineage_colour(steal->lineage)) : plain(COLOUR_MUTED), text.text);
}

static void draw_attempt(Pane row, const Scene *scene, const Layout *layout) {
    const Moment *moment = scene_moment(scene);
    const uint64_t last_steal = scene->cursor->state.facts.summary.steals.last.position;
    if (moment && moment->event.kind == EVENT_MISS) {
        const int thief = middle_of(layout, moment->event.worker);
        const int victim = middle_of(layout, moment->event.victim);
        draw_path(row, thief, victim, plain(COLOUR_WARN), L'╌');
        put_glyph(row, thief, 0, plain(COLOUR_WARN), thief < victim ? L'╰' : L'╯');
        put_glyph(row, victim, 0, bold(COLOUR_WARN), L'×');
    } else if (last_steal && !cursor_at_end(scene->cursor)) {
        const uint64_t since = cursor_position(scene->cursor) - last_steal;
        /* At speed, a steal stays lit for long enough to be seen. */
        draw_steal(row, scene, layout, (double)since <= scene->rate / 4);
    }
}

/* ---- The whole view ---- */

/* A run with no workers has only its notes to say why. */
static void draw_notes(Pane pane, const Scene *scene) {
    const Notes notes = report_of(scene->cursor->tape, &scene->cursor->state).notes;
    for (unsigned i = 0; i < notes.count; i++)
        take_top(&pane, put_wrapped(pane, plain(COLOUR_WARN), notes.items[i]));
}

/* A card for each worker if that fits, or else a row for each. */
static void draw_workers(Pane pane, const Scene *scene) {
    const int workers = (int)scene->cursor->state.facts.workers;
    if (!workers) {
        draw_notes(pane_part(pane, 1, 1, pane.width - 2, pane.height), scene);
        return;
    }
    const Layout layout = lay_out(pane, workers, has_one_queue(scene->cursor));
    if (layout.card_width < NARROWEST_CARD || layout.cells < FEWEST_CELLS ||
        (layout.one_queue && state_peak_depth(&scene->cursor->state))) {
        if (layout.one_queue)
            draw_shared_queue(take_bottom(&pane, pane.height > 12 ? 3 : 1), scene);
        draw_table(pane, scene);
        draw_deadlock(pane, scene);
        return;
    }
    const int margin = smaller(layout.left, 1);
    const Pane log = take_bottom(&pane, layout.log);
    draw_log(pane_part(log, margin, 0, log.width - 2 * margin, log.height), scene);
    for (int w = 0; w < workers; w++) {
        const int x = layout.left + w * layout.card_width;
        draw_card(pane_part(pane, x, 0, layout.card_width, pane.height), scene, &layout,
                  (unsigned)w);
    }
    if (layout.one_queue)
        draw_shared_queue(pane_part(pane, margin, SHORT_CARD, pane.width - 2 * margin,
                                    tail_row(&layout) + 2 - SHORT_CARD),
                          scene);
    else
        draw_attempt(pane_row(pane, tail_row(&layout) + 1), scene, &layout);
    const Pane below_tasks = pane_part(pane, 0, SHORT_CARD + 3, pane.width, workers + 2);
    draw_deadlock(below_tasks.height == workers + 2 ? below_tasks : pane, scene);
    if (cursor_at_end(scene->cursor) && !scene->commentary.lesson && !scene->settings.code)
        draw_summary(pane_part(pane, 0, layout.joins + 3, pane.width, layout.cells), scene);
}

/* The workers, with a deque's inside below them, or the code beside or below them. */
static void draw_deques(Pane pane, const Scene *scene) {
    enum { CARD_BESIDE_CODE = 12, CODE_ROWS = 11, INSIDE_ROWS = 16 };
    const Cursor *cursor = scene->cursor;
    const int workers = (int)cursor->state.facts.workers;
    const int below = larger(pane.height - workers - 1, pane.height / 2);
    const int code_width = clamped(pane.width * 2 / 5, 52, 70);
    if (!scene->settings.code &&
        steering_is_inside(&cursor->tape->heading.steering, cursor_position(cursor))) {
        draw_inside(take_bottom(&pane, smaller(below, INSIDE_ROWS)), scene);
    } else if (scene->settings.code && pane.width - code_width >= workers * CARD_BESIDE_CODE) {
        pane.width -= code_width;
        draw_code((Pane){pane.canvas, pane.x + pane.width, pane.y, code_width, pane.height}, scene);
    } else if (scene->settings.code) {
        draw_code(take_bottom(&pane, smaller(below, CODE_ROWS)), scene);
    }
    draw_workers(pane, scene);
}

static bool toggle_code(Settings *settings, UNUSED const Cursor *cursor, Action action) {
    if (action == ACTION_CODE)
        settings->code = !settings->code || settings->view != VIEW_DEQUES;
    return action == ACTION_CODE;
}

const View deques_view = {"deques", draw_deques, .act = toggle_code};
