#include "ui/controls.h"

#include "model/recording.h"
#include "report/words.h"
#include "ui/terminal.h"
#include "ui/timeline.h"

#include <ctype.h>
#include <curses.h>
#include <string.h>
#include <unistd.h>

static void tell(Controls *controls, Phrase notice) {
    const double reading_seconds = 4;
    controls->notice = notice;
    controls->notice_seconds = reading_seconds;
}

void controls_begin(Controls *controls, Tape *tape, bool paused, double speed) {
    controls->tape = tape;
    controls->cursor = cursor_new(tape);
    controls->saving = false;
    controls->zoom = 0;
    controls->row = NOBODY;
    playback_init(&controls->playback, controls->cursor, paused, speed);
    controls->selection =
        (Selection){smaller(controls->selection.worker, (int)tape->heading.workers - 1)};
}

/* ---- Recording and restarting ---- */

bool controls_watch_recording(Controls *controls) {
    const Tape *tape = controls->tape;
    if (tape->file && !*controls->failure->text && !wst_is_sound(tape->file, controls->failure))
        tell(controls, phrase("%s", controls->failure->text));
    else if (controls->saving && !tape->recording && !tape->file->failure)
        tell(controls, phrase("Saved as %s.", tape->file->path));
    else
        return false;
    controls->saving = false;
    return true;
}

static void save(Controls *controls) {
    Tape *tape = controls->tape;
    if (tape->file && !tape->recording && !tape->file->failure) {
        tell(controls, phrase("This run is already in %s.", tape->file->path));
        return;
    }
    if (!tape->file && history_start(tape->history)) {
        tell(controls,
             phrase("The oldest events are gone, so this run cannot be saved. Use -o FILE."));
        return;
    }
    if (!tape->file) {
        Phrase path = phrase("wsviz-1.wst");
        for (unsigned number = 2; access(path.text, F_OK) == 0; number++)
            path = phrase("wsviz-%u.wst", number);
        Problem problem;
        Wst *file = wst_create(path.text, true, &problem);
        if (!file) {
            tell(controls, phrase("%s", problem.text));
            return;
        }
        recording_start(tape, file);
    }
    controls->saving = wst_is_sound(tape->file, controls->failure);
    tell(controls, controls->saving
                       ? phrase("Saving to %s: the run goes ahead to its end.", tape->file->path)
                       : phrase("%s", controls->failure->text));
}

static void restart(Controls *controls, Action action) {
    const DashboardOptions *options = controls->options;
    Problem problem;
    Tape *tape = options->restart(options->context, action, &problem);
    if (!tape) {
        tell(controls, phrase("Cannot restart that way: %s.", problem.text));
        return;
    }
    const bool paused = controls->playback.play == PLAY_PAUSED && !cursor_at_end(controls->cursor);
    if (controls->tape->recording)
        tell(controls, phrase("%s has the last run, as far as it got. This one is not recorded.",
                              controls->tape->file->path));
    controls->saving = false;
    tape_stop(controls->tape);
    controls_watch_recording(controls);
    cursor_free(controls->cursor);
    tape_free(controls->tape);
    controls_begin(controls, tape, paused, controls->playback.speed);
}

/* ---- Keys ---- */

/* A list of steals starts from the latest one; the report scrolls until its end is in view. */
static void move_row(Controls *controls, int by) {
    const Cursor *cursor = controls->cursor;
    const bool report = controls->view == VIEW_REPORT;
    const int in_view = report ? larger(terminal_canvas().height - FRAME_ROWS, 1) : 1;
    const int latest = report ? 0 : (int)steals_until(cursor->tape, cursor_position(cursor)) - 1;
    controls->row = clamped((controls->row == NOBODY ? latest : controls->row) + by, 0,
                            views[controls->view].rows(cursor) - in_view);
}

static void change_view(Controls *controls, int view) {
    controls->view = (ViewId)((view + VIEW_COUNT) % VIEW_COUNT);
    controls->row = NOBODY;
}

static void jump_to_steal(Controls *controls) {
    if (controls->view == VIEW_STEALS && (unsigned)controls->row < controls->tape->steal_count)
        playback_step(&controls->playback,
                      step_to((Goal){GOAL_EVENT, controls->tape->steals[controls->row].position}));
    controls->row = controls->view == VIEW_STEALS ? NOBODY : controls->row;
}

