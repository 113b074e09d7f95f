/* The lessons as a whole: on the terminal with their menu, or printed. */
#ifndef LESSONS_COURSE_H
#define LESSONS_COURSE_H

#include "lessons/slides.h"
#include "ui/views/scene.h"

#include <stdio.h>

/* On the open terminal, from a lesson or, given -1, from the menu. False if one cannot be played.
 */
bool course_show(int lesson, const Launcher *launcher, Problem *problem);
void draw_course(Pane pane, int chosen);

/* The screen that a slide has. `cursor` is at its place. */
Scene slide_scene(const Slides *slides, unsigned page, const Cursor *cursor);

void print_lessons(FILE *out);
void print_handout(const Slides *slides, bool ascii, FILE *out);

#endif
