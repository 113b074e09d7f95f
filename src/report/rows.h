/* Named values, and tables of them: built once, for the screen, for text and for JSON. */
#pragma once

#include "report/format.h"

#include <jansson.h>
#include <stdio.h>

typedef enum { VALUE_WORDS, VALUE_NUMBER, VALUE_REAL, VALUE_NULL } ValueType;

typedef struct {
    const char *key; /* in JSON, and as a heading */
    ValueType type;
    uint64_t number;
    double real;
    Phrase words; /* the value itself, for VALUE_WORDS */
    Phrase shown; /* the value for people */
} Row;

enum { MAX_ROWS = 24 };

typedef struct {
    Row items[MAX_ROWS];
    unsigned count;
} Rows;

Row *rows_add_words(Rows *rows, const char *key, const char *words);
Row *rows_add_number(Rows *rows, const char *key, uint64_t number);
Row *rows_add_real(Rows *rows, const char *key, double real);
Row *rows_add_null(Rows *rows, const char *key);

/* NULL if there is none. */
const Row *rows_find(const Rows *rows, const char *key);

Phrase row_heading(const Row *row);
json_t *rows_json(const Rows *rows);

/* Frees the value. */
void print_json(json_t *value, FILE *out);

/* A table is read a line at a time: `read` adds a line's values to `rows`, with the same keys for
 * every line. */
typedef struct {
    const void *source;
    unsigned lines;
    void (*read)(const void *source, unsigned line, Rows *rows);
    int widths[MAX_ROWS];
} Table;

Table table_of(const void *source, unsigned lines, void (*read)(const void *, unsigned, Rows *));

/* Line 0 is the headings. */
Phrase table_line(const Table *table, unsigned line);
