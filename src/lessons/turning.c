/* Turning a lesson's pages. Any other key is the dashboard's, so one can stray and come back. */
#include "ui/app/controls.h"

void turn_to(Controls *controls, unsigned page) {
    const Slide *slide = &controls->talk.slides->items[page];
    const bool moves =
        controls->tape != slide->tape || cursor_position(controls->cursor) != slide->position;
    controls->flourish = moves && page > controls->talk.page ? FLOURISH_SECONDS : 0;
    if (page != controls->talk.page)
        controls->talk.answer = 0;
    controls->talk.page = page;

    controls->notice.text[0] = '\0';
    controls_show(controls, slide->tape, true);
    cursor_seek(controls->cursor, slide->position);
    controls->selection = (Selection){slide->handed_over};
    controls->settings.view = slide->page->view;
    controls->settings.code = slide->page->code;
}

static void turn(Controls *controls, bool forward, int answer) {
    Talk *talk = &controls->talk;
    if (forward ? talk->page + 1 == talk->slides->count : talk->page == 0) {
        controls->leaving = forward ? LEAVE_FORWARD : LEAVE_BACK;
        return;
    }
    turn_to(controls, forward ? talk->page + 1 : talk->page - 1);
    talk->answer = answer;
}

bool lesson_key(Controls *controls, int key) {
    const Talk *talk = &controls->talk;
    const Page *page = talk->slides->items[talk->page].page;
    const Action action = key_action(&lesson_keys, key);
    const bool enters = key_action(&dashboard_keys, key) == ACTION_ENTER &&
                        controls->selection.worker == NOBODY && controls->settings.row == NOBODY;
    if (action == ACTION_FORWARD || action == ACTION_BACK || enters)
        turn(controls, action != ACTION_BACK, 0);
    else if (action == ACTION_ANSWER && page->options[key - '1'])
        turn(controls, true, key - '0');
    else if (action == ACTION_RESTART)
        turn_to(controls, talk->page);
    else if (action == ACTION_START || action == ACTION_END)
        turn_to(controls, action == ACTION_START ? 0 : talk->slides->count - 1);
    else if (action == ACTION_CLOSE)
        controls->leaving = LEAVE_BACK;
    else
        return action == ACTION_ANSWER && page->right;
    return true;
}
