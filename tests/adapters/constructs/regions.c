/* Tasks in every kind of region. */
#include "cases.h"

#include <pthread.h>

#define PRAGMA(text) _Pragma(#text)

/* A loop that makes a task in each step. */
#define SPAWNING_LOOP(type, directive)                                                             \
    PRAGMA(omp directive)                                                                          \
    for (type i = 0; i < steps; i++)                                                               \
        spawn((long)i);

/* It is no constant, or gcc would narrow the unsigned loops. */
static volatile int steps = 12;

static void spawn(long value) {
#pragma omp task
    ran(value);
}

static void in_sections(void) {
#pragma omp parallel sections
    {
        spawn(1);
#pragma omp section
        spawn(2);
    }
#pragma omp parallel
    {
#pragma omp sections nowait
        {
            spawn(4);
#pragma omp section
            spawn(8);
        }
#pragma omp sections
        {
            spawn(16);
#pragma omp section
            spawn(32);
        }
    }
}

static void in_loops(void) {
    SPAWNING_LOOP(int, for schedule(static))
    SPAWNING_LOOP(int, for schedule(static, 2) nowait)
    SPAWNING_LOOP(int, for schedule(dynamic))
    SPAWNING_LOOP(int, for schedule(monotonic : dynamic, 2) nowait)
    SPAWNING_LOOP(int, for schedule(guided))
    SPAWNING_LOOP(int, for schedule(runtime))
    SPAWNING_LOOP(int, for schedule(auto))
    SPAWNING_LOOP(unsigned long long, for schedule(dynamic))
    SPAWNING_LOOP(unsigned long long, for schedule(guided, 2))
}

/* With constant bounds, gcc starts each of these through a function of its own. */
static void in_parallel_loops(void) {
    enum { steps = 12 };
    SPAWNING_LOOP(long, parallel for schedule(static, 2))
    SPAWNING_LOOP(long, parallel for schedule(auto))
    SPAWNING_LOOP(long, parallel for schedule(dynamic))
    SPAWNING_LOOP(long, parallel for schedule(monotonic : dynamic))
    SPAWNING_LOOP(long, parallel for schedule(guided))
    SPAWNING_LOOP(long, parallel for schedule(monotonic : guided))
    SPAWNING_LOOP(long, parallel for schedule(runtime))
    SPAWNING_LOOP(long, parallel for schedule(monotonic : runtime))
    SPAWNING_LOOP(long, parallel for schedule(nonmonotonic : runtime))
}

/* A construct that can be cancelled ends in another kind of barrier. */
static void in_cancellable_constructs(void) {
#pragma omp parallel
    {
#pragma omp cancel parallel if (steps < 0)
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 10; i++) {
            spawn(i);
#pragma omp cancel for if (steps < 0)
        }
#pragma omp sections
        {
            {
                spawn(100);
#pragma omp cancel sections if (steps < 0)
            }
        }
        spawn(1000);
#pragma omp barrier
    }
}

static void reduction_modifier(void) {
    static long sum;
#pragma omp parallel reduction(task, + : sum)
    {
#pragma omp task in_reduction(+ : sum)
        {ran(0);
    sum += 1000;
}
}
#pragma omp parallel
{
#pragma omp for reduction(task, + : sum) schedule(dynamic)
    for (int i = 0; i < 20; i++) {
#pragma omp task in_reduction(+ : sum)
        {
            ran(0);
            sum += i;
        }
    }
#pragma omp sections reduction(task, + : sum)
    {
#pragma omp task in_reduction(+ : sum)
        {
            ran(0);
            sum += 100000;
        }
    }
}
printf("%ld\n", sum);
}

static void copyprivate(void) {
    for (int i = 0; i < 5; i++) {
        long value = 0;
#pragma omp single copyprivate(value)
        {
#pragma omp task shared(value)
            ran(value = i);
#pragma omp taskwait
            spawn(100);
        }
        spawn(value);
    }
}

static void across_barriers(void) {
    static long arrived;
    for (int i = 0; i < 10; i++) {
#pragma omp task
        {
            ran(i);
#pragma omp atomic
            arrived++;
        }
#pragma omp barrier
#pragma omp single
        printf("%ld\n", arrived);
    }
}

