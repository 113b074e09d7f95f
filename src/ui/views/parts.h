/* The parts of the screen that belong to no one view. */
#ifndef UI_VIEWS_PARTS_H
#define UI_VIEWS_PARTS_H

#include "ui/views/scene.h"

/* narration.c: the latest event, the log of those before it, and the box at the end of a run. */
void draw_sentence(Pane pane, const Scene *scene);
void draw_log(Pane pane, const Scene *scene);
void draw_summary(Pane pane, const Scene *scene);

void draw_scrubber(Pane pane, const Scene *scene);

/* It takes the rows that it needs off the view. */
void draw_output(Pane *view, const Scene *scene);

#endif
