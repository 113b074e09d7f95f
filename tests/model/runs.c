/* Real runs, followed through the rings to the fold. */
#include "cli/launch.h"
#include "model/cursor.h"
#include "report/format.h"
#include "support/areas.h"
#include "support/story.h"

#include <malloc.h>
#include <stdlib.h>

static Tape *finished(const char *arguments) {
    Tape *tape = live_tape(arguments);
    tape_pump_until(tape, UINT64_MAX);
    return tape;
}

/* Nothing is left anywhere, and every push was taken. */
static void assert_tidy(const Tape *tape) {
    const State *state = &tape->latest;
    const Counts counts = state_counts(state);
    ck_assert_uint_eq(counts.pushes, counts.pops + counts.steals);
    ck_assert_uint_eq(state->tasks.count, 0);
    for (unsigned w = 0; w < state->facts.workers; w++)
        REQUIRE(!state->workers[w].deque.count && !state->workers[w].stack.count);
}

static const int worker_counts[] = {1, 2, 6, 64, 256};

/* A soak tries every number of workers. */
START_TEST(the_default_sum_is_exact) {
    const int round = _i / 2;
    const int workers = seeds(1) > 1 ? 1 + round : worker_counts[round];
    Tape *tape = finished(phrase("-w %d --clock %s", workers, clock_names[_i % 2]).text);
    ck_assert_int_eq(tape->outcome.status, STATUS_OK);
    ck_assert_str_eq(tape->outcome.text, "5000000050000000");
    ck_assert_uint_eq(state_counts(&tape->latest).tasks, 262143);
    ck_assert_uint_eq(tape->latest.facts.workers, (unsigned)workers);
    ck_assert_uint_eq(state_advance(&tape->latest), 100000001);
    if (_i % 2 == CLOCK_PACED)
        ck_assert_uint_ge(tape->latest.facts.times.elapsed, 100000001U / (unsigned)workers);
    assert_tidy(tape);
    tape_free(tape);
}
END_TEST

START_TEST(any_sum_is_exact) {
    Random random = {(uint64_t)_i};
    const unsigned size = random_below(&random, 1U << random_below(&random, 16));
    Tape *tape =
        finished(phrase("-n %u -t %u -w %u --seed %d --clock %s", size, random_below(&random, 20),
                        1 + random_below(&random, 20), _i, clock_names[_i % 2])
                     .text);
    ck_assert_uint_eq(strtoull(tape->outcome.text, NULL, 10), (uint64_t)size * (size + 1) / 2);
    assert_tidy(tape);
    tape_free(tape);
}
END_TEST

static uint64_t digest(const char *arguments) {
    Tape *tape = finished(arguments);
    Random hash = {0};
    for (uint64_t position = 0; position < tape_end(tape); position++) {
        size_t count = 0;
        const Event *event = history_read(tape->history, position, &count);
        const uint64_t fields[] = {event->time,
                                   event->task,
                                   event->kind,
                                   event->value,
                                   (uint64_t)event->worker,
                                   (uint64_t)event->victim};
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            hash.state = random_next(&hash) ^ fields[i];
    }
    tape_free(tape);
    return hash.state;
}

/* The figure pins the run across machines and compilers. It changes only with the scheduler. */
START_TEST(a_seed_fixes_a_paced_run) {
    ck_assert_uint_eq(digest("-n 1M -w 7 --seed 5"), UINT64_C(3007166010729544846));
    ck_assert_uint_ne(digest("-n 1M -w 7 --seed 5"), digest("-n 1M -w 7 --seed 6"));
}
END_TEST

START_TEST(a_run_that_is_stopped_says_so) {
    Tape *tape = live_tape("");
    tape_pump_until(tape, 1000);
    ck_assert_uint_eq(tape_end(tape), 1000);
    tape_stop(tape);
    ck_assert_int_eq(tape->outcome.status, STATUS_INCOMPLETE);
    tape_free(tape);
}
END_TEST

static size_t peak_memory(const char *arguments, size_t history_cap) {
    Phrase line = phrase("%s", arguments);
    Request request;
    Problem problem;
    ck_assert(request_parse_line(&request, line.text, &problem));
    Tape *tape = checked(launch(&(Launcher){getenv("WSVIZ")}, &request, history_cap, &problem));
    size_t peak = 0;
    while (tape->source) {
        tape_pump_until(tape, tape_end(tape) + CHUNK_EVENTS);
        const struct mallinfo2 heap = mallinfo2();
        peak = heap.uordblks + heap.hblkhd > peak ? heap.uordblks + heap.hblkhd : peak;
    }
    ck_assert_int_eq(tape->outcome.status, STATUS_OK);
    tape_free(tape);
    return peak;
}

