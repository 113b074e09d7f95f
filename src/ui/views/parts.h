/* The parts of the screen that are drawn in files of their own. */
#pragma once

#include "ui/views/widgets.h"

/* narration.c: the latest event, the log of those before it, and the box at the end of a run. */
void draw_sentence(Pane pane, const Scene *scene);
void draw_log(Pane pane, const Scene *scene);
void draw_summary(Pane pane, const Scene *scene);

void draw_scrubber(Pane pane, const Scene *scene);

/* It takes the rows that it needs off the view. */
void draw_output(Pane *view, const Scene *scene);

/* The parts that the deque view is put together from. Each has a file of its name. */
void draw_table(Pane pane, const Scene *scene);
void draw_code(Pane pane, const Scene *scene);
void draw_inside(Pane pane, const Scene *scene);

/* queue.c */
void draw_shared_queue(Pane pane, const Scene *scene);
void draw_deadlock(Pane pane, const Scene *scene);
