/* The user as the scheduler: who moves next, whom a thief robs, and how fine a step is. */
#include "model/recording.h"
#include "ui/app/overlay.h"
#include "ui/views/widgets.h"

#include <stdlib.h>
#include <string.h>

static bool refuse(Controls *controls, Phrase why) {
    controls_tell(controls, why);
    return false;
}

/* Pauses, once the steps already asked for have been taken. False if the run cannot be steered
 * from there. */
static bool pause_to_steer(Controls *controls) {
    Playback *playback = &controls->playback;
    if (!tape_abilities(controls->tape).can_be_steered)
        return refuse(controls,
                      phrase("Only a paced run can be steered. The menu (o) changes the clock."));
    playback_step(playback, (Step){STEP_NONE});
    while (playback->step_count && await_events(controls->tape, playback_wants(playback)))
        playback_advance(playback, 0, NOBODY);
    if (playback->step_count ||
        !await_events(controls->tape, cursor_position(controls->cursor) + CHOICE_REACH))
        return false;
    if (!cursor_position(controls->cursor)) /* until there is a job, no worker has anything to do */
        cursor_step(controls->cursor);
    return !cursor_at_end(controls->cursor) ||
           refuse(controls, phrase("The run is over. Go back to steer it."));
}

/* Puts the steered run on screen. If -o named a file, that run is recorded in place of the last. */
static void take_branch(Controls *controls, Tape *branch) {
    const Selection selection = controls->selection;
    const Wst *file = controls->tape->file;
    char *path = file ? checked(strdup(file->path)) : NULL;
    controls->records = controls->records && file && !history_start(branch->history);
    if (controls->tape->recording && !controls->records)
        controls_tell(controls,
                      phrase("%s has the run before this choice, as far as it got.", path));
    controls_show(controls, branch, true);
    controls->selection = selection;
    Wst *again = controls->records ? wst_create(path, false, controls->failure) : NULL;
    if (again)
        recording_start(branch, again);
    free(path);
}

/* A recording from another build, or a program that reads the time, may not run as it did. */
static bool repeats_so_far(const Tape *branch, const Cursor *cursor) {
    Cursor *replay = cursor_new((Tape *)branch);
    cursor_seek(replay, cursor_position(cursor));
    const Counts was = state_counts(&cursor->state);
    const Counts is = state_counts(&replay->state);
    const bool same = cursor_position(replay) == cursor_position(cursor) &&
                      replay->state.facts.time == cursor->state.facts.time &&
                      memcmp(&was, &is, sizeof is) == 0;
    cursor_free(replay);
    return same;
}

/* False if the run on screen is left as it was. */
static bool branch_off(Controls *controls, Choice choice) {
    Problem problem;
    if (!controls_end_program(controls))
        return false;
    Tape *branch = launch_branch(controls->launcher, controls->tape, choice, &problem);
    if (!branch)
        return refuse(controls, phrase("Cannot steer: %s.", problem.text));
    bool usable = await_events(branch, choice.after + CHOICE_REACH);
    if (usable && !repeats_so_far(branch, controls->cursor))
        usable =
            refuse(controls, phrase("Cannot steer: started again, the run took another course."));
    const uint64_t position =
        choice.kind == CHOICE_MOVE ? choice_outcome(branch, choice) : choice.after;
    if (usable && choice.kind == CHOICE_MOVE && !position)
        usable = refuse(controls, phrase("W%d has no move to make.", choice.worker));
    if (!usable) {
        tape_free(branch);
        return false;
    }
    take_branch(controls, branch);
    playback_step(&controls->playback, step_to((Goal){GOAL_EVENT, position}));
    return true;
}

static bool has_selection(Controls *controls) {
    return controls->selection.worker != NOBODY ||
           refuse(controls, phrase("First select a worker, with ↑ ↓ or a click."));
}

/* Whether the run on screen already does as the user would have it. */
static bool already_chosen(const Controls *controls, Choice choice) {
    size_t count = 0;
    const Event *next = history_read(controls->tape->history, choice.after, &count);
    return count && next->worker == choice.worker && next->kind != EVENT_STALL &&
           choice.victim == ANY_VICTIM;
}

