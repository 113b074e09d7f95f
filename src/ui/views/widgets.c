#include "ui/views/widgets.h"

#include <math.h>

enum { SHORTEST_BAR = 5 }; /* holds a size */

bool has_one_queue(const Cursor *cursor) {
    return cursor->state.facts.summary.peak_shared > 0 ||
           cursor->tape->heading.scheduler == SCHEDULER_SHARED;
}

bool is_occupied(const State *state, unsigned worker) {
    const Activity activity = state_activity(state, worker);
    if (activity != WORKER_JOINING)
        return activity == WORKER_BUSY;
    const Task *awaited = tasks_find(&state->tasks, state_running(state, worker)->awaited);
    return state->workers[worker].deque.count || !awaited || awaited->location == AT_FINISHED;
}

WorkerStatus worker_status(const Scene *scene, unsigned worker) {
    static const WorkerStatus activities[WORKER_ACTIVITIES] = {
        [WORKER_ASLEEP] = {"asleep", 'z', {COLOUR_MUTED, LOOK_PLAIN}},
        [WORKER_SEARCHING] = {"idle", '?', {COLOUR_WARN, LOOK_PLAIN}},
        [WORKER_BUSY] = {"busy", L'▶', {COLOUR_GOOD, LOOK_PLAIN}},
        [WORKER_JOINING] = {"joining", 'j', {COLOUR_WARN, LOOK_PLAIN}},
        [WORKER_BLOCKED] = {"waiting", 'w', {COLOUR_MUTED, LOOK_PLAIN}},
    };
    static const WorkerStatus events[EVENT_KINDS] = {
        [EVENT_PUSH] = {"PUSHES", L'▼', {COLOUR_KEY, LOOK_BOLD}},
        [EVENT_POP] = {"POPS", L'▲', {COLOUR_GOOD, LOOK_BOLD}},
        [EVENT_STEAL] = {"STEALS", L'◀', {COLOUR_STEAL, LOOK_BOLD}},
        [EVENT_MISS] = {"MISSES", L'×', {COLOUR_WARN, LOOK_BOLD}},
        [EVENT_BEGIN] = {"BEGINS", L'▶', {COLOUR_GOOD, LOOK_BOLD}},
        [EVENT_END] = {"ENDS", L'▶', {COLOUR_GOOD, LOOK_BOLD}},
        [EVENT_JOIN] = {"JOINS", 'j', {COLOUR_WARN, LOOK_BOLD}},
        [EVENT_JOINED] = {"JOINED", L'▶', {COLOUR_GOOD, LOOK_BOLD}},
        [EVENT_SLEEP] = {"SLEEPS", 'z', {COLOUR_MUTED, LOOK_BOLD}},
        [EVENT_WAKE] = {"WAKES", '?', {COLOUR_WARN, LOOK_BOLD}},
        [EVENT_CANCEL] = {"CANCEL", L'×', {COLOUR_WARN, LOOK_BOLD}},
        [EVENT_STALL] = {"STALLS", L'…', {COLOUR_WARN, LOOK_BOLD}},
        [EVENT_ACCESS] = {"STEPS", L'▶', {COLOUR_KEY, LOOK_BOLD}},
    };
    const State *state = &scene->cursor->state;
    const Moment *moment = scene_moment(scene);
    const Event *event = moment && scene->victim == NOBODY ? &moment->event : NULL;
    if (event && event->worker == (int)worker && event->kind == EVENT_END &&
        event->detail == END_FAILED)
        return (WorkerStatus){"FAILS", '!', bold(COLOUR_STEAL)};
    if (event && event->worker == (int)worker && events[event->kind].word)
        return events[event->kind];
    if (event && event->kind == EVENT_STEAL && event->victim == (int)worker)
        return (WorkerStatus){"robbed", L'→', plain(COLOUR_STEAL)};

    if (scene->victim == (int)worker)
        return (WorkerStatus){"VICTIM", L'→', bold(COLOUR_STEAL)};
    return activities[is_occupied(state, worker) ? WORKER_BUSY : state_activity(state, worker)];
}

Phrase task_text(const Tape *tape, const Label *label, int width) {
    const Phrase size =
        label->size ? phrase("%-4s ", in_short(label->size).text) : phrase("%s", "");
    /* Narrower than this, only some labels would have room for commas. */
    const int roomy =
        smaller(30, 7 + 2 * text_width(with_commas(tape->latest.facts.summary.sizes.total).text));
    Phrase text = phrase("%s%s", size.text, label_of(tape, label, width >= roomy).text);
    if (text_width(text.text) > width)
        text = phrase("%s%s", size.text, label_of(tape, label, false).text);
    return text_width(text.text) <= width || !label->size ? text : in_short(label->size);
}

Phrase task_name(const Tape *tape, const Label *label, int width) {
    const Phrase name = label_of(tape, label, true);
    return text_width(name.text) <= width ? name : task_text(tape, label, width);
}

Phrase count_text(uint64_t count, int width) {
    const Phrase full = with_commas(count);
    return text_width(full.text) <= width ? full : in_short(count);
}

