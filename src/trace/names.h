/* Names for places in a program's binaries, from their symbols and debugging information. */
#pragma once

#include "probe/channel.h"

/* The binaries that have been read so far. It starts zeroed. */
typedef struct {
    struct Dwfl *sessions[MAX_BINARIES];
    struct Dwfl_Module *modules[MAX_BINARIES];
} Names;

/* Replaces `text` with "fib (fib.c:12)", or as much of that as the binary has. `path` is that of
 * the site's binary. False if a build with -g would give a better name. */
bool names_look_up(Names *names, const char *path, Site site, char text[TEXT_SIZE]);

void names_free(Names *names);
