/* The command line. One table holds every option, and the help is made from it. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/words.h"
#include "trace/problem.h"
#include "workloads/workload.h"

#include <stdio.h>

#define WORK_COMMAND "(work)"

typedef enum {
    COMMAND_SHOW, /* the dashboard; it has no name */
    COMMAND_RUN,
    COMMAND_WORK, /* what a built-in run's child process is told to do */
} Command;

typedef enum {
    OPTION_WORKERS,
    OPTION_SIZE,
    OPTION_THRESHOLD,
    OPTION_ORDER,
    OPTION_FAIL_AT,
    OPTION_TREE,
    OPTION_COSTS,
    OPTION_SCHEDULER,
    OPTION_CLOCK,
    OPTION_SEED,
    OPTION_PAUSED,
    OPTION_SPEED,
    OPTION_JSON,
    OPTION_NO_TRACE,
    OPTION_ASCII,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} OptionId;

enum { LONGEST_LIST = 256 };

/* What the user asked for, with the defaults filled in. */
typedef struct {
    Command command;
    const Workload *workload;
    bool given[OPTION_COUNT];
    uint64_t values[OPTION_COUNT]; /* a number, or the index of a name */
    uint64_t costs[LONGEST_LIST];  /* as many as the size, if they were listed */
    const char *costs_text;
} Request;

/* False on bad usage. `arguments` ends with NULL, and does not start with the program. */
bool request_parse(Request *request, char *const *arguments, Problem *problem);

/* Sets a number, if it is in range for the option and the workload. */
bool request_set(Request *request, OptionId id, uint64_t value, Problem *problem);

/* An option's name, or NULL past the last. */
const char *option_name(size_t id);

/* Whether the option has a say in what the request's run does. */
bool request_uses(const Request *request, OptionId id);

/* An option's value as it would be typed. A number is written to `buffer`. */
const char *request_text(const Request *request, OptionId id, Phrase *buffer);

void print_usage(FILE *out);

#endif
