#include "ui/app/launcher.h"

#include "base/platform.h"
#include "ui/terminal/keys.h"
#include "ui/terminal/terminal.h"

#include <signal.h>

Tape *launch_branch(const Launcher *launcher, const Tape *tape, Choice choice, Problem *problem) {
    Steering steering = tape->heading.steering;
    if (!steering_branch(&steering, choice, problem))
        return NULL;
    return launcher->start(launcher->context, &tape->heading, (Change){.steering = &steering},
                           problem);
}

static Phrase progress_text(const Tape *tape, uint64_t count) {
    const Phrase of =
        count == UINT64_MAX ? phrase("%s", "") : phrase(" of %s", with_commas(count).text);
    return phrase("Running: event %s%s. Esc gives up.", with_commas(tape_end(tape)).text, of.text);
}

static void show_waiting(Phrase text) {
    put_text(put_dialog(terminal_canvas_as_shown(), text_width(text.text), 1, COLOUR_KEY, NULL), 0,
             0, bold(COLOUR_PLAIN), text.text);
    terminal_show();
}

/* It shows `notice` or, given NULL, its progress. */
static bool await(Tape *tape, uint64_t count, const char *notice) {
    const uint64_t between_looks = 50 * NS_PER_MS;
    uint64_t next_look = platform_nanoseconds() + 5 * between_looks;
    int keys[64];
    size_t kept = 0;
    while (tape->run && tape_end(tape) < count) {
        if (!tape_pump(tape, count - tape_end(tape)))
            tape_wait(tape);
        if (platform_nanoseconds() < next_look)
            continue;
        next_look = platform_nanoseconds() + between_looks;
        show_waiting(notice ? phrase("%s", notice) : progress_text(tape, count));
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
    if (tape->run)
        run_interrupt(tape->run, SIGTERM);
    await(tape, UINT64_MAX, "Waiting for the program to end. Esc kills it.");
    if (!terminal_stop_signal())
        tape_stop(tape);
    return !tape->run;
}
