/* What a lesson adds to the screen: its words below, and a pointer into the view. */
#include "ui/views/scene.h"

#include <ctype.h>

enum { PANEL_ROWS = 5, WIDEST_TEXT = 100 };

static const Slide *slide_of(const Scene *scene) {
    return &scene->talk.slides->items[scene->talk.page];
}

static bool has_strayed(const Scene *scene) {
    const Slide *slide = slide_of(scene);
    return scene->cursor->tape != slide->tape || cursor_position(scene->cursor) != slide->position;
}

static Pane rest_after(Pane pane, int rows) {
    return pane_part(pane, 0, rows, pane.width, pane.height);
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
    const Talk *talk = &scene->talk;
    const Slide *slide = slide_of(scene);
    const bool dim = has_strayed(scene) && !slide->page->hands_over;
    const bool last = talk->page + 1 == talk->slides->count;
    const int rows = put_wrapped(pane,
                                 dim    ? plain(COLOUR_MUTED)
                                 : last ? bold(COLOUR_PLAIN)
                                        : plain(COLOUR_PLAIN),
                                 slide->text.text);
    if (!last)
        return rows + put_options(rest_after(pane, rows), slide);
    const int x = put_text(pane, 0, rows + 1, plain(COLOUR_MUTED), "Try: ");
    return rows + 1 +
           put_wrapped(pane_part(pane, x, rows + 1, pane.width - 5, pane.height), bold(COLOUR_KEY),
                       talk->slides->lesson->command);
}

static Pane words_in(Pane inside) {
    return pane_part(inside, 1, 0, smaller(inside.width - 2, WIDEST_TEXT), inside.height);
}

int panel_height(Pane pane, const Scene *scene) {
    return 2 +
           larger(put_words(words_in(pane_part(pane, 0, 0, pane.width - 2, 0)), scene), PANEL_ROWS);
}

void draw_panel(Pane pane, const Scene *scene) {
    const Talk *talk = &scene->talk;
    const Page *page = slide_of(scene)->page;
    const bool last = talk->page + 1 == talk->slides->count;
    const Phrase title =
        phrase("%s %u/%u%s", talk->slides->lesson->name, talk->page + 1, talk->slides->count,
               last               ? ": the takeaway"
               : page->right      ? ": predict"
               : page->hands_over ? ": your turn"
                                  : "");
    put_words(words_in(put_box(pane, plain(COLOUR_KEY), title.text)), scene);
    const bool right = talk->answer && talk->answer == slide_of(scene)[-1].page->right;
    if (has_strayed(scene))
        put_right(pane, pane.width - 2, 0, bold(COLOUR_WARN), " r returns to this page ");
    else if (talk->answer)
        put_text(pane, text_width(title.text) + 5, 0, filled(right ? COLOUR_GOOD : COLOUR_WARN),
                 right ? " Right! " : " Not quite. ");
}

/* ---- The pointer ---- */

static bool is_word_part(const Cell *cell) {
    return cell && cell->character < 0x80 && (isalnum(cell->character) || cell->character == ',');
}

static bool text_is_at(Pane pane, int x, int y, const char *text) {
    if (is_word_part(pane_cell(pane, x - 1, y)))
        return false;
    for (const Cell *cell; *text; x++) {
        if (!(cell = pane_cell(pane, x, y)) || cell->character != next_character(&text))
            return false;
    }
    return !is_word_part(pane_cell(pane, x, y));
}

/* A note goes on blanks and lines by choice, so that it hides nothing. */
static int hidden_by(Pane row, int x, int width) {
    int hidden = 0;
    for (int i = x; i < x + width; i++)
        hidden += !pane_cell(row, i, 0) ? width : is_word_part(pane_cell(row, i, 0));
    return hidden;
}

static void put_note(Pane row, int start, int end, const char *note) {
    const int width = text_width(note) + 3;
    if (is_word_part(pane_cell(row, end + 1, 0))) /* a size belongs with the word before it */
        while (pane_cell(row, ++end, 0) &&
               (is_word_part(pane_cell(row, end, 0)) || pane_cell(row, end, 0)->character == '.'))
            continue;
    if (hidden_by(row, end + 1, width) <= hidden_by(row, start - 1 - width, width))
        put_text(row, end + 1, 0, filled(COLOUR_STEAL), phrase("◀ %s ", note).text);
    else
        put_right(row, start - 1, 0, filled(COLOUR_STEAL), phrase(" %s ▶", note).text);
}

bool draw_pointer(Pane view, const Scene *scene) {
    const Slide *slide = slide_of(scene);
    const char *text = slide->point_at.text;
    if (!*text || has_strayed(scene) || scene->settings.view != slide->page->view ||
        scene->phase < 1)
        return false;
    const Spot *card = slide->point_of < 0
                           ? NULL
                           : canvas_spot(view.canvas, SPOT_WORKER, (uint64_t)slide->point_of);
    const Pane area = card ? card->pane : view;
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x++) {
            if (!text_is_at(area, x, y, text))
                continue;
            const int start = area.x + x - view.x;
            put_note(pane_row(view, area.y + y - view.y), start, start + text_width(text),
                     slide->page->point.note);
            return true;
        }
    }
    return false;
}
