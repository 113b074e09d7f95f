/* The report of a run: one set of rows, for the screen, for text and for JSON. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "model/tape.h"
#include "report/format.h"

#include <stdio.h>

typedef enum { VALUE_WORDS, VALUE_NUMBER, VALUE_NULL } ValueType;

typedef struct {
    const char *key; /* in JSON, and as a heading */
    ValueType type;
    uint64_t number;
    Phrase words; /* the value itself, for VALUE_WORDS */
    Phrase shown; /* the value for people */
} Row;

enum { MAX_ROWS = 24 };

typedef struct {
    Row items[MAX_ROWS];
    unsigned count;
} Rows;

/* Of the whole run, or of one worker in it. */
void report_rows(const Tape *tape, Rows *rows);
void report_worker_rows(const Tape *tape, unsigned worker, Rows *rows);

void report_text(const Tape *tape, FILE *out);
void report_json(const Tape *tape, FILE *out);

#endif
