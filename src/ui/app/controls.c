#include "ui/app/controls.h"

#include "report/words.h"
#include "ui/terminal/terminal.h"
#include "ui/views/timeline.h"

#include <ctype.h>
#include <curses.h>
#include <string.h>

void controls_tell(Controls *controls, Phrase notice) {
    const double reading_seconds = 4;
    controls->notice = notice;
    controls->notice_seconds = reading_seconds;
}

/* A list of steals starts from the latest one; the report scrolls until its end is in view. */
static void move_row(Settings *settings, const Cursor *cursor, int by) {
    const bool report = settings->view == VIEW_REPORT;
    const int in_view = report ? larger(terminal_canvas().height - FRAME_ROWS, 1) : 1;
    const int latest = report ? 0 : (int)steals_until(cursor->tape, cursor_position(cursor)) - 1;
    settings->row = clamped((settings->row == NOBODY ? latest : settings->row) + by, 0,
                            views[settings->view].rows(cursor) - in_view);
}

static void change_view(Settings *settings, int view) {
    settings->view = (ViewId)((view + VIEW_COUNT) % VIEW_COUNT);
    settings->row = NOBODY;
}

static void jump_to_steal(Controls *controls) {
    const int row = controls->settings.row;
    if ((unsigned)row < controls->tape->steals.count)
        playback_step(&controls->playback,
                      step_to((Goal){GOAL_EVENT, controls->tape->steals.items[row].position}));
    controls->settings.row = NOBODY;
}

static void move_selection(Controls *controls, int by) {
    const int workers = (int)controls->cursor->state.facts.workers;
    const int worker = controls->selection.worker;
    if (views[controls->settings.view].rows)
        move_row(&controls->settings, controls->cursor, by);
    else if (worker == NOBODY)
        controls->selection = (Selection){by > 0 ? smaller(0, workers - 1) : workers - 1};
    else
        controls->selection = (Selection){(worker + by + workers) % larger(workers, 1)};
}

static void move_in_time(Controls *controls, Action action) {
    const Step step = step_for(action, &controls->selection, controls->cursor);
    if (step.kind != STEP_NONE || step.missing)
        playback_step(&controls->playback, step);
    else
        playback_act(&controls->playback, action);
}

/* Each of these three is false if the action is not of its sort. */

static bool act_on_view(Controls *controls, Action action) {
    Settings *settings = &controls->settings;
    switch (action) {
    case ACTION_SELECT_UP:
    case ACTION_SELECT_DOWN:
        move_selection(controls, action == ACTION_SELECT_UP ? -1 : 1);
        return true;
    case ACTION_NEXT_TASK:
    case ACTION_LAST_TASK:
        select_next_task(&controls->selection, controls->cursor, action == ACTION_NEXT_TASK);
        return true;
    case ACTION_CLOSE:
        controls->selection = (Selection){NOBODY};
        controls->playback.notice = NULL;
        return true;
    case ACTION_NEXT_VIEW:
    case ACTION_LAST_VIEW:
        change_view(settings, (int)settings->view + (action == ACTION_NEXT_VIEW ? 1 : -1));
        return true;
    case ACTION_ZOOM_IN:
    case ACTION_ZOOM_OUT:
        settings->zoom = clamped(settings->zoom + (action == ACTION_ZOOM_IN ? 1 : -1), 0,
                                 most_zoom(controls->tape));
        change_view(settings, VIEW_TIMELINE);
        return true;
    case ACTION_CODE:
        settings->code = !settings->code || settings->view != VIEW_DEQUES;
        change_view(settings, VIEW_DEQUES);
        return true;
    case ACTION_OUTPUT:
        settings->output = !settings->output;
        return true;
    case ACTION_GO_TO:
        settings->overlay = OVERLAY_GO_TO;
        settings->typed[0] = '\0';
        return true;
    case ACTION_HELP:
        settings->overlay = OVERLAY_HELP;
        settings->help_scroll = 0;
        return true;
    case ACTION_MENU:
        settings->overlay = OVERLAY_MENU;
        settings->menu = menu_for(controls->launcher, &controls->tape->heading);
        return true;
    default:
        return false;
    }
}

