/* The commands. Each returns the exit status, and has said what went wrong. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

typedef enum { EXIT_OK, EXIT_FAILED, EXIT_USAGE, EXIT_DEADLOCK } ExitStatus;

/* One line on standard error. Returns `status`. */
ExitStatus fail(ExitStatus status, const Problem *problem);

/* `program` is the path of wsviz itself. */
ExitStatus command_show(const char *program, const Request *request);
ExitStatus command_run(const char *program, const Request *request);

#endif
