#ifndef RUNTIME_SCHEDULERS_H
#define RUNTIME_SCHEDULERS_H

#include "runtime/worker.h"

/* By ws_scheduler. */
extern const SchedulerOps schedulers[SCHEDULER_COUNT];

#endif
