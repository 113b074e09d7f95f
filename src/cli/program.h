/* The user's own program, as a run. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include "cli/options.h"
#include "trace/output.h"
#include "ui/app/launcher.h"

typedef struct {
    const char *wsviz; /* the path of wsviz itself, near which its adapters are */
    const Request *request;
    Output *output; /* NULL for it to use wsviz's own streams */
} Program;

/* NULL, with errno set, if it cannot start. */
Tape *program_start(const Program *program, const Steering *steering, size_t history_cap,
                    Problem *problem);

/* The program must outlive it. */
Launcher program_launcher(const Program *program);

#endif
