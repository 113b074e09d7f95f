/* A screen in memory. Views draw on a Pane of it, and nothing can land outside that pane. */
#pragma once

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

typedef enum {
    SPOT_SCRUBBER,
    SPOT_WORKER,
    SPOT_TASK,
    SPOT_EVENT,
    SPOT_ROW,
    SPOT_KEY,
    SPOT_LANDMARK
} SpotKind;

/* A marked part of the screen: something to click on, or a landmark for a lesson to point at. */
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

/* The first of `count` items to show in `room` rows, so that the chosen one is near the middle. */
static inline int first_shown(int chosen, int count, int room) {
    return clamped(chosen - room / 2, 0, count - room);
}

/* Makes the canvas blank, at that size, and returns all of it. */
Pane canvas_reset(Canvas *canvas, int width, int height);
void canvas_free(Canvas *canvas);

/* One row as UTF-8, without trailing blanks. The caller frees it. */
char *canvas_row(const Canvas *canvas, int y, bool ascii);

/* The part of a rectangle that lies inside the pane. It may be empty. */
Pane pane_part(Pane pane, int x, int y, int width, int height);
Pane pane_row(Pane pane, int y);

/* The pane without its first and last columns. */
Pane pane_inset(Pane pane);

/* Cuts rows off the top or the bottom of a pane, and returns them. */
Pane take_top(Pane *pane, int rows);
Pane take_bottom(Pane *pane, int rows);

void pane_mark(Pane pane, SpotKind kind, uint64_t value);

/* The first spot that was marked so and starts inside the pane, or NULL. */
const Spot *pane_spot(Pane pane, SpotKind kind, uint64_t value);

/* NULL outside the pane. */
Cell *pane_cell(Pane pane, int x, int y);

void put_glyph(Pane pane, int x, int y, Style style, wchar_t glyph);
void put_run(Pane pane, int x, int y, int length, Style style, wchar_t glyph);
void pane_clear(Pane pane);

/* All text reaches the screen through here. Returns the column after it. */
int put_text(Pane pane, int x, int y, Style style, const char *text);

/* Ends the text just before column `end`, and returns where it starts. */
int put_right(Pane pane, int end, int y, Style style, const char *text);

/* The column at which a text starts if it is centred. */
int centred(Pane pane, const char *text);
void put_centred(Pane pane, int y, Style style, const char *text);

/* Breaks lines between words, and returns how many rows the text needs. */
int put_wrapped(Pane pane, Style style, const char *text);

enum { TITLE_COLUMN = 3 }; /* where a box's title starts */

/* Draws a border with an optional title set into it, and returns the inside. */
Pane put_box(Pane pane, Style style, const char *title);

/* A blank box of that inner size in the middle of the pane; returns the inside. */
Pane put_dialog(Pane pane, int width, int height, Colour colour, const char *title);
