#include "ui/app/dashboard.h"

#include "base/platform.h"
#include "ui/app/controls.h"
#include "ui/terminal/terminal.h"
#include "ui/views/scene.h"

#include <math.h>

/* In seconds. */
static const double pump_slice = 0.004; /* keys are read between slices */
static const double trickle = 0.005;    /* how often to look for a run's few events */
static const double longest_frame = 0.25;

static double seconds_now(void) {
    return (double)platform_nanoseconds() / NS_PER_SECOND;
}

static bool is_held(const Controls *controls) {
    return controls->settings.overlay != OVERLAY_NONE;
}

static bool is_moving(const Controls *controls) {
    return !is_held(controls) && playback_moves(&controls->playback);
}

static bool is_animated(const Controls *controls) {
    return is_moving(controls) || controls->flourish > 0;
}

static void draw(Controls *controls) {
    const Playback *playback = &controls->playback;
    Scene scene = scene_at(controls->cursor);
    if (playback->step_count)
        scene.badge = BADGE_SEEKING;
    else if (is_moving(controls))
        scene.badge = playback->play == PLAY_BACKWARD ? BADGE_REWIND
                      : playback_is_live(playback)    ? BADGE_LIVE
                                                      : BADGE_REPLAY;
    scene.speed = playback->play == PLAY_CHASING ? 0 : playback->speed;
    scene.rate = playback_is_blurred(playback) ? fmax(playback->rate, 1) : 0;
    scene.phase = fmin(playback_phase(playback), 1 - controls->flourish / FLOURISH_SECONDS);
    scene.selection = controls->selection;
    if (playback->play == PLAY_ON && playback->speed == 0 && playback->auto_speed.stops_left)
        scene.followed = playback->auto_speed.followed;
    scene.notice = *controls->notice.text ? controls->notice.text : playback->notice;
    scene.settings = controls->settings;
    scene.talk = controls->talk;
    scene.output = controls->output;
    controls->output_drawn = controls->output ? output_bytes(controls->output) : 0;
    draw_screen(terminal_canvas(), &scene);
    terminal_show();
}

static uint64_t wanted_end(const Controls *controls) {
    return controls->saving ? UINT64_MAX : playback_wants(&controls->playback);
}

/* Takes in events for one slice. True if more are waiting. */
static bool pump(Controls *controls) {
    const double deadline = seconds_now() + pump_slice;
    const uint64_t wanted = wanted_end(controls);
    while (tape_end(controls->tape) < wanted) {
        if (!tape_pump(controls->tape, wanted - tape_end(controls->tape)))
            return false;
        if (seconds_now() > deadline)
            return true;
    }
    return false;
}

/* With nothing to play and nothing to take in, this waits for a key and uses no CPU at all. */
static void wait_for_news(const Controls *controls, bool backlog, double until_frame) {
    const bool hungry = controls->tape->run && tape_end(controls->tape) < wanted_end(controls);
    double seconds = is_animated(controls) ? fmax(until_frame, 0) : -1;
    if (controls->output && seconds < 0) /* a program's last words may come after its end */
        seconds = longest_frame;
    if (hungry)
        seconds = backlog ? 0 : seconds < 0 ? trickle : fmin(seconds, trickle);
    terminal_wait(seconds, hungry ? run_bell(controls->tape->run) : -1);
}

static void pass_time(Controls *controls, double seconds) {
    if (!is_held(controls))
        playback_advance(&controls->playback, seconds, controls->selection.worker);
    controls->flourish = fmax(controls->flourish - seconds, 0);
    if ((controls->notice_seconds -= seconds) < 0)
        controls->notice.text[0] = '\0';
}

static void play(Controls *controls) {
    double last_frame = seconds_now();
    draw(controls);
    while (!terminal_stop_signal()) {
        const bool was_moving = is_animated(controls);
        bool changed = false;
        for (int key; !controls->leaving && (key = terminal_key()); changed = true)
            controls_key(controls, key);
        if (controls->leaving)
            return;

        /* A key is answered first. */
        const bool was_running = controls->tape->run;
        const bool backlog = changed || pump(controls);
        controls_follow_tape(controls);
        changed |= controls_watch_recording(controls) || (was_running && !controls->tape->run);
        if (controls->playback.step_count) {
            pass_time(controls, 0);
            changed |= !controls->playback.step_count;
        }
        const double now = seconds_now();
        const bool wrote =
            controls->output && output_bytes(controls->output) != controls->output_drawn;
        if (changed || ((was_moving || wrote) && now - last_frame >= FRAME_SECONDS)) {
            pass_time(controls, was_moving ? fmin(now - last_frame, longest_frame) : 0);
            draw(controls);
            last_frame = now;
        }
        wait_for_news(controls, backlog, last_frame + FRAME_SECONDS - seconds_now());
    }
}

bool dashboard_show(Tape **tape, const DashboardOptions *options, Problem *problem) {
    Controls controls = {
        options->launcher,         .playback.speed = options->speed, .selection.worker = NOBODY,
        .output = options->output, .records = (*tape)->recording,    .failure = problem};
    problem->text[0] = '\0';
    controls_show(&controls, *tape, options->paused);
    if (options->start)
        cursor_seek(controls.cursor, options->start);
    play(&controls);
    cursor_free(controls.cursor);
    *tape = controls.tape;
    return !*problem->text;
}

Leaving dashboard_teach(const Slides *slides, unsigned page, const Launcher *launcher) {
    Problem failure = {""};
    Controls controls = {launcher, .talk = {slides, page}, .failure = &failure};
    turn_to(&controls, page);
    play(&controls);
    controls_show(&controls, NULL, true);
    return controls.leaving;
}