static void move_selection(Controls *controls, int by) {
    const int workers = (int)controls->cursor->state.facts.workers;
    const int worker = controls->selection.worker;
    if (controls->help)
        controls->help_scroll =
            clamped(controls->help_scroll + by, 0, help_most_scroll(terminal_canvas()));
    else if (views[controls->view].rows)
        move_row(controls, by);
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

static void act(Controls *controls, Action action) {
    const bool in_help = controls->help;
    controls->notice.text[0] = '\0';
    switch (action) {
    case ACTION_SELECT_UP:
    case ACTION_SELECT_DOWN:
        move_selection(controls, action == ACTION_SELECT_UP ? -1 : 1);
        return;
    case ACTION_NEXT_TASK:
    case ACTION_LAST_TASK:
        select_next_task(&controls->selection, controls->cursor, action == ACTION_NEXT_TASK);
        break;
    case ACTION_CLOSE:
        controls->selection = in_help ? controls->selection : (Selection){NOBODY};
        controls->playback.notice = NULL;
        break;
    case ACTION_NEXT_VIEW:
    case ACTION_LAST_VIEW:
        change_view(controls, (int)controls->view + (action == ACTION_NEXT_VIEW ? 1 : -1));
        break;
    case ACTION_ZOOM_IN:
    case ACTION_ZOOM_OUT:
        controls->zoom = clamped(controls->zoom + (action == ACTION_ZOOM_IN ? 1 : -1), 0,
                                 most_zoom(controls->tape));
        change_view(controls, VIEW_TIMELINE);
        break;
    case ACTION_ENTER:
        jump_to_steal(controls);
        break;
    case ACTION_VIEW:
        break;
    case ACTION_GO_TO:
        controls->prompting = true;
        controls->typed[0] = '\0';
        break;
    case ACTION_SAVE:
        save(controls);
        break;
    case ACTION_QUIT:
        controls->quit = true;
        break;
    case ACTION_RESTART:
    case ACTION_MORE_WORKERS:
    case ACTION_FEWER_WORKERS:
    case ACTION_DOUBLE_THRESHOLD:
    case ACTION_HALVE_THRESHOLD:
        restart(controls, action);
        break;
    default:
        move_in_time(controls, action);
    }
    controls->help = action == ACTION_HELP && !in_help;
    controls->help_scroll = 0;
}

static void go_to_typed(Controls *controls) {
    Goal goal;
    Problem problem;
    if (read_goal(controls->typed, controls->tape->heading.clock, &goal, &problem))
        playback_step(&controls->playback, step_to(goal));
    else
        tell(controls, phrase("%s", problem.text));
}

static void type(Controls *controls, int key) {
    const size_t length = strlen(controls->typed);
    const bool enter = key_action(key) == ACTION_ENTER;
    controls->prompting = !enter && key_action(key) != ACTION_CLOSE;
    if (enter && length) {
        go_to_typed(controls);
    } else if (key == KEY_BACKSPACE || key == '\b' || key == '\x7f') {
        controls->typed[length - (length > 0)] = '\0';
    } else if (key < 0x80 && isprint(key) && length + 1 < sizeof controls->typed) {
        controls->typed[length] = (char)key;
        controls->typed[length + 1] = '\0';
    }
}

/* ---- The mouse ---- */

static void scrub(Controls *controls, int x) {
    const Spot *line = terminal_spot_of(SPOT_SCRUBBER);
    if (!line || line->pane.width < 2)
        return;
    const double share =
        (double)clamped(x - line->pane.x, 0, line->pane.width - 1) / (line->pane.width - 1);
    const Tape *tape = controls->tape;
    controls->playback.step_count = 0; /* only where the pointer is now matters */
    playback_step(&controls->playback,
                  step_to(tape->latest.facts.total_size
                              ? (Goal){GOAL_SHARE, (uint64_t)(share * WHOLE_SHARE)}
                              : (Goal){GOAL_EVENT, (uint64_t)(share * (double)tape_end(tape))}));
}

static void click(Controls *controls, const Spot *spot) {
    controls->dragging = spot && spot->kind == SPOT_SCRUBBER;
    if (spot && spot->kind == SPOT_WORKER)
        controls->selection = (Selection){(int)spot->value};
    if (spot && spot->kind == SPOT_EVENT)
        playback_step(&controls->playback, step_to((Goal){GOAL_EVENT, spot->value}));
    if (spot && spot->kind == SPOT_TASK)
        select_task(&controls->selection, controls->cursor, spot->value);
}

static void use_mouse(Controls *controls) {
    const Mouse mouse = terminal_mouse();
    if (mouse.deed == MOUSE_UP && controls->help)
        act(controls, ACTION_SELECT_UP);
    else if (mouse.deed == MOUSE_DOWN && controls->help)
        act(controls, ACTION_SELECT_DOWN);
    else if (mouse.deed == MOUSE_UP || mouse.deed == MOUSE_DOWN)
        act(controls, mouse.deed == MOUSE_UP ? ACTION_BACK : ACTION_FORWARD);
    else if (mouse.deed == MOUSE_PRESS && controls->help)
        act(controls, ACTION_CLOSE);
    else if (mouse.deed == MOUSE_PRESS)
        click(controls, terminal_spot_at(mouse.x, mouse.y));
    if (controls->dragging && mouse.deed != MOUSE_NOTHING)
        scrub(controls, mouse.x);
    controls->dragging &= mouse.deed != MOUSE_RELEASE;
}

void controls_key(Controls *controls, int key) {
    if (!controls->prompting && key_action(key) == ACTION_VIEW)
        change_view(controls, key - '1');
    if (key == KEY_MOUSE)
        use_mouse(controls);
    else if (controls->prompting)
        type(controls, key);
    else if (key_action(key) != ACTION_NONE)
        act(controls, key_action(key));
}
