#include "ui/app/overlay.h"

#include <curses.h>

void controls_tell(Controls *controls, Phrase notice) {
    const double reading_seconds = 4;
    controls->notice = notice;
    controls->notice_seconds = reading_seconds;
}

static void change_view(Settings *settings, int view) {
    settings->view = (ViewId)((view + VIEW_COUNT) % VIEW_COUNT);
    settings->row = NOBODY;
}

/* Enter jumps from the chosen row, in a view that has such rows. Elsewhere it moves a worker. */
static void enter(Controls *controls) {
    const View *view = views[controls->settings.view];
    if (!view->destination) {
        steer_worker(controls, ANY_VICTIM);
        return;
    }
    const uint64_t position = view->destination(controls->cursor, controls->settings.row);
    if (position)
        playback_step(&controls->playback, step_to((Goal){GOAL_EVENT, position}));
    controls->settings.row = NOBODY;
}

static void move_selection(Controls *controls, int by) {
    const int workers = (int)controls->cursor->state.facts.workers;
    const int worker = controls->selection.worker;
    const View *view = views[controls->settings.view];
    if (view->move_row)
        controls->settings.row = view->move_row(controls->cursor, controls->settings.row, by,
                                                larger(terminal_canvas().height - FRAME_ROWS, 1));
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

/* False if the action neither opens an overlay nor is one view's own. */
static bool act_by_table(Controls *controls, Action action) {
    for (const Overlay *const *overlay = overlays; *overlay; overlay++) {
        if ((*overlay)->opener == action) {
            controls->input = (OverlayInput){0};
            if (!(*overlay)->open || (*overlay)->open(controls))
                controls->overlay = *overlay;
            return true;
        }
    }
    for (int view = 0; view < VIEW_COUNT; view++) {
        if (views[view]->act && views[view]->act(&controls->settings, controls->cursor, action)) {
            change_view(&controls->settings, view);
            return true;
        }
    }
    return false;
}

void controls_perform(Controls *controls, Action action) {
    Settings *settings = &controls->settings;
    switch (action) {
    case ACTION_SELECT_UP:
    case ACTION_SELECT_DOWN:
        move_selection(controls, action == ACTION_SELECT_UP ? -1 : 1);
        break;
    case ACTION_NEXT_TASK:
    case ACTION_LAST_TASK:
        select_next_task(&controls->selection, controls->cursor, action == ACTION_NEXT_TASK);
        break;
    case ACTION_CLOSE:
        controls->selection = (Selection){NOBODY};
        controls->playback.notice = NULL;
        break;
    case ACTION_NEXT_VIEW:
    case ACTION_LAST_VIEW:
        change_view(settings, (int)settings->view + (action == ACTION_NEXT_VIEW ? 1 : -1));
        break;
    case ACTION_OUTPUT:
        settings->output = !settings->output;
        break;
    case ACTION_ENTER:
        enter(controls);
        break;
    case ACTION_INSIDE:
        steer_inside(controls);
        break;
    case ACTION_SAVE:
        controls_tell(controls, controls_save(controls));
        break;
    case ACTION_RESTART:
    case ACTION_MORE_WORKERS:
    case ACTION_FEWER_WORKERS:
    case ACTION_DOUBLE_THRESHOLD:
    case ACTION_HALVE_THRESHOLD:
        controls_restart(
            controls,
            (Change){(action == ACTION_MORE_WORKERS) - (action == ACTION_FEWER_WORKERS),
                     (action == ACTION_DOUBLE_THRESHOLD) - (action == ACTION_HALVE_THRESHOLD)});
        break;
    case ACTION_QUIT:
        controls->leaving = LEAVE_QUIT;
        break;
    default:
        if (!act_by_table(controls, action))
            move_in_time(controls, action);
    }
}

void controls_act(Controls *controls, Action action) {
    const Overlay *overlay = controls->overlay;
    controls->notice.text[0] = '\0';
    controls->animation = 0;
    if (action == ACTION_ENTER || action == ACTION_CLOSE || action == ACTION_QUIT)
        controls->overlay = NULL;
    if (!(overlay && overlay->act && overlay->act(controls, action)) &&
        controls_may(controls, action))
        controls_perform(controls, action);
}

/* An overlay sees a key first or, if none is open, a lesson does. True if it took the key. */
static bool is_intercepted(Controls *controls, int key) {
    if (controls->overlay)
        return controls->overlay->key && controls->overlay->key(controls, key);
    return controls->guide && controls->guide->key(controls, key);
}

void controls_key(Controls *controls, int key) {
    const Action action = key_action(&dashboard_keys, key);
    if (key == KEY_RESIZE && controls->output)
        output_resize(controls->output);
    if (key == KEY_MOUSE) {
        use_mouse(controls);
    } else if (!is_intercepted(controls, key) && action != ACTION_NONE) {
        controls_act(controls, action);
        if (action == ACTION_VIEW && !controls->overlay)
            change_view(&controls->settings, key - '1');
    }
}
