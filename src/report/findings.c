#include "report/findings.h"

#include "base/platform.h"
#include "report/sentence.h"

#include <stdlib.h>

enum { BRIEF_NS = 100, BRIEF_FOREIGN_NS = 300 };

/* The figures that findings are drawn from. */
typedef struct {
    const Tape *tape;
    const Facts *facts;
    Abilities run;
    uint64_t tasks;
    double spent[SPENT_WAYS], total, busy, starved; /* by all workers together */
    unsigned active;                                /* workers that were ever busy */
    bool cut_short;                                 /* some task never ended */
    unsigned idlest;
    double idlest_busy;
} Evidence;

static double busy_time(const Times *times) {
    return (double)(times->spent[SPENT_WORKING] + times->spent[SPENT_SCHEDULING] +
                    times->spent[SPENT_STALLED]);
}

static Evidence gather(const Tape *tape) {
    const State *state = &tape->latest;
    Evidence seen = {tape, &state->facts, tape_abilities(tape), state_counts(state).tasks};
    for (unsigned w = 0; w < state->facts.workers; w++) {
        const Times times = state_times(state, w, state->facts.time);
        for (Spent way = 0; way < SPENT_WAYS; way++)
            seen.spent[way] += (double)times.spent[way];
        const Task *running = state_running(state, w);
        seen.cut_short |= running && (!running->uncounted || tape->outcome.status != STATUS_OK);
        seen.active += busy_time(&times) > 0;
        seen.starved += (double)times.starved;
        seen.busy += busy_time(&times);
        if (w == 0 || busy_time(&times) < seen.idlest_busy) {
            seen.idlest = w;
            seen.idlest_busy = busy_time(&times);
        }
    }
    /* A pool may idle long after its last task. */
    seen.total = (double)state->facts.times.elapsed * state->facts.workers;
    return seen;
}

static Phrase time_of(const Evidence *seen, double time) {
    return duration((uint64_t)time, seen->tape->heading.clock);
}

static bool deadlock(const Evidence *seen, Phrase *text) {
    const State *state = &seen->tape->latest;
    unsigned stuck = 0;
    unsigned example = 0;
    for (unsigned w = 0; w < state->facts.workers; w++) {
        const Stuck *wait = &state->workers[w].facts.stuck;
        example = wait->is_stuck && (!stuck || wait->taker == OUTSIDE) ? w : example;
        stuck += wait->is_stuck;
    }
    if (stuck)
        *text = phrase("%s waited in joins, and nothing could run. %s Let joiners help, as "
                       "--scheduler steal does.",
                       count_of(stuck, "worker").text, stuck_text(seen->tape, state, example).text);
    return stuck;
}

/* Each task is joined as soon as it is forked. One long task gives a low parallelism too, so no
 * deque may ever have held two tasks. Under the real clock, slow forks can pass for parallel work,
 * so it is also enough that most joins came straight after their forks. */
static bool serial(const Evidence *seen, Phrase *text) {
    const double parallelism = (double)seen->facts->times.work / (double)seen->facts->span.length;
    *text = phrase("%s have a parallelism of only %.2f: each is joined as soon as it is forked. "
                   "Compute the other half before joining.",
                   count_of(seen->tasks, "task").text, parallelism);
    const uint64_t pushes = state_counts(&seen->tape->latest).pushes;
    const bool joins_at_once =
        !seen->run.has_model_time && seen->facts->summary.hasty_joins > pushes - pushes / 4;
    return seen->tasks >= 8 && !seen->facts->span.unknown &&
           (parallelism < 1.25 || joins_at_once) && state_peak_depth(&seen->tape->latest) <= 1 &&
           seen->facts->summary.peak_shared <= 1;
}

static bool imbalance(const Evidence *seen, Phrase *text) {
    *text = phrase("Workers sat idle for %.0f%% of their time, %s in all, while tasks waited in a "
                   "queue. Stealing would recover it: try --scheduler steal.",
                   100 * seen->starved / seen->total, time_of(seen, seen->starved).text);
    return seen->total > 0 && seen->starved > 0.2 * seen->total &&
           !has_thieves(&seen->tape->heading) && !seen->run.has_foreign_costs;
}

/* Under the real clock, tracing hides the scheduler's own cost and adds its own. So there the test
 * is whether the average task takes little longer than those two costs are known to be. */
