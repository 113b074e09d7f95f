/* Task groups, with their reductions and their cancellation. */
#include "cases.h"

#include <sched.h>

static long link_of_chain;

/* Nothing but the group waits for these. */
static void grow(int depth, long *leaves) {
    for (int i = 0; i < 2 && depth > 0; i++) {
#pragma omp task
        {
            ran(depth);
            grow(depth - 1, leaves);
        }
    }
#pragma omp atomic
    *leaves += depth == 0;
}

static void nested_groups(void) {
    long outer = 0;
    long inner = 0;
#pragma omp taskgroup
    {
        grow(5, &outer);
#pragma omp taskgroup
        grow(4, &inner);
        printf("%ld\n", inner);
#pragma omp taskgroup
        add(1);
    }
    printf("%ld\n", outer);
}

static void task_reductions(void) {
    long sum = 0;
    long most = 0;
    long bins[4] = {0};
#pragma omp taskgroup task_reduction(+ : sum, bins) task_reduction(max : most)
    for (int i = 0; i < 100; i++) {
#pragma omp task in_reduction(+ : sum, bins) in_reduction(max : most) if (i % 5)
        {
            ran(0);
            sum += i;
            bins[i % 4] += i;
            most = most > i ? most : i;
        }
    }
    printf("%ld %ld %ld %ld\n", sum, most, bins[0], bins[3]);
}

static void nested_reductions(void) {
    long sum = 0;
#pragma omp taskgroup task_reduction(+ : sum)
    for (int i = 0; i < 6; i++) {
#pragma omp task in_reduction(+ : sum)
        {
            long product = 1;
#pragma omp taskgroup task_reduction(* : product)
            for (int j = 1; j <= i; j++) {
#pragma omp task in_reduction(* : product)
                {
                    ran(0);
                    product *= j;
                }
            }
            ran(product);
            sum += product;
        }
    }
    printf("%ld\n", sum);
}

static void queue_tasks(void) {
    bool counted = false;
    long copied[3] = {1, 2, 3};
    for (int i = 0; i < 5; i++) {
#pragma omp task
        ran(1);
#pragma omp task firstprivate(copied)
        ran(100 * copied[1]);
#pragma omp task depend(inout : link_of_chain)
        ran(10000);
    }
#pragma omp taskloop nogroup num_tasks(4) firstprivate(counted)
    for (int i = 0; i < 8; i++)
        stepped(&counted, 1000000);
}

/* Tasks are made before the cancellation, after it, and once more after the group. */
static void cancel_queued(void) {
#pragma omp taskgroup
    {
        queue_tasks();
#pragma omp task if (0)
        {
            ran(0);
#pragma omp cancel taskgroup
            puts("not cancelled");
        }
        queue_tasks();
#pragma omp task if (0)
        ran(-7);
    }
    queue_tasks();
#pragma omp taskwait
}

static void cancel_inner_group(void) {
#pragma omp taskgroup
    for (int i = 0; i < 4; i++) {
#pragma omp task
        {
            ran(1);
#pragma omp taskgroup
            {
#pragma omp task if (0)
                {
                    ran(10);
#pragma omp cancel taskgroup if (i % 2)
                }
#pragma omp task
                ran(100);
            }
        }
    }
}

static void cancel_chain(void) {
#pragma omp taskgroup
    for (int i = 0; i < 40; i++) {
#pragma omp task depend(inout : link_of_chain)
        {
            ran(i);
#pragma omp cancel taskgroup if (i == 10)
        }
    }
}

/* Whichever chunk runs first cancels the others. libomp hangs if there are many. */
static void cancel_taskloop(void) {
    for (int chunks = 10; chunks <= (CLANG ? 10 : 1000); chunks *= 100) {
#pragma omp taskloop num_tasks(chunks)
        for (int i = 0; i < 1000; i++) {
            ran(1);
#pragma omp cancel taskgroup
        }
    }
}

static void cancel_in_a_race(void) {
    int found = 0;
    give_no_count();
#pragma omp taskgroup
    for (int i = 0; i < 1000; i++) {
#pragma omp task shared(found)
        {
#pragma omp cancellation point taskgroup
            if (i == 300) {
                found = i;
#pragma omp cancel taskgroup
            }
        }
    }
    printf("%d\n", found);
}

/* The other threads take no task before they have seen the cancellation. */
static void cancel_parallel(void) {
#pragma omp parallel
    {
        if (omp_get_thread_num() == 0) {
            queue_tasks();
#pragma omp cancel parallel
        }
        while (omp_get_cancellation()) {
            sched_yield();
#pragma omp cancellation point parallel
        }
    }
#pragma omp parallel
    queue_tasks();
}

const struct test_case group_cases[] = {
    CASE(nested_groups, SINGLE),      CASE(task_reductions, SINGLE),
    CASE(nested_reductions, SINGLE),  CASE(cancel_queued, UNROBBED),
    CASE(cancel_inner_group, SINGLE), CASE(cancel_chain, SINGLE),
    CASE(cancel_taskloop, UNROBBED),  CASE(cancel_in_a_race, SINGLE),
    CASE(cancel_parallel, OUTSIDE),   {0},
};
