/* A tape as a .wst file, which wsviz(5) describes. */
#pragma once

#include "model/tape.h"

/* Records a tape from its first event, and goes on as it grows, until its run is over. The tape
 * takes the file, and must have forgotten none of its history. */
void recording_start(Tape *tape, Wst *file);

/* For the tape: before it adds events, and when its run is over. */
void recording_catch_up(Tape *tape);
void recording_finish(Tape *tape);

/* Opens a recording. One that was cut short opens up to its last whole chunk, as incomplete.
 * Unless `thorough`, damage in a very large file is found only when that part is read. */
Tape *recording_open(const char *path, bool thorough, Problem *problem);