static void scan(void) {
    long prefixes[40];
    long sum = 0;
#pragma omp parallel for reduction(inscan, + : sum)
    for (int i = 0; i < 40; i++) {
        sum += i;
#pragma omp scan inclusive(sum)
        prefixes[i] = sum;
    }
#pragma omp parallel
    spawn(prefixes[20] + prefixes[39]);
}

static void ordered(void) {
    static long sums[10];
#pragma omp for ordered schedule(dynamic)
    for (int i = 0; i < 10; i++) {
        spawn(i);
#pragma omp ordered
        printf("%d\n", i);
    }
#pragma omp for ordered(1)
    for (int i = 1; i < 10; i++) {
#pragma omp ordered depend(sink : i - 1)
        spawn(sums[i] = sums[i - 1] + i);
#pragma omp ordered depend(source)
    }
}

static void outside_regions(void) {
    long value = 1;
    spawn(1);
#pragma omp taskgroup
    {
#pragma omp task depend(out : value) shared(value)
        ran(value += 2);
#pragma omp task depend(inout : value) shared(value) final(1)
        ran(value *= 5);
    }
#pragma omp taskyield
#pragma omp barrier
#pragma omp parallel if (0)
    spawn(value);
#pragma omp task
    {
        ran(2);
#pragma omp parallel
        spawn(100);
    }
#pragma omp taskwait
}

static void changing_teams(void) {
    for (int i = 0; i < 8; i++) {
#pragma omp parallel num_threads(1 + i * 3 % 4)
        spawn(omp_get_thread_num());
    }
}

static void nested_regions(void) {
#pragma omp parallel num_threads(2)
    spawn(omp_get_level() + 10L * omp_get_num_threads());
#pragma omp task
    {
        ran(0);
#pragma omp parallel num_threads(2)
        {
            spawn(100);
#pragma omp parallel num_threads(2)
            spawn(1000L * omp_get_active_level());
        }
    }
}

static void in_teams(void) {
#pragma omp teams num_teams(2) thread_limit(1)
#pragma omp parallel
    spawn(omp_get_team_num());
#pragma omp teams distribute parallel for num_teams(2) thread_limit(1)
    for (int i = 0; i < 10; i++)
        spawn(i);
}

/* With no device, the host runs these. Whether a target region is a task is up to the runtime. */
static void target_tasks(void) {
    long value = 1;
    give_no_count();
#pragma omp task depend(out : value) shared(value)
    value += 2;
#pragma omp target nowait depend(inout : value) map(tofrom : value)
    value *= 5;
#pragma omp task depend(inout : value) shared(value)
    value += 7;
#pragma omp target update nowait depend(inout : value) from(value)
#pragma omp target depend(inout : value) map(tofrom : value)
    value *= 11;
#pragma omp taskwait
    printf("%ld\n", value);
}

static void in_target(void) {
    long bodies = 0;
#pragma omp target map(tofrom : bodies)
#pragma omp parallel num_threads(2)
    {
#pragma omp task
#pragma omp atomic
        bodies++;
    }
    for (long i = 0; i < bodies; i++)
        ran(1);
}

static void *lead_a_team(void *unused) {
    spawn(1);
#pragma omp parallel
    for (int i = 0; i < 20; i++)
        spawn(i);
    return unused;
}

static void from_pthreads(void) {
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, lead_a_team, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    lead_a_team(NULL);
}

const struct test_case region_cases[] = {
    CASE(in_sections, OUTSIDE),
    CASE(in_loops, TEAM),
    CASE(in_parallel_loops, OUTSIDE),
    CASE(in_cancellable_constructs, OUTSIDE),
    CASE(reduction_modifier, OUTSIDE),
    CASE(copyprivate, TEAM),
    CASE(across_barriers, TEAM),
    CASE(scan, OUTSIDE),
    CASE(ordered, TEAM),
    CASE(outside_regions, OUTSIDE),
    CASE(changing_teams, OUTSIDE),
    CASE(in_teams, OUTSIDE),
    CASE(target_tasks, OUTSIDE),
    CASE(in_target, OUTSIDE),
    /* libomp 14 crashes now and then in these two. */
    CASE(nested_regions, CLANG == 14 ? NOWHERE : TEAM),
    CASE(from_pthreads, CLANG == 14 ? NOWHERE : OUTSIDE),
    {0},
};
