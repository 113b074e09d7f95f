/* The screens of `wsviz compare`: a table with a chart, and a race. */
#ifndef UI_APP_COMPARE_H
#define UI_APP_COMPARE_H

#include "report/comparison.h"

typedef struct {
    Tape *(*start)(void *context, unsigned variant, Problem *problem);
    void (*show)(void *context, Tape *tape); /* in the dashboard; it frees the tape */
    void *context;
} Variants;

/* On the open terminal, until the user quits. False if a variant could not be started. */
bool comparison_show(const Comparison *comparison, const Variants *variants, Problem *problem);

#endif
