/* The parts of a file's path. */
#pragma once

#include <string.h>

/* What follows the last slash. Unlike POSIX's basename, it never writes to the path, and always
 * points into it. */
static inline const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
