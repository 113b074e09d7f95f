/* The last lines of a program's two streams, as plain text for the screen. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OUTPUT_STREAMS = 2, OUTPUT_LINES = 128, OUTPUT_LINE_SIZE = 512 };

typedef struct {
    char text[OUTPUT_LINE_SIZE]; /* with no escape sequences */
    bool is_error;
} OutputLine;

typedef enum { IN_TEXT, AFTER_RETURN, AFTER_ESCAPE, IN_SEQUENCE } Scanning;

typedef struct {
    OutputLine line;
    size_t size;
    Scanning scanning;
} UnfinishedLine;

/* It starts zeroed. */
typedef struct {
    UnfinishedLine unfinished[OUTPUT_STREAMS];
    OutputLine finished[OUTPUT_LINES];
    uint64_t count; /* ever finished */
} Lines;

void lines_add(Lines *lines, bool is_error, const char *bytes, size_t size);

/* Copies the last, at most OUTPUT_LINES, and returns how many. */
int lines_tail(const Lines *lines, OutputLine *copies, int most);
