/* The lessons as a whole: on the terminal with their menu, or printed. */
#pragma once

#include "lessons/slides.h"
#include "ui/app/dashboard.h"

#include <stdio.h>

/* On the open terminal, from a lesson or, given -1, from the menu. False if one cannot be played.
 */
bool course_show(int lesson, const Launcher *launcher, Problem *problem);

/* Where the learner is in a lesson. */
typedef struct {
    const Slides *slides;
    unsigned page;
    int answer; /* to the page before, from 1; or 0 */
} Bookmark;

/* panel.c: the page's words and its pointer, and how many rows the words take on a screen. */
Commentary commentary_for(Bookmark *bookmark);
int panel_height(Pane screen, const Scene *scene);

/* The screen that the page has. `cursor` is at its place. */
Scene slide_scene(Bookmark *bookmark, const Cursor *cursor);

void print_lessons(FILE *out);
void print_handout(const Slides *slides, bool ascii, FILE *out);
