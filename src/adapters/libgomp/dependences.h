/*
 * When a task with dependences enters libgomp's queue. libgomp does not say, so this follows its
 * rule. The children of one task stand in a line for each address that they depend on. The first in
 * a line has its turn, and readers that stand together share one. A task is queued once it has its
 * turn in all its lines, by the thread that ended the last task in its way.
 *
 * Until then it is shown in the inbox. It stays there if that moment cannot be seen.
 */
#pragma once

#include "adapters/observer.h"

/* The lines of one task's children. Functions that take its address make it when first needed. */
typedef struct Family Family;

/* A child's places in those lines. */
typedef struct Dependent Dependent;

/* For when the parent ends. Its children keep the family alive. */
void family_leave(Family *family);

/* For when a child may end unseen. From then on, no child is shown entering the queue. */
void family_lose_track(Tracer *tracer, Family **family);

/* Puts a task that has been introduced in its lines, and pushes it if nothing is in its way.
 * `list` is in the form that GOMP_task takes. */
Dependent *dependent_add(Tracer *tracer, Family **family, TaskId id, void *const *list);

/* For when it begins. The mark of its push, or 0 if it is still in the inbox. */
Mark dependent_take(Dependent *dependent);

/* Pushes what waited only for it, and frees it. */
void dependent_finish(Tracer *tracer, Dependent *dependent);
