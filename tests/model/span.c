/* Work and span against a longest path through the run's whole graph; and what is built on them. */
#include "model/lanes.h"
#include "model/tree.h"
#include "probe/gate.h"
#include "report/findings.h"
#include "support/areas.h"
#include "support/story.h"

#include <stdlib.h>

/* A vertex for each event. A task's events are a chain; forks and joins cross between chains. */
typedef struct {
    size_t from, to;
    uint64_t weight;
} Arc;

typedef struct {
    size_t latest[4000]; /* the vertex that each task on the stack is at */
    bool joining[4000];
    unsigned height;
    uint64_t since, owed;
} Track;

static size_t earlier(const Event *events, size_t from, TaskId task, unsigned kinds) {
    while (from-- > 0) {
        if (events[from].task == task && kinds >> events[from].kind & 1)
            return from;
    }
    return SIZE_MAX;
}

static size_t add_edges(const Event *events, size_t at, Track *track, bool paced, Arc *edges) {
    const Event *event = &events[at];
    size_t count = 0;
    uint64_t time = event->time - track->since;
    if (time) {
        time -= track->owed +
                (event->kind == EVENT_STALL ? (event->value < time ? event->value : time) : 0);
        track->owed = 0;
    }
    track->since = event->time;
    track->owed += paced && (event->kind == EVENT_PUSH || event->kind == EVENT_POP) ? COST_PUSH : 0;
    if (track->height) {
        const unsigned top = track->height - 1;
        edges[count++] = (Arc){track->latest[top], at, track->joining[top] ? 0 : time};
        track->latest[top] = at;
        track->joining[top] =
            event->kind == EVENT_JOIN || (track->joining[top] && event->kind != EVENT_JOINED);
    }
    if (event->kind == EVENT_BEGIN) {
        count = 0; /* the task below, in its join, does not lead here */
        if (track->height)
            track->latest[track->height - 1] = edges[0].from;
        edges[count++] =
            (Arc){earlier(events, at, event->task, 1 << EVENT_PUSH | 1 << EVENT_SUBMIT), at, 0};
        track->joining[track->height] = false;
        track->latest[track->height++] = at;
    }
    track->height -= event->kind == EVENT_END;
    if (event->kind == EVENT_JOINED)
        edges[count++] = (Arc){earlier(events, at, event->task, 1 << EVENT_END), at, 0};
    return count;
}

static void assert_work_and_span(Tape *tape) {
    size_t count = 0;
    const Event *events = history_read(tape->history, 0, &count);
    ck_assert_uint_eq(count, tape_end(tape));
    Arc *edges = allocate(2 * count, sizeof *edges);
    Track *tracks = allocate(tape->latest.facts.workers, sizeof *tracks);
    size_t edge_count = 0;
    for (size_t at = 0; at < count; at++) {
        if (events[at].worker != OUTSIDE)
            edge_count += add_edges(events, at, &tracks[events[at].worker],
                                    tape->heading.clock == CLOCK_PACED, edges + edge_count);
    }

    uint64_t *to_end = allocate(count, sizeof *to_end);
    uint64_t work = 0;
    uint64_t span = 0;
    for (const Arc *edge = edges + edge_count; edge-- > edges;) {
        work += edge->weight;
        if (edge->from != SIZE_MAX && to_end[edge->to] + edge->weight > to_end[edge->from])
            to_end[edge->from] = to_end[edge->to] + edge->weight;
        span = edge->from != SIZE_MAX && to_end[edge->from] > span ? to_end[edge->from] : span;
    }
    const Facts *facts = &tape->latest.facts;
    ck_assert_uint_gt(span, 0);
    ck_assert_uint_eq(facts->times.work, work);
    ck_assert_uint_eq(facts->span.length, span);
    ck_assert(facts->time >= span && facts->time >= work / facts->workers);
    free(to_end);
    free(tracks);
    free(edges);
}

START_TEST(they_are_right_on_random_trees) {
    Tape *tape = story_tape((uint64_t)_i, 6000, HISTORY_CAP);
    assert_work_and_span(tape);
    tape_free(tape);
}
END_TEST

static const char *const runs[] = {
    "sum -n 200k",
    "sum -n 200k --order one",
    "sum -n 200k --order serial",
    "fib -n 14 -t 1",
    "queens -n 7 -t 1",
    "sort -n 9000 -t 30",
    "uts --tree tiny",
    "batch --costs skewed --scheduler fifo",
    "batch --scheduler shared",
    "search -n 300k",
};

