/* The parts that the deque view is put together from. Each has a file of its name. */
#ifndef UI_VIEWS_DEQUES_H
#define UI_VIEWS_DEQUES_H

#include "ui/views/parts.h"
#include "ui/views/widgets.h"

void draw_table(Pane pane, const Scene *scene);
void draw_code(Pane pane, const Scene *scene);
void draw_inside(Pane pane, const Scene *scene);

/* queue.c */
void draw_shared_queue(Pane pane, const Scene *scene);
void draw_deadlock(Pane pane, const Scene *scene);

#endif
