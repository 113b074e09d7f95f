#include "report/report.h"

#include "report/sentence.h"

enum { SLOT_BYTES = 64 };

static bool is_whole(const Tape *tape, const State *state) {
    return !tape->source && state->facts.position == tape_end(tape);
}

static void add_time(Rows *rows, const char *key, uint64_t time, Clock clock) {
    rows_add_number(rows, key, time)->shown = duration(time, clock);
}

static void add_counts(Rows *rows, const Counts *counts) {
    rows_add_number(rows, "tasks", counts->tasks);
    rows_add_number(rows, "pushes", counts->pushes);
    rows_add_number(rows, "pops", counts->pops);
    rows_add_number(rows, "steals", counts->steals);
    rows_add_number(rows, "misses", counts->misses);
}

static void add_work_and_span(Rows *rows, const Tape *tape, const Facts *facts) {
    const Clock clock = tape->heading.clock;
    add_time(rows, "work", facts->times.work, clock);
    if (facts->span.unknown)
        rows_add_null(rows, "span");
    else
        add_time(rows, "span", facts->span.length, clock);
    if (!facts->span.length || !facts->workers || facts->span.unknown) {
        rows_add_null(rows, "parallelism");
        rows_add_null(rows, "bound");
        rows_add_null(rows, "longest_task");
        return;
    }
    rows_add_real(rows, "parallelism", (double)facts->times.work / (double)facts->span.length);
    const uint64_t shared_out = facts->times.work / facts->workers;
    const uint64_t bound = shared_out > facts->span.length ? shared_out : facts->span.length;
    rows_add_number(rows, "bound", bound)->shown =
        phrase("%s (%s); the run took %.2f times that", duration(bound, clock).text,
               shared_out > facts->span.length ? "work / workers" : "the span",
               (double)facts->times.elapsed / (double)bound);
    const Phrase longest = label_of(tape, &facts->summary.longest, true);
    rows_add_words(rows, "longest_task", longest.text)->shown = phrase(
        "%s, %s", printable(longest.text).text, duration(facts->summary.longest_work, clock).text);
}

static void add_peaks(Rows *rows, const Tape *tape, const State *state) {
    const uint32_t shared = state->facts.summary.peak_shared;
    const uint32_t deepest = state_peak_depth(state);
    uint64_t slots = shared;
    for (unsigned w = 0; w < state->facts.workers; w++)
        slots += state->workers[w].facts.summary.peak_depth;
    rows_add_number(rows, "peak_depth", deepest > shared ? deepest : shared);
    if (abilities_at(tape, state).has_foreign_costs)
        rows_add_null(rows, "peak_bytes");
    else
        rows_add_number(rows, "peak_bytes", slots * SLOT_BYTES)->shown =
            phrase("%s, of tasks in all the queues", with_commas(slots * SLOT_BYTES).text);
}

void report_rows(const Tape *tape, const State *state, Rows *rows) {
    const Heading *heading = &tape->heading;
    const Outcome *outcome = &tape->outcome;
    const bool whole = is_whole(tape, state);
    rows->count = 0;
    rows_add_words(rows, "status",
                   whole ? status_names[outcome->status] : "running; figures are so far");
    if (!whole || outcome->status != STATUS_OK)
        rows_add_null(rows, "result");
    if (whole)
        rows_add_words(rows, outcome->status == STATUS_OK ? "result" : "error", outcome->text);
    if (!whole || outcome->status == STATUS_OK)
        rows_add_null(rows, "error");

    if (tape_abilities(tape).names_its_runtime && *heading->runtime)
        rows_add_words(rows, "runtime", heading->runtime);
    add_time(rows, "elapsed", heading->traced ? state->facts.times.elapsed : outcome->elapsed,
             heading->clock);
    rows_add_words(rows, "clock", clock_names[heading->clock])->shown =
        phrase(tape_abilities(tape).has_model_time ? "paced (model time)" : "real (measured time)");
    rows_add_number(rows, "workers", state->facts.workers);
    if (!heading->traced)
        return;
    add_work_and_span(rows, tape, &state->facts);
    const Counts counts = state_counts(state);
    add_counts(rows, &counts);
    if (!abilities_at(tape, state).sees_misses)
        rows->items[rows->count - 1].shown = phrase("unseen");
    rows_add_number(rows, "events", state->facts.position);
    add_peaks(rows, tape, state);
}

static void worker_counts(const void *state, unsigned worker, Rows *rows) {
    const WorkerFacts *facts = &((const State *)state)->workers[worker].facts;
    rows_add_number(rows, "worker", worker)->shown = phrase("W%u", worker);
    add_counts(rows, &facts->counts);
    rows_add_number(rows, "robbed", facts->summary.robbed);
    rows_add_number(rows, "peak_depth", facts->summary.peak_depth);
}

static void worker_times(const void *source, unsigned worker, Rows *rows) {
    const State *state = source;
    const Times times = state_times(state, worker, state->facts.time);
    rows_add_number(rows, "worker", worker)->shown = phrase("W%u", worker);
    for (Spent way = 0; way < SPENT_WAYS; way++)
        rows_add_number(rows, spent_names[way], times.spent[way])->shown = phrase(
            "%.1f%%",
            state->facts.time ? 100 * (double)times.spent[way] / (double)state->facts.time : 0);
}

/* What each worker was in the middle of, when a program crashed or was stopped. */
static Phrase unfinished_text(const Tape *tape, unsigned worker) {
    const State *state = &tape->latest;
    const Task *task = state_running(state, worker);
    if (!task || tape->source || !tape_abilities(tape).has_own_exit_status ||
        (tape->outcome.status == STATUS_OK && task->uncounted))
        return phrase("%s", "");
    const Task *awaited = tasks_find(&state->tasks, task->awaited);
    const Phrase join =
        !task->awaited ? phrase("%s", "")
        : awaited && awaited != task
            ? phrase(", in a join of %s", label_of(tape, &awaited->label, true).text)
            : phrase(", in a join");
    return printable(phrase("At the end, W%u was in %s%s.", worker,
                            label_of(tape, &task->label, true).text, join.text)
                         .text);
}

static Notes report_notes(const Tape *tape) {
    Notes notes = tape->notes;
    if (tape->latest.facts.span.unknown)
        notes_add(
            &notes,
            "The span is unknown: some tasks wait for others in ways that cannot be observed.");
    for (unsigned w = 0; w < tape->latest.facts.workers; w++)
        notes_add(&notes, unfinished_text(tape, w).text);
    return notes;
}

Report report_of(const Tape *tape, const State *state) {
    Report report = {tape, state, .notes = report_notes(tape)};
    if (is_whole(tape, state))
        report.findings = findings_of(tape);
    report_rows(tape, state, &report.rows);
    const unsigned workers = tape->heading.traced ? state->facts.workers : 0;
    report.times = table_of(state, workers, worker_times);
    report.counts = table_of(state, workers, worker_counts);
    return report;
}