static Tape *finished(const char *run, const char *options) {
    Tape *tape = live_tape(phrase("%s %s", run, options).text);
    tape_pump_until(tape, UINT64_MAX);
    return tape;
}

START_TEST(they_are_right_on_every_workload) {
    Tape *real = finished(runs[_i], "--clock real -w 3");
    Tape *first = finished(runs[_i], "-w 1");
    Tape *second = finished(runs[_i], "-w 9 --seed 3");
    assert_work_and_span(real);
    assert_work_and_span(second);
    if (!strstr(runs[_i], "search")) { /* how much of that is cancelled depends on the schedule */
        ck_assert_uint_eq(first->latest.facts.times.work, second->latest.facts.times.work);
        ck_assert_uint_eq(first->latest.facts.span.length, second->latest.facts.span.length);
    }
    for (unsigned w = 0; w < 9; w++) {
        const Times times = state_times(&second->latest, w, second->latest.facts.time);
        uint64_t total = 0;
        for (Spent way = 0; way < SPENT_WAYS; way++)
            total += times.spent[way];
        ck_assert_uint_eq(total, second->latest.facts.time);
    }
    tape_free(real);
    tape_free(first);
    tape_free(second);
}
END_TEST

START_TEST(the_critical_path_leads_to_the_longest_leaf) {
    Tape *tape = finished("-n 8000", phrase("--seed %d", _i).text);
    int count = 0;
    TreeNode *nodes = tree_read(tape, tape_end(tape), &count);
    ck_assert_int_eq(count, 15);
    for (int i = 0; i < count; i++) /* only 0..1000 has 1001 numbers */
        REQUIRE(nodes[i].done && nodes[i].critical == (nodes[i].task.label.values[0] == 0));
    ck_assert_uint_eq(nodes[0].task.result, 32004000);
    free(nodes);
    tape_free(tape);
}
END_TEST

/* Returns the ids of the tasks on a story's critical path, as the digits of a number. */
static uint64_t critical_tasks(const Event *events, size_t count, uint64_t span) {
    Tape *tape = tape_new(&(Heading){.workers = 2, .clock = CLOCK_REAL}, HISTORY_CAP);
    ck_assert(tape_add(tape, events, count));
    ck_assert_uint_eq(tape->latest.facts.span.length, span);
    int tasks = 0;
    TreeNode *nodes = tree_read(tape, count, &tasks);
    uint64_t digits = 0;
    for (int i = 0; i < tasks; i++)
        digits = nodes[i].critical ? 10 * digits + nodes[i].task.id : digits;
    free(nodes);
    tape_free(tape);
    return digits;
}

/* As Java's invokeAll does, task 1 forks task 2, calls task 3, and joins task 2. */
START_TEST(the_critical_path_leads_through_a_call_if_that_is_slower) {
    const Event events[] = {
        {0, 1, EVENT_SUBMIT, .worker = OUTSIDE, .fork_kind = FORK_ASYNC},
        {0, 1, EVENT_BEGIN},
        {1, 2, EVENT_PUSH, .fork_kind = FORK_ASYNC},
        {1, 3, EVENT_SUBMIT, .fork_kind = FORK_CALL},
        {1, 3, EVENT_BEGIN},
        {1, 2, EVENT_STEAL, .worker = 1},
        {1, 2, EVENT_BEGIN, .worker = 1},
        {6, _i ? 2 : 3, EVENT_END, .worker = _i ? 1 : 0},
        _i ? (Event){301, 3, EVENT_END} : (Event){6, 2, EVENT_JOIN},
        _i ? (Event){301, 2, EVENT_JOIN} : (Event){301, 2, EVENT_END, .worker = 1},
        {301, 2, EVENT_JOINED},
        {302, 1, EVENT_END},
    };
    ck_assert_uint_eq(critical_tasks(events, COUNT_OF(events), 302), _i ? 13 : 12);
}
END_TEST

/* Job 3 is submitted after a join of job 1. Job 2 runs beside them. */
START_TEST(the_critical_path_leads_through_jobs_that_follow_each_other) {
    static const Event events[] = {
        {0, 1, EVENT_SUBMIT, .worker = OUTSIDE},
        {0, 2, EVENT_SUBMIT, .worker = OUTSIDE},
        {0, 1, EVENT_BEGIN},
        {0, 2, EVENT_BEGIN, .worker = 1},
        {10, 1, EVENT_END},
        {10, 1, EVENT_JOIN, .worker = OUTSIDE},
        {10, 1, EVENT_JOINED, .worker = OUTSIDE},
        {10, 3, EVENT_SUBMIT, .worker = OUTSIDE},
        {10, 3, EVENT_BEGIN},
        {15, 2, EVENT_END, .worker = 1},
        {20, 3, EVENT_END},
    };
    ck_assert_uint_eq(critical_tasks(events, COUNT_OF(events), 20), 13);
}
END_TEST

