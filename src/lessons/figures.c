#include "lessons/figures.h"

#include "model/tree.h"
#include "report/findings.h"
#include "report/report.h"
#include "report/sentence.h"

#include <stdlib.h>
#include <string.h>

/* What a figure is read from. */
typedef struct {
    const Cursor *cursor;
    const State *state;
    const Moment *moment;
    unsigned worker; /* the one that the figure names, or else the event's */
} Subject;

static Phrase name_of(Subject of, const Task *task) {
    return task && task->id ? label_of(of.cursor->tape, &task->label, true) : phrase("nothing");
}

static Phrase worker_named(int worker) {
    return worker == OUTSIDE ? phrase("the program") : phrase("W%d", worker);
}

/* ---- Of the latest event ---- */

static Phrase event(Subject of) {
    return phrase("%s", of.moment->position ? event_names[of.moment->event.kind] : "start");
}

static Phrase detail(Subject of) {
    return phrase("%s", detail_name(&of.moment->event));
}

static Phrase worker(Subject of) {
    return worker_named(of.moment->event.worker);
}

static Phrase victim(Subject of) {
    return worker_named(of.moment->event.victim);
}

static Phrase task(Subject of) {
    return name_of(of, &of.moment->task);
}

static Phrase size(Subject of) {
    return with_commas(of.moment->task.label.size);
}

/* What its worker was running when it happened. */
static Phrase parent(Subject of) {
    return name_of(of, &of.moment->runner);
}

/* Who had its task. */
static Phrase holder(Subject of) {
    const Task *held = &of.moment->task;
    return held->location == AT_STACK ? worker_named(held->worker)
                                      : phrase(held->location == AT_FINISHED ? "done" : "queued");
}

static Phrase value(Subject of) {
    const Event *end = &of.moment->event;
    const Task *ended = &of.moment->task;
    const Ending ending = end->kind == EVENT_END ? end->detail : ended->ending;
    if (ending == END_FAILED || ending == END_CANCELLED)
        return phrase(ending == END_FAILED ? "failed" : "cancelled");
    return result_text(ending, end->kind == EVENT_END ? end->value : ended->result, true);
}

static Phrase head_index(Subject of) {
    return with_commas((uint64_t)of.moment->event.values[SEEN_HEAD]);
}

static Phrase tail_index(Subject of) {
    return with_commas((uint64_t)of.moment->event.values[SEEN_TAIL]);
}

/* ---- Of a worker ---- */

static Phrase depth(Subject of) {
    return with_commas(of.state->workers[of.worker].deque.count);
}

static Phrase head(Subject of) {
    return name_of(of, of.state->workers[of.worker].deque.newest);
}

static Phrase tail(Subject of) {
    return name_of(of, of.state->workers[of.worker].deque.oldest);
}

static Phrase running(Subject of) {
    return name_of(of, state_running(of.state, of.worker));
}

static Phrase awaited(Subject of) {
    const Task *runner = state_running(of.state, of.worker);
    return name_of(of, runner ? tasks_find(&of.state->tasks, runner->awaited) : NULL);
}

static Phrase stacked(Subject of) {
    return with_commas(of.state->workers[of.worker].stack.count);
}

/* ---- Of the run ---- */

static Phrase status(Subject of) {
    return phrase("%s", cursor_at_end(of.cursor) ? status_names[of.cursor->tape->outcome.status]
                                                 : "running");
}

static Phrase result(Subject of) {
    const Outcome *outcome = &of.cursor->tape->outcome;
    return outcome->status == STATUS_OK ? with_commas(strtoull(outcome->text, NULL, 10))
                                        : phrase("%s", outcome->text);
}

static Phrase finding(Subject of) {
    const Findings findings = findings_of(of.cursor->tape);
    return phrase("%s", findings.count ? findings.items[0].id : "none");
}

static Phrase queued(Subject of) {
    return with_commas(of.state->places.queued);
}

static Phrase speedup(Subject of) {
    return phrase("%.1f",
                  (double)of.state->facts.times.work / (double)of.state->facts.times.elapsed);
}

