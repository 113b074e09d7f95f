/* The drawing code, on a canvas. terminal.sh drives the real thing. */
#include "cli/launch.h"
#include "support/areas.h"
#include "support/picture.h"
#include "support/story.h"
#include "ui/app/overlay.h"

#include <math.h>
#include <stdlib.h>

static unsigned occurrences(const char *text, const char *part) {
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* Odd widths are in ASCII. */
static char *overlaid_picture(Scene scene, const Controls *controls, int width, int height) {
    Canvas canvas = {0};
    controls_draw(controls, &scene, canvas_reset(&canvas, width, height));
    return picture_of(&canvas, width % 2);
}

START_TEST(every_size_can_be_drawn) {
    static const char *const runs[] = {"-n 1M",
                                       "fib -n 20 -t 1 -w 2",
                                       "-n 1M -w 64",
                                       "-n 1M -w 256",
                                       "--scheduler shared",
                                       "batch -n 300 -w 30 --scheduler shared",
                                       "search -n 100k --steer 9:in,300:out,900:in"};
    Tape *tape = _i % 8 < 7 ? live_tape(runs[_i % 8]) : story_tape((uint64_t)_i, 5000, HISTORY_CAP);
    tape_pump_until(tape, UINT64_MAX);
    Cursor *cursor = cursor_new(tape);
    const Launcher launcher = launcher_of("");
    Controls controls = {&launcher, tape, cursor};
    menu_overlay.open(&controls);
    uint32_t overlay_count = 0;
    while (overlays[overlay_count])
        overlay_count++;
    Random random = {(uint64_t)_i};
    for (int width = 1; width <= 200; width += width < 45 ? 1 : 7) {
        for (int height = 1; height <= 60; height += height < 26 ? 1 : 9) {
            cursor_seek(cursor, (cursor_position(cursor) + random_below(&random, 30)) %
                                    (tape_end(tape) + 30));
            Scene scene = scene_at(cursor);
            scene.settings.view =
                (ViewId)(random_below(&random, 2) ? 0 : random_below(&random, VIEW_COUNT));
            scene.settings.zoom = (int)random_below(&random, 12);
            scene.settings.row = (int)random_below(&random, 30) - 1;
            scene.settings.code = random_below(&random, 4) == 0;
            controls.input.scroll = (int)random_below(&random, 9);
            controls.overlay =
                random_below(&random, 3) ? NULL : overlays[random_below(&random, overlay_count)];
            scene.phase = random_below(&random, 5) / 4.0;
            scene.rate = random_below(&random, 8) ? 0 : 5000;
            scene.selection.worker =
                (int)random_below(&random, cursor->state.facts.workers + 1) - 1;
            char *text = overlaid_picture(scene, &controls, width, height);
            for (const char *at = text; width % 2 && *at; at++)
                REQUIRE((unsigned char)*at < 0x80);
            free(text);
        }
    }
    cursor_free(cursor);
    tape_free(tape);
}
END_TEST

START_TEST(a_position_always_shows_the_same_screen) {
    Tape *tape = live_tape("-n 30M -w 5");
    Cursor *cursor = cursor_new(tape);
    Random random = {(uint64_t)_i};
    for (uint64_t position = 0; position < 200000; position += 1 + position / 4) {
        tape_pump_until(tape, position);
        cursor_seek(cursor, position);
        const Scene scene = scene_at(cursor);
        char *first = picture(&scene, 160, 48, false);
        tape_pump_until(tape, position + 500);
        cursor_seek(cursor, random_below(&random, (uint32_t)position + 500));
        cursor_seek(cursor, position);
        char *second = picture(&scene, 160, 48, false);
        REQUIRE(strcmp(first, second) == 0);
        free(first);
        free(second);
    }
    cursor_free(cursor);
    tape_free(tape);
}
END_TEST

START_TEST(a_steal_is_shown_and_told) {
    Tape *tape = live_tape("");
    tape_pump_until(tape, 1000);
    Cursor *cursor = cursor_new(tape);
    cursor_seek(cursor, find_event(cursor->tape, (Wanted){1U << EVENT_STEAL, ANY_WORKER}, 0, 1000));
    const Scene scene = scene_at(cursor);
    char *text = picture(&scene, 80, 24, false);
    ASSERT_HAS(text, "STEALS");
    ASSERT_HAS(text, "stolen 50M");
    ASSERT_HAS(text, "stole 0..50,000,000 from the tail of W0's deque");
    ck_assert_uint_eq(occurrences(text, "depth "), 6);
    ck_assert_uint_eq(occurrences(text, "pops "), 6);
    ck_assert_uint_eq(occurrences(text, "steals 0"), 5);
    ck_assert_uint_eq(occurrences(text, "steals 1"), 1);
    free(text);

    text = picture(&scene, 40, 12, false);
    ASSERT_HAS(text, "depth pops steals");
    ASSERT_HAS(text, "W5");
    free(text);
    cursor_free(cursor);
    tape_free(tape);
}
END_TEST

START_TEST(the_code_marks_each_event) {
    static const char *const lines[] = {
        "sum(lo, hi):",      "left = fork",   "right = fork",      "total = join left",
        "total = join left", "sum(lo, hi):",  "return add_up",     "total = join left",
        "sum(lo, hi):",      "return add_up", "total = join left", "join right",
        "join right",        "join right"};
    Tape *tape = live_tape("-n 1999 -t 999 -w 1");
    tape_pump_until(tape, UINT64_MAX);
    Cursor *cursor = cursor_new(tape);
    cursor_seek(cursor, find_event(tape, (Wanted){1U << EVENT_BEGIN, 0}, 0, UINT64_MAX));
    for (size_t i = 0; i < COUNT_OF(lines); i++, cursor_step(cursor)) {
        Scene scene = scene_at(cursor);
        scene.settings.code = true;
        char *text = picture(&scene, 80, 24, false);
        const char *line = strstr(text, lines[i]);
        while (line[-1] != '\n')
            line--;
        const char *mark = strstr(line + strlen("│▶"), "│▶");
        ck_assert_msg(mark && mark < strchr(line, '\n'), "%s is not marked in:\n%s", lines[i],
                      text);
        free(text);
    }
    cursor_free(cursor);
    tape_free(tape);
}
END_TEST

/* Of one of the 256 colours, past the first 16, as WCAG defines it. */
static double luminance(int number) {
    static const double weights[] = {0.0722, 0.7152, 0.2126};
    double sum = 0;
    for (int part = 0, rest = number - 16; part < 3; part++, rest /= 6) {
        const int level = number >= 232 ? 8 + 10 * (number - 232)
                          : rest % 6    ? 55 + 40 * (rest % 6)
                                        : 0;
        sum += weights[part] * pow((level / 255.0 + 0.055) / 1.055, 2.4);
    }
    return sum;
}

START_TEST(every_colour_shows_on_white_and_on_black) {
    for (Colour colour = COLOUR_PLAIN + 1; colour < COLOUR_COUNT; colour++) {
        const double light = luminance(theme_colour(colour, false, 256)) + 0.05;
        ck_assert_msg(1.05 / light > 2.3 && light / 0.05 > 3, "colour %d", (int)colour);
    }
}
END_TEST

void screen_tests(TCase *tests) {
    tcase_add_test(tests, every_colour_shows_on_white_and_on_black);
    tcase_add_test(tests, the_code_marks_each_event);
    tcase_add_loop_test(tests, every_size_can_be_drawn, 0, seeds(8));
    tcase_add_loop_test(tests, a_position_always_shows_the_same_screen, 0, seeds(1));
    tcase_add_test(tests, a_steal_is_shown_and_told);
}
