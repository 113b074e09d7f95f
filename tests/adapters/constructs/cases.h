/* What the cases share. A case prints nothing that depends on the schedule. */
#ifndef CASES_H
#define CASES_H

#include <omp.h>
#include <stdbool.h>
#include <stdio.h>

/* The major version of the compiler in use, and 0 for the other one. */
#ifdef __clang__
#define CLANG __clang_major__
#define GCC 0
#else
#define CLANG 0
#define GCC __GNUC__
#endif
#define SINCE(gcc, clang) (GCC >= (gcc) || CLANG >= (clang))

/* Who calls a case. */
enum place {
    NOWHERE,  /* nobody: it is left out, as it fails on this runtime even unwatched */
    OUTSIDE,  /* the main thread, in no parallel region */
    TEAM,     /* every thread of a team */
    SINGLE,   /* one thread of a team, whose tasks the others take */
    UNROBBED, /* one thread of a team, while the others are kept away from its tasks */
    SEVERAL,  /* as SINGLE, but the team has at least two threads */
    SOLO,     /* a team of one thread */
};

/* With more threads, libomp crashes now and then in a wait for dependences. */
#define AWAITING (CLANG ? SOLO : SINGLE)

struct test_case {
    const char *name;
    void (*run)(void);
    enum place place;
};

#define CASE(function, place)                                                                      \
    { #function, function, place }

/* Each table ends with a case that has no name. */
extern const struct test_case clause_cases[], dependence_cases[], detach_cases[], group_cases[],
    loop_cases[], region_cases[];

/* What main returns. */
extern int exit_status;

/* Adds to the checksum, which is printed at the end. */
void add(long value);

/* Counts a task, and adds to the checksum. Every task calls it once. */
void ran(long value);

/* The same for a step of a taskloop. `counted` is firstprivate, so that a chunk counts once. */
void stepped(bool *counted, long value);

/* Says that the number of tasks is up to the schedule or the runtime. */
void give_no_count(void);

void print_totals(void);

#endif