double size_share(const Scene *scene, uint64_t size) {
    /* A lesson uses the whole run's sizes, so that its bars keep one scale from page to page. */
    const State *state =
        scene->commentary.lesson ? &scene->cursor->tape->latest : &scene->cursor->state;
    const double smallest = (double)state->facts.summary.sizes.smallest;
    const double whole = (double)state->facts.summary.sizes.largest_pushed;
    const double widest_range = 1 << 16; /* assumed until a task has finished */
    const double lowest =
        state->facts.summary.sizes.done ? smallest : fmin(smallest, fmax(whole / widest_range, 1));
    if (!size || lowest <= 0 || whole <= lowest)
        return 1;
    return fmax(0, fmin(1, log((double)size / lowest) / log(whole / lowest)));
}

void mark_task(Pane pane, const Scene *scene, const Task *task) {
    pane_mark(pane, SPOT_TASK, task->id);
    if (task->id == scene->selection.task.id)
        put_glyph(pane, pane.width - 1, 0, filled(COLOUR_KEY), L'◀');
}

void draw_task(Pane row, const Scene *scene, const Task *task) {
    const bool pale = row.y % 2;
    const Colour colour = task->cancelled ? COLOUR_MUTED : lineage_colour(task->summary.lineage);
    const int shortest = smaller(SHORTEST_BAR, row.width);
    const double share = size_share(scene, task->label.size);
    const int eighths = (int)lround(8 * (shortest + share * (row.width - shortest)));
    const Phrase text = task_text(scene->cursor->tape, &task->label, row.width);
    int end = put_text(row, 0, 0, plain(colour), text.text);
    const int label = task->label.size ? SHORTEST_BAR : 0; /* it comes after the size */
    const bool marked = scene->commentary.lesson && end > label;
    if (marked && !task->newer)
        put_landmark(row, label, 0, plain(colour), text.text + label, LANDMARK_HEAD_TASK);
    if (marked && !task->older)
        put_landmark(row, label, 0, plain(colour), text.text + label, LANDMARK_TAIL_TASK);
    /* Each change of style sends the terminal a dozen bytes, so at speed a bar has no text. */
    if (scene->rate > 0)
        end = row.width + 1;
    for (int x = 0; x < eighths / 8; x++) {
        Cell *cell = pane_cell(row, x, 0);
        if (cell && x < end)
            cell->style = (Style){(uint8_t)colour, LOOK_FILLED, pale};
        else
            put_glyph(row, x, 0, (Style){(uint8_t)colour, LOOK_SOLID, pale}, L'█');
    }
    if (eighths / 8 >= end)
        put_glyph(row, eighths / 8, 0, (Style){(uint8_t)colour, LOOK_PLAIN, pale},
                  L" ▏▎▍▌▋▊▉"[eighths % 8]);
    if (task->cancelled)
        put_glyph(row, row.width - 1, 0, bold(COLOUR_WARN), L'×');
    mark_task(row, scene, task);
}

wchar_t block_of_height(int eighths) {
    return L" ▁▂▃▄▅▆▇█"[clamped(eighths, 0, 8)];
}

void draw_depth_history(Pane pane, const State *state, unsigned worker) {
    const uint32_t *depths = state->workers[worker].facts.summary.depths;
    const int samples = (int)state->facts.summary.samples;
    const int columns = smaller(pane.width, samples);
    const double eighths_each = 8.0 * pane.height / fmax(state_peak_depth(state), 1);
    for (int x = 0; x < pane.width; x++) {
        double mean = 0;
        for (int i = x < columns ? x * samples / columns : 0, count = 1;
             x < columns && i < (x + 1) * samples / columns; i++, count++)
            mean += (depths[i] - mean) / count;
        const int eighths = (int)fmin(ceil(mean * eighths_each), 8.0 * pane.height);
        for (int row = 0; row < pane.height && 8 * row < eighths; row++)
            put_glyph(pane, x, pane.height - 1 - row, plain(COLOUR_BORDER),
                      block_of_height(eighths - 8 * row));
        if (!eighths)
            put_glyph(pane, x, pane.height - 1, plain(COLOUR_BORDER), '.');
    }
}

int put_landmark(Pane pane, int x, int y, Style style, const char *text, Landmark landmark) {
    const int end = put_text(pane, x, y, style, text);
    if (landmark != LANDMARK_NONE && end > x && pane_cell(pane, end - 1, y))
        pane_mark(pane_part(pane, x, y, end - x, 1), SPOT_LANDMARK, landmark);
    return end;
}

Excerpt excerpt_of(const TaskList *list, int room, int gap) {
    if (list->count <= (uint32_t)room)
        return (Excerpt){0, (int)list->count, list->oldest, .gap = NOBODY};
    const Task *after_gap = list->newest;
    for (int place = room - 1; place > gap + 1; place--)
        after_gap = after_gap->older;
    return (Excerpt){0,   room,     gap ? list->oldest : NULL, list->count - (uint32_t)room + 1,
                     gap, after_gap};
}

void excerpt_step(Excerpt *excerpt) {
    if (++excerpt->place == excerpt->gap)
        excerpt->task = NULL;
    else
        excerpt->task = excerpt->task ? excerpt->task->newer : excerpt->after_gap;
}
