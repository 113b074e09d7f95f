#include "ui/playback/playback.h"

#include <math.h>
#include <string.h>

enum { LEAD = 4096 }; /* events that a paced run makes ahead of the cursor */

/* In seconds. */
static const double short_run = 1;
static const double follow_delay = 0.25; /* before following a real run, which may be short */
static const double longest_animation = 0.7;
static const double rate_memory = 0.5;

static const double readable_rate = 10;

void playback_init(Playback *playback, Cursor *cursor, bool paused, double speed) {
    const Tape *tape = cursor->tape;
    const bool follows =
        tape->source && !tape_abilities(tape).waits_for_cursor && !paused && speed == 0;
    *playback = (Playback){.cursor = cursor,
                           .play = paused    ? PLAY_PAUSED
                                   : follows ? PLAY_FOLLOWING
                                             : PLAY_ON,
                           .speed = speed,
                           .replays_if_short = follows};
}

static void move_to(Playback *playback, uint64_t position) {
    cursor_seek(playback->cursor, position);
    if (cursor_position(playback->cursor) > playback->farthest)
        playback->farthest = cursor_position(playback->cursor);
}

static void go_to_start(Playback *playback) {
    move_to(playback, 0);
    playback->auto_speed = (AutoSpeed){0};
    playback->play = PLAY_PAUSED;
}

/* The next of 1, 2, 5, 10, 20 and so on, up or down from any speed. */
static double next_speed(double speed, bool up) {
    static const double steps[] = {1, 2, 5};
    double below = 1;
    for (uint64_t decade = 1; decade <= FASTEST_SPEED; decade *= 10) {
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            const double step = fmin(steps[i] * (double)decade, FASTEST_SPEED);
            if (up ? step > speed : step >= speed)
                return up ? step : below;
            below = step;
        }
    }
    return FASTEST_SPEED;
}

static void change_speed(Playback *playback, bool up) {
    const bool reading = playback->play == PLAY_PAUSED || !playback_is_fast(playback);
    const double now = playback->speed != 0 && playback->play != PLAY_FOLLOWING ? playback->speed
                       : reading                                                ? 2
                                                                                : playback->rate;
    playback->speed = next_speed(now, up);
    if (playback->play == PLAY_FOLLOWING)
        playback->play = PLAY_ON;
}

/* False if it must wait for the run. */
static bool try_step(Playback *playback, const Step *step) {
    const Tape *tape = playback->cursor->tape;
    const uint64_t here = cursor_position(playback->cursor);
    uint64_t found = NOT_YET;
    if (step->kind == STEP_GOAL) {
        found = find_goal(tape, step->goal);
    } else if (step->kind == STEP_PREVIOUS && step->wanted.kinds == ~0U &&
               step->wanted.worker == ANY_WORKER) {
        found = here - (here > 0); /* position 0 follows no event */
    } else if (step->kind != STEP_NONE) {
        const bool next = step->kind == STEP_NEXT;
        found = find_event(tape, step->wanted,
                           next && playback->searched > here ? playback->searched : here,
                           next ? tape_end(tape) : 0);
        found = found ? found : NOT_YET;
    }
    const bool waits =
        found == NOT_YET && tape->source && (step->kind == STEP_NEXT || step->kind == STEP_GOAL);
    playback->searched = waits ? tape_end(tape) : 0;
    playback->notice = found == NOT_YET && !waits ? step->missing : NULL;
    if (found != NOT_YET)
        move_to(playback, found);
    return !waits;
}

static void take_steps(Playback *playback) {
    while (playback->step_count && try_step(playback, playback->steps))
        memmove(playback->steps, playback->steps + 1, --playback->step_count * sizeof(Step));
}

void playback_step(Playback *playback, Step step) {
    playback->play = PLAY_PAUSED;
    playback->auto_speed.dwell = 0;
    playback->replays_if_short = false;
    if (playback->step_count < WAITING_KEYS)
        playback->steps[playback->step_count++] = step;
    take_steps(playback);
}

void playback_act(Playback *playback, Action action) {
    playback->notice = NULL;
    switch (action) {
    case ACTION_REVERSE:
        if (playback->speed == 0)
            playback->speed = playback_is_fast(playback) ? next_speed(playback->rate, false) : 2;
        playback->play = playback->play == PLAY_BACKWARD ? PLAY_ON : PLAY_BACKWARD;
        break;
    case ACTION_PAUSE:
        if (cursor_at_end(playback->cursor))
            go_to_start(playback);
        playback->play = playback_moves(playback) ? PLAY_PAUSED : PLAY_ON;
        break;
    case ACTION_START:
        go_to_start(playback);
        break;
    case ACTION_END:
        playback->play = PLAY_FOLLOWING;
        break;
    case ACTION_FASTER:
    case ACTION_SLOWER:
        change_speed(playback, action == ACTION_FASTER);
        break;
    case ACTION_AUTO:
        playback->speed = 0;
        playback->play = PLAY_ON;
        break;
    default:
        return;
    }
    playback->replays_if_short = false;
    playback->step_count = 0;
    playback->searched = 0;
    playback->fraction = 0;
}

