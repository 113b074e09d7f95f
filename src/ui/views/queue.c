/* What a pool with one shared queue shows in place of deques, and any pool's deadlock. */
#include "ui/views/parts.h"

/* Oldest first, in reading order. A long queue hides its middle. */
static void draw_tasks(Pane pane, const Scene *scene, int width) {
    const int columns = larger((pane.width + 1) / (width + 1), 1);
    const int room = columns * pane.height;
    Excerpt at = excerpt_of(&scene->cursor->state.places.lists[AT_SHARED_QUEUE], room, room / 2);
    for (; at.place < at.places; excerpt_step(&at)) {
        const Pane cell =
            pane_part(pane, at.place % columns * (width + 1), at.place / columns, width, 1);
        if (at.task)
            draw_task(cell, scene, at.task);
        else
            put_text(cell, 0, 0, plain(COLOUR_MUTED), phrase("+%s", in_short(at.hidden).text).text);
    }
}

void draw_shared_queue(Pane pane, const Scene *scene) {
    const Phrase depth = with_commas(scene->cursor->state.places.lists[AT_SHARED_QUEUE].count);
    if (pane.height < 3) {
        const int x = put_text(pane, 1, 0, bold(COLOUR_PLAIN), phrase("queue %s", depth.text).text);
        draw_tasks(pane_part(pane, x + 1, 0, pane.width, 1), scene, 5);
        return;
    }
    const Moment *moment = scene_moment(scene);
    const bool touched = moment && moment->event.detail == PLACE_SHARED &&
                         (moment->event.kind == EVENT_PUSH || moment->event.kind == EVENT_POP);
    const Colour colour = !touched                          ? COLOUR_BORDER
                          : moment->event.kind == EVENT_POP ? COLOUR_GOOD
                                                            : COLOUR_KEY;
    const char *name = "the shared queue, ";
    const char *order = "oldest first";
    const Pane inside =
        put_box(pane, plain(colour), phrase("%s%s: depth %s", name, order, depth.text).text);
    put_landmark(pane, TITLE_COLUMN + text_width(name), 0, bold(COLOUR_PLAIN), order,
                 LANDMARK_QUEUE_ORDER);
    draw_tasks(pane_inset(inside), scene, inside.width >= 120 ? 30 : 11);
}

void draw_deadlock(Pane pane, const Scene *scene) {
    const Moment *moment = cursor_moment(scene->cursor, 0);
    if (!moment || moment->event.kind != EVENT_DEADLOCK)
        return;
    const State *state = &scene->cursor->state;
    unsigned stuck[MAX_WORKERS];
    int count = 0;
    int width = 0;
    for (unsigned w = 0; w < state->facts.workers; w++) {
        if (!state->workers[w].facts.stuck.is_stuck)
            continue;
        stuck[count++] = w;
        width = larger(width, text_width(stuck_text(scene->cursor->tape, state, w).text));
    }
    const Pane inside = put_dialog(pane, width, count, COLOUR_STEAL, "Deadlock");
    for (int y = 0; y < inside.height && y < count; y++) {
        const bool last = y == inside.height - 1 && y < count - 1 && y > 0;
        put_text(inside, 0, y, plain(last ? COLOUR_MUTED : COLOUR_PLAIN),
                 last ? phrase("and %d more", count - y).text
                      : stuck_text(scene->cursor->tape, state, stuck[y]).text);
    }
}