static bool act_on_run(Controls *controls, Action action) {
    switch (action) {
    case ACTION_ENTER:
        if (controls->settings.view == VIEW_STEALS)
            jump_to_steal(controls);
        else
            steer_worker(controls, ANY_VICTIM);
        return true;
    case ACTION_ROB:
        ask_victim(controls);
        return true;
    case ACTION_INSIDE:
        steer_inside(controls);
        return true;
    case ACTION_SAVE:
        controls_save(controls);
        return true;
    case ACTION_RESTART:
    case ACTION_MORE_WORKERS:
    case ACTION_FEWER_WORKERS:
    case ACTION_DOUBLE_THRESHOLD:
    case ACTION_HALVE_THRESHOLD:
        controls_restart(
            controls,
            (Change){(action == ACTION_MORE_WORKERS) - (action == ACTION_FEWER_WORKERS),
                     (action == ACTION_DOUBLE_THRESHOLD) - (action == ACTION_HALVE_THRESHOLD)});
        return true;
    case ACTION_QUIT:
        controls->leaving = LEAVE_QUIT;
        return true;
    default:
        return false;
    }
}

static void go_to_typed(Controls *controls) {
    Goal goal;
    Problem problem;
    if (read_goal(controls->settings.typed, controls->tape->heading.clock, &goal, &problem))
        playback_step(&controls->playback, step_to(goal));
    else
        controls_tell(controls, phrase("%s", problem.text));
}

static bool act_in_overlay(Controls *controls, Action action) {
    Settings *settings = &controls->settings;
    const Overlay overlay = settings->overlay;
    const int down = (action == ACTION_SELECT_DOWN) - (action == ACTION_SELECT_UP);
    const bool closes = action == ACTION_ENTER || action == ACTION_CLOSE || action == ACTION_QUIT;
    if (closes || (overlay == OVERLAY_HELP && !down))
        settings->overlay = OVERLAY_NONE;
    switch (overlay) {
    case OVERLAY_HELP: /* any other key closes it, and does what it always does */
        settings->help_scroll = clamped(settings->help_scroll + down, 0,
                                        help_most_scroll(terminal_canvas(), controls->talk.slides));
        return down || action == ACTION_HELP || action == ACTION_CLOSE;
    case OVERLAY_GO_TO:
        if (action == ACTION_ENTER && *settings->typed)
            go_to_typed(controls);
        return true;
    case OVERLAY_MENU:
        menu_act(&settings->menu, action);
        if (action == ACTION_ENTER)
            controls_restart(controls, menu_change(&settings->menu));
        return true;
    case OVERLAY_CONFIRM:
        settings->overlay = OVERLAY_NONE;
        return true;
    case OVERLAY_VICTIM:
        choose_victim(controls, action);
        return true;
    default:
        return false;
    }
}

void controls_act(Controls *controls, Action action) {
    controls->notice.text[0] = '\0';
    controls->flourish = 0;
    if (!act_in_overlay(controls, action) && controls_may(controls, action) &&
        !act_on_view(controls, action) && !act_on_run(controls, action))
        move_in_time(controls, action);
}

/* False if the key is not one that types. */
static bool type(Settings *settings, int key) {
    const size_t length = strlen(settings->typed);
    const bool erases = key == KEY_BACKSPACE || key == '\b' || key == '\x7f';
    const bool prints = key < 0x80 && isprint(key);
    if (erases) {
        settings->typed[length - (length > 0)] = '\0';
    } else if (prints && length + 1 < sizeof settings->typed) {
        settings->typed[length] = (char)key;
        settings->typed[length + 1] = '\0';
    }
    return erases || prints;
}

static void confirm(Controls *controls, bool yes) {
    const Action asked = controls->settings.asked;
    controls->settings.overlay = OVERLAY_NONE;
    controls->may_steer |= yes && asked != ACTION_RESTART;
    if (yes)
        act_on_run(controls, asked);
}

void controls_key(Controls *controls, int key) {
    const Overlay overlay = controls->settings.overlay;
    const Action action = key_action(&dashboard_keys, key);
    if (key == KEY_RESIZE && controls->output)
        output_resize(controls->output);
    if (key == KEY_MOUSE) {
        use_mouse(controls);
        return;
    }
    if (overlay == OVERLAY_CONFIRM && key != KEY_RESIZE) {
        confirm(controls, key_action(&confirm_keys, key) == ACTION_ENTER);
        return;
    }
    if ((overlay == OVERLAY_GO_TO && type(&controls->settings, key)) ||
        (overlay == OVERLAY_NONE && controls->talk.slides && lesson_key(controls, key)) ||
        action == ACTION_NONE)
        return;
    controls_act(controls, action);
    if (action == ACTION_VIEW && controls->settings.overlay == OVERLAY_NONE)
        change_view(&controls->settings, key - '1');
}
