#include "lessons/slides.h"

#include "model/tree.h"
#include "report/report.h"
#include "report/sentence.h"

#include <stdlib.h>
#include <string.h>

static Phrase name_of(const Cursor *cursor, const Task *task) {
    return task && task->id ? label_of(cursor->tape, &task->label, true) : phrase("nothing");
}

static Phrase worker_named(int worker) {
    return worker == OUTSIDE ? phrase("the program") : phrase("W%d", worker);
}

/* Where a task is: on which worker, or else "queued" or "done". */
static Phrase holder_of(const Task *task) {
    return task->location == AT_STACK ? worker_named(task->worker)
                                      : phrase(task->location == AT_FINISHED ? "done" : "queued");
}

/* What the event's task has ended with. */
static Phrase value_of(const Moment *moment) {
    const bool ends = moment->event.kind == EVENT_END;
    const Ending ending = ends ? moment->event.detail : moment->task.ending;
    if (ending == END_FAILED || ending == END_CANCELLED)
        return phrase(ending == END_FAILED ? "failed" : "cancelled");
    return result_text(ending, ends ? moment->event.value : moment->task.result, true);
}

static void add_event_figures(Rows *rows, const Cursor *cursor, const Moment *moment) {
    const Event *event = &moment->event;
    rows_add_words(rows, "event", moment->position ? event_names[event->kind] : "start");
    rows_add_words(rows, "detail", detail_name(event));
    rows_add_words(rows, "worker", worker_named(event->worker).text);
    rows_add_words(rows, "victim", worker_named(event->victim).text);
    rows_add_words(rows, "task", name_of(cursor, &moment->task).text);
    rows_add_number(rows, "size", moment->task.label.size);
    rows_add_words(rows, "parent", name_of(cursor, &moment->runner).text);
    rows_add_words(rows, "holder", holder_of(&moment->task).text);
    rows_add_words(rows, "value", value_of(moment).text);
    rows_add_number(rows, "head_index", (uint64_t)event->values[SEEN_HEAD]);
    rows_add_number(rows, "tail_index", (uint64_t)event->values[SEEN_TAIL]);
}

static void add_worker_figures(Rows *rows, const Cursor *cursor, unsigned worker) {
    const State *state = &cursor->state;
    const WorkerState *own = &state->workers[worker];
    const Task *running = state_running(state, worker);
    const Task *awaited = running ? tasks_find(&state->tasks, running->awaited) : NULL;
    rows_add_number(rows, "depth", own->deque.count);
    rows_add_words(rows, "head", name_of(cursor, own->deque.newest).text);
    rows_add_words(rows, "tail", name_of(cursor, own->deque.oldest).text);
    rows_add_words(rows, "running", name_of(cursor, running).text);
    rows_add_words(rows, "awaited", name_of(cursor, awaited).text);
    rows_add_number(rows, "stacked", own->stack.count);
}

static double spent_by_all(const State *state, Spent way) {
    double total = 0;
    for (unsigned w = 0; w < state->facts.workers; w++)
        total += (double)state_times(state, w, state->facts.time).spent[way];
    return total;
}

static void add_run_figures(Rows *rows, const Cursor *cursor) {
    const Facts *facts = &cursor->state.facts;
    const Outcome *outcome = &cursor->tape->outcome;
    const Findings findings = findings_of(cursor->tape);
    const Counts counts = state_counts(&cursor->state);
    const double scheduling = spent_by_all(&cursor->state, SPENT_SCHEDULING);
    const double busy = scheduling + spent_by_all(&cursor->state, SPENT_WORKING);
    const double idle = 100 - 100 * busy / ((double)facts->time * facts->workers);
    if (outcome->status == STATUS_OK)
        rows_add_number(rows, "result", strtoull(outcome->text, NULL, 10));
    else
        rows_add_words(rows, "result", outcome->text);
    rows_add_words(rows, "finding", findings.count ? findings.items[0].id : "none");
    rows_add_number(rows, "queued", cursor->state.places.queued);
    rows_add_words(rows, "speedup",
                   phrase("%.1f", (double)facts->times.work / (double)facts->times.elapsed).text);
    rows_add_words(rows, "overhead", phrase("%.0f%%", 100 * scheduling / busy).text);
    rows_add_words(rows, "idle", phrase("%.0f%%", idle).text);
    /* The tasks that were queued and never began. The 1 is the first task, which nobody pushed. */
    rows_add_number(rows, "dropped",
                    counts.pushes + 1 - counts.tasks - cursor->state.places.queued);
}

