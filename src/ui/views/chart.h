/* Draws a comparison of variants, and a race between them. */
#pragma once

#include "report/comparison.h"
#include "ui/terminal/canvas.h"

enum { MAX_RACERS = 3 };

typedef struct {
    Tape *tapes[MAX_RACERS]; /* finished */
    unsigned first, count;   /* of the comparison's variants */
    double share;            /* of the slowest one's time that has passed */
} Race;

void draw_comparison(Pane pane, const Comparison *comparison, int chosen);
void draw_race(Pane pane, const Comparison *comparison, const Race *race);
