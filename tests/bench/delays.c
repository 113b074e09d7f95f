/*
 * Times a program in an 80x24 terminal, in milliseconds.
 *
 *   delays first TEXT PROGRAM...   from its start until it has drawn TEXT: the median of 21
 *   delays keys KEYS PROGRAM...    after KEYS, from each view's key to that view: the worst of 20
 */
#include "base/platform.h"

#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t pid;
    int terminal;
} Session;

static Session start(char **program) {
    Session session;
    session.pid = forkpty(&session.terminal, NULL, NULL, &(struct winsize){24, 80});
    if (session.pid == 0)
        execvp(program[0], program);
    if (session.pid <= 0)
        exit(EXIT_FAILURE);
    return session;
}

static void stop(Session session) {
    kill(session.pid, SIGKILL);
    waitpid(session.pid, NULL, 0);
    close(session.terminal);
}

static double since(uint64_t start) {
    return (double)(platform_nanoseconds() - start) / NS_PER_MS;
}

/* Reads until `text` comes or, given NULL, for `milliseconds`. */
static void await(Session session, const char *text, double milliseconds) {
    enum { KEPT = 64 };
    char seen[1 << 16] = "";
    for (const uint64_t start = platform_nanoseconds(); since(start) < milliseconds;) {
        if (poll(&(struct pollfd){session.terminal, POLLIN, 0}, 1, 1) <= 0)
            continue;
        const ssize_t got = read(session.terminal, seen + KEPT, sizeof seen - KEPT);
        if (got <= 0)
            break;
        if (text && memmem(seen, KEPT + (size_t)got, text, strlen(text)))
            return;
        memmove(seen, seen + got, KEPT);
    }
    if (text) {
        fprintf(stderr, "it never drew '%s'\n", text);
        exit(EXIT_FAILURE);
    }
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_first_frame(const char *text, char **program) {
    enum { ROUNDS = 21 };
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        const uint64_t began = platform_nanoseconds();
        const Session session = start(program);
        await(session, text, 5000);
        times[round] = since(began);
        stop(session);
    }
    qsort(times, ROUNDS, sizeof *times, by_value);
    printf("%.1f\n", times[ROUNDS / 2]);
}

static void time_keys(const char *keys, char **program) {
    static const char *const tabs[] = {"[1 deques", "[2 timeline", "[3 tree", "[4 steals",
                                       "[5 report"};
    enum { VIEWS = sizeof tabs / sizeof *tabs, ROUNDS = 20 };
    const Session session = start(program);
    await(session, tabs[0], 5000);
    await(session, NULL, 1000);
    dprintf(session.terminal, "%s", keys);
    double worst[VIEWS] = {0};
    for (int press = 1; press <= ROUNDS * VIEWS; press++) {
        await(session, NULL, 50 + press % 37);
        const uint64_t began = platform_nanoseconds();
        dprintf(session.terminal, "%d", press % VIEWS + 1);
        await(session, tabs[press % VIEWS], 5000);
        worst[press % VIEWS] =
            since(began) > worst[press % VIEWS] ? since(began) : worst[press % VIEWS];
    }
    stop(session);
    for (int view = 0; view < VIEWS; view++)
        printf("%.1f%s", worst[view], view < VIEWS - 1 ? " / " : "\n");
}

int main(int count, char **arguments) {
    if (count < 4)
        return EXIT_FAILURE;
    setenv("TERM", "xterm-256color", 1);
    (strcmp(arguments[1], "first") == 0 ? time_first_frame : time_keys)(arguments[2],
                                                                        arguments + 3);
    return EXIT_SUCCESS;
}