void steer_worker(Controls *controls, int victim) {
    if (!has_selection(controls) || !pause_to_steer(controls))
        return;
    const Choice choice = {cursor_position(controls->cursor), CHOICE_MOVE,
                           (int16_t)controls->selection.worker, (int16_t)victim};
    if (already_chosen(controls, choice))
        playback_step(&controls->playback, step_to((Goal){GOAL_EVENT, choice.after + 1}));
    else if (!branch_off(controls, choice))
        return;
    controls->animation = ANIMATION_SECONDS;
    const Moment *moment = cursor_moment(controls->cursor, 0);
    if (victim != ANY_VICTIM && (!has_victim(&moment->event) || moment->event.victim != victim))
        controls_tell(controls,
                      phrase("W%d had a move to finish before it could rob W%d. %s", choice.worker,
                             victim, sentence_of(controls->tape, moment, false).what.text));
}

void steer_inside(Controls *controls) {
    if (has_one_queue(controls->cursor)) {
        refuse(controls,
               phrase("A shared queue is behind a lock: there is no deque to step into."));
        return;
    }
    if (!pause_to_steer(controls))
        return;
    const uint64_t here = cursor_position(controls->cursor);
    const bool inside = steering_is_inside(&controls->tape->heading.steering, here);
    if (branch_off(controls,
                   (Choice){here, inside ? CHOICE_OUTSIDE : CHOICE_INSIDE, 0, ANY_VICTIM}))
        controls->settings =
            (Settings){VIEW_DEQUES, .row = NOBODY, .code = inside && controls->settings.code};
}

/* ---- The overlay that asks whom the selected worker is to rob ---- */

static bool can_rob(Controls *controls) {
    const State *state = &controls->cursor->state;
    const unsigned thief = (unsigned)controls->selection.worker;
    if (!has_thieves(&controls->tape->heading) || state->facts.workers < 2)
        return refuse(controls, phrase("Nobody steals in this pool."));
    return (!is_occupied(state, thief) && !state->workers[thief].deque.count) ||
           refuse(controls,
                  phrase("W%u has work of its own. Only a worker that has run dry steals.", thief));
}

static void next_victim(Controls *controls, int by) {
    const int workers = (int)controls->cursor->state.facts.workers;
    int *victim = &controls->victim;
    do
        *victim = (*victim + by + workers) % workers;
    while (*victim == controls->selection.worker);
}

static bool ask_victim(Controls *controls) {
    if (!has_selection(controls) || !pause_to_steer(controls) || !can_rob(controls))
        return false;
    controls->victim = NOBODY;
    next_victim(controls, 1);
    return true;
}

static void prompt_for_victim(Scene *scene, const Controls *controls) {
    scene->victim = controls->victim;
    scene->prompt =
        (Sentence){phrase("W%d is to rob W%d.", controls->selection.worker, controls->victim),
                   "Arrows choose the victim. Enter makes the attempt, and Esc does not."};
}

static bool choose_victim(Controls *controls, Action action) {
    if (action == ACTION_SELECT_DOWN || action == ACTION_FORWARD)
        next_victim(controls, 1);
    else if (action == ACTION_SELECT_UP || action == ACTION_BACK)
        next_victim(controls, -1);
    else if (action == ACTION_ENTER)
        steer_worker(controls, controls->victim);
    return true;
}

/* A click anywhere on another worker's card names it as the victim. */
static bool click_on_victim(Controls *controls, Mouse mouse) {
    const Spot *card = terminal_spot_at(mouse.x, mouse.y, 1U << SPOT_WORKER);
    if (!card || (int)card->value == controls->selection.worker)
        return false;
    controls->victim = (int)card->value;
    controls_act(controls, ACTION_ENTER);
    return true;
}

const Overlay victim_overlay = {ACTION_ROB, .open = ask_victim, .prompt = prompt_for_victim,
                                .act = choose_victim, .click = click_on_victim};
