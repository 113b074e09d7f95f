/* The lessons on a terminal. A presenter's clicker goes through the menu and all pages in order. */
#include "lessons/course.h"

#include "ui/app/controls.h"
#include "ui/terminal/terminal.h"

/* ---- Turning pages. Any other key is the dashboard's, so one can explore and come back ---- */

static void turn_to(Controls *controls, unsigned page) {
    Bookmark *bookmark = controls->guide->commentary.lesson;
    const Slide *slide = &bookmark->slides->items[page];
    const bool moves =
        controls->tape != slide->tape || cursor_position(controls->cursor) != slide->position;
    controls->animation = moves && page > bookmark->page ? ANIMATION_SECONDS : 0;
    if (page != bookmark->page)
        bookmark->answer = 0;
    bookmark->page = page;

    controls->notice.text[0] = '\0';
    controls_show(controls, slide->tape, true);
    controls->borrowed = slide->tape;
    cursor_seek(controls->cursor, slide->position);
    controls->selection = (Selection){slide->handed_over};
    controls->settings.view = slide->page->view;
    controls->settings.code = slide->page->code;
}

static void turn(Controls *controls, bool forward, int answer) {
    Bookmark *bookmark = controls->guide->commentary.lesson;
    if (forward ? bookmark->page + 1 == bookmark->slides->count : bookmark->page == 0) {
        controls->leaving = forward ? LEAVE_FORWARD : LEAVE_BACK;
        return;
    }
    turn_to(controls, forward ? bookmark->page + 1 : bookmark->page - 1);
    bookmark->answer = answer;
}

static bool take_key(Controls *controls, int key) {
    const Bookmark *bookmark = controls->guide->commentary.lesson;
    const Page *page = bookmark->slides->items[bookmark->page].page;
    const Action action = key_action(&lesson_keys, key);
    const bool enters = key_action(&dashboard_keys, key) == ACTION_ENTER &&
                        controls->selection.worker == NOBODY && controls->settings.row == NOBODY;
    if (action == ACTION_FORWARD || action == ACTION_BACK || enters)
        turn(controls, action != ACTION_BACK, 0);
    else if (action == ACTION_ANSWER && page->options[key - '1'])
        turn(controls, true, key - '0');
    else if (action == ACTION_RESTART)
        turn_to(controls, bookmark->page);
    else if (action == ACTION_START || action == ACTION_END)
        turn_to(controls, action == ACTION_START ? 0 : bookmark->slides->count - 1);
    else if (action == ACTION_CLOSE)
        controls->leaving = LEAVE_BACK;
    else
        return action == ACTION_ANSWER && page->right;
    return true;
}

static void begin(Controls *controls) {
    const Bookmark *bookmark = controls->guide->commentary.lesson;
    turn_to(controls, bookmark->page);
}

/* ---- The menu ---- */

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
        const Guide guide = {commentary_for(&bookmark), begin, take_key};
        const Leaving leaving = dashboard_teach(&guide, launcher);
        slides_free(slides);
        if (leaving != LEAVE_BACK && leaving != LEAVE_FORWARD)
            break;
        if (leaving == LEAVE_FORWARD)
            chosen = lessons[chosen + 1] ? chosen + 1 : 0;
    }
    return true;
}
