/* The viewer's standard streams: closed ones, one that takes a recording, and their characters. */
#pragma once

#include "model/tape.h"

#include <stdio.h>

/* Holds the number of each closed stream, or the next file to be opened would take it and be
 * printed into. Using such a stream still fails, and a program that is started finds it closed. */
void reserve_closed_streams(void);
bool stream_is_closed(int stream);

/* Whether the user means standard output by this name of a file. */
bool means_standard_output(const char *path);

/* Opens the recording that -o names. If that is standard output or error, whatever else would be
 * written there, by the viewer or by a program, goes from now on to the other of the two. */
Wst *open_recording(const char *path, Problem *problem);

/* Prints "wsviz: " and one line on standard error. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

void print_report(const Tape *tape, bool as_json, FILE *out);
