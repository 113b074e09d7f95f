/* What several views show of a worker or a task. */
#pragma once

#include "ui/views/scene.h"

typedef struct {
    const char *word; /* at most 7 columns */
    wchar_t glyph;
    Style style;
} WorkerStatus;

bool has_one_queue(const Cursor *cursor);

/* Whether a worker has something to do. A joiner has, if it can pop a task or collect its result.
 */
bool is_occupied(const State *state, unsigned worker);

/* What the latest event did to the worker or, failing that, its activity. */
WorkerStatus worker_status(const Scene *scene, unsigned worker);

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

/* As put_text, and marks the text as that landmark unless it is cut short. */
int put_landmark(Pane pane, int x, int y, Style style, const char *text, Landmark landmark);

/* steals.c: View.move_row for a view with a row for each steal. It starts from the latest. */
int move_among_steals(const Cursor *cursor, int row, int by, int height);

/* A walk over the tasks of a list that are shown, oldest first. A list that is too long for its
 * room keeps both ends, and one place stands for all the tasks in the middle. */
typedef struct {
    int place, places;
    const Task *task; /* at `place`; NULL at the gap */
    uint32_t hidden;  /* how many tasks the gap stands for */
    int gap;
    const Task *after_gap;
} Excerpt;

/* `gap` is the place that the gap has if one is needed. */
Excerpt excerpt_of(const TaskList *list, int room, int gap);
void excerpt_step(Excerpt *excerpt);
