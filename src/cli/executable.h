/* What a program's file says of how it can be watched. */
#pragma once

typedef enum {
    LINKING_USUAL,         /* or it is a script, or cannot be read */
    LINKING_STATIC,        /* it loads no library at all */
    LINKING_STATIC_OPENMP, /* it has an OpenMP runtime inside it */
    LINKING_FOREIGN,       /* it is for another word size, processor or C library than wsviz is */
} Linking;

/* `name` is looked for as a shell would. `wsviz` is the path of wsviz itself. */
Linking executable_linking(const char *name, const char *wsviz);
