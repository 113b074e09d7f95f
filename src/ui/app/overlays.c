/* The table of overlays, and the small ones. */
#include "ui/app/overlay.h"

#include <ctype.h>
#include <curses.h>
#include <string.h>

/* ---- Go to ---- */

static void prompt_for_place(Scene *scene, const Controls *controls) {
    scene->prompt = (Sentence){phrase("Go to: %s_", controls->input.typed),
                               tape_abilities(controls->tape).has_model_time
                                   ? "An event, a percentage or a time: 1200, 40% or 900t."
                                   : "An event, a percentage or a time: 1200, 40% or 3ms."};
}

static bool type(Controls *controls, int key) {
    const size_t length = strlen(controls->input.typed);
    const bool erases = key == KEY_BACKSPACE || key == '\b' || key == '\x7f';
    const bool prints = key < 0x80 && isprint(key);
    if (erases) {
        controls->input.typed[length - (length > 0)] = '\0';
    } else if (prints && length + 1 < sizeof controls->input.typed) {
        controls->input.typed[length] = (char)key;
        controls->input.typed[length + 1] = '\0';
    }
    return erases || prints;
}

static bool go_to_typed(Controls *controls, Action action) {
    Goal goal;
    Problem problem;
    if (action != ACTION_ENTER || !*controls->input.typed)
        return true;
    if (read_goal(controls->input.typed, controls->tape->heading.clock, &goal, &problem))
        playback_step(&controls->playback, step_to(goal));
    else
        controls_tell(controls, phrase("%s", problem.text));
    return true;
}

static const Overlay go_to_overlay = {ACTION_GO_TO, .prompt = prompt_for_place, .key = type,
                                      .act = go_to_typed};

/* ---- A question of yes or no, before a program is stopped or started again ---- */

static void draw_question(Pane screen, const Controls *controls) {
    const Action asked = controls->asked;
    const char *question = asked == ACTION_QUIT ? "The program is still running. Stop it and quit?"
                           : asked == ACTION_RESTART
                               ? "Start the program again?"
                               : "Each choice starts the program again. Go on?";
    Pane inside = put_dialog(screen, text_width(question), 3, COLOUR_WARN, NULL);
    draw_hints(take_bottom(&inside, 1), &confirm_keys, false);
    put_wrapped(inside, bold(COLOUR_PLAIN), question);
}

static bool answer(Controls *controls, int key) {
    if (key == KEY_RESIZE)
        return false;
    controls->overlay = NULL;
    if (key_action(&confirm_keys, key) == ACTION_ENTER) {
        controls->may_steer |= controls->asked != ACTION_RESTART;
        controls_perform(controls, controls->asked);
    }
    return true;
}

/* Every key is an answer, so an action can only have come from the mouse. It means no. */
static bool decline(Controls *controls, UNUSED Action action) {
    controls->overlay = NULL;
    return true;
}

const Overlay confirm_overlay = {.draw = draw_question, .key = answer, .act = decline};

const Overlay *const overlays[] = {&help_overlay,    &go_to_overlay,  &menu_overlay,
                                   &confirm_overlay, &victim_overlay, NULL};
