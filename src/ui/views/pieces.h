/* What the cards and the table both show of a worker. */
#ifndef UI_VIEWS_PIECES_H
#define UI_VIEWS_PIECES_H

#include "ui/views/scene.h"

typedef struct {
    const char *word; /* at most 7 columns */
    wchar_t glyph;
    Style style;
} Doing;

/* Whether it has something to do. A joiner with tasks to pop, or its result to collect, has. */
bool is_occupied(const State *state, unsigned worker);

/* What the latest event did to the worker or, failing that, its activity. */
Doing doing_of(const Scene *scene, unsigned worker);

/* As much of a task's size and label as fits. */
Phrase task_text(const Tape *tape, const Label *label, int width);

/* Its label alone, if that fits. */
Phrase task_name(const Tape *tape, const Label *label, int width);

/* A count in full if it fits. */
Phrase count_text(uint64_t count, int width);

/* From 0 to 1: where a size lies between the smallest and the largest, by its logarithm. */
double size_share(const Scene *scene, uint64_t size);

/* Lets a click there select the task, and shows whether it is selected. */
void mark_task(Pane pane, const Scene *scene, const Task *task);

/* A bar whose length shows the task's size, with its text on it. */
void draw_task(Pane row, const Scene *scene, const Task *task);

/* A block from one eighth of a cell high to all of it. */
wchar_t block_of_height(int eighths);

/* The depth of a worker's deque from the start of the run until now. */
void draw_depth_history(Pane pane, const State *state, unsigned worker);

/* The colour of what a worker is running. */
Colour worker_colour(const State *state, unsigned worker);

#endif
