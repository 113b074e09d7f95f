/* Starts the run that a request asks for: the user's program, or wsviz itself on a workload. */
#pragma once

#include "cli/table.h"
#include "ui/app/launcher.h"

Launcher launcher_of(const char *wsviz);

/* NULL if it cannot start. For a program, errno then says why. */
Tape *launch(const Launcher *launcher, const Request *request, size_t history_cap,
             Problem *problem);

/* program.c: its part of that. It completes the heading, and adds any notes. */
Source *start_program(const Launcher *launcher, const Request *request, Heading *heading,
                      Notes *notes, Problem *problem);

/* A stream that fills a zeroed array, and leaves it terminated. */
FILE *writer_of(char *text, size_t size);

/* work.c, in the child: runs the workload, and leaves its outcome in the channel. */
bool work(const Request *request, Problem *problem);
