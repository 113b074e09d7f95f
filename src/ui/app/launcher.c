#include "ui/app/launcher.h"

#include "base/platform.h"
#include "ui/terminal/keys.h"
#include "ui/terminal/terminal.h"

#include <signal.h>

Tape *launch_branch(const Launcher *launcher, const Tape *tape, Choice choice, Problem *problem) {
    Steering steering = tape->heading.steering;
    if (!steering_branch(&steering, choice, problem))
        return NULL;
    return launcher->restart(launcher, tape, (Change){.steering = &steering}, problem);
}

/* Shows `notice` or, given NULL, how far the run has come. */
static void show_waiting(const Tape *tape, uint64_t count, const char *notice) {
    const Phrase goal = phrase(" of %s", with_commas(count).text);
    const Phrase progress =
        phrase("Running: event %s%s. Esc gives up.", with_commas(tape_end(tape)).text,
               count == UINT64_MAX ? "" : goal.text);
    const char *text = notice ? notice : progress.text;
    const Pane inside =
        put_dialog(terminal_canvas_as_shown(), text_width(text), 1, COLOUR_KEY, NULL);
    put_text(inside, 0, 0, bold(COLOUR_PLAIN), text);
    terminal_show();
}

static bool await(Tape *tape, uint64_t count, const char *notice) {
    const uint64_t between_looks = 50 * NS_PER_MS;
    uint64_t next_look = platform_nanoseconds() + 5 * between_looks;
    int keys[64];
    size_t kept = 0;
    while (tape->source && tape_end(tape) < count) {
        tape_pump_or_wait(tape, count - tape_end(tape));
        if (platform_nanoseconds() < next_look)
            continue;
        next_look = platform_nanoseconds() + between_looks;
        show_waiting(tape, count, notice);
        terminal_wait(0, -1);
        const int key = terminal_key();
        const Action action = key_action(&dashboard_keys, key);
        if (action == ACTION_QUIT)
            terminal_put_back(key);
        if (action == ACTION_QUIT || action == ACTION_CLOSE || terminal_stop_signal())
            return false;
        if (key && kept < COUNT_OF(keys))
            keys[kept++] = key;
    }
    while (kept)
        terminal_put_back(keys[--kept]);
    return true;
}

bool await_events(Tape *tape, uint64_t count) {
    return await(tape, count, NULL);
}

bool await_program_end(Tape *tape) {
    if (tape->source)
        tape->source->interrupt(tape->source, SIGTERM);
    await(tape, UINT64_MAX, "Waiting for the program to end. Esc kills it.");
    if (!terminal_stop_signal())
        tape_stop(tape);
    return !tape->source;
}