/* The tasks that fork nothing, in the whole run. */
static Phrase count_leaves(Tape *tape) {
    int count = 0;
    TreeNode *nodes = tree_read(tape, tape_end(tape), &count);
    uint64_t childless = 0;
    for (int i = 0; i < count; i++)
        childless += !nodes[i].has_children;
    free(nodes);
    return with_commas(childless);
}

/* Takes a figure from the rows, which are then emptied for the next group. */
static bool take(Rows *rows, const char *key, Phrase *value) {
    const Row *row = rows_find(rows, key);
    if (row)
        *value = row->type == VALUE_NUMBER  ? with_commas(row->number)
                 : row->type == VALUE_WORDS ? row->words
                                            : row->shown;
    rows->count = 0;
    return row;
}

/* A worker's figures are of the event's worker, unless the name goes on: "head W1", "head victim".
 */
static bool read_from_rows(const Cursor *cursor, const char *name, Phrase *value) {
    static const Moment none;
    const Moment *moment = cursor_moment(cursor, 0) ? cursor_moment(cursor, 0) : &none;
    const size_t length = strcspn(name, " ");
    const Phrase key = phrase("%.*s", (int)length, name);
    const int worker = strcmp(name + length, " victim") == 0 ? moment->event.victim
                       : name[length] ? (int)strtol(name + length + strlen(" W"), NULL, 10)
                                      : moment->event.worker;
    Rows rows = {.count = 0};
    add_event_figures(&rows, cursor, moment);
    add_worker_figures(&rows, cursor,
                       (unsigned)worker < cursor->state.facts.workers ? (unsigned)worker : 0);
    if (take(&rows, key.text, value))
        return true;
    add_run_figures(&rows, cursor);
    if (take(&rows, key.text, value))
        return true;
    report_rows(cursor->tape, &cursor->state, &rows);
    return take(&rows, key.text, value);
}

/* The leaves take a pass over the whole run, so they are worked out alone. An option of the run is
 * a figure too: {--threshold}. */
bool figure_read(const Cursor *cursor, const char *name, Phrase *value) {
    const char *option = *name == '-' ? strstr(cursor->tape->heading.arguments, name) : NULL;
    if (option) {
        option += strlen(name) + 1;
        *value = phrase("%.*s", (int)strcspn(option, " "), option);
    } else if (strcmp(name, "leaves") == 0) {
        *value = count_leaves(cursor->tape);
    } else {
        return read_from_rows(cursor, name, value);
    }
    return true;
}

/* ---- Conditions ---- */

static double number_in(const char *text) {
    Phrase digits = {""};
    for (char *out = digits.text; *text; text++) {
        if (*text != ',')
            *out++ = *text;
    }
    return strtod(digits.text, NULL);
}

static bool comparison_holds(char *left) {
    char *sign = strpbrk(left, "!=<>");
    if (!sign || sign == left)
        return false;
    const char *right = sign + strcspn(sign, " ") + 1;
    sign[-1] = '\0';
    if (*sign == '<' || *sign == '>')
        return *sign == '<' ? number_in(left) < number_in(right)
                            : number_in(left) > number_in(right);
    return (strcmp(left, right) == 0) == (*sign == '=');
}

bool condition_holds(const char *condition) {
    const char *next = strstr(condition, " & ");
    Phrase first =
        phrase("%.*s", next ? (int)(next - condition) : (int)strlen(condition), condition);
    return comparison_holds(first.text) && (!next || condition_holds(next + strlen(" & ")));
}
