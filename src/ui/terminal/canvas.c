#include "ui/terminal/canvas.h"

#include "base/problem.h"

#include <stdlib.h>
#include <unistr.h>

Pane canvas_reset(Canvas *canvas, int width, int height) {
    if (width != canvas->width || height != canvas->height || !canvas->cells)
        canvas->cells = resize(canvas->cells, (size_t)width * (size_t)height, sizeof(Cell));
    canvas->width = width;
    canvas->height = height;
    canvas->spot_count = 0;
    for (int i = 0; i < width * height; i++)
        canvas->cells[i] = (Cell){' ', plain(COLOUR_PLAIN)};
    return (Pane){canvas, 0, 0, width, height};
}

void canvas_free(Canvas *canvas) {
    free(canvas->cells);
    free(canvas->spots);
    *canvas = (Canvas){0};
}

char *canvas_row(const Canvas *canvas, int y, bool ascii) {
    enum { LONGEST_CHARACTER = 4 };
    uint8_t *text = allocate((size_t)canvas->width + 1, LONGEST_CHARACTER);
    size_t size = 0;
    for (int x = 0; x < canvas->width; x++) {
        wchar_t character = canvas->cells[y * canvas->width + x].character;
        if (ascii)
            character = character ? theme_ascii(character) : ' ';
        if (character)
            size += (size_t)u8_uctomb(text + size, (ucs4_t)character, LONGEST_CHARACTER);
    }
    while (size && text[size - 1] == ' ')
        text[--size] = '\0';
    return (char *)text;
}

Pane pane_part(Pane pane, int x, int y, int width, int height) {
    const int left = clamped(x, 0, pane.width);
    const int top = clamped(y, 0, pane.height);
    return (Pane){pane.canvas, pane.x + left, pane.y + top,
                  clamped(x + width, left, pane.width) - left,
                  clamped(y + height, top, pane.height) - top};
}

Pane pane_row(Pane pane, int y) {
    return pane_part(pane, 0, y, pane.width, 1);
}

Pane pane_inset(Pane pane) {
    return pane_part(pane, 1, 0, pane.width - 2, pane.height);
}

Pane take_top(Pane *pane, int rows) {
    const Pane top = pane_part(*pane, 0, 0, pane->width, rows);
    *pane = pane_part(*pane, 0, top.height, pane->width, pane->height);
    return top;
}

Pane take_bottom(Pane *pane, int rows) {
    const Pane bottom = pane_part(*pane, 0, pane->height - rows, pane->width, rows);
    pane->height -= bottom.height;
    return bottom;
}

void pane_mark(Pane pane, SpotKind kind, uint64_t value) {
    Canvas *canvas = pane.canvas;
    if (canvas->spot_count == canvas->spot_room)
        canvas->spots =
            resize(canvas->spots, canvas->spot_room = 2 * canvas->spot_room + 64, sizeof(Spot));
    canvas->spots[canvas->spot_count++] = (Spot){pane, kind, value};
}

const Spot *pane_spot(Pane pane, SpotKind kind, uint64_t value) {
    for (size_t i = 0; i < pane.canvas->spot_count; i++) {
        const Spot *spot = &pane.canvas->spots[i];
        if (spot->kind == kind && spot->value == value &&
            pane_cell(pane, spot->pane.x - pane.x, spot->pane.y - pane.y))
            return spot;
    }
    return NULL;
}

Cell *pane_cell(Pane pane, int x, int y) {
    if (x < 0 || y < 0 || x >= pane.width || y >= pane.height)
        return NULL;
    return &pane.canvas->cells[(pane.y + y) * pane.canvas->width + pane.x + x];
}

void put_glyph(Pane pane, int x, int y, Style style, wchar_t glyph) {
    Cell *cell = pane_cell(pane, x, y);
    if (!cell)
        return;
    /* Half of a wide character cannot be shown. */
    if (!cell->character)
        cell[-1].character = ' ';
    if (pane.x + x + 1 < pane.canvas->width && !cell[1].character)
        cell[1].character = ' ';
    *cell = (Cell){glyph, style};
}

void put_run(Pane pane, int x, int y, int length, Style style, wchar_t glyph) {
    for (int i = 0; i < length; i++)
        put_glyph(pane, x + i, y, style, glyph);
}

void pane_clear(Pane pane) {
    for (int y = 0; y < pane.height; y++)
        put_run(pane, 0, y, pane.width, plain(COLOUR_PLAIN), ' ');
}

int put_text(Pane pane, int x, int y, Style style, const char *text) {
    while (*text) {
        const wchar_t character = next_character(&text);
        const int width = character_width(character);
        if (x + width > pane.width) {
            if (x <= pane.width)
                put_glyph(pane, pane.width - 1, y, style, L'…');
            return pane.width + 1;
        }
        if (width == 2 && x >= 0)
            put_glyph(pane, x + 1, y, style, ' ');
        if (width > 0)
            put_glyph(pane, x, y, style, character);
        if (width == 2 && pane_cell(pane, x, y))
            pane_cell(pane, x + 1, y)->character = 0;
        x += width;
    }
    return x;
}

int put_right(Pane pane, int end, int y, Style style, const char *text) {
    const int start = larger(0, end - text_width(text));
    put_text(pane, start, y, style, text);
    return start;
}

int centred(Pane pane, const char *text) {
    return larger(0, (pane.width - text_width(text)) / 2);
}

void put_centred(Pane pane, int y, Style style, const char *text) {
    put_text(pane, centred(pane, text), y, style, text);
}

int put_wrapped(Pane pane, Style style, const char *text) {
    int y = 0;
    do {
        const size_t length = line_length(text, pane.width);
        const int end = put_text(pane, 0, y, style, phrase("%.*s", (int)length, text).text);
        text += length + (text[length] == ' ');
        if (++y == pane.height && *text)
            put_glyph(pane, smaller(end, pane.width - 1), y - 1, style, L'…');
    } while (*text);
    return y;
}

Pane put_box(Pane pane, Style style, const char *title) {
    const int right = pane.width - 1;
    const int bottom = pane.height - 1;
    put_run(pane, 0, 0, right, style, L'─');
    put_run(pane, 0, bottom, right, style, L'─');
    for (int y = 1; y < bottom; y++) {
        put_glyph(pane, 0, y, style, L'│');
        put_glyph(pane, right, y, style, L'│');
    }
    put_glyph(pane, 0, 0, style, L'╭');
    put_glyph(pane, right, 0, style, L'╮');
    put_glyph(pane, 0, bottom, style, L'╰');
    put_glyph(pane, right, bottom, style, L'╯');
    if (title)
        put_text(pane_part(pane, TITLE_COLUMN - 1, 0, right - 2, 1), 0, 0, bold(COLOUR_PLAIN),
                 phrase(" %s ", title).text);
    return pane_part(pane, 1, 1, right - 1, bottom - 1);
}

Pane put_dialog(Pane pane, int width, int height, Colour colour, const char *title) {
    const Pane box = pane_part(pane, (pane.width - width - 4) / 2, (pane.height - height - 2) / 2,
                               width + 4, height + 2);
    pane_clear(box);
    return pane_inset(put_box(box, plain(colour), title));
}
