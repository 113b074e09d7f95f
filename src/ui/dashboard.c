#include "ui/dashboard.h"

#include "probe/platform.h"
#include "ui/playback.h"
#include "ui/scene.h"
#include "ui/terminal.h"

#include <math.h>

/* In seconds. */
static const double pump_slice = 0.004; /* keys are read between slices */
static const double trickle = 0.005;    /* how often to look for a run's few events */
static const double longest_frame = 0.25;

typedef struct {
    const DashboardOptions *options;
    Tape *tape;
    Cursor *cursor;
    Playback playback;
    int selected;
    bool help;
    int help_scroll;
    bool quit;
    Problem problem; /* of the last key, if its text is not empty */
} Dashboard;

static double seconds_now(void) {
    return (double)platform_nanoseconds() / NS_PER_SECOND;
}

static void begin(Dashboard *dashboard, Tape *tape, bool paused, double speed) {
    dashboard->tape = tape;
    dashboard->cursor = cursor_new(tape);
    playback_init(&dashboard->playback, dashboard->cursor, paused, speed);
    dashboard->selected = smaller(dashboard->selected, (int)tape->heading.workers - 1);
}

static void restart(Dashboard *dashboard, Action action) {
    const DashboardOptions *options = dashboard->options;
    Tape *tape = options->restart(options->context, action, &dashboard->problem);
    if (!tape)
        return;
    const bool paused =
        dashboard->playback.play == PLAY_PAUSED && !cursor_at_end(dashboard->cursor);
    cursor_free(dashboard->cursor);
    tape_free(dashboard->tape);
    begin(dashboard, tape, paused, dashboard->playback.speed);
}

static void move_selection(Dashboard *dashboard, int by) {
    const int workers = (int)dashboard->cursor->state.facts.workers;
    if (dashboard->help)
        dashboard->help_scroll =
            clamped(dashboard->help_scroll + by, 0, help_most_scroll(terminal_canvas()));
    else if (dashboard->selected == NOBODY)
        dashboard->selected = by > 0 ? smaller(0, workers - 1) : workers - 1;
    else
        dashboard->selected = (dashboard->selected + by + workers) % larger(workers, 1);
}

static void act(Dashboard *dashboard, Action action) {
    const bool in_help = dashboard->help;
    if (action == ACTION_NONE)
        return;
    dashboard->problem.text[0] = '\0';
    switch (action) {
    case ACTION_SELECT_UP:
    case ACTION_SELECT_DOWN:
        move_selection(dashboard, action == ACTION_SELECT_UP ? -1 : 1);
        return;
    case ACTION_CLOSE:
        dashboard->selected = in_help ? dashboard->selected : NOBODY;
        break;
    case ACTION_QUIT:
        dashboard->quit = true;
        break;
    case ACTION_RESTART:
    case ACTION_MORE_WORKERS:
    case ACTION_FEWER_WORKERS:
    case ACTION_DOUBLE_THRESHOLD:
    case ACTION_HALVE_THRESHOLD:
        restart(dashboard, action);
        break;
    default:
        playback_act(&dashboard->playback, action);
    }
    dashboard->help = action == ACTION_HELP && !in_help;
    dashboard->help_scroll = 0;
}

static void draw(const Dashboard *dashboard) {
    const Playback *playback = &dashboard->playback;
    Scene scene = scene_at(dashboard->cursor);
    if (playback->step_count)
        scene.badge = BADGE_SEEKING;
    else if (playback->play != PLAY_PAUSED && !dashboard->help)
        scene.badge = playback_is_live(playback) ? BADGE_LIVE : BADGE_REPLAY;
    scene.speed = playback->play == PLAY_CHASING ? 0 : playback->speed;
    scene.rate = playback_is_blurred(playback) ? fmax(playback->rate, 1) : 0;
    scene.phase = playback_phase(playback);
    scene.selected = dashboard->selected;
    if (playback->play == PLAY_ON && playback->speed == 0 && playback->auto_speed.stops_left)
        scene.followed = playback->auto_speed.followed;
    scene.notice = *dashboard->problem.text ? dashboard->problem.text : playback->notice;
    scene.help = dashboard->help;
    scene.help_scroll = dashboard->help_scroll;
    draw_screen(terminal_canvas(), &scene);
    terminal_show();
}

static bool is_hungry(const Dashboard *dashboard) {
    return dashboard->tape->run && tape_end(dashboard->tape) < playback_wants(&dashboard->playback);
}

/* Takes in events for one slice. True if more are waiting. */
static bool pump(Dashboard *dashboard) {
    const double deadline = seconds_now() + pump_slice;
    const uint64_t wanted = playback_wants(&dashboard->playback);
    while (tape_end(dashboard->tape) < wanted) {
        if (!tape_pump(dashboard->tape, wanted - tape_end(dashboard->tape)))
            return false;
        if (seconds_now() > deadline)
            return true;
    }
    return false;
}

static bool is_moving(const Dashboard *dashboard) {
    return !dashboard->help && playback_moves(&dashboard->playback);
}

/* With nothing to play and nothing to take in, this waits for a key and uses no CPU at all. */
static void wait_for_news(const Dashboard *dashboard, bool backlog, double until_frame) {
    const bool hungry = is_hungry(dashboard);
    double seconds = is_moving(dashboard) ? fmax(until_frame, 0) : -1;
    if (hungry)
        seconds = backlog ? 0 : seconds < 0 ? trickle : fmin(seconds, trickle);
    terminal_wait(seconds, hungry ? run_bell(dashboard->tape->run) : -1);
}

void dashboard_show(Tape **tape, const DashboardOptions *options) {
    Dashboard dashboard = {.options = options, .selected = NOBODY};
    begin(&dashboard, *tape, options->paused, options->speed);
    double last_frame = seconds_now();
    draw(&dashboard);
    while (!terminal_stop_signal()) {
        const bool was_moving = is_moving(&dashboard);
        bool changed = false;
        for (int key; !dashboard.quit && (key = terminal_key()); changed = true)
            act(&dashboard, key_action(key));
        if (dashboard.quit)
            break;

        const bool was_running = dashboard.tape->run;
        const bool backlog = !changed && pump(&dashboard);
        changed |= was_running && !dashboard.tape->run;
        const double now = seconds_now();
        if (changed || (was_moving && now - last_frame >= FRAME_SECONDS)) {
            if (!dashboard.help)
                playback_advance(&dashboard.playback,
                                 was_moving ? fmin(now - last_frame, longest_frame) : 0,
                                 dashboard.selected);
            draw(&dashboard);
            last_frame = now;
        } else if (dashboard.playback.step_count && !dashboard.help) {
            playback_advance(&dashboard.playback, 0, dashboard.selected);
            if (!dashboard.playback.step_count)
                draw(&dashboard);
        }
        wait_for_news(&dashboard, backlog || changed, last_frame + FRAME_SECONDS - seconds_now());
    }
    cursor_free(dashboard.cursor);
    *tape = dashboard.tape;
}
