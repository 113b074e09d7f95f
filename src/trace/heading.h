/* What a run is: all that is known of it before its first event. */
#pragma once

#include "probe/channel.h"

enum { ARGUMENTS_SIZE = 6000, CODE_SIZE = 2 * TEXT_SIZE, PACED_WORKERS = 6 /* by default */ };

typedef struct {
    char title[TEXT_SIZE]; /* the workload and its parameters */
    Scheduler scheduler;
    uint64_t seed;
    unsigned workers;
    Clock clock;
    bool traced;
    unsigned cpus;
    char arguments[ARGUMENTS_SIZE]; /* to repeat the run with, separated by spaces */
    char code[CODE_SIZE];           /* the workload in a few lines, or nothing */
    Steering steering;
    bool is_program; /* the user's; `arguments` is then its command, and `workers` is 0 */
    char runtime[RUNTIME_SIZE];  /* empty until one has attached */
    char workload[RUNTIME_SIZE]; /* the first word of `arguments` */
} Heading;
