/* What the mouse does. */
#include "ui/app/controls.h"
#include "ui/terminal/terminal.h"

static void scrub(Controls *controls, int x) {
    const Spot *line = terminal_spot_of(SPOT_SCRUBBER);
    if (!line || line->pane.width < 2)
        return;
    const double share =
        (double)clamped(x - line->pane.x, 0, line->pane.width - 1) / (line->pane.width - 1);
    const Tape *tape = controls->tape;
    /* A workload that is only starting has yet to tell its size. */
    const bool sized = tape->latest.facts.summary.sizes.total ||
                       (!tape->heading.is_program && !state_counts(&tape->latest).tasks);
    controls->playback.step_count = 0; /* only where the pointer is now matters */
    playback_step(&controls->playback,
                  step_to(sized ? (Goal){GOAL_SHARE, (uint64_t)(share * (double)WHOLE_SHARE)}
                                : (Goal){GOAL_EVENT, (uint64_t)(share * (double)tape_end(tape))}));
}

static void click(Controls *controls, const Spot *spot) {
    switch (spot->kind) {
    case SPOT_SCRUBBER:
        controls->dragging = true;
        break;
    case SPOT_WORKER:
        controls->selection = (Selection){(int)spot->value};
        break;
    case SPOT_EVENT:
        playback_step(&controls->playback, step_to((Goal){GOAL_EVENT, spot->value}));
        break;
    case SPOT_TASK:
        select_task(&controls->selection, controls->cursor, spot->value);
        break;
    default:
        break;
    }
}

/* A click anywhere on a worker's card names it as the victim. Any other click closes an overlay. */
static void click_in_overlay(Controls *controls, Mouse mouse) {
    const Spot *card = terminal_spot_at(mouse.x, mouse.y, 1U << SPOT_WORKER);
    const Spot *row = terminal_spot_at(mouse.x, mouse.y, 1U << SPOT_ROW);
    Settings *settings = &controls->settings;
    if (settings->overlay == OVERLAY_VICTIM && card &&
        (int)card->value != controls->selection.worker) {
        settings->victim = (int)card->value;
        controls_act(controls, ACTION_ENTER);
    } else if (settings->overlay == OVERLAY_MENU && row) {
        settings->menu.row = (MenuRow)row->value;
        controls_act(controls, ACTION_FORWARD);
    } else {
        controls_act(controls, ACTION_CLOSE);
    }
}

void use_mouse(Controls *controls) {
    const Mouse mouse = terminal_mouse();
    const Spot *spot = mouse.deed == MOUSE_PRESS ? terminal_spot_at(mouse.x, mouse.y, ~0U) : NULL;
    const bool overlaid = controls->settings.overlay != OVERLAY_NONE;
    const bool scrolls = overlaid || views[controls->settings.view].rows;
    if (mouse.deed == MOUSE_UP)
        controls_act(controls, scrolls ? ACTION_SELECT_UP : ACTION_BACK);
    else if (mouse.deed == MOUSE_DOWN)
        controls_act(controls, scrolls ? ACTION_SELECT_DOWN : ACTION_FORWARD);
    else if (spot && spot->kind == SPOT_KEY && controls->settings.overlay != OVERLAY_HELP)
        controls_key(controls, (int)spot->value);
    else if (mouse.deed == MOUSE_PRESS && overlaid)
        click_in_overlay(controls, mouse);
    else if (spot)
        click(controls, spot);
    if (controls->dragging && mouse.deed != MOUSE_NOTHING)
        scrub(controls, mouse.x);
    controls->dragging &= mouse.deed != MOUSE_RELEASE;
}
