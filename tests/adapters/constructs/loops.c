/* Task loops. */
#include "cases.h"

#include <limits.h>

/* Bounds that the compiler cannot see through. */
static volatile int zero;

/* The first step of a chunk weighs more, so the checksum tells where the loop was cut. */
static void step(bool *counted, long index) {
    stepped(counted, *counted ? index : index * index * 1009);
}

static void loop_sizes(void) {
    bool counted = false;
#pragma omp taskloop firstprivate(counted)
    for (int i = 0; i < 100; i++)
        step(&counted, i);
    for (int size = 1; size < 300; size *= 3) {
#pragma omp taskloop grainsize(size) firstprivate(counted)
        for (int i = 0; i < 100; i++)
            step(&counted, i);
#pragma omp taskloop num_tasks(size) firstprivate(counted)
        for (int i = 0; i < 100; i++)
            step(&counted, i);
    }
}

#if SINCE(12, 20)
static void loop_strict(void) {
    bool counted = false;
#pragma omp taskloop grainsize(strict : 7) firstprivate(counted)
    for (int i = 0; i < 100; i++)
        step(&counted, i);
#pragma omp taskloop grainsize(strict : 4) firstprivate(counted)
    for (int i = 50; i > -50; i -= 3)
        step(&counted, i);
#pragma omp taskloop num_tasks(strict : 7) firstprivate(counted)
    for (int i = 0; i < 100; i++)
        step(&counted, i);
}
#endif

static void loop_nogroup(void) {
    bool counted = false;
    long squares[40] = {0};
    for (int half = 0; half < 40; half += 20) {
#pragma omp taskloop nogroup num_tasks(6) firstprivate(counted) shared(squares)
        for (long i = half; i < half + 20; i++)
            step(&counted, squares[i] = i * i);
    }
#pragma omp taskwait
    printf("%ld %ld\n", squares[19], squares[39]);
}

static void loop_private_data(void) {
    bool counted = false;
    long weights[300] = {[0] = 3, [299] = 5};
    long last = 0;
    int index = 0;
#pragma omp taskloop collapse(2) num_tasks(9) firstprivate(counted) lastprivate(last)
    for (int i = 0; i < 7; i++)
        for (int j = 20; j > 0; j -= 3)
            step(&counted, last = 100L * i + j);
    for (int chunks = 5; chunks <= 500; chunks *= 100) {
#pragma omp taskloop num_tasks(chunks) firstprivate(counted, weights) lastprivate(index)
        for (index = 0; index < 2000; index += 3)
            step(&counted, index + weights[0]++ * weights[299]);
    }
    printf("%ld %d %ld\n", last, index, weights[0]);
}

static void loop_reductions(void) {
    bool counted = false;
    long sum = 0;
    long outer = 0;
    for (int end = 0; end <= 1000; end += 500) {
#pragma omp taskloop reduction(+ : sum) grainsize(end / 500 * 9 + 1) firstprivate(counted)
        for (int i = 0; i < end; i++) {
            step(&counted, i);
            sum += i;
        }
    }
#pragma omp taskgroup task_reduction(+ : outer)
    {
#pragma omp taskloop in_reduction(+ : outer) num_tasks(7) nogroup firstprivate(counted)
        for (int i = 0; i < 50; i++) {
            step(&counted, i);
            outer += i;
        }
    }
    printf("%ld %ld\n", sum, outer);
}

static void loop_if_final(void) {
    bool counted = false;
    for (int mode = 0; mode < 4; mode++) {
#pragma omp taskloop if (mode & 1) final(mode & 2) num_tasks(5) firstprivate(counted)
        for (int i = 0; i < 10; i++) {
            step(&counted, i + omp_in_final());
#pragma omp task
            ran(omp_in_final());
        }
    }
#pragma omp taskloop untied mergeable priority(2) grainsize(1)
    for (int i = 0; i < 10; i++)
        ran(i);
}

