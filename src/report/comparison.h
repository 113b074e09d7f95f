/* Variants of one run, side by side. */
#pragma once

#include "report/report.h"

enum { MAX_VARIANTS = 32 };

typedef struct {
    char value[32]; /* of the option that varies */
    bool is_number;
    uint64_t number;
    Outcome outcome;
    unsigned workers;
    uint64_t elapsed;
    uint64_t serial; /* the time of plain serial code: in model time, the least work */
    uint64_t work, span;
    Counts counts;
    char findings[48]; /* their ids */
} Variant;

typedef struct {
    char title[TEXT_SIZE];
    const char *option;
    Clock clock;
    Variant variants[MAX_VARIANTS];
    unsigned count;
} Comparison;

/* Takes a variant's figures from its finished tape. */
void variant_read(Variant *variant, const Tape *tape);

double variant_speedup(const Variant *variant);

/* The most speed-up there could be: the workers, or the parallelism if that is less. */
double variant_bound(const Variant *variant);

Table comparison_table(const Comparison *comparison);

void comparison_text(const Comparison *comparison, FILE *out);
void comparison_csv(const Comparison *comparison, FILE *out);
void comparison_json(const Comparison *comparison, FILE *out);

/* What the times are, and what speed-up is against. */
const char *comparison_note(const Comparison *comparison);