START_TEST(ten_times_the_run_takes_the_same_memory) {
    const size_t cap = _i ? 100000 : 0;
    const size_t small = peak_memory("-n 1M -t 10 --clock real -w 2", cap);
    ck_assert_uint_le(peak_memory("-n 10M -t 10 --clock real -w 2", cap), small + (512 << 10));
}
END_TEST

typedef struct {
    Source source;
    Story story;
} Teller;

static size_t tell_story(Source *source, Event *events, size_t most) {
    Story *story = &((Teller *)source)->story;
    for (size_t i = 0; i < most; i++)
        events[i] = story_next(story);
    return most;
}

static Outcome end_story(Source *source, bool had_tasks) {
    free(source);
    return (Outcome){had_tasks ? STATUS_OK : STATUS_FAILED, .text = "the end"};
}

START_TEST(a_source_need_not_be_a_process) {
    Teller *teller = allocate(1, sizeof *teller);
    teller->source = (Source){tell_story, .finish = end_story, .wakeup = -1};
    teller->story = story_new(1, false);
    Tape *whole = story_tape(1, 5000, HISTORY_CAP);
    Tape *tape = tape_new(&whole->heading, HISTORY_CAP);
    tape_connect(tape, &teller->source);
    tape_pump_until(tape, 5000);
    tape_stop(tape);
    ck_assert(same_state(&tape->latest, &whole->latest));
    ck_assert_int_eq(tape->outcome.status, STATUS_OK);
    tape_free(tape);
    tape_free(whole);
}
END_TEST

static Tape *restarted(Tape *old, Change change) {
    const Launcher launcher = launcher_of(getenv("WSVIZ"));
    Problem problem;
    Tape *tape = launcher.restart(&launcher, old, change, &problem);
    ck_assert_msg(tape, "%s", problem.text);
    tape_free(old);
    return checked(tape);
}

START_TEST(a_restart_keeps_what_it_does_not_change) {
    Tape *tape = restarted(live_tape("batch --costs 3,1 -w 2 --seed 7"), (Change){.workers = 1});
    ck_assert_str_eq(
        tape->heading.arguments,
        "batch --workers 3 --size 2 --costs 3,1 --scheduler steal --clock paced --seed 7");
    tape = restarted(tape, (Change){.from_menu = true, .scheduler = SCHEDULER_FIFO});
    ck_assert_str_eq(tape->heading.arguments,
                     "sum --workers 3 --size 100,000,000 --threshold 1,000 --order both "
                     "--scheduler fifo --clock paced --seed 7");
    tape_free(tape);
}
END_TEST

START_TEST(a_recording_cannot_name_a_program) {
    const Heading heading = {.arguments = "--help -n 10 -- true"};
    Tape *tape = restarted(tape_new(&heading, 0), (Change){0});
    tape_pump_until(tape, UINT64_MAX);
    ck_assert_str_eq(tape->outcome.text, "55");
    tape_free(tape);
}
END_TEST

START_TEST(each_option_of_a_workload_has_a_name_and_an_id_of_its_own) {
    for (size_t i = 0; option_name(i); i++)
        ck_assert_int_eq(find_name(option_name(i), option_name), (int)i);
    for (size_t w = 0; workloads[w]; w++) {
        const OwnOption *own = workloads[w]->options;
        for (size_t i = 0; i < MAX_OWN_OPTIONS && own[i].name; i++) {
            const OptionId id = option_named(own[i].name);
            ck_assert_msg(id < OPTION_COUNT && option_at(id).own == &own[i], "--%s", own[i].name);
        }
    }
}
END_TEST

void runs_tests(TCase *tests) {
    tcase_add_test(tests, a_source_need_not_be_a_process);
    tcase_add_test(tests, a_restart_keeps_what_it_does_not_change);
    tcase_add_test(tests, a_recording_cannot_name_a_program);
    tcase_add_test(tests, each_option_of_a_workload_has_a_name_and_an_id_of_its_own);
    tcase_add_loop_test(tests, ten_times_the_run_takes_the_same_memory, 0, 2);
    tcase_add_loop_test(tests, the_default_sum_is_exact, 0,
                        2 * (seeds(1) > 1 ? MAX_WORKERS : (int)COUNT_OF(worker_counts)));
    tcase_add_loop_test(tests, any_sum_is_exact, 0, seeds(30));
    tcase_add_test(tests, a_seed_fixes_a_paced_run);
    tcase_add_test(tests, a_run_that_is_stopped_says_so);
}