static double planned_rate(const Playback *playback) {
    return playback->speed != 0 ? playback->speed
                                : autospeed_rate(&playback->auto_speed, playback->cursor);
}

static uint64_t play_on(Playback *playback, double seconds, int selected) {
    const Cursor *cursor = playback->cursor;
    const uint64_t here = cursor_position(cursor);
    const bool backward = playback->play == PLAY_BACKWARD;
    const uint64_t ahead =
        backward ? here - history_start(cursor->tape->history) : tape_end(cursor->tape) - here;
    playback->fraction += planned_rate(playback) * seconds;
    const double due = floor(playback->fraction);
    playback->fraction -= due;
    const uint64_t distance = due < (double)ahead ? (uint64_t)due : ahead;
    const uint64_t target = backward ? here - distance : here + distance;
    if (playback->speed != 0 || !ahead)
        return target;
    return autospeed_advance(&playback->auto_speed, cursor, seconds, target, selected);
}

/* A real run that is over within `short_run` is played from its start instead. */
static uint64_t follow_run(Playback *playback) {
    const Tape *tape = playback->cursor->tape;
    if (!playback->replays_if_short || playback->age >= short_run)
        return tape_end(tape);
    if (tape->source)
        return playback->age < follow_delay ? 0 : tape_end(tape);
    playback->replays_if_short = false;
    playback->play = PLAY_ON;
    return 0;
}

void playback_advance(Playback *playback, double seconds, int selected) {
    Cursor *cursor = playback->cursor;
    playback->age += tape_end(cursor->tape) ? seconds : 0;
    take_steps(playback);
    if (playback->play == PLAY_PAUSED)
        return;

    const uint64_t here = cursor_position(cursor);
    const uint64_t target = playback->play == PLAY_FOLLOWING ? follow_run(playback)
                                                             : play_on(playback, seconds, selected);
    const Wanted deadlock = {1U << EVENT_DEADLOCK, ANY_WORKER};
    const uint64_t stop = target > here ? find_event(cursor->tape, deadlock, here, target) : 0;
    move_to(playback, stop ? stop : target);
    const bool at_limit = playback->play == PLAY_BACKWARD
                              ? cursor_position(cursor) == history_start(cursor->tape->history)
                              : cursor_at_end(cursor);
    if (stop || at_limit || cursor->damaged)
        playback->play = PLAY_PAUSED;

    const double moved = fabs((double)target - (double)here);
    if (seconds > 0 && (moved > 0 || playback->play == PLAY_FOLLOWING))
        playback->rate += (moved / seconds - playback->rate) * fmin(seconds / rate_memory, 1);
}

uint64_t playback_wants(const Playback *playback) {
    const Cursor *cursor = playback->cursor;
    if (!tape_abilities(cursor->tape).waits_for_cursor || playback->play == PLAY_FOLLOWING)
        return UINT64_MAX;
    const uint64_t here = cursor_position(cursor);
    const double soon = playback->play == PLAY_ON ? 2 * FRAME_SECONDS * planned_rate(playback) : 0;
    return (playback->searched > here ? playback->searched : here) + LEAD + (uint64_t)soon;
}

bool playback_moves(const Playback *playback) {
    return playback->play != PLAY_PAUSED || playback->step_count;
}

bool playback_is_live(const Playback *playback) {
    const Cursor *cursor = playback->cursor;
    if (!tape_abilities(cursor->tape).waits_for_cursor)
        return cursor->tape->source && playback->play == PLAY_FOLLOWING;
    return cursor->tape->source && cursor_position(cursor) == playback->farthest;
}

bool playback_is_fast(const Playback *playback) {
    if (playback->play == PLAY_PAUSED || playback->play == PLAY_FOLLOWING)
        return playback->play == PLAY_FOLLOWING;
    return planned_rate(playback) > readable_rate &&
           (playback->speed != 0 || !autospeed_is_between_stops(&playback->auto_speed));
}

double playback_phase(const Playback *playback) {
    const AutoSpeed *speed = &playback->auto_speed;
    if (playback->play != PLAY_ON)
        return 1;
    if (playback->speed == 0 && speed->dwelt < speed->dwell)
        return fmin(speed->dwelt / fmin(speed->dwell / 2, longest_animation), 1);
    return planned_rate(playback) > readable_rate ? 1 : fmin(2 * playback->fraction, 1);
}
