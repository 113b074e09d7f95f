/* What the mouse does. */
#include "ui/app/overlay.h"

static void scrub(Controls *controls, int x) {
    const Spot *line = terminal_spot_of(SPOT_SCRUBBER);
    if (!line || line->pane.width < 2)
        return;
    const double share =
        (double)clamped(x - line->pane.x, 0, line->pane.width - 1) / (line->pane.width - 1);
    const Tape *tape = controls->tape;
    /* A workload that is only starting has yet to tell its size. */
    const bool sized =
        tape->latest.facts.summary.sizes.total ||
        (!tape_abilities(tape).may_have_no_task && !state_counts(&tape->latest).tasks);
    controls->playback.step_count = 0; /* only where the pointer is now matters */
    playback_step(&controls->playback,
                  step_to(sized ? (Goal){GOAL_SHARE, (uint64_t)(share * (double)WHOLE_SHARE)}
                                : (Goal){GOAL_EVENT, (uint64_t)(share * (double)tape_end(tape))}));
}

static void click(Controls *controls, const Spot *spot) {
    if (spot->kind == SPOT_SCRUBBER)
        controls->dragging = true;
    else if (spot->kind == SPOT_WORKER)
        controls->selection = (Selection){(int)spot->value};
    else if (spot->kind == SPOT_EVENT)
        playback_step(&controls->playback, step_to((Goal){GOAL_EVENT, spot->value}));
    else if (spot->kind == SPOT_TASK)
        select_task(&controls->selection, controls->cursor, spot->value);
}

/* A click that the overlay does not want presses the hint under it, or else closes the overlay. */
static void press(Controls *controls, Mouse mouse) {
    const Overlay *overlay = controls->overlay;
    if (overlay && overlay->click && overlay->click(controls, mouse))
        return;
    const Spot *spot = terminal_spot_at(mouse.x, mouse.y, ~(1U << SPOT_LANDMARK));
    if (spot && spot->kind == SPOT_KEY && !(overlay && overlay->hides_hints))
        controls_key(controls, (int)spot->value);
    else if (overlay)
        controls_act(controls, ACTION_CLOSE);
    else if (spot)
        click(controls, spot);
}

void use_mouse(Controls *controls) {
    const Mouse mouse = terminal_mouse();
    const bool scrolls = controls->overlay || views[controls->settings.view]->move_row;
    if (mouse.kind == MOUSE_UP)
        controls_act(controls, scrolls ? ACTION_SELECT_UP : ACTION_BACK);
    else if (mouse.kind == MOUSE_DOWN)
        controls_act(controls, scrolls ? ACTION_SELECT_DOWN : ACTION_FORWARD);
    else if (mouse.kind == MOUSE_PRESS)
        press(controls, mouse);
    if (controls->dragging && mouse.kind != MOUSE_NOTHING)
        scrub(controls, mouse.x);
    controls->dragging &= mouse.kind != MOUSE_RELEASE;
}
