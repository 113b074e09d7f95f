/* The parts of the timeline that a race between variants uses too. */
#pragma once

#include "model/lanes.h"
#include "ui/terminal/canvas.h"

enum { LANE_NAME_WIDTH = 5 };

typedef struct {
    uint64_t start, end;  /* the times at the two edges */
    uint64_t shown_until; /* nothing later is drawn */
    unsigned first;       /* the worker at the top */
    int selected;
} Lanes;

/* True if it shows averages. */
bool draw_lanes(Pane pane, const Tape *tape, Lanes lanes);
void draw_axis(Pane row, Clock clock, uint64_t start, uint64_t end, uint64_t now);
void draw_legend(Pane row);

/* How many times the whole run can usefully be halved. */
int most_zoom(const Tape *tape);
