/* What is wrong with a run, and what to change. A healthy run has no findings. */
#pragma once

#include "model/tape.h"
#include "report/format.h"

enum { MAX_FINDINGS = 3 };

typedef struct {
    const char *id;
    Phrase text;
} Finding;

typedef struct {
    Finding items[MAX_FINDINGS];
    unsigned count;
} Findings;

/* Of the whole run so far. */
Findings findings_of(const Tape *tape);