static bool too_fine(const Evidence *seen, Phrase *text) {
    const double work = seen->spent[SPENT_WORKING];
    const Phrase each = time_of(seen, work / (double)seen->tasks + 0.5);
    if (seen->run.has_model_time) {
        const double share = seen->spent[SPENT_SCHEDULING] / (work + seen->spent[SPENT_SCHEDULING]);
        *text =
            phrase("%.0f%% of the busy time is the scheduler's overhead: the average task works "
                   "for only %s. Raise the threshold.",
                   100 * share, each.text);
        return share > 0.25 && seen->tasks > 1 && !seen->tape->outcome.unit_costs;
    }
    const unsigned cpus = seen->tape->heading.cpus;
    const double on_a_cpu =
        cpus && cpus < seen->facts->workers ? (double)cpus / seen->facts->workers : 1;
    *text = phrase("The average task takes only %s, tracing included, so much of the time goes on "
                   "forks and joins. Raise the threshold.",
                   each.text);
    return seen->tasks >= 1000 && on_a_cpu * work / (double)seen->tasks <
                                      (seen->run.has_foreign_costs ? BRIEF_FOREIGN_NS : BRIEF_NS);
}

/* A real run of a few milliseconds is over before its workers have all woken. */
static bool too_coarse(const Evidence *seen, Phrase *text) {
    const Facts *facts = seen->facts;
    const double busy = seen->busy / seen->total;
    const char *advice = seen->tasks < 16 * (uint64_t)facts->workers
                             ? "Split the work finer, or use fewer workers."
                             : "There are tasks enough, so a lower threshold will not help: make "
                               "that task's own work parallel, or use fewer workers.";
    *text = phrase("Workers were busy for only %.0f%% of the time, and W%u for %.0f%%. The longest "
                   "task, %s, took %s of %s. %s",
                   100 * busy, seen->idlest, 100 * seen->idlest_busy / (double)facts->times.elapsed,
                   label_of(seen->tape, &facts->summary.longest, true).text,
                   time_of(seen, (double)facts->summary.longest_work).text,
                   time_of(seen, (double)facts->times.elapsed).text, advice);
    return busy < 0.75 && !seen->cut_short && facts->workers > 1 &&
           facts->span.length >= facts->times.elapsed / 10 &&
           (seen->run.has_model_time || facts->times.elapsed >= 10 * NS_PER_MS);
}

static bool lost_failure(const Evidence *seen, Phrase *text) {
    const State *state = &seen->tape->latest;
    const Task **finished = tasks_finished(&state->tasks);
    const Task **lost = finished;
    while (*lost && !((*lost)->detached && (*lost)->ending == END_FAILED))
        lost++;
    const Task *task = *lost;
    free(finished);
    if (task)
        *text = phrase(
            "%s failed, and nobody waited for it: %s. Wait for each job, and check its error.",
            label_of(seen->tape, &task->label, true).text,
            texts_get(&seen->tape->texts, task->message));
    return task;
}

static bool oversubscribed(const Evidence *seen, Phrase *text) {
    const unsigned cpus = seen->tape->heading.cpus;
    const bool foreign = seen->run.has_foreign_costs; /* then any thread seen is a worker */
    const unsigned workers = foreign ? seen->active : seen->facts->workers;
    *text = phrase("%s shared %s, so the times include waiting for one. The viewer needs some too. "
                   "Use fewer workers%s.",
                   count_of(workers, "worker").text, count_of(cpus, "CPU").text,
                   foreign ? "" : ", or --clock paced");
    return !seen->run.has_model_time && cpus && workers > cpus;
}

/* Of those that are about the run's shape, only the first that applies is reported. */
static const struct {
    const char *id;
    bool (*applies)(const Evidence *seen, Phrase *text);
    bool of_shape;
} kinds[] = {
    {"deadlock", deadlock, true},       {"serial", serial, true},
    {"imbalance", imbalance, true},     {"too-fine", too_fine, true},
    {"too-coarse", too_coarse, true},   {"lost-failure", lost_failure},
    {"oversubscribed", oversubscribed},
};

Findings findings_of(const Tape *tape) {
    Findings findings = {.count = 0};
    const Evidence seen = gather(tape);
    bool shape_is_told = false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const bool measurable = kinds[i].applies == deadlock ||
                                (seen.tasks && seen.busy > 0 && seen.facts->span.length);
        Phrase text;
        if ((kinds[i].of_shape && (shape_is_told || !measurable)) ||
            !kinds[i].applies(&seen, &text))
            continue;
        findings.items[findings.count++] = (Finding){kinds[i].id, printable(text.text)};
        shape_is_told |= kinds[i].of_shape;
    }
    return findings;
}
