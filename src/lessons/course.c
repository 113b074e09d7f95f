/* The menu of lessons. A presenter's clicker goes through it, and all of them, in order. */
#include "lessons/course.h"

#include "ui/terminal/terminal.h"

static int lesson_count(void) {
    int count = 0;
    while (lessons[count])
        count++;
    return count;
}

static void draw_course(Pane pane, int chosen) {
    enum { WIDTH = 72, SUMMARY = 17 };
    const int count = lesson_count();
    draw_hints(pane_part(take_bottom(&pane, pane.height > 3), 1, 0, pane.width, 1), &course_keys,
               false);
    const int pitch = pane.height >= 2 * count + 7 ? 2 : 1;
    Pane inside = put_dialog(pane, WIDTH, pitch * (count - 1) + 6, COLOUR_BORDER,
                             "wsviz: how work stealing works");
    if (inside.height >= count + 4)
        put_wrapped(
            pane_part(take_top(&inside, 4), 0, 1, inside.width, 2), plain(COLOUR_PLAIN),
            "Each lesson is a small real run that stops where it matters. Each takes about two "
            "minutes. If this is all new to you, go in order.");
    const int top = first_shown(chosen, count, inside.height);
    for (int i = top; i < count; i++) {
        const Pane row = pane_row(inside, (i - top) * pitch);
        pane_mark(row, SPOT_ROW, (uint64_t)i);
        put_glyph(row, 0, 0, bold(COLOUR_KEY), i == chosen ? L'▶' : ' ');
        put_right(row, 4, 0, plain(COLOUR_MUTED), phrase("%d", i + 1).text);
        put_text(row, 5, 0, i == chosen ? filled(COLOUR_KEY) : bold(COLOUR_PLAIN),
                 phrase(" %s ", lessons[i]->name).text);
        put_text(row, SUMMARY, 0, plain(i == chosen ? COLOUR_PLAIN : COLOUR_MUTED),
                 lessons[i]->summary);
    }
}

/* ACTION_ENTER begins the chosen lesson, and ACTION_BACK goes to its end. */
static Action choose(int *chosen) {
    for (;;) {
        draw_course(terminal_canvas(), *chosen);
        terminal_show();
        const int key = terminal_next_key(-1, chosen);
        const Action action = key_action(&course_keys, key);
        if (action == ACTION_QUIT || terminal_stop_signal())
            return ACTION_QUIT;
        if (key >= '0' && key <= '9')
            *chosen = key == '0' ? 9 : key - '1';
        *chosen = clamped(*chosen + (action == ACTION_SELECT_DOWN) - (action == ACTION_SELECT_UP),
                          0, lesson_count() - 1);
        if (action == ACTION_BACK && *chosen > 0) {
            --*chosen;
            return action;
        }
        if (action == ACTION_ENTER)
            return action;
    }
}

bool course_show(int lesson, const Launcher *launcher, Problem *problem) {
    int chosen = larger(lesson, 0);
    for (Action action = lesson < 0 ? choose(&chosen) : ACTION_ENTER; action != ACTION_QUIT;
         action = choose(&chosen)) {
        Slides *slides = slides_make(lessons[chosen], launcher, problem);
        if (!slides)
            return false;
        Bookmark bookmark = {slides, action == ACTION_BACK ? slides->count - 1 : 0};
        const Guide guide = guide_for(&bookmark);
        const Leaving leaving = dashboard_teach(&guide, launcher);
        slides_free(slides);
        if (leaving != LEAVE_BACK && leaving != LEAVE_FORWARD)
            break;
        if (leaving == LEAVE_FORWARD)
            chosen = lessons[chosen + 1] ? chosen + 1 : 0;
    }
    return true;
}