static double spent_by_all(const State *state, Spent way) {
    double total = 0;
    for (unsigned w = 0; w < state->facts.workers; w++)
        total += (double)state_times(state, w, state->facts.time).spent[way];
    return total;
}

static Phrase overhead(Subject of) {
    const double scheduling = spent_by_all(of.state, SPENT_SCHEDULING);
    return phrase("%.0f%%",
                  100 * scheduling / (scheduling + spent_by_all(of.state, SPENT_WORKING)));
}

static Phrase idle(Subject of) {
    const double busy =
        spent_by_all(of.state, SPENT_WORKING) + spent_by_all(of.state, SPENT_SCHEDULING);
    return phrase("%.0f%%",
                  100 - 100 * busy / ((double)of.state->facts.time * of.state->facts.workers));
}

/* The tasks that fork nothing, in the whole run. */
static Phrase leaves(Subject of) {
    int count = 0;
    TreeNode *nodes = tree_read(of.cursor->tape, tape_end(of.cursor->tape), &count);
    uint64_t childless = 0;
    for (int i = 0; i < count; i++)
        childless += !nodes[i].has_children;
    free(nodes);
    return with_commas(childless);
}

/* The tasks that were queued and never began. */
static Phrase dropped(Subject of) {
    const Counts counts = state_counts(of.state);
    return with_commas(counts.pushes + 1 - counts.tasks - of.state->places.queued);
}

#define FIGURE(name)                                                                               \
    { #name, name }
static const struct {
    const char *name;
    Phrase (*read)(Subject of);
} figures[] = {
    FIGURE(event),      FIGURE(detail),  FIGURE(worker),   FIGURE(victim), FIGURE(task),
    FIGURE(size),       FIGURE(parent),  FIGURE(holder),   FIGURE(value),  FIGURE(head_index),
    FIGURE(tail_index), FIGURE(depth),   FIGURE(head),     FIGURE(tail),   FIGURE(running),
    FIGURE(awaited),    FIGURE(stacked), FIGURE(status),   FIGURE(result), FIGURE(finding),
    FIGURE(queued),     FIGURE(speedup), FIGURE(overhead), FIGURE(idle),   FIGURE(leaves),
    FIGURE(dropped),
};

/* Any row of the report is a figure too, and so is any option of the run, as in {--threshold}. */
static bool read_other(const Cursor *cursor, const char *name, Phrase *value) {
    const char *option = *name == '-' ? strstr(cursor->tape->heading.arguments, name) : NULL;
    if (option) {
        option += strlen(name) + 1;
        *value = phrase("%.*s", (int)strcspn(option, " "), option);
        return true;
    }
    Rows rows;
    report_rows(cursor->tape, &cursor->state, &rows);
    for (const Row *row = rows.items; row < rows.items + rows.count; row++) {
        if (strcmp(row->key, name) == 0) {
            *value = row->type == VALUE_NUMBER  ? with_commas(row->number)
                     : row->type == VALUE_WORDS ? row->words
                                                : row->shown;
            return true;
        }
    }
    return false;
}

bool figure_read(const Cursor *cursor, const char *name, Phrase *value) {
    static const Moment none;
    const Moment *moment = cursor_moment(cursor, 0) ? cursor_moment(cursor, 0) : &none;
    const size_t length = strcspn(name, " ");
    const int named = strcmp(name + length, " victim") == 0 ? moment->event.victim
                      : name[length] ? (int)strtol(name + length + strlen(" W"), NULL, 10)
                                     : moment->event.worker;
    const Subject of = {cursor, &cursor->state, moment,
                        (unsigned)named < cursor->state.facts.workers ? (unsigned)named : 0};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        if (strlen(figures[i].name) == length && strncmp(figures[i].name, name, length) == 0) {
            *value = figures[i].read(of);
            return true;
        }
    }
    return read_other(cursor, name, value);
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
    const char *and = strstr(condition, " & ");
    Phrase first =
        phrase("%.*s", (int)(and? (size_t)(and-condition) : strlen(condition)), condition);
    return comparison_holds(first.text) && (!and || condition_holds(and+strlen(" & ")));
}
