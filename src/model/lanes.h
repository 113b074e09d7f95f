/* What each worker did in each column of a stretch of time. */
#pragma once

#include "model/tape.h"

typedef struct {
    uint64_t start, end;
    int columns;
} Window;

typedef struct {
    bool known;    /* the history covers it */
    Spent mostly;  /* SPENT_WORKING includes the scheduler's steps */
    float working; /* the share of the column */
    Task task;     /* running at the column's end; its id is 0 if none, or if the view is coarse */
} LaneCell;

/* Returns `columns` cells for each of `workers`, from `first`. The caller frees them. A window of
 * a few chunks is exact. A wider one is `coarse`: it has averages between snapshots. */
LaneCell *lanes_read(const Tape *tape, Window window, unsigned first, unsigned workers,
                     bool *coarse);

static inline int window_column(Window window, uint64_t time) {
    const double share =
        ((double)time - (double)window.start) / (double)(window.end - window.start);
    return share < 0 ? -1 : share > 1 ? window.columns : (int)(share * (window.columns - 0.001));
}
