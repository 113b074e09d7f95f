/* Every lesson, played to its end on real runs. terminal.sh turns the pages in a real terminal. */
#include "cli/launch.h"
#include "lessons/course.h"
#include "lessons/slides.h"
#include "support/areas.h"
#include "support/picture.h"

#include <stdlib.h>

enum { LESSONS = 10, LONGEST_SENTENCE = 26 };

static Slides *play(const Lesson *lesson, Problem *problem) {
    const Launcher launcher = launcher_of(getenv("WSVIZ"));
    return slides_make(lesson, &launcher, problem);
}

static Slides *played(int index) {
    Problem problem;
    Slides *slides = play(lessons[index], &problem);
    ck_assert_msg(slides, "%s", problem.text);
    return checked(slides);
}

START_TEST(each_claim_is_true_of_the_run) {
    ck_assert_ptr_null(lessons[LESSONS]);
    Slides *slides = played(_i);
    unsigned questions = 0;
    for (const Slide *slide = slides->items; slide < slides->items + slides->count; slide++) {
        ck_assert_msg(!slide->page->claim || condition_holds(slide->claim.text), "%s: %s is %s",
                      slides->lesson->name, slide->page->claim, slide->claim.text);
        if (slide->page->right) {
            ck_assert_ptr_nonnull(slide->page->options[slide->page->right - 1]);
            ck_assert_msg(slide[1].page->claim, "nothing checks the answer to: %s",
                          slide->text.text);
            questions++;
        }
    }
    ck_assert_uint_gt(questions, 0);
    Phrase command = phrase("%s", slides->lesson->command + strlen("wsviz"));
    Request request;
    Problem problem;
    ck_assert_msg(request_parse_line(&request, command.text, &problem), "%s", problem.text);
    slides_free(slides);
}
END_TEST

static void assert_plain(const char *text) {
    unsigned words = 0;
    for (const char *at = text; *at; at++) {
        words = *at == ' ' && strchr(".?:;", at[-1]) ? 0 : words + (*at == ' ');
        ck_assert_msg(words < LONGEST_SENTENCE, "a long sentence in: %s", text);
    }
}

START_TEST(each_page_reads_well_at_80x24) {
    Slides *slides = played(_i);
    for (unsigned page = 0; page < slides->count; page++) {
        const Slide *slide = &slides->items[page];
        Cursor *cursor = cursor_new(slide->tape);
        cursor_seek(cursor, slide->position);
        Bookmark bookmark = {slides, page};
        const Scene scene = slide_scene(&bookmark, cursor);
        Canvas canvas = {0};
        ck_assert_msg(panel_height(canvas_reset(&canvas, 80, 24), &scene) == 7, "too long: %s",
                      slide->text.text);
        assert_plain(slide->text.text);
        char *text = picture(&scene, 80, 24, false);
        ck_assert_msg(!strchr(text, '{'), "%s", text);
        ck_assert_msg(!slide->page->point.at ||
                          strstr(text, phrase("◀ %s", slide->page->point.note).text) ||
                          strstr(text, phrase("%s ▶", slide->page->point.note).text),
                      "no pointer in:\n%s", text);
        free(text);
        for (int size = 1; size < 130; size += 1 + size / 4)
            free(picture(&scene, size, 1 + size * (int)(page + 1) % 40, size % 2));
        canvas_free(&canvas);
        cursor_free(cursor);
    }
    slides_free(slides);
}
END_TEST

START_TEST(conditions_can_fail) {
    ck_assert(condition_holds("a = a & 1,000 > 999 & 9% < 10 & a != b"));
    static const char *const untrue[] = {"a = b", "a != a", "999 > 1,000", "2 < 2", "a = a & b = c",
                                         "",      "a"};
    for (size_t i = 0; i < COUNT_OF(untrue); i++)
        ck_assert_msg(!condition_holds(untrue[i]), "%s", untrue[i]);
}
END_TEST

START_TEST(a_wrong_lesson_is_refused) {
    static const struct {
        Page page;
        const char *cause;
    } cases[] = {
        {{.run = EIGHT_LEAVES " -w 1", .until = "{event} = steal"}, "never came to"},
        {{.run = EIGHT_LEAVES, .text = "{stales}"}, "no figure stales"},
        {{.run = EIGHT_LEAVES, .text = "{steals@then}"}, "no page is named then"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Problem problem;
        ck_assert_ptr_null(play(&(Lesson){"wrong", "", &cases[i].page, 1}, &problem));
        ASSERT_HAS(problem.text, cases[i].cause);
    }
}
END_TEST

void lessons_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_claim_is_true_of_the_run, 0, LESSONS);
    tcase_add_loop_test(tests, each_page_reads_well_at_80x24, 0, LESSONS);
    tcase_add_test(tests, conditions_can_fail);
    tcase_add_test(tests, a_wrong_lesson_is_refused);
}
