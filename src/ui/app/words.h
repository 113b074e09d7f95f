/* Numbers, places, names and steering, read as people type them. */
#pragma once

#include "model/search.h"
#include "model/steering.h"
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

/* What is wrong with a number, as in "'1.5' is not a whole number". */
extern const char *const number_faults[];

/* Reads "1,200" (an event), "40%", or a time: "3.5ms" or "900 ticks", as the clock has it. */
bool read_goal(const char *text, Clock clock, Goal *goal, Problem *problem);

/* The name of a table's row, or NULL past the last. */
typedef const char *(*NameOf)(size_t index);

/* The index of a name, in any letter case, or -1. */
int find_name(const char *name, NameOf name_of);

/* The name that was most likely meant, or NULL if none is near. */
const char *nearest_name(const char *name, NameOf name_of);

/* Splits a line at its spaces, and ends `words` with NULL. False if they do not fit. */
bool split_words(char *line, char **words, size_t room);

/* "paced or real" */
Phrase list_names(NameOf name_of);

/* Takes the text up to the next `separator`. */
Phrase next_part(const char **rest, const char *separator);

/* Reads one choice without its event: "W1", "W2:W0", "in" or "out". */
bool read_move(const char *text, Choice *choice);

/* Reads a run's steering: "12:W1,15:W2:W0,20:in,31:out". */
bool read_steering(const char *text, unsigned workers, Steering *steering, Problem *problem);
