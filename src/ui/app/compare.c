/* The keys of `wsviz compare`. */
#include "ui/app/compare.h"

#include "base/platform.h"
#include "ui/app/launcher.h"
#include "ui/playback/playback.h"
#include "ui/terminal/terminal.h"
#include "ui/views/chart.h"

#include <math.h>

static const double race_seconds = 12;

/* Waits for the next action, or for `seconds`. A signal counts as quitting. */
static Action next_action(const KeyMap *map, double seconds, int *row) {
    const int key = terminal_next_key(seconds, row);
    return terminal_stop_signal() ? ACTION_QUIT : key_action(map, key);
}

static void play_race(const Comparison *comparison, Race *race) {
    for (bool paused = false;;) {
        draw_race(terminal_canvas(), comparison, race);
        terminal_show();
        const bool moves = !paused && race->share < 1;
        const Action action = next_action(&race_keys, moves ? FRAME_SECONDS : -1, &(int){0});
        if (action == ACTION_QUIT)
            return;
        const bool steps = action == ACTION_FORWARD || action == ACTION_BACK;
        paused = action == ACTION_PAUSE ? !paused : steps || (paused && action != ACTION_RESTART);
        race->share = action == ACTION_START || action == ACTION_RESTART ? 0
                      : action == ACTION_END                             ? 1
                      : steps ? race->share + (action == ACTION_FORWARD ? 0.02 : -0.02)
                              : race->share + moves * FRAME_SECONDS / race_seconds;
        race->share = fmax(0, fmin(race->share, 1));
    }
}

/* The chosen variant races its neighbours. */
static bool race(const Comparison *comparison, const Variants *variants, int chosen,
                 Problem *problem) {
    const int count = smaller((int)comparison->count, MAX_RACERS);
    Race race = {.first = (unsigned)clamped(chosen - 1, 0, (int)comparison->count - count)};

    bool ready = true;
    bool started = true;
    for (; ready && (int)race.count < count; race.count++) {
        Tape *tape = race.tapes[race.count] =
            variants->start(variants->context, race.first + race.count, problem);
        started = tape;
        ready = tape && await_events(tape, UINT64_MAX);
    }
    if (ready)
        play_race(comparison, &race);
    while (race.count)
        tape_free(race.tapes[--race.count]);
    return started;
}

bool comparison_show(const Comparison *comparison, const Variants *variants, Problem *problem) {
    const int last = (int)comparison->count - 1;
    for (int chosen = 0; !terminal_stop_signal();) {
        draw_comparison(terminal_canvas(), comparison, chosen);
        terminal_show();
        const Action action = next_action(&comparison_keys, -1, &chosen);
        if (action == ACTION_QUIT)
            break;
        chosen += (action == ACTION_SELECT_DOWN || action == ACTION_FORWARD) -
                  (action == ACTION_SELECT_UP || action == ACTION_BACK);
        chosen = clamped(chosen, 0, last);
        if (action == ACTION_RACE && !race(comparison, variants, chosen, problem))
            return false;
        if (action != ACTION_ENTER)
            continue;
        Tape *tape = variants->start(variants->context, (unsigned)chosen, problem);
        if (!tape)
            return false;
        variants->show(variants->context, tape);
    }
    return true;
}
