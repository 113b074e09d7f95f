/* The report of a run, as data. text.c lays it out for people, and json.c writes it for programs.
 */
#pragma once

#include "model/cursor.h"
#include "report/findings.h"
#include "report/rows.h"

typedef struct {
    const Tape *tape;
    const State *state;
    Findings findings;   /* none until the run is over */
    Notes notes;         /* what wsviz could not see, and what was left unfinished */
    Rows rows;           /* the figures of the whole run */
    Table times, counts; /* a line for each worker; empty if the run was not traced */
} Report;

/* The report as far as `state`, which must outlive it. */
Report report_of(const Tape *tape, const State *state);

/* Its rows alone. */
void report_rows(const Tape *tape, const State *state, Rows *rows);

/* What a line of the report is, so that a screen can give it a colour. */
typedef enum { LINE_PLAIN, LINE_FINDING, LINE_EXPLANATION, LINE_HEADINGS } LineKind;

typedef struct {
    LineKind kind;
    char text[sizeof(Phrase) + 16]; /* a value, after its name */
} ReportLine;

/* The report laid out for people. The caller frees the lines. */
ReportLine *report_lines(const Tape *tape, const State *state, int *count);

/* These write the report of the tape's latest state. */
void report_text(const Tape *tape, FILE *out);
void report_json(const Tape *tape, FILE *out);

/* A whole tape for other programs, streamed. Each is false if the recording is damaged. */
bool export_csv(Tape *tape, FILE *out);

/* The Trace Event Format, in JSON, which Perfetto opens. */
bool export_perfetto(Tape *tape, FILE *out);
