/* A lesson once it has been played: each page with its place in a real run, and its figures. */
#ifndef LESSONS_SLIDES_H
#define LESSONS_SLIDES_H

#include "lessons/lesson.h"
#include "model/cursor.h"
#include "ui/app/launcher.h"

typedef struct {
    const Page *page;
    Tape *tape;
    uint64_t position;
    Phrase text, options[MAX_OPTIONS], claim;
    Phrase point_at;
    int point_of, handed_over; /* workers, or -1 */
} Slide;

/* The last slide is the takeaway. */
typedef struct {
    const Lesson *lesson;
    Slide items[MAX_PAGES + 1];
    unsigned count;
    Page takeaway;
} Slides;

/* Where the learner is in them. */
typedef struct {
    const Slides *slides; /* NULL outside a lesson */
    unsigned page;
    int answer; /* to the page before, from 1; or 0 */
} Talk;

Slides *slides_make(const Lesson *lesson, const Launcher *launcher, Problem *problem);
void slides_free(Slides *slides);

/* `slides` may be NULL. */
bool slides_own(const Slides *slides, const Tape *tape);

#endif
