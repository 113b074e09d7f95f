/* What a lesson adds to the screen: its words below, and a pointer into the view. */
#include "lessons/course.h"

#include <ctype.h>

enum { PANEL_ROWS = 5, WIDEST_TEXT = 100 };

static const Slide *slide_of(const Scene *scene) {
    const Bookmark *bookmark = scene->commentary.lesson;
    return &bookmark->slides->items[bookmark->page];
}

/* Whether the learner has moved the cursor away from where the page put it. */
static bool is_off_page(const Scene *scene) {
    const Slide *slide = slide_of(scene);
    return scene->cursor->tape != slide->tape || cursor_position(scene->cursor) != slide->position;
}

/* Side by side if they fit, else a row each. Returns how many rows they need. */
static int put_options(Pane pane, const Slide *slide) {
    int width = 0;
    for (int i = 0; i < MAX_OPTIONS && slide->page->options[i]; i++)
        width += text_width(slide->options[i].text) + 7;
    const bool in_line = width <= pane.width + 3;
    int x = 0;
    int y = 0;
    for (int i = 0; i < MAX_OPTIONS && slide->page->options[i]; i++) {
        const int start = in_line ? x : 0;
        x = put_text(pane, start, y, filled(COLOUR_KEY), phrase(" %d ", i + 1).text);
        x = put_text(pane, x + 1, y, bold(COLOUR_PLAIN), slide->options[i].text) + 3;
        pane_mark(pane_part(pane, start, y, x - start, 1), SPOT_KEY, '1' + (uint64_t)i);
        y += !in_line;
    }
    return in_line ? width > 0 : y;
}

static int put_words(Pane pane, const Scene *scene) {
    const Bookmark *bookmark = scene->commentary.lesson;
    const Slide *slide = slide_of(scene);
    const bool dim = is_off_page(scene) && !slide->page->hands_over;
    const bool last = bookmark->page + 1 == bookmark->slides->count;
    const int rows = put_wrapped(pane,
                                 dim    ? plain(COLOUR_MUTED)
                                 : last ? bold(COLOUR_PLAIN)
                                        : plain(COLOUR_PLAIN),
                                 slide->text.text);
    if (!last)
        return rows + put_options(pane_part(pane, 0, rows, pane.width, pane.height), slide);
    const int x = put_text(pane, 0, rows + 1, plain(COLOUR_MUTED), "Try: ");
    return rows + 1 +
           put_wrapped(pane_part(pane, x, rows + 1, pane.width - 5, pane.height), bold(COLOUR_KEY),
                       bookmark->slides->lesson->command);
}

static Pane words_in(Pane inside) {
    return pane_part(inside, 1, 0, smaller(inside.width - 2, WIDEST_TEXT), inside.height);
}

int panel_height(Pane screen, const Scene *scene) {
    return 2 + larger(put_words(words_in(pane_part(screen, 0, 0, screen.width - 2, 0)), scene),
                      PANEL_ROWS);
}

static void draw_panel(Pane *screen, const Scene *scene) {
    const Pane pane = take_bottom(screen, panel_height(*screen, scene));
    const Bookmark *bookmark = scene->commentary.lesson;
    const Page *page = slide_of(scene)->page;
    const bool last = bookmark->page + 1 == bookmark->slides->count;
    const Phrase title = phrase("%s %u/%u%s", bookmark->slides->lesson->name, bookmark->page + 1,
                                bookmark->slides->count,
                                last               ? ": the takeaway"
                                : page->right      ? ": predict"
                                : page->hands_over ? ": your turn"
                                                   : "");
    put_words(words_in(put_box(pane, plain(COLOUR_KEY), title.text)), scene);
    const bool right = bookmark->answer && bookmark->answer == slide_of(scene)[-1].page->right;
    if (is_off_page(scene))
        put_right(pane, pane.width - 2, 0, bold(COLOUR_WARN), " r returns to this page ");
    else if (bookmark->answer)
        put_text(pane, text_width(title.text) + 5, 0, filled(right ? COLOUR_GOOD : COLOUR_WARN),
                 right ? " Right! " : " Not quite. ");
}

/* ---- The pointer ---- */

/* How much a note would hide: blanks and lines cost nothing, and the screen's edge a great deal. */
static int cost_of_note(Pane row, int x, int width) {
    int cost = 0;
    for (int i = x; i < x + width; i++) {
        const Cell *cell = pane_cell(row, i, 0);
        cost +=
            !cell ? width
                  : cell->character < 0x80 && (isalnum(cell->character) || cell->character == ',');
    }
    return cost;
}

/* The note goes beside its landmark, on the side where it hides less. */
static void draw_pointer(Pane view, const Scene *scene) {
    const Slide *slide = slide_of(scene);
    if (is_off_page(scene) || scene->settings.view != slide->page->view || scene->phase < 1)
        return;
    const Spot *card = pane_spot(view, SPOT_WORKER, (uint64_t)slide->point_of);
    const Spot *target = pane_spot(card ? card->pane : view, SPOT_LANDMARK, slide->page->point.at);
    if (!target)
        return;
    const char *note = slide->page->point.note;
    const int width = text_width(note) + 3;
    const Pane row = pane_row(view, target->pane.y - view.y);
    const int left = target->pane.x - view.x - 1;
    const int right = left + target->pane.width + 2;
    if (cost_of_note(row, right, width) <= cost_of_note(row, left - width, width))
        put_text(row, right, 0, filled(COLOUR_STEAL), phrase("◀ %s ", note).text);
    else
        put_right(row, left, 0, filled(COLOUR_STEAL), phrase(" %s ▶", note).text);
}

Commentary commentary_for(Bookmark *bookmark) {
    return (Commentary){bookmark, draw_panel, draw_pointer};
}
