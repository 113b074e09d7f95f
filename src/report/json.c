/* The report as JSON. */
#include "report/report.h"
#include "report/sentence.h"

static json_t *worker_json(const Report *report, unsigned worker) {
    Rows rows = {.count = 0};
    report->counts.read(report->state, worker, &rows);
    report->times.read(report->state, worker, &rows);
    if (report->state->workers[worker].facts.stuck.is_stuck)
        rows_add_words(&rows, "deadlock", stuck_text(report->tape, report->state, worker).text);
    return rows_json(&rows);
}

static json_t *add_array(json_t *object, const char *key) {
    json_t *array = checked(json_array());
    json_object_set_new(object, key, array);
    return array;
}

void report_json(const Tape *tape, FILE *out) {
    const Report report = report_of(tape, &tape->latest);
    json_t *object = rows_json(&report.rows);
    if (tape->heading.traced) {
        json_t *findings = add_array(object, "findings");
        for (unsigned i = 0; i < report.findings.count; i++) {
            const Finding *finding = &report.findings.items[i];
            json_array_append_new(
                findings, json_pack("{ssss}", "id", finding->id, "text", finding->text.text));
        }
        json_t *workers = add_array(object, "per_worker");
        for (unsigned w = 0; w < report.counts.lines; w++)
            json_array_append_new(workers, worker_json(&report, w));
    }
    if (tape_abilities(tape).has_own_exit_status) {
        json_t *notes = add_array(object, "notes");
        for (unsigned i = 0; i < report.notes.count; i++)
            json_array_append_new(notes, json_string(printable(report.notes.items[i]).text));
        json_object_set_new(object, "exit_status", json_integer(tape->outcome.exit_status));
    }
    print_json(object, out);
}
