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
    const char *risk;    /* for one that changes how a program runs, what to say if that fails */
} Module;

static const Module modules[] = {
    {"OpenMP", "openmp.so", "OMP_TOOL_LIBRARIES", "", "", ":", "OMP_NUM_THREADS="},
    /* libgomp never loads a tool. This folder has a link of that name to LLVM's runtime. */
    {NULL, "gomp", "LD_LIBRARY_PATH", "", "", ":", NULL,
     "If the program uses GCC's libgomp, LLVM's libomp ran in its place, and may lack a feature "
     "that it needs. Then build it with clang."},
    {"Java", "java.so", "JAVA_TOOL_OPTIONS", "\"-agentpath:", "\"", " ",
     " -Djava.util.concurrent.ForkJoinPool.common.parallelism="},
};

#endif
