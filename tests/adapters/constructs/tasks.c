/* OpenMP's tasking constructs in C. It runs the case that is named, or else lists the cases. */
#include "cases.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>

int exit_status;
static atomic_long checksum;
static atomic_long tasks;
static bool has_count = true;

void add(long value) {
    checksum += value;
}

void ran(long value) {
    tasks++;
    add(value);
}

void stepped(bool *counted, long value) {
    if (*counted)
        add(value);
    else
        ran(value);
    *counted = true;
}

void give_no_count(void) {
    has_count = false;
}

void print_totals(void) {
    printf("checksum %ld\n", (long)checksum);
    if (has_count)
        printf("tasks %ld\n", (long)tasks);
    else
        puts("tasks ?");
}

static void run_unrobbed(void (*run)(void)) {
    sem_t over;
    sem_init(&over, 0, 0);
#pragma omp parallel
    {
        if (omp_get_thread_num() == 0)
            run();
        else
            sem_wait(&over);
        sem_post(&over);
    }
    sem_destroy(&over);
}

static int team_size(enum place place) {
    if (place == SEVERAL && omp_get_max_threads() == 1)
        return 2;
    return place == SOLO ? 1 : omp_get_max_threads();
}

static void run_in_team(const struct test_case *chosen) {
#pragma omp parallel num_threads(team_size(chosen->place))
    if (chosen->place == TEAM) {
        chosen->run();
    } else {
#pragma omp single
        chosen->run();
    }
}

static int run_case(const struct test_case *chosen) {
    if (chosen->place == OUTSIDE)
        chosen->run();
    else if (chosen->place == UNROBBED)
        run_unrobbed(chosen->run);
    else
        run_in_team(chosen);
    print_totals();
    return exit_status;
}

int main(int argc, char **argv) {
    const struct test_case *const tables[] = {
        clause_cases, dependence_cases, detach_cases, group_cases, loop_cases, region_cases, NULL};
    for (int i = 0; tables[i]; i++) {
        for (const struct test_case *each = tables[i]; each->name; each++) {
            if (argc == 1 && each->place != NOWHERE)
                puts(each->name);
            else if (argc > 1 && strcmp(argv[1], each->name) == 0)
                return run_case(each);
        }
    }
    return argc == 1 ? 0 : 2;
}
