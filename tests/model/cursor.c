#include "model/cursor.h"
#include "model/search.h"

#include "report/format.h"
#include "support/areas.h"
#include "support/story.h"

enum { TOLD = 3 * CHUNK_EVENTS + 1000 };

START_TEST(a_seek_lands_where_folding_from_the_start_does) {
    static const uint64_t stops[] = {0,
                                     1,
                                     63,
                                     64,
                                     65,
                                     5000,
                                     CHUNK_EVENTS - 1,
                                     CHUNK_EVENTS,
                                     CHUNK_EVENTS + 1,
                                     CHUNK_EVENTS + 64,
                                     2 * CHUNK_EVENTS + 70,
                                     TOLD - 1,
                                     TOLD};
    Tape *tape = story_tape((uint64_t)_i, TOLD, HISTORY_CAP);
    Tape *plain = tape_new(&tape->heading, 0);
    Cursor *cursor = cursor_new(tape);
    Story story = story_new((uint64_t)_i, false);
    Random random = {(uint64_t)_i};
    Event last = {0};
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        while (tape_end(plain) < stops[i]) {
            last = story_next(&story);
            tape_add(plain, &last, 1);
        }
        cursor_seek(cursor, random_below(&random, TOLD));
        cursor_seek(cursor, stops[i]);
        ck_assert(same_state(&cursor->state, &plain->latest));
        if (stops[i])
            ck_assert_mem_eq(&cursor_moment(cursor, 0)->event, &last, sizeof last);
        for (unsigned back = 0; back < CURSOR_MOMENTS; back++) {
            const Moment *moment = cursor_moment(cursor, back);
            REQUIRE(back < stops[i] ? moment && moment->position == stops[i] - back : !moment);
        }
    }
    cursor_free(cursor);
    tape_free(plain);
    tape_free(tape);
}
END_TEST

START_TEST(a_search_finds_each_steal_both_ways) {
    Tape *tape = story_tape((uint64_t)_i, TOLD, HISTORY_CAP);
    Cursor *cursor = cursor_new(tape);
    Story story = story_new((uint64_t)_i, false);
    const Wanted wanted = {1U << EVENT_STEAL, 3};
    uint64_t previous = 0;
    for (uint64_t position = 1; position <= TOLD; position++) {
        const Event event = story_next(&story);
        if (event.kind != EVENT_STEAL || event.worker != 3)
            continue;
        REQUIRE(find_event(cursor->tape, wanted, previous, TOLD) == position);
        REQUIRE(find_event(cursor->tape, wanted, previous, position - 1) == 0);
        REQUIRE(find_event(cursor->tape, wanted, position, 0) == previous);
        previous = position;
    }
    ck_assert_uint_gt(previous, 0);
    ck_assert_uint_eq(find_event(cursor->tape, wanted, previous, TOLD), 0);
    cursor_free(cursor);
    tape_free(tape);
}
END_TEST

START_TEST(past_its_cap_the_history_forgets_its_oldest) {
    Tape *tape = story_tape(1, 8 * CHUNK_EVENTS + 5, 1 << 20);
    Cursor *cursor = cursor_new(tape);
    const uint64_t start = history_start(tape->history);
    ck_assert_uint_gt(start, 0);
    cursor_seek(cursor, 0);
    ck_assert_uint_eq(cursor_position(cursor), start);
    ck_assert_ptr_null(cursor_moment(cursor, 0));
    cursor_seek(cursor, UINT64_MAX);
    ck_assert(same_state(&cursor->state, &tape->latest));
    cursor_free(cursor);
    tape_free(tape);
}
END_TEST

/* Each goal is checked against the events themselves. */
START_TEST(a_goal_is_found_at_its_first_event) {
    Tape *tape = live_tape(phrase("-n 30M --seed %d", _i).text);
    tape_pump_until(tape, UINT64_MAX);
    Cursor *cursor = cursor_new(tape);
    Random random = {(uint64_t)_i};
    for (int round = 0; round < 20; round++) {
        const uint64_t seen = 100 + random_below(&random, (uint32_t)tape_end(tape) / 2);
        cursor_seek(cursor, seen);
        const WorkerState *worker = &cursor->state.workers[0];
        const TaskId id = (round % 2 ? worker->stack.newest : worker->stack.oldest)->id;
        static const unsigned kinds[] = {[GOAL_QUEUED] = 1 << EVENT_PUSH | 1 << EVENT_SUBMIT,
                                         [GOAL_TAKEN] =
                                             1 << EVENT_POP | 1 << EVENT_STEAL | 1 << EVENT_BEGIN,
                                         [GOAL_BEGUN] = 1 << EVENT_BEGIN,
                                         [GOAL_ENDED] = 1 << EVENT_END};
        for (GoalKind kind = GOAL_QUEUED; kind <= GOAL_ENDED; kind++) {
            cursor_seek(cursor, find_goal(tape, (Goal){kind, id, seen}));
            const Event *event = &cursor_moment(cursor, 0)->event;
            REQUIRE(event->task == id && kinds[kind] >> event->kind & 1);
        }
        const uint64_t time = 1 + random_below(&random, (uint32_t)tape->latest.facts.time);
        cursor_seek(cursor, find_goal(tape, (Goal){GOAL_TIME, time}));
        REQUIRE(cursor_moment(cursor, 0)->event.time >= time &&
                cursor_moment(cursor, 1)->event.time < time);
    }
    const uint64_t half = find_goal(tape, (Goal){GOAL_SHARE, WHOLE_SHARE / 2});
    cursor_seek(cursor, half);
    ck_assert_uint_gt(state_advance(&cursor->state), 15000000);
    cursor_seek(cursor, half - 1);
    ck_assert_uint_le(state_advance(&cursor->state), 15000000);
    ck_assert_uint_eq(find_goal(tape, (Goal){GOAL_TIME, UINT64_MAX}), NOT_YET);
    cursor_free(cursor);
    tape_free(tape);
}
END_TEST

void cursor_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_goal_is_found_at_its_first_event, 0, seeds(1));
    tcase_add_loop_test(tests, a_seek_lands_where_folding_from_the_start_does, 0, seeds(2));
    tcase_add_loop_test(tests, a_search_finds_each_steal_both_ways, 0, seeds(1));
    tcase_add_test(tests, past_its_cap_the_history_forgets_its_oldest);
}
