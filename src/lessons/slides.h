/* A lesson once it has been played: each page with its place in a real run, and its figures. */
#pragma once

#include "lessons/lesson.h"
#include "model/cursor.h"
#include "ui/app/launcher.h"

typedef struct {
    const Page *page;
    Tape *tape;
    uint64_t position;
    Phrase text, options[MAX_OPTIONS], claim;
    int point_of, handed_over; /* workers, or -1 */
} Slide;

/* The last slide is the takeaway. */
typedef struct {
    const Lesson *lesson;
    Slide items[MAX_PAGES + 1];
    unsigned count;
    Page takeaway;
} Slides;

Slides *slides_make(const Lesson *lesson, const Launcher *launcher, Problem *problem);
void slides_free(Slides *slides);

/* ---- figures.c: the figures that a lesson's text can quote from its run ---- */

/* `name` is what stands between the braces. False if there is no such figure. */
bool figure_read(const Cursor *cursor, const char *name, Phrase *value);

/* Whether a condition holds, once its figures are filled in. */
bool condition_holds(const char *condition);
