/*
 * What a program writes while the dashboard has the terminal. Each of its two streams is a
 * pseudo-terminal, so that it prints line by line as it always does.
 *
 * A process of its own, the keeper, copies them to a nameless file, or to memory once that is full,
 * and shares the last lines with the screen. When the viewer asks, or dies, the keeper writes out
 * that file and then passes on whatever follows, for as long as any process can write. So no write
 * fails and nothing is lost.
 */
#pragma once

#include "base/problem.h"
#include "trace/lines.h"

typedef struct Output Output;

/* The keeper calls `free_terminal` if the viewer dies. There must be no other thread yet. */
Output *output_open(void (*free_terminal)(void), Problem *problem);

/* The descriptor for a program's STDOUT_FILENO or STDERR_FILENO. */
int output_stream(const Output *output, int stream);

/* Gives both streams the size that the viewer's terminal has now. */
void output_resize(const Output *output);

/* How much there has been. */
uint64_t output_bytes(const Output *output);

/* Copies the last lines, at most OUTPUT_LINES, and returns how many. */
int output_tail(Output *output, OutputLine *lines, int most);

/* Sends all so far, and from now on, to the viewer's own streams. False if the keeper has gone. */
bool output_release(Output *output);

/* Releases it, and frees it. False if some was lost. */
bool output_close(Output *output, Problem *problem);
