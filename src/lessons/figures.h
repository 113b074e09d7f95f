/* The figures that a lesson's text can quote from its run. */
#ifndef LESSONS_FIGURES_H
#define LESSONS_FIGURES_H

#include "model/cursor.h"
#include "report/format.h"

/* `name` is what stands between the braces. False if there is no such figure. */
bool figure_read(const Cursor *cursor, const char *name, Phrase *value);

/* Whether a condition holds, once its figures are filled in. */
bool condition_holds(const char *condition);

#endif
