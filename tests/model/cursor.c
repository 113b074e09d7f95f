#include "model/cursor.h"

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
        REQUIRE(cursor_find(cursor, wanted, previous, TOLD) == position);
        REQUIRE(cursor_find(cursor, wanted, previous, position - 1) == 0);
        REQUIRE(cursor_find(cursor, wanted, position, 0) == previous);
        previous = position;
    }
    ck_assert_uint_gt(previous, 0);
    ck_assert_uint_eq(cursor_find(cursor, wanted, previous, TOLD), 0);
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

void cursor_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_seek_lands_where_folding_from_the_start_does, 0, seeds(2));
    tcase_add_loop_test(tests, a_search_finds_each_steal_both_ways, 0, seeds(1));
    tcase_add_test(tests, past_its_cap_the_history_forgets_its_oldest);
}
