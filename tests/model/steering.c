/* Real paced runs, steered at random. */
#include "cli/launch.h"
#include "model/cursor.h"
#include "report/sentence.h"
#include "support/areas.h"
#include "support/picture.h"
#include "support/story.h"

#include <stdlib.h>

static Tape *finished(Tape *tape) {
    tape_pump_until(tape, UINT64_MAX);
    return tape;
}

static Tape *branch(const Tape *tape, Choice choice) {
    const Launcher launcher = launcher_of(getenv("WSVIZ"));
    Problem problem;
    Tape *other = launch_branch(&launcher, tape, choice, &problem);
    ck_assert_msg(other, "%s", problem.text);
    return finished(checked(other));
}

/* The one just before `position`. */
static Event event_at(const Tape *tape, uint64_t position) {
    return *history_read(tape->history, position - 1, &(size_t){0});
}

static void assert_same_until(const Tape *a, const Tape *b, uint64_t end) {
    for (uint64_t position = 1; position <= end; position++) {
        const Event first = event_at(a, position);
        const Event second = event_at(b, position);
        REQUIRE(memcmp(&first, &second, sizeof first) == 0);
    }
}

/* Only a swap and its outcome, or the last sleep and its deadlock, cannot be parted. */
static void assert_moved_next(const Tape *tape, Choice choice) {
    const uint64_t outcome = choice_outcome(tape, choice);
    ck_assert_msg(outcome, "W%d never moved after event %d", choice.worker, (int)choice.after);
    const bool after_access = choice.after && event_at(tape, choice.after).kind == EVENT_ACCESS;
    for (uint64_t position = choice.after + 1 + after_access; position < outcome; position++)
        ck_assert_int_eq(event_at(tape, position).worker, choice.worker);
}

START_TEST(any_choices_give_the_same_answer_work_and_span) {
    static const char *const runs[] = {"-n 7999 -t 999 -w 3",
                                       "-n 3999 -t 99 -w 2 --order one",
                                       "fib -n 9 -t 2 -w 4",
                                       "queens -n 5 -t 1 -w 3",
                                       "sort -n 300 -t 40 -w 3 --scheduler fifo",
                                       "-n 3999 -t 999 -w 4 --scheduler shared"};
    Random random = {(uint64_t)_i};
    Tape *plain = finished(live_tape(runs[(size_t)_i % COUNT_OF(runs)]));
    Tape *tape =
        branch(plain, (Choice){0, _i % 4 < 2 ? CHOICE_OUTSIDE : CHOICE_INSIDE, 0, ANY_VICTIM});
    const Wanted an_end = {1U << EVENT_END, ANY_WORKER};
    for (uint64_t after = 0, round = 0; round < 40 && find_event(tape, an_end, after, UINT64_MAX);
         round++) {
        const uint32_t workers = tape->heading.workers;
        Choice choice = {after, CHOICE_MOVE, (int16_t)random_below(&random, workers),
                         (int16_t)random_below(&random, 3 * workers)};
        if (choice.victim >= (int)workers || choice.victim == choice.worker ||
            !has_thieves(&tape->heading))
            choice.victim = ANY_VICTIM;
        Tape *next = branch(tape, choice);
        assert_same_until(tape, next, after);
        assert_moved_next(next, choice);
        ck_assert_str_eq(next->outcome.text, plain->outcome.text);
        ck_assert_uint_eq(next->latest.facts.times.work, plain->latest.facts.times.work);
        ck_assert_uint_eq(next->latest.facts.span.length, plain->latest.facts.span.length);
        ck_assert_uint_eq(state_counts(&next->latest).tasks, state_counts(&plain->latest).tasks);
        tape_free(tape);
        tape = next;
        after = random_below(&random, 3) ? choice_outcome(tape, choice)
                                         : after + random_below(&random, 12);
    }
    tape_free(tape);
    tape_free(plain);
}
END_TEST

