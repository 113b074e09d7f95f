/*
 * What a program writes while the dashboard has the terminal. Each of its two streams is a
 * pseudo-terminal, so that it prints line by line as it always does, and no SIGPIPE kills it if the
 * viewer dies. A thread copies them to nameless files, and keeps the last lines for the screen.
 */
#ifndef TRACE_OUTPUT_H
#define TRACE_OUTPUT_H

#include "trace/problem.h"

#include <stdint.h>

enum { OUTPUT_LINES = 128, OUTPUT_LINE_SIZE = 512 };

typedef struct Output Output;

typedef struct {
    char text[OUTPUT_LINE_SIZE]; /* with no escape sequences */
    bool is_error;
} OutputLine;

Output *output_open(Problem *problem);

/* The descriptor for a program's STDOUT_FILENO or STDERR_FILENO. */
int output_stream(const Output *output, int stream);

/* How much there has been. */
uint64_t output_bytes(Output *output);

/* Copies the last lines, at most OUTPUT_LINES, and returns how many. */
int output_tail(Output *output, OutputLine *lines, int most);

/* Writes it all to the viewer's own streams, and frees it. False if some was lost. */
bool output_close(Output *output, Problem *problem);

#endif
