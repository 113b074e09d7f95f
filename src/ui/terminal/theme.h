/* Colours by role, and glyphs with their ASCII stand-ins. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <wchar.h>

enum { LINEAGE_COLOURS = 6 };

typedef enum {
    COLOUR_PLAIN,
    COLOUR_MUTED,
    COLOUR_BORDER,
    COLOUR_KEY,
    COLOUR_GOOD,
    COLOUR_STEAL,
    COLOUR_WARN,
    COLOUR_ORIGINAL, /* work that has never been stolen */
    COLOUR_LINEAGE,  /* the first of LINEAGE_COLOURS */
    COLOUR_COUNT = COLOUR_LINEAGE + LINEAGE_COLOURS
} Colour;

typedef enum {
    LOOK_PLAIN,
    LOOK_BOLD,
    LOOK_FILLED, /* dark text on the colour; reverse video without colour */
    LOOK_SOLID,  /* the whole cell in the colour, whatever the font */
    LOOK_COUNT
} Look;

typedef struct {
    uint8_t colour, look;
    bool pale; /* a shade lighter, to set one filled row off from the next */
} Style;

static inline Style plain(Colour colour) {
    return (Style){(uint8_t)colour, LOOK_PLAIN};
}

static inline Style bold(Colour colour) {
    return (Style){(uint8_t)colour, LOOK_BOLD};
}

static inline Style filled(Colour colour) {
    return (Style){(uint8_t)colour, LOOK_FILLED};
}

Colour lineage_colour(uint32_t lineage);

/* The terminal's number for a colour, when it has that many. -1 is its default. */
int theme_colour(Colour colour, bool pale, int colours);

/* The same for the dark text of LOOK_FILLED. */
int theme_black(int colours);

/* The character itself if it is ASCII; else the nearest that is. */
wchar_t theme_ascii(wchar_t character);
