/* Reads the command line into a Request. */
#pragma once

#include "base/problem.h"
#include "ui/app/words.h"
#include "workloads/workload.h"

#include <stdio.h>

#define WORK_COMMAND "(work)"

typedef enum {
    COMMAND_SHOW, /* the dashboard; it has no name */
    COMMAND_RUN,
    COMMAND_COMPARE,
    COMMAND_LESSON,
    COMMAND_WATCH,
    COMMAND_OPEN,
    COMMAND_REPORT,
    COMMAND_EXPORT,
    COMMAND_FRAME,
    COMMAND_WORK,       /* what a built-in run's child process is told to do */
    COMMAND_COMPLETION, /* for the build */
} Command;

enum { OWN_OPTION_IDS = 24 }; /* for the options of all the workloads together */

typedef enum {
    OPTION_WORKERS,
    OPTION_SIZE,
    OPTION_THRESHOLD,
    OPTION_OWN, /* the first of those that workloads declare, in the catalogue's order */
    OPTION_SCHEDULER = OPTION_OWN + OWN_OPTION_IDS,
    OPTION_CLOCK,
    OPTION_SEED,
    OPTION_STEER,
    OPTION_PAUSED,
    OPTION_SPEED,
    OPTION_OUTPUT,
    OPTION_AT,
    OPTION_FORMAT,
    OPTION_VIEW,
    OPTION_GEOMETRY,
    OPTION_VARY,
    OPTION_CSV,
    OPTION_JSON,
    OPTION_NO_TRACE,
    OPTION_ASCII,
    OPTION_NO_MOUSE,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_SERIAL, /* for the child alone */
    OPTION_COUNT
} OptionId;

typedef enum { FORMAT_CSV, FORMAT_PERFETTO } Format;

enum { LONGEST_LIST = 256 };

/* What the user asked for, with the defaults filled in. */
typedef struct Request {
    Command command;
    const Workload *workload;
    bool given[OPTION_COUNT];
    uint64_t values[OPTION_COUNT];   /* a number, or the index of a name */
    const char *texts[OPTION_COUNT]; /* as typed */
    bool has_list; /* an option of the workload was given as many numbers as the size */
    uint64_t list[LONGEST_LIST];
    Steering steering;
    char *const *program; /* the user's, with its arguments; or NULL */
    const char *file;
    int lesson; /* or -1 */
    int columns, rows;
} Request;

/* False on bad usage. `arguments` ends with NULL, and does not start with the program. */
bool request_parse(Request *request, char *const *arguments, Problem *problem);

/* The same, from arguments separated by spaces, which it splits. */
bool request_parse_line(Request *request, char *line, Problem *problem);

/* Sets the workload, and gives its size, threshold and own options their defaults. */
void request_choose(Request *request, const Workload *workload);

unsigned default_workers(Clock clock);

/* ---- values.c ---- */

/* Sets a number, if it is in range for the option and the workload. */
bool request_set(Request *request, OptionId id, uint64_t value, Problem *problem);

/* Sets an option from its value as typed. */
bool request_read(Request *request, OptionId id, const char *text, Problem *problem);

/* Takes the next value of a list that commas separate. */
bool next_in_list(const char **rest, bool first, Phrase *item, Problem *problem);

/* Writes an option's value as it could be typed, with no spaces. */
void request_print(const Request *request, OptionId id, FILE *out);

/* Writes `before`, the option's name and its value, if it has a say in what the run does. */
void print_option(const Request *request, OptionId id, const char *before, FILE *out);

/* What the workload is given. It points into the request. */
Parameters request_parameters(const Request *request);
