/* Usage: PEER CASE WORKERS. Checks the case's answer, and prints the median of its figures. */
#include "cases.h"

#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ITEMS = 4000000, JOBS = 1000000, MOST_ROUNDS = 101 };

static uint32_t items[ITEMS];
static uint64_t cells[JOBS];
static double started;

static double milliseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void start(void) {
    started = milliseconds(CLOCK_MONOTONIC);
}

static double stop(bool right) {
    const double time = milliseconds(CLOCK_MONOTONIC) - started;
    if (!right) {
        fputs("wrong answer\n", stderr);
        exit(EXIT_FAILURE);
    }
    return time;
}

static double fib(void) {
    return stop(peer_fib(35) == 9227465);
}

static double sum_one(void) {
    return stop(peer_sum_one(0, 100000000) == 5000000050000000);
}

static double sum_both(void) {
    return stop(peer_sum_both(0, 100000000) == 5000000050000000);
}

static double queens(void) {
    return stop(peer_queens((Board){(1 << 13) - 1}) == 73712);
}

static double t1(void) {
    return stop(peer_uts(uts_root(false)) == 4130071);
}

static double t3(void) {
    return stop(peer_uts(uts_root(true)) == 4112897);
}

static double sort(void) {
    uint64_t bits = 1;
    for (size_t i = 0; i < ITEMS; i++)
        items[i] = (uint32_t)((bits = bits * 6364136223846793005 + 1) >> 33);
    start();
    peer_sort(items, 0, ITEMS - 1);
    const double time = stop(true);
    for (size_t i = 1; i < ITEMS; i++) {
        if (items[i - 1] > items[i])
            stop(false);
    }
    return time;
}

static double await_cells(size_t count) {
    for (size_t i = 0; i < count; i++) {
        while (!__atomic_load_n(&cells[i], __ATOMIC_ACQUIRE))
            sched_yield();
    }
    const double time = stop(true);
    memset(cells, 0, count * sizeof *cells);
    return time;
}

static double forked(void) {
    peer_fork_all(cells, JOBS);
    return await_cells(JOBS);
}

static double submitted(void) {
    for (size_t i = 0; i < JOBS; i++)
        peer_submit(&cells[i]);
    return await_cells(JOBS);
}

/* In microseconds, from a submission to a pool that sleeps until its job has run. */
static double wake(void) {
    usleep(10000);
    start();
    peer_submit(cells);
    return 1000 * await_cells(1);
}

/* The CPU time of two idle seconds that follow some work. */
static double idle(void) {
    peer_fib(20);
    const double before = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    sleep(2);
    return milliseconds(CLOCK_PROCESS_CPUTIME_ID) - before;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        double (*run)(void);
        int rounds;
    } cases[] = {{"fib", fib, 7},
                 {"sum-one", sum_one, 7},
                 {"sum-both", sum_both, 7},
                 {"queens", queens, 7},
                 {"sort", sort, 5},
                 {"T1", t1, 5},
                 {"T3", t3, 5},
                 {"forked", forked, 7},
                 {"submitted", submitted, 7},
                 {"wake", wake, MOST_ROUNDS},
                 {"idle", idle, 1}};
    for (size_t i = 0; count == 3 && i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(arguments[1], cases[i].name) != 0)
            continue;
        peer_start((unsigned)strtoul(arguments[2], NULL, 10));
        double figures[MOST_ROUNDS];
        size_t rounds = 0;
        const double deadline = milliseconds(CLOCK_MONOTONIC) + 2500; /* a slow peer gets fewer */
        do {
            start();
            figures[rounds++] = cases[i].run();
        } while ((int)rounds < cases[i].rounds && milliseconds(CLOCK_MONOTONIC) < deadline);
        qsort(figures, rounds, sizeof *figures, by_value);
        printf("%.4g\n", figures[(rounds - 1) / 2]);
        return EXIT_SUCCESS;
    }
    fputs("usage: PEER CASE WORKERS\n", stderr);
    return EXIT_FAILURE;
}
