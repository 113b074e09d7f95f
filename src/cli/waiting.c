/* Waiting for a run with no dashboard: its progress, and the signals that interrupt it. */
#include "cli/commands.h"

#include "base/platform.h"
#include "ui/terminal/terminal.h"

#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t interruption, interruptions, from_terminal;

static void on_interruption(int number, siginfo_t *origin, void *context) {
    (void)context;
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

static void pump(Tape *tape) {
    if (!tape_pump(tape, SIZE_MAX))
        tape_wait(tape);
}

/* A signal that comes at once is the same request again, as timeout(1) sends it. */
void let_program_end(Tape *tape, int number) {
    const uint64_t same_request = NS_PER_SECOND / 2;
    const uint64_t start = platform_nanoseconds();
    if (!tape->run)
        return;
    catch_interruptions();
    run_interrupt(tape->run, number);
    while (tape->run && platform_nanoseconds() - start < same_request)
        pump(tape);
    const sig_atomic_t so_far = interruptions;
    if (tape->run)
        fputs("wsviz: waiting for the program to end; interrupt again to kill it\n", stderr);
    while (tape->run && interruptions == so_far)
        pump(tape);
}

bool run_to_end(Tape *tape) {
    catch_interruptions();
    const bool is_program = tape->heading.is_program;
    const bool watched = isatty(STDERR_FILENO) && !is_program; /* which has the terminal */
    const uint64_t start = platform_nanoseconds();
    uint64_t next_news = NS_PER_SECOND;
    while (tape->run && !interruption && (is_program || !tape->file || !tape->file->failure)) {
        pump(tape);
        if (watched && platform_nanoseconds() - start >= next_news) {
            show_progress(tape, next_news);
            next_news += NS_PER_SECOND / 4;
        }
    }
    if (next_news > NS_PER_SECOND)
        fprintf(stderr, "\r%60s\r", "");
    if (is_program && interruption)
        let_program_end(tape, from_terminal ? 0 : interruption);
    tape_stop(tape);
    return !interruption;
}
