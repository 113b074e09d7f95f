/* Numbers and names, read as people type them. */
#ifndef CLI_WORDS_H
#define CLI_WORDS_H

#include "report/format.h"

typedef enum {
    NUMBER_OK,
    NUMBER_NOT_ONE,
    NUMBER_NEGATIVE,
    NUMBER_FRACTION,
    NUMBER_AMBIGUOUS, /* 1,5 or 1.000: a comma or a point that could mean either */
    NUMBER_TOO_LARGE,
} NumberReading;

/* 100000000, 100_000_000, 100,000,000, 1e8, 100M or 0.1G, exactly. */
NumberReading read_whole_number(const char *text, uint64_t *number);

/* The name of a table's row, or NULL past the last. */
typedef const char *(*NameOf)(size_t index);

/* The index of a name, in any letter case, or -1. */
int find_name(const char *name, NameOf name_of);

/* The name that was most likely meant, or NULL if none is near. */
const char *nearest_name(const char *name, NameOf name_of);

/* "paced or real" */
Phrase list_names(NameOf name_of);

#endif
