/* The report as lines of text, for a file or for the report view. */
#include "report/report.h"
#include "report/sentence.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_WIDTH = 76 };

static void add_line(Bytes *lines, LineKind kind, const char *text) {
    ReportLine line = {kind};
    snprintf(line.text, sizeof line.text, "%s", text);
    bytes_add(lines, &line, sizeof line);
}

static void add_explanation(Bytes *lines, const char *words) {
    const Phrase safe = printable(words);
    for (const char *text = safe.text; *text;) {
        const size_t length = line_length(text, TEXT_WIDTH);
        add_line(lines, LINE_EXPLANATION, phrase("  %.*s", (int)length, text).text);
        text += length + strspn(text + length, " ");
    }
}

/* A deadlock is told as soon as it has happened; other findings wait for the end of the run. */
static void add_findings(Bytes *lines, const Report *report) {
    const Findings *findings = &report->findings;
    bool any = findings->count;
    for (unsigned i = 0; i < findings->count; i++) {
        add_line(lines, LINE_FINDING, phrase("finding: %s", findings->items[i].id).text);
        add_explanation(lines, findings->items[i].text.text);
    }
    for (unsigned w = 0; w < report->state->facts.workers; w++) {
        if (!report->state->workers[w].facts.stuck.is_stuck)
            continue;
        if (!any)
            add_line(lines, LINE_FINDING, "finding: deadlock");
        add_explanation(lines, stuck_text(report->tape, report->state, w).text);
        any = true;
    }
    if (any)
        add_line(lines, LINE_PLAIN, "");
}

static void add_table(Bytes *lines, const Table *table) {
    if (!table->lines)
        return;
    add_line(lines, LINE_PLAIN, "");
    for (unsigned line = 0; line <= table->lines; line++)
        add_line(lines, line ? LINE_PLAIN : LINE_HEADINGS, table_line(table, line).text);
}

ReportLine *report_lines(const Tape *tape, const State *state, int *count) {
    const Report report = report_of(tape, state);
    Bytes lines = {0};
    add_findings(&lines, &report);
    if (report.notes.count) {
        add_line(&lines, LINE_PLAIN, "notes");
        for (unsigned i = 0; i < report.notes.count; i++)
            add_explanation(&lines, report.notes.items[i]);
        add_line(&lines, LINE_PLAIN, "");
    }
    for (const Row *row = report.rows.items; row < report.rows.items + report.rows.count; row++) {
        ReportLine line = {LINE_PLAIN};
        snprintf(line.text, sizeof line.text, "%-14.14s%s", row_heading(row).text, row->shown.text);
        if (row->type != VALUE_NULL)
            bytes_add(&lines, &line, sizeof line);
    }
    add_table(&lines, &report.times);
    add_table(&lines, &report.counts);
    *count = (int)(lines.size / sizeof(ReportLine));
    return (ReportLine *)lines.data;
}

static void print_steering(const Steering *steering, FILE *out) {
    for (uint32_t i = 0; i < steering->count; i++) {
        const Choice *choice = &steering->choices[i];
        fprintf(out, "%s%" PRIu64 ":", i ? "," : " --steer ", choice->after);
        if (choice->kind != CHOICE_MOVE)
            fputs(choice->kind == CHOICE_INSIDE ? "in" : "out", out);
        else if (choice->victim == ANY_VICTIM)
            fprintf(out, "W%d", choice->worker);
        else
            fprintf(out, "W%d:W%d", choice->worker, choice->victim);
    }
}

void report_text(const Tape *tape, FILE *out) {
    int count = 0;
    ReportLine *lines = report_lines(tape, &tape->latest, &count);
    fprintf(out, "%s\n\n", printable(tape->heading.title).text);
    for (int i = 0; i < count; i++)
        fprintf(out, "%s\n", lines[i].text);
    free(lines);
    if (!tape->file || !tape_abilities(tape).can_be_changed)
        return;
    fprintf(out, "\ncommand  wsviz %s", printable(tape->heading.arguments).text);
    print_steering(&tape->heading.steering, out);
    fputc('\n', out);
}
