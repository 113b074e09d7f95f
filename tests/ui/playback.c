/* Time here is counted in frames, so these do not depend on the machine's speed. */
#include "ui/playback/playback.h"

#include "support/areas.h"
#include "support/story.h"

static Selection selection = {NOBODY};

static Playback start(const char *arguments, bool paused, double speed) {
    Playback playback;
    playback_init(&playback, cursor_new(live_tape(arguments)), paused, speed);
    return playback;
}

static void finish(const Playback *playback) {
    Tape *tape = playback->cursor->tape;
    cursor_free(playback->cursor);
    tape_free(tape);
}

static void frame(Playback *playback) {
    tape_pump_until(playback->cursor->tape, playback_wants(playback));
    playback_advance(playback, FRAME_SECONDS, -1);
}

static uint64_t press(Playback *playback, Action action) {
    const Step step = step_for(action, &selection, playback->cursor);
    if (step.kind == STEP_NONE)
        playback_act(playback, action);
    else
        playback_step(playback, step);
    while (playback_moves(playback))
        frame(playback);
    return cursor_position(playback->cursor);
}

static uint64_t steals(const Playback *playback) {
    return state_counts(&playback->cursor->state).steals;
}

START_TEST(the_default_run_takes_about_a_minute) {
    Playback playback = start("", false, 0);
    double first_steal = 0;
    while (playback_moves(&playback)) {
        frame(&playback);
        first_steal = steals(&playback) ? first_steal : playback.age;
    }
    ck_assert(cursor_at_end(playback.cursor));
    ck_assert_double_lt(first_steal, 4.5);
    ck_assert_uint_ge(steals(&playback), 20);
    ck_assert_double_eq_tol(playback.age, 60, 10);
    finish(&playback);
}
END_TEST

static const char *const demos[] = {"fib",
                                    "-n 8000",
                                    "-w 1",
                                    "-w 64",
                                    "--seed 2",
                                    "queens",
                                    "sort",
                                    "uts",
                                    "search",
                                    "batch",
                                    "batch --costs skewed",
                                    "--order one",
                                    "--order serial",
                                    "--fail-at 90M"};

START_TEST(other_runs_are_neither_a_blink_nor_a_bore) {
    Playback playback = start(demos[_i], false, 0);
    while (playback_moves(&playback))
        frame(&playback);
    ck_assert_msg(playback.age > 25 && playback.age < 90, "%s took %.0f s", demos[_i],
                  playback.age);
    finish(&playback);
}
END_TEST

START_TEST(keys_move_the_cursor) {
    Playback playback = start("-n 10M", true, 0);
    ck_assert_uint_eq(press(&playback, ACTION_BACK), 0);
    ck_assert_uint_eq(press(&playback, ACTION_FORWARD), 1);
    ck_assert_uint_eq(press(&playback, ACTION_LAST_STEAL), 1);
    ck_assert_ptr_nonnull(playback.notice);
    uint64_t ninth = 0;
    for (uint64_t count = 1; count <= 10; count++) {
        ninth = cursor_position(playback.cursor);
        press(&playback, ACTION_NEXT_STEAL);
        ck_assert_uint_eq(steals(&playback), count);
    }
    ck_assert_uint_eq(press(&playback, ACTION_LAST_STEAL), ninth);
    const uint64_t end = press(&playback, ACTION_END);
    ck_assert(cursor_at_end(playback.cursor));
    ck_assert_uint_eq(press(&playback, ACTION_FORWARD), end);
    ck_assert_uint_eq(press(&playback, ACTION_START), 0);
    finish(&playback);
}
END_TEST

START_TEST(a_set_speed_is_kept) {
    Playback playback = start("", false, 50);
    playback_act(&playback, ACTION_FASTER);
    for (int i = 0; i < 90; i++)
        frame(&playback);
    ck_assert_double_eq_tol((double)cursor_position(playback.cursor), 300, 1.5);
    ck_assert(playback_is_live(&playback));
    ck_assert_uint_lt(tape_end(playback.cursor->tape), 5000); /* the run is held just ahead */
    finish(&playback);
}
END_TEST

START_TEST(a_short_real_run_is_replayed) {
    Playback playback = start("-n 1M --clock real", false, 0);
    frame(&playback);
    frame(&playback);
    ck_assert_int_eq(playback.play, PLAY_ON);
    ck_assert(!playback_is_live(&playback));
    ck_assert_uint_lt(cursor_position(playback.cursor), 100);
    finish(&playback);
}
END_TEST

void playback_tests(TCase *tests) {
    tcase_add_test(tests, the_default_run_takes_about_a_minute);
    tcase_add_loop_test(tests, other_runs_are_neither_a_blink_nor_a_bore, 0, COUNT_OF(demos));
    tcase_add_test(tests, keys_move_the_cursor);
    tcase_add_test(tests, a_set_speed_is_kept);
    tcase_add_test(tests, a_short_real_run_is_replayed);
}