/* The longer run is averaged between snapshots. */
START_TEST(lanes_add_up_to_the_busy_time) {
    Tape *tape = finished(_i ? "-n 50M --order serial -t 200" : "-n 3M -t 400k", "-w 5");
    const Window window = {0, tape->latest.facts.time, 400};
    bool coarse = false;
    LaneCell *cells = lanes_read(tape, window, 0, 5, &coarse);
    ck_assert_int_eq(coarse, _i);
    for (unsigned w = 0; w < 5; w++) {
        const Times times = state_times(&tape->latest, w, window.end);
        double share = 0;
        for (unsigned x = 0; x < 400; x++)
            share += cells[w * 400 + x].working / 400;
        ck_assert_double_eq_tol(
            share,
            (double)(times.spent[SPENT_WORKING] + times.spent[SPENT_SCHEDULING]) /
                (double)window.end,
            0.02);
    }
    free(cells);
    tape_free(tape);
}
END_TEST

START_TEST(a_failed_job_is_lost_unless_it_is_joined) {
    static const Event events[] = {{0, 7, EVENT_SUBMIT, .worker = OUTSIDE},
                                   {0, 7, EVENT_BEGIN},
                                   {9, 7, EVENT_END, END_FAILED, .text = 1},
                                   {9, 7, EVENT_JOIN, .worker = OUTSIDE},
                                   {9, 7, EVENT_JOINED, .worker = OUTSIDE}};
    Tape *tape = tape_new(&(Heading){.workers = 1}, 0);
    texts_add(&tape->texts, "backup", TEXT_SIZE);
    texts_add(&tape->texts, "no tape", TEXT_SIZE);
    ck_assert(tape_add(tape, events, 3));
    const Findings findings = findings_of(tape);
    ck_assert_str_eq(findings.items[0].id, "lost-failure");
    ASSERT_HAS(findings.items[0].text.text, "backup failed, and nobody waited for it: no tape");
    ck_assert(tape_add(tape, events + 3, 2));
    ck_assert_uint_eq(findings_of(tape).count, 0);
    tape_free(tape);
}
END_TEST

START_TEST(idling_after_the_last_task_is_no_finding) {
    const uint64_t second = 1000000000;
    const Event events[] = {
        {0, 1, EVENT_SUBMIT, .worker = OUTSIDE},
        {0, 2, EVENT_SUBMIT, .worker = OUTSIDE},
        {0, 1, EVENT_BEGIN},
        {0, 2, EVENT_BEGIN, .worker = 1},
        {_i ? second / 4 : second, 1, EVENT_END},
        {second, 2, EVENT_END, .worker = 1},
        {9 * second, 0, EVENT_SLEEP},
    };
    Tape *tape = tape_new(&(Heading){.workers = 2, .clock = CLOCK_REAL, .traced = true}, 0);
    ck_assert(tape_add(tape, events, COUNT_OF(events)));
    const Findings findings = findings_of(tape);
    ck_assert_uint_eq(findings.count, (unsigned)_i);
    if (_i)
        ASSERT_HAS(findings.items[0].text.text, "only 62% of the time, and W0 for 25%");
    tape_free(tape);
}
END_TEST

void span_tests(TCase *tests) {
    tcase_add_loop_test(tests, they_are_right_on_random_trees, 0, seeds(10));
    tcase_add_loop_test(tests, they_are_right_on_every_workload, 0, COUNT_OF(runs));
    tcase_add_loop_test(tests, the_critical_path_leads_to_the_longest_leaf, 0, seeds(3));
    tcase_add_loop_test(tests, the_critical_path_leads_through_a_call_if_that_is_slower, 0, 2);
    tcase_add_test(tests, the_critical_path_leads_through_jobs_that_follow_each_other);
    tcase_add_loop_test(tests, lanes_add_up_to_the_busy_time, 0, 2);
    tcase_add_loop_test(tests, idling_after_the_last_task_is_no_finding, 0, 2);
    tcase_add_test(tests, a_failed_job_is_lost_unless_it_is_joined);
}
