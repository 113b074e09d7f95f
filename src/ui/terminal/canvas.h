/* A screen in memory. Views draw on a Pane of it, and nothing can land outside that pane. */
#ifndef UI_TERMINAL_CANVAS_H
#define UI_TERMINAL_CANVAS_H

#include "report/format.h"
#include "ui/terminal/theme.h"

typedef struct {
    wchar_t character; /* 0 in the second column of a wide one */
    Style style;
} Cell;

typedef struct Canvas Canvas;

typedef struct {
    Canvas *canvas;
    int x, y, width, height;
} Pane;

typedef enum { SPOT_SCRUBBER, SPOT_WORKER, SPOT_TASK, SPOT_EVENT, SPOT_ROW, SPOT_KEY } SpotKind;

/* Somewhere that a click means something. */
typedef struct {
    Pane pane;
    SpotKind kind;
    uint64_t value;
} Spot;

struct Canvas {
    Cell *cells;
    int width, height;
    Spot *spots; /* later ones lie on top */
    size_t spot_count, spot_room;
};

static inline int smaller(int a, int b) {
    return a < b ? a : b;
}

static inline int larger(int a, int b) {
    return a > b ? a : b;
}

static inline int clamped(int value, int lowest, int highest) {
    return larger(lowest, smaller(value, highest));
}

/* Makes the canvas blank, at that size, and returns all of it. */
Pane canvas_reset(Canvas *canvas, int width, int height);
void canvas_free(Canvas *canvas);

/* One row as UTF-8, without trailing blanks. The caller frees it. */
char *canvas_row(const Canvas *canvas, int y, bool ascii);

/* The part of a rectangle that lies inside the pane. It may be empty. */
Pane pane_part(Pane pane, int x, int y, int width, int height);
Pane pane_row(Pane pane, int y);

/* Cuts rows off the top or the bottom of a pane, and returns them. */
Pane take_top(Pane *pane, int rows);
Pane take_bottom(Pane *pane, int rows);

void pane_mark(Pane pane, SpotKind kind, uint64_t value);

/* The first that was marked so, or NULL. */
const Spot *canvas_spot(const Canvas *canvas, SpotKind kind, uint64_t value);

/* NULL outside the pane. */
Cell *pane_cell(Pane pane, int x, int y);

void put_glyph(Pane pane, int x, int y, Style style, wchar_t glyph);
void put_run(Pane pane, int x, int y, int length, Style style, wchar_t glyph);
void pane_clear(Pane pane);

/* All text reaches the screen through here. Returns the column after it. */
int put_text(Pane pane, int x, int y, Style style, const char *text);

/* Ends the text just before column `end`, and returns where it starts. */
int put_right(Pane pane, int end, int y, Style style, const char *text);
void put_centred(Pane pane, int y, Style style, const char *text);

/* Breaks lines between words, and returns how many rows the text needs. */
int put_wrapped(Pane pane, Style style, const char *text);

int text_width(const char *text);

/* Draws a border with an optional title set into it, and returns the inside. */
Pane put_box(Pane pane, Style style, const char *title);

/* A blank box of that inner size in the middle of the pane; returns the inside. */
Pane put_dialog(Pane pane, int width, int height, Colour colour, const char *title);

#endif
