/* The viewer's side of steering. A branch is a new run, with the choices so far and one more. */
#pragma once

#include "model/tape.h"

enum { CHOICE_REACH = 16 }; /* a choice takes effect within so many events */

/* Adds a choice in place of all that come later. False if there are too many. */
bool steering_branch(Steering *steering, Choice choice, Problem *problem);

/* Whether the loads and stores inside deques are events, just after `position`. */
bool steering_is_inside(const Steering *steering, uint64_t position);

/* Whether a worker was made to move, by `position`. */
bool steering_has_moved(const Steering *steering, uint64_t position);

/* Where the chosen worker has made its move, or 0 if the tape has no such move. */
uint64_t choice_outcome(const Tape *tape, Choice choice);