START_TEST(a_thief_robs_whom_it_is_told) {
    Tape *plain = finished(live_tape("-n 7999 -t 999 -w 4"));
    const uint64_t after = find_event(plain, (Wanted){1U << EVENT_PUSH, ANY_WORKER}, 0, UINT64_MAX);
    for (int16_t victim = 0; victim < 3; victim++) {
        const Choice choice = {after, CHOICE_MOVE, 3, victim};
        Tape *tape = branch(plain, choice);
        const Event attempt = event_at(tape, choice_outcome(tape, choice));
        ck_assert_int_eq(attempt.kind, victim ? EVENT_MISS : EVENT_STEAL);
        ck_assert_int_eq(attempt.victim, victim);
        tape_free(tape);
    }
    tape_free(plain);
}
END_TEST

START_TEST(stepping_inside_changes_nothing_else) {
    Tape *plain = finished(live_tape("-n 99999 -w 5"));
    Tape *inside = finished(live_tape("-n 99999 -w 5 --steer 0:in"));
    ck_assert_uint_gt(tape_end(inside), tape_end(plain));
    uint64_t matched = 0;
    for (uint64_t position = 1; position <= tape_end(inside); position++) {
        const Event event = event_at(inside, position);
        if (event.kind == EVENT_ACCESS)
            continue;
        const Event twin = event_at(plain, ++matched);
        REQUIRE(event.kind == twin.kind && event.worker == twin.worker && event.time == twin.time);
    }
    ck_assert_uint_eq(matched, tape_end(plain));
    tape_free(inside);
    tape_free(plain);
}
END_TEST

typedef struct {
    unsigned pops, steals, lost_swaps;
} Tally;

/* Tries both workers at every step, until the task is taken. */
static void race(const Tape *tape, uint64_t after, Tally *tally) {
    for (int16_t worker = 0; worker < 2; worker++) {
        const Choice choice = {after, CHOICE_MOVE, worker, worker ? 0 : ANY_VICTIM};
        Tape *next = branch(tape, choice);
        const uint64_t outcome = choice_outcome(next, choice);
        const Event move = event_at(next, outcome);
        const Counts counts = state_counts(&next->latest);
        ck_assert_str_eq(next->outcome.text, "1999000");
        ck_assert_uint_eq(counts.pops + counts.steals, 1);
        if (move.kind == EVENT_ACCESS && move.detail != ACCESS_WIN) {
            race(next, outcome, tally);
        } else if (move.kind == EVENT_ACCESS) {
            ck_assert_uint_eq(counts.steals, worker == 1);
            ++*(worker ? &tally->steals : &tally->pops);
            for (uint64_t position = outcome; position <= tape_end(next); position++)
                tally->lost_swaps += event_at(next, position).kind == EVENT_ACCESS &&
                                     event_at(next, position).detail == ACCESS_LOSE;
        }
        tape_free(next);
    }
}

START_TEST(exactly_one_side_wins_the_last_task) {
    Tape *tape = finished(live_tape("-n 1999 -t 999 -w 2 --order one --steer 5:W0,6:in"));
    ck_assert_int_eq(event_at(tape, 6).kind, EVENT_JOIN);
    Tally tally = {0};
    race(tape, 6, &tally);
    ck_assert(tally.pops > 0 && tally.steals > 0 && tally.lost_swaps > 0);
    tape_free(tape);
}
END_TEST

/* Whatever is under way, the slots name the tasks that the fold has in that deque. */
START_TEST(the_slots_show_the_deque) {
    Tape *tape = finished(live_tape("-n 7999 -t 999 -w 3 --steer 0:in"));
    Cursor *cursor = cursor_new(tape);
    while (cursor_step(cursor)) {
        const Event *event = &cursor_moment(cursor, 0)->event;
        const Scene scene = scene_at(cursor);
        char *text = picture(&scene, 160, 24, false);
        for (const Task *task = cursor->state.workers[event->victim].deque.oldest;
             task && event->kind == EVENT_ACCESS; task = task->newer)
            ASSERT_HAS(strstr(text, "slot"), label_of(tape, &task->label, true).text);
        free(text);
    }
    cursor_free(cursor);
    tape_free(tape);
}
END_TEST

void steering_tests(TCase *tests) {
    tcase_add_loop_test(tests, any_choices_give_the_same_answer_work_and_span, 0, seeds(12));
    tcase_add_test(tests, a_thief_robs_whom_it_is_told);
    tcase_add_test(tests, stepping_inside_changes_nothing_else);
    tcase_add_test(tests, exactly_one_side_wins_the_last_task);
    tcase_add_test(tests, the_slots_show_the_deque);
}
