/* Turning a lesson's pages. Any other key is the dashboard's, so one can explore and come back. */
#include "lessons/course.h"
#include "ui/app/controls.h"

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

Guide guide_for(Bookmark *bookmark) {
    return (Guide){commentary_for(bookmark), begin, take_key};
}