/* No step of a simd loop may depend on another, so the four chunks are counted afterwards. */
static void loop_simd(void) {
    static int values[64];
#pragma omp taskloop simd num_tasks(4)
    for (int i = 0; i < 64; i++)
        values[i] = 3 * i;
    for (int i = 15; i < 64; i += 16)
        ran(values[i]);
}

static void loop_empty(void) {
    const int none = zero;
    bool counted = false;
#pragma omp taskloop firstprivate(counted)
    for (int i = 0; i < none; i++)
        step(&counted, i);
#if GCC /* clang takes an empty loop that counts down for a very long one. */
#pragma omp taskloop firstprivate(counted) grainsize(2)
    for (long i = -5; i > none; i--)
        step(&counted, i);
#pragma omp taskloop firstprivate(counted) nogroup
    for (unsigned long long i = none; i > 0; i--)
        step(&counted, (long)i);
#endif
#pragma omp task
    ran(1);
}

static void loop_negative(void) {
    bool counted = false;
#pragma omp taskloop num_tasks(7) firstprivate(counted)
    for (int i = -90; i <= -10; i += 7)
        step(&counted, i);
#pragma omp taskloop grainsize(4) firstprivate(counted)
    for (int i = 40; i >= -41; i -= 3)
        step(&counted, i);
#pragma omp taskloop num_tasks(3) firstprivate(counted)
    for (long i = LONG_MIN + 100; i > LONG_MIN + 10; i -= 9)
        step(&counted, i - LONG_MIN);
}

static void loop_unsigned(void) {
    const unsigned long long top = ULLONG_MAX - 50 + zero;
    const unsigned long long middle = LLONG_MAX;
    bool counted = false;
#pragma omp taskloop num_tasks(6) firstprivate(counted)
    for (unsigned long long i = top - 100; i < top; i += 3)
        step(&counted, (long)(top - i));
#pragma omp taskloop grainsize(5) firstprivate(counted)
    for (unsigned long long i = top; i > top - 100; i -= 7)
        step(&counted, (long)(top - i));
#pragma omp taskloop num_tasks(4) firstprivate(counted)
    for (unsigned long long i = middle - 20 + zero; i < middle + 20; i++)
        step(&counted, (long)(i % 1000));
}

static void loop_nested(void) {
#pragma omp taskloop grainsize(1)
    for (int i = 0; i < 6; i++) {
        ran(i);
#pragma omp taskloop grainsize(1)
        for (int j = 0; j < 5; j++)
            ran(10L * i + j);
    }
}

static void loop_million(void) {
#pragma omp taskloop grainsize(1)
    for (int i = 0; i < 1000000; i++)
        ran(i);
}

static void loop_combined(void) {
#pragma omp parallel master taskloop grainsize(1)
    for (int i = 0; i < 12; i++)
        ran(i);
#pragma omp parallel
    {
#pragma omp master taskloop grainsize(1)
        for (int i = 0; i < 13; i++)
            ran(i);
#if SINCE(12, 20)
#pragma omp masked taskloop filter(omp_get_num_threads() - 1) grainsize(1)
        for (int i = 0; i < 14; i++)
            ran(i);
#endif
    }
}

static void loop_outside(void) {
    loop_sizes();
    loop_private_data();
    loop_reductions();
    loop_unsigned();
}

const struct test_case loop_cases[] = {
    CASE(loop_sizes, SINGLE),
#if SINCE(12, 20)
    CASE(loop_strict, SINGLE),
#endif
    CASE(loop_nogroup, TEAM),
    CASE(loop_private_data, SINGLE),
    CASE(loop_reductions, SINGLE),
    CASE(loop_if_final, SINGLE),
    CASE(loop_simd, SINGLE),
    CASE(loop_empty, SINGLE),
    CASE(loop_negative, SINGLE),
    CASE(loop_unsigned, SINGLE),
    CASE(loop_nested, SINGLE),
    /* A larger team of libomp takes most of a second. */
    CASE(loop_million, CLANG ? SOLO : SINGLE),
    CASE(loop_combined, OUTSIDE),
    CASE(loop_outside, OUTSIDE),
    {0},
};
