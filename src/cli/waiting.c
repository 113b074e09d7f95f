/* Waiting for a run with no dashboard: its progress, and the signals that interrupt it. */
#include "cli/commands.h"

#include "base/platform.h"
#include "ui/terminal/terminal.h"

#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t interruption, interruptions, from_terminal;

static void on_interruption(int number, siginfo_t *origin, UNUSED void *context) {
    interruption = number;
    interruptions++;
    from_terminal = number == SIGINT && origin->si_code > 0;
}

static void catch_interruptions(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(signals[i],
                      &(struct sigaction){.sa_sigaction = on_interruption,
                                          .sa_flags = SA_SIGINFO | SA_RESTART},
                      NULL);
    }
}

void die_of_interruption(void) {
    const int number = interruption ? interruption : terminal_stop_signal();
    if (!number)
        return;
    fflush(NULL);
    signal(number, SIG_DFL);
    raise(number);
}

static void show_progress(const Tape *tape, uint64_t nanoseconds) {
    const State *state = &tape->latest;
    fprintf(stderr, "\r%s s", with_commas(nanoseconds / NS_PER_SECOND).text);
    if (tape->heading.traced)
        fprintf(stderr, ", %s", count_of(tape_end(tape), "event").text);
    if (state->facts.summary.sizes.total)
        fprintf(stderr, ", %.0f%%",
                100 * (double)state_advance(state) / (double)state->facts.summary.sizes.total);
}

/* A second signal within half a second is taken for the same request, since timeout(1) sends two.
 */
void let_program_end(Tape *tape, int number) {
    const uint64_t same_request = NS_PER_SECOND / 2;
    const uint64_t start = platform_nanoseconds();
    if (!tape->source)
        return;
    catch_interruptions();
    tape->source->interrupt(tape->source, number);
    while (tape->source && platform_nanoseconds() - start < same_request)
        tape_pump_or_wait(tape, SIZE_MAX);
    const sig_atomic_t so_far = interruptions;
    if (tape->source)
        fputs("wsviz: waiting for the program to end; interrupt again to kill it\n", stderr);
    while (tape->source && interruptions == so_far)
        tape_pump_or_wait(tape, SIZE_MAX);
}

void run_to_end(Tape *tape) {
    catch_interruptions();
    const bool must_finish = tape_abilities(tape).has_side_effects;
    const bool watched = isatty(STDERR_FILENO) && !must_finish; /* a program has the terminal */
    const uint64_t start = platform_nanoseconds();
    uint64_t next_news = NS_PER_SECOND;
    while (tape->source && !interruption && (must_finish || !tape->file || !tape->file->failure)) {
        tape_pump_or_wait(tape, SIZE_MAX);
        if (watched && platform_nanoseconds() - start >= next_news) {
            show_progress(tape, next_news);
            next_news += NS_PER_SECOND / 4;
        }
    }
    if (next_news > NS_PER_SECOND)
        fprintf(stderr, "\r%60s\r", "");
    if (must_finish && interruption)
        let_program_end(tape, from_terminal ? 0 : interruption);
    tape_stop(tape);
}
