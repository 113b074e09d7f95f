/* Every event in plain words. */
#pragma once

#include "model/cursor.h"
#include "report/format.h"

typedef struct {
    Phrase what;     /* one sentence */
    const char *why; /* and the idea behind it */
} Sentence;

extern const char *const origin_names[];

/* `brief` names tasks by their size, for a narrow screen. */
Sentence sentence_of(const Tape *tape, const Moment *moment, bool brief);

/* Who waited for what in a deadlock, for a worker that is stuck. */
Phrase stuck_text(const Tape *tape, const State *state, unsigned worker);

/* access.c: what a step inside a deque did, as in "loaded tail: 0", and what that means. */
Phrase access_text(const Event *event);
const char *access_meaning(const Event *event);

Phrase result_text(Ending ending, uint64_t bits, bool commas);
Phrase label_of(const Tape *tape, const Label *label, bool commas);
