/* Every command and option, once, with the workloads' own options among them. Parsing, the help and
 * the completion are made from these. */
#pragma once

#include "cli/options.h"

/* The commands that take an option, a bit each. Those of COMMAND_WORK shape the run. */
typedef enum {
    FOR_SHOW = 1 << COMMAND_SHOW | 1 << COMMAND_WATCH,
    FOR_RUN = 1 << COMMAND_RUN,
    FOR_OPEN = 1 << COMMAND_OPEN,
    FOR_REPORT = 1 << COMMAND_REPORT,
    FOR_EXPORT = 1 << COMMAND_EXPORT,
    FOR_FRAME = 1 << COMMAND_FRAME,
    FOR_FILES = FOR_OPEN | FOR_REPORT | FOR_EXPORT | FOR_FRAME,
    FOR_COMPARE = 1 << COMMAND_COMPARE,
    FOR_RUNS = FOR_SHOW | FOR_RUN | FOR_COMPARE | 1 << COMMAND_WORK,
    FOR_ALL = ~0,
} Commands;

typedef struct {
    const char *name;
    const char *value; /* as the help calls it; NULL for a flag */
    const char *help;
    Commands commands;
    char letter;
    NameOf names;         /* if the value is a name */
    uint64_t least, most; /* if it is a number; with neither, it is any text */
    const char *zero;     /* a word that stands for 0 */
    bool can_vary;
    bool of_workload;      /* so only some workloads have it, and no program does */
    const Workload *owner; /* the workload that declares it, or NULL */
    const OwnOption *own;  /* that declaration */
} Option;

typedef struct {
    const char *name, *usage, *help;
} CommandInfo;

extern const CommandInfo commands[];

/* All zero for an id that no workload has taken. */
Option option_at(OptionId id);

/* OPTION_COUNT if there is none. */
OptionId option_named(const char *name);

bool workload_has(const Workload *workload, OptionId id);

/* Each is a NameOf. Variables are the options that can vary. Commands start after COMMAND_SHOW. */
const char *option_name(size_t index);
const char *variable_name(size_t index);
const char *command_name(size_t index);
const char *workload_name(size_t index);

void print_usage(FILE *out);
void print_completion(FILE *out);
