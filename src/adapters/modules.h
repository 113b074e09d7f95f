/* All that wsviz knows of its adapters: how to have a runtime load each one. */
#ifndef ADAPTERS_MODULES_H
#define ADAPTERS_MODULES_H

#include <stddef.h>

/* If `file` is there, its path goes at the front of `variable`, between `before` and `after`. */
typedef struct {
    const char *runtime, *file;
    const char *variable, *before, *after, *separator;
    const char *workers; /* sets a default size of pool: an option that starts with a space, or a
                            variable */
} Module;

static const Module modules[] = {
    {"OpenMP", "openmp.so", "OMP_TOOL_LIBRARIES", "", "", ":", "OMP_NUM_THREADS="},
    /* libgomp never loads a tool. This folder has a link of that name to LLVM's runtime. */
    {NULL, "gomp", "LD_LIBRARY_PATH", "", "", ":"},
    {"Java", "java.so", "JAVA_TOOL_OPTIONS", "\"-agentpath:", "\"", " ",
     " -Djava.util.concurrent.ForkJoinPool.common.parallelism="},
};

#endif
