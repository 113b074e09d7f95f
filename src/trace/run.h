/* A live run, as a source of events: a child process, and the channel that it writes. */
#pragma once

#include "base/problem.h"
#include "trace/child.h"
#include "trace/source.h"

/* For a program, the heading's `workers` are for its pools that leave their size open, and
 * `if_no_task` is the note to make if it has no task and its processes do not say why. Returns
 * NULL, with errno set, if the run cannot start. */
Source *run_start(const Heading *heading, const Recipe *recipe, const char *if_no_task,
                  Problem *problem);
