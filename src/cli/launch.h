/* A built-in run is wsviz running itself. These are the two sides of that. */
#ifndef CLI_LAUNCH_H
#define CLI_LAUNCH_H

#include "cli/options.h"
#include "ui/app/launcher.h"

/* In the viewer: starts `program`, which is wsviz, on the request's workload. */
Tape *launch(const char *program, const Request *request, size_t history_cap, Problem *problem);

/* What any run's heading has from its options. */
Heading heading_of(const Request *request);

/* The same as launch, for the screens, which start runs of their own. */
Launcher launcher_of(const char *program);

/* A stream that fills a zeroed array, and leaves it terminated. */
FILE *writer_of(char *text, size_t size);

/* Writes an option's name and value, after `before`, if the request uses it. */
void print_option(const Request *request, OptionId id, const char *before, FILE *out);

/* work.c, in the child: runs the workload, and leaves its outcome in the channel. */
bool work(const Request *request, Problem *problem);

#endif
