/* The commands. Each returns the exit status, and has said what went wrong. */
#pragma once

#include "cli/launch.h"

typedef enum {
    EXIT_OK,
    EXIT_FAILED,
    EXIT_USAGE,
    EXIT_DEADLOCK,
    /* For a program, as a shell has them. Any other status is the program's own. */
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND,
    EXIT_SIGNALLED,
    EXIT_HIGHEST = 255
} ExitStatus;

/* One line on standard error. Returns `status`. */
ExitStatus fail(ExitStatus status, const Problem *problem);

ExitStatus command_show(const Launcher *launcher, const Request *request);
ExitStatus command_run(const Launcher *launcher, const Request *request);
ExitStatus command_compare(const Launcher *launcher, const Request *request);
ExitStatus command_lesson(const Launcher *launcher, const Request *request);

/* files.c: open, report, export and frame. */
ExitStatus command_on_file(const Launcher *launcher, const Request *request);

/* Opens the terminal, or says why a report must do instead. */
bool can_show(const Request *request);

/* Shows a tape on the open terminal from position `start`, and then closes and frees both. */
ExitStatus show_tape(const Launcher *launcher, const Request *request, Tape *tape, uint64_t start);

/* The same, but it leaves both to the caller. False if a recording could not be written. */
bool show_dashboard(const Launcher *launcher, const Request *request, Tape **tape, uint64_t start,
                    Problem *problem);

/* waiting.c. Shows progress on a terminal, and stops early if a signal asks wsviz to stop. */
void run_to_end(Tape *tape);

/* Sends a program a signal, or with 0 none, and waits until it ends or another signal comes. */
void let_program_end(Tape *tape, int number);

/* If a signal has asked wsviz to stop, ends as that signal would have ended it. Call it once all is
 * tidy. */
void die_of_interruption(void);
