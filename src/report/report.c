#include "report/report.h"

#include "report/sentence.h"

#include <jansson.h>
#include <string.h>

static Row *add(Rows *rows, const char *key, ValueType type, Phrase shown) {
    Row *row = &rows->items[rows->count++];
    *row = (Row){.key = key, .type = type, .shown = shown};
    return row;
}

static Row *add_words(Rows *rows, const char *key, const char *words) {
    Row *row = add(rows, key, VALUE_WORDS, printable(words));
    row->words = row->shown;
    return row;
}

static Row *add_number(Rows *rows, const char *key, uint64_t number) {
    Row *row = add(rows, key, VALUE_NUMBER, with_commas(number));
    row->number = number;
    return row;
}

static void add_counts(Rows *rows, const Counts *counts) {
    add_number(rows, "tasks", counts->tasks);
    add_number(rows, "pushes", counts->pushes);
    add_number(rows, "pops", counts->pops);
    add_number(rows, "steals", counts->steals);
    add_number(rows, "misses", counts->misses);
}

void report_rows(const Tape *tape, Rows *rows) {
    const Heading *heading = &tape->heading;
    const Outcome *outcome = &tape->outcome;
    rows->count = 0;
    add_words(rows, "status", status_names[outcome->status]);
    if (outcome->status != STATUS_OK)
        add(rows, "result", VALUE_NULL, phrase("none"));
    add_words(rows, outcome->status == STATUS_OK ? "result" : "error", outcome->text);

    const uint64_t elapsed = heading->traced ? tape->latest.facts.elapsed : outcome->elapsed;
    add_number(rows, "elapsed", elapsed)->shown = duration(elapsed, heading->clock);
    add_words(rows, "clock", clock_names[heading->clock])->shown =
        phrase(heading->clock == CLOCK_PACED ? "paced (model time)" : "real (measured time)");
    add_number(rows, "workers", tape->latest.facts.workers);
    if (!heading->traced)
        return;
    const Counts counts = state_counts(&tape->latest);
    add_counts(rows, &counts);
    add_number(rows, "events", tape_end(tape));
}

void report_worker_rows(const Tape *tape, unsigned worker, Rows *rows) {
    const WorkerFacts *facts = &tape->latest.workers[worker].facts;
    rows->count = 0;
    add_number(rows, "worker", worker)->shown = phrase("W%u", worker);
    add_counts(rows, &facts->counts);
    add_number(rows, "robbed", facts->robbed);
    add_number(rows, "peak_depth", facts->peak_depth);
}

/* ---- Text ---- */

static Phrase heading_of(const Row *row) {
    Phrase heading = phrase("%s", row->key);
    for (char *gap = heading.text; (gap = strchr(gap, '_'));)
        *gap = ' ';
    return heading;
}

static void print_workers(const Tape *tape, FILE *out) {
    const unsigned workers = tape->latest.facts.workers;
    Rows rows = {.count = 0};
    int widths[MAX_ROWS] = {0};
    for (unsigned w = 0; w < workers; w++) {
        report_worker_rows(tape, w, &rows);
        for (unsigned i = 0; i < rows.count; i++) {
            const int key = (int)strlen(rows.items[i].key);
            const int shown = (int)strlen(rows.items[i].shown.text);
            widths[i] = widths[i] > key ? widths[i] : key;
            widths[i] = widths[i] > shown ? widths[i] : shown;
        }
    }
    fputc('\n', out);
    for (unsigned line = 0; workers && line <= workers; line++) {
        report_worker_rows(tape, line ? line - 1 : 0, &rows);
        for (unsigned i = 0; i < rows.count; i++) {
            const Phrase cell = line ? rows.items[i].shown : heading_of(&rows.items[i]);
            fprintf(out, "%*s", i ? widths[i] + 2 : -widths[i], cell.text);
        }
        fputc('\n', out);
    }
}

void report_text(const Tape *tape, FILE *out) {
    Rows rows;
    report_rows(tape, &rows);
    fprintf(out, "%s\n\n", printable(tape->heading.title).text);
    for (unsigned i = 0; i < rows.count; i++) {
        if (rows.items[i].type != VALUE_NULL)
            fprintf(out, "%-9s%s\n", heading_of(&rows.items[i]).text, rows.items[i].shown.text);
    }
    if (tape->file)
        fprintf(out, "%-9swsviz %s\n", "command", printable(tape->heading.arguments).text);
    if (tape->heading.traced)
        print_workers(tape, out);
    const char *gap = "\n";
    for (unsigned w = 0; w < tape->latest.facts.workers; w++) {
        if (tape->latest.workers[w].facts.stuck.is_stuck) {
            fprintf(out, "%s%s\n", gap, printable(stuck_text(tape, &tape->latest, w).text).text);
            gap = "";
        }
    }
}

/* ---- JSON ---- */

static json_t *object_of(const Rows *rows) {
    json_t *object = checked(json_object());
    for (const Row *row = rows->items; row < rows->items + rows->count; row++) {
        json_t *value = row->type == VALUE_WORDS    ? json_string(row->words.text)
                        : row->type == VALUE_NUMBER ? json_integer((json_int_t)row->number)
                                                    : json_null();
        json_object_set_new(object, row->key, checked(value));
    }
    return object;
}

void report_json(const Tape *tape, FILE *out) {
    Rows rows;
    report_rows(tape, &rows);
    json_t *report = object_of(&rows);
    if (tape->heading.traced) {
        json_t *workers = checked(json_array());
        for (unsigned w = 0; w < tape->latest.facts.workers; w++) {
            report_worker_rows(tape, w, &rows);
            if (tape->latest.workers[w].facts.stuck.is_stuck)
                add_words(&rows, "deadlock", stuck_text(tape, &tape->latest, w).text);
            json_array_append_new(workers, object_of(&rows));
        }
        json_object_set_new(report, "per_worker", workers);
    }
    json_dumpf(report, out, JSON_INDENT(2));
    fputc('\n', out);
    json_decref(report);
}
