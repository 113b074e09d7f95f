#include "ui/app/dashboard.h"

#include "base/platform.h"
#include "ui/app/overlay.h"

#include <math.h>

/* In seconds. */
static const double pump_slice = 0.004;    /* keys are read between slices */
static const double poll_interval = 0.005; /* how often to look for a run's few events */
static const double longest_frame = 0.25;

static double seconds_now(void) {
    return (double)platform_nanoseconds() / NS_PER_SECOND;
}

static bool is_moving(const Controls *controls) {
    return !controls->overlay && playback_moves(&controls->playback);
}

static bool is_animated(const Controls *controls) {
    return is_moving(controls) || controls->animation > 0;
}

void controls_draw(const Controls *controls, Scene *scene, Pane screen) {
    const Overlay *overlay = controls->overlay;
    if (overlay && overlay->prompt)
        overlay->prompt(scene, controls);
    draw_screen(screen, scene);
    if (overlay && overlay->draw)
        overlay->draw(screen, controls);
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
    scene.speed = playback->play == PLAY_FOLLOWING ? 0 : playback->speed;
    scene.rate = playback_is_fast(playback) ? fmax(playback->rate, 1) : 0;
    scene.phase = fmin(playback_phase(playback), 1 - controls->animation / ANIMATION_SECONDS);
    scene.selection = controls->selection;
    if (playback->play == PLAY_ON && playback->speed == 0 && playback->auto_speed.stops_left)
        scene.followed = playback->auto_speed.followed;
    scene.notice = *controls->notice.text ? controls->notice.text : playback->notice;
    scene.settings = controls->settings;
    if (controls->guide)
        scene.commentary = controls->guide->commentary;
    scene.output = controls->output;
    controls->output_drawn = controls->output ? output_bytes(controls->output) : 0;
    controls_draw(controls, &scene, terminal_canvas());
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
    const bool wants_events =
        controls->tape->source && tape_end(controls->tape) < wanted_end(controls);
    double seconds = is_animated(controls) ? fmax(until_frame, 0) : -1;
    if (controls->output && seconds < 0) /* a program's last words may come after its end */
        seconds = longest_frame;
    if (wants_events)
        seconds = backlog ? 0 : seconds < 0 ? poll_interval : fmin(seconds, poll_interval);
    terminal_wait(seconds, wants_events ? controls->tape->source->wakeup : -1);
}

static void pass_time(Controls *controls, double seconds) {
    if (!controls->overlay)
        playback_advance(&controls->playback, seconds, controls->selection.worker);
    controls->animation = fmax(controls->animation - seconds, 0);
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

        /* After a key, the screen is redrawn before any more events are taken in. */
        const bool was_running = controls->tape->source;
        const bool backlog = changed || pump(controls);
        controls_follow_tape(controls);
        changed |= controls_watch_recording(controls) || (was_running && !controls->tape->source);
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
    Controls controls = {options->launcher,
                         .playback.speed = options->speed,
                         .selection.worker = NOBODY,
                         .output = options->launcher->output,
                         .records = (*tape)->recording,
                         .failure = problem};
    problem->text[0] = '\0';
    controls_show(&controls, *tape, options->paused);
    if (options->start)
        cursor_seek(controls.cursor, options->start);
    play(&controls);
    cursor_free(controls.cursor);
    *tape = controls.tape;
    return !*problem->text;
}

Leaving dashboard_teach(const Guide *guide, const Launcher *launcher) {
    Problem failure = {""};
    Controls controls = {launcher, .guide = guide, .failure = &failure};
    guide->begin(&controls);
    play(&controls);
    controls_show(&controls, NULL, true);
    return controls.leaving;
}
