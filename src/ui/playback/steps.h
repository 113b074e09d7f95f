/* What the user has selected, and where each stepping key leads from there. */
#pragma once

#include "model/cursor.h"
#include "model/search.h"
#include "ui/terminal/keys.h"

enum { NOBODY = -1 };

typedef struct {
    int worker;    /* or NOBODY */
    Task task;     /* as it was when selected; its id is 0 for none */
    uint64_t seen; /* a position at which it was alive */
} Selection;

typedef enum { STEP_NONE, STEP_NEXT, STEP_PREVIOUS, STEP_GOAL } StepKind;

typedef struct {
    StepKind kind;
    Wanted wanted;
    Goal goal;
    const char *missing; /* what to say if there is no such place */
} Step;

/* STEP_NONE if the action is not a step. With nothing selected, it takes the worker or the task
 * of the latest event, and selects it. */
Step step_for(Action action, Selection *selection, const Cursor *cursor);

Step step_to(Goal goal);

/* The selected worker, or else that of the latest event. */
int worker_in_view(const Selection *selection, const Cursor *cursor);

void select_task(Selection *selection, const Cursor *cursor, TaskId id);

/* Moves through a worker's tasks: the running one, then its deque from head to tail. */
void select_next_task(Selection *selection, const Cursor *cursor, bool forward);
