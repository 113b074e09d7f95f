/* The report of a run: the same on screen, as text and as JSON. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "model/tape.h"
#include "report/rows.h"

/* Of a state of the tape. Short of the run's end, it has no result and no findings. */
void report_rows(const Tape *tape, const State *state, Rows *rows);
void report_state(const Tape *tape, const State *state, FILE *out);

/* The run's own notes, and what else its end calls for. */
Notes report_notes(const Tape *tape);

/* Of the tape's latest state. */
void report_text(const Tape *tape, FILE *out);
void report_json(const Tape *tape, FILE *out);

#endif
