#include "report/comparison.h"

#include <math.h>

void variant_read(Variant *variant, const Tape *tape) {
    const Facts *facts = &tape->latest.facts;
    const Findings findings = findings_of(tape);
    variant->outcome = tape->outcome;
    variant->workers = facts->workers;
    variant->elapsed = facts->times.elapsed;
    variant->serial = variant->work = facts->times.work;
    variant->span = facts->span.length;
    variant->counts = state_counts(&tape->latest);
    for (size_t i = 0, used = 0; i < findings.count; i++)
        used += (size_t)snprintf(variant->findings + used, sizeof variant->findings - used, "%s%s",
                                 i ? " " : "", findings.items[i].id);
}

double variant_speedup(const Variant *variant) {
    return variant->elapsed ? (double)variant->serial / (double)variant->elapsed : 0;
}

double variant_bound(const Variant *variant) {
    return variant->span ? fmin(variant->workers, (double)variant->work / (double)variant->span)
                         : 1;
}

static void comparison_rows(const void *source, unsigned index, Rows *rows) {
    const Comparison *comparison = source;
    const Variant *variant = &comparison->variants[index];
    rows->count = 0;
    if (variant->is_number)
        rows_add_number(rows, comparison->option, variant->number);
    else
        rows_add_words(rows, comparison->option, variant->value);
    rows_add_words(rows, "status", status_names[variant->outcome.status]);
    rows_add_number(rows, "elapsed", variant->elapsed)->shown =
        comparison->clock == CLOCK_PACED ? with_commas(variant->elapsed)
                                         : duration(variant->elapsed, CLOCK_REAL);
    rows_add_real(rows, "speedup", variant_speedup(variant));
    rows_add_real(rows, "bound", variant_bound(variant));
    /* How long a run took to go wrong is no measure of anything. */
    for (unsigned i = 2; variant->outcome.status != STATUS_OK && i < rows->count; i++)
        rows->items[i] = (Row){rows->items[i].key, VALUE_NULL, .shown = {"-"}};
    rows_add_number(rows, "tasks", variant->counts.tasks);
    rows_add_number(rows, "steals", variant->counts.steals);
    rows_add_words(rows, "finding", variant->findings);
}

Table comparison_table(const Comparison *comparison) {
    return table_of(comparison, comparison->count, comparison_rows);
}

const char *comparison_note(const Comparison *comparison) {
    return comparison->clock == CLOCK_PACED
               ? "Paced clock: model time, in ticks. Speed-up is against the least work."
               : "Real clock: noisy medians of untraced runs. Speed-up is against serial code.";
}

void comparison_text(const Comparison *comparison, FILE *out) {
    fprintf(out, "%s\n%s\n\n", comparison->title, comparison_note(comparison));
    const Table table = comparison_table(comparison);
    for (unsigned line = 0; table.lines && line <= table.lines; line++)
        fprintf(out, "%s\n", table_line(&table, line).text);
}

/* Its words are all wsviz's own, so none needs quoting. */
void comparison_csv(const Comparison *comparison, FILE *out) {
    Rows rows;
    for (unsigned line = 0; line <= comparison->count; line++) {
        comparison_rows(comparison, line ? line - 1 : 0, &rows);
        for (const Row *row = rows.items; row < rows.items + rows.count; row++) {
            if (line && row->type == VALUE_NUMBER)
                fprintf(out, "%llu,", (unsigned long long)row->number);
            else
                fprintf(out, "%s,",
                        !line                     ? row->key
                        : row->type == VALUE_NULL ? ""
                                                  : row->shown.text);
        }
        fprintf(out, "%s\n", line ? clock_names[comparison->clock] : "clock");
    }
}

void comparison_json(const Comparison *comparison, FILE *out) {
    json_t *variants = checked(json_array());
    for (unsigned i = 0; i < comparison->count; i++) {
        const Variant *variant = &comparison->variants[i];
        Rows rows;
        comparison_rows(comparison, i, &rows);
        rows_add_words(&rows, variant->outcome.status == STATUS_OK ? "result" : "error",
                       variant->outcome.text);
        rows_add_number(&rows, "serial", variant->serial);
        rows_add_number(&rows, "work", variant->work);
        rows_add_number(&rows, "span", variant->span);
        json_array_append_new(variants, rows_json(&rows));
    }
    print_json(json_pack("{ssssso}", "vary", comparison->option, "clock",
                         clock_names[comparison->clock], "variants", variants),
               out);
}
