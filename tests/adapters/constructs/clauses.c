/* The clauses of a task, and what a task construct must leave alone. */
#include "cases.h"

#include <errno.h>
#include <fenv.h>
#include <stdint.h>
#include <stdlib.h>

static long fib(int n) {
    long first = 0;
    long second = 0;
    if (n < 2)
        return n;
#pragma omp task shared(first) if (n % 3) final(n < 6) mergeable
    {
        ran(omp_in_final());
        first = fib(n - 1);
    }
#pragma omp task shared(second)
    {
        ran(100L * omp_in_final());
        second = fib(n - 2);
    }
#pragma omp taskwait
    return first + second;
}

static void if_and_final(void) {
    printf("%ld\n", fib(13));
}

/* With priorities in a tree of tasks, libgomp crashes and libomp 23 hangs. So these are flat. */
static void priorities(void) {
    for (int i = 0; i < 30; i++) {
#pragma omp task priority(i * 7 % 13)
        {
            static long order;
            ran(i * order++);
        }
    }
#pragma omp taskwait
}

/* Neither an undeferred task nor the child of a final task needs a taskwait. */
static void undeferred(void) {
    int value = 1;
#pragma omp task if (0) shared(value)
    ran(value *= 3);
    printf("%d\n", value);
#pragma omp task final(1)
    {
        int inner = value;
#pragma omp task shared(inner)
        ran(inner *= 5);
        ran(inner);
    }
}

static void untied_and_yield(void) {
    for (int i = 0; i < 20; i++) {
#pragma omp task untied
        {
#pragma omp task
            ran(i);
#pragma omp taskyield
#pragma omp taskwait
            ran(100L * i);
        }
#pragma omp taskyield
    }
}

static void sharing(void) {
    int results[8] = {0};
    int scratch = 77;
    for (int i = 0; i < 8; i++) {
#pragma omp task default(none) shared(results) private(scratch) firstprivate(i)
        {
            scratch = i * i;
            ran(results[i] = scratch);
        }
    }
#pragma omp taskwait
#pragma omp task default(shared)
    ran(results[0] = results[7] + scratch);
#pragma omp taskwait
#if SINCE(12, 15)
#pragma omp task default(firstprivate)
    ran(++scratch);
#pragma omp taskwait
#endif
    printf("%d %d\n", results[0], scratch);
}

static void no_data(void) {
    for (int i = 0; i < 600; i++) {
#pragma omp task
        ran(1);
    }
#pragma omp task if (0)
    ran(2);
}

static void firstprivate_data(void) {
    struct {
        char letter;
        long double real;
        short tail[3];
    } record = {0};
    int large[5000] = {0};
    for (int i = 0; i < 30; i++) {
        const char small = (char)i;
        record.letter++;
        record.real += 1.5;
        record.tail[2]++;
        large[0] = large[4999] = i;
#pragma omp task firstprivate(small) if (i % 4)
        ran(small);
#pragma omp task firstprivate(record) if (i % 5)
        ran(record.letter++ + (long)record.real * record.tail[2]);
#pragma omp task firstprivate(large, small) if (i % 6)
        ran(large[0]++ + (long)large[4999] * small);
    }
    printf("%d %d\n", record.letter, large[0]);
}

#if GCC /* clang refuses a firstprivate array of variable length. */
static void copy_array(int length) {
    long values[length];
    for (int i = 0; i < length; i++)
        values[i] = i + length;
#pragma omp task firstprivate(values) if (length % 3)
    {
        long sum = 0;
        for (int i = 0; i < length; i++)
            sum += values[i] * i;
        ran(sum);
    }
}

static void variable_length(void) {
    for (int i = 0; i < 150; i++)
        copy_array(1 + i * 37 % 701);
}
#endif

/* The address goes through a volatile, or the compiler would take the alignment on trust. */
static long misalignment(const void *object, unsigned alignment) {
    const volatile uintptr_t address = (uintptr_t)object;
    return (long)(address % alignment);
}

static void over_aligned(void) {
    struct {
        _Alignas(64) long value;
    } line = {0};
    _Alignas(4096) long page[3] = {0};
    for (int i = 0; i < 20; i++) {
        line.value = page[2] = i;
        /* libomp does not align the copies. */
#pragma omp task firstprivate(line) if (i % 3)
        ran(line.value + (GCC ? misalignment(&line, 64) : 0));
#pragma omp task firstprivate(page) if (i % 4)
        ran(page[2] + (GCC ? misalignment(page, 4096) : 0));
    }
}

#if SINCE(12, 14)
static void affinity_and_allocate(void) {
    int values[16] = {0};
    for (int i = 0; i < 16; i++) {
        int copy = 3 * i;
#pragma omp task shared(values) affinity(values[i])
        ran(values[i] = i);
#pragma omp task firstprivate(copy) allocate(omp_default_mem_alloc : copy)
        ran(++copy);
    }
#pragma omp taskwait
    printf("%d\n", values[15]);
}
#endif

static void critical_and_locks(void) {
    long guarded[3] = {0};
    omp_lock_t lock;
    omp_nest_lock_t nest;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
    for (int i = 0; i < 40; i++) {
#pragma omp task shared(guarded, lock, nest)
        {
#pragma omp critical(first)
            guarded[0] += i;
            omp_set_lock(&lock);
            guarded[1] += i;
            omp_unset_lock(&lock);
            omp_set_nest_lock(&nest);
            ran(omp_test_nest_lock(&nest));
            guarded[2] += i;
            omp_unset_nest_lock(&nest);
            omp_unset_nest_lock(&nest);
        }
    }
#pragma omp taskwait
    /* A lock belongs to a task, so in libgomp not even an undeferred child gets it. */
    omp_set_nest_lock(&nest);
#pragma omp task if (0) shared(nest)
    ran(omp_test_nest_lock(&nest));
    omp_unset_nest_lock(&nest);
    printf("%ld %ld %ld\n", guarded[0], guarded[1], guarded[2]);
}

/* A task inherits the settings of its parent, and changes only its own. */
static void settings(void) {
    omp_set_num_threads(7);
    for (int i = 0; i < 10; i++) {
#pragma omp task if (i % 2)
        {
            ran(omp_get_max_threads() + 100L * omp_get_level());
            omp_set_num_threads(9);
        }
    }
#pragma omp taskwait
    printf("%d\n", omp_get_max_threads());
}

static int lost_errno, lost_rounding, lost_flags;

static void check_state(void) {
    lost_errno += errno != EDOM;
    lost_rounding += fegetround() != FE_UPWARD;
    lost_flags += fetestexcept(FE_ALL_EXCEPT) != FE_DIVBYZERO;
}

static void errno_and_rounding(void) {
    /* The runtime's own first task may set errno. */
#pragma omp task
    ran(0);
#pragma omp taskwait
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(FE_DIVBYZERO);
    errno = EDOM;
    for (int i = 0; i < 2000; i++) {
#pragma omp task if (i % 2)
        {
            check_state();
            ran(1);
        }
        check_state();
#pragma omp taskwait
        check_state();
    }
#pragma omp task if (0)
    ran(errno = ERANGE);
    lost_errno += errno != ERANGE;
    printf("lost: errno %d, rounding %d, flags %d\n", lost_errno, lost_rounding, lost_flags);
    fesetround(FE_TONEAREST);
}

static void exit_in_task(void) {
#pragma omp task
    ran(1);
#pragma omp taskwait
#pragma omp task
    {
        ran(2);
        print_totals();
        exit(3);
    }
#pragma omp taskwait
}

static void failing_return(void) {
#pragma omp task
    ran(exit_status = 5);
}

const struct test_case clause_cases[] = {
    CASE(if_and_final, SINGLE),
    CASE(priorities, UNROBBED),
    CASE(undeferred, SINGLE),
    CASE(untied_and_yield, SINGLE),
    CASE(sharing, SINGLE),
    CASE(no_data, SINGLE),
    CASE(firstprivate_data, SINGLE),
#if GCC
    CASE(variable_length, SINGLE),
#endif
    CASE(over_aligned, SINGLE),
#if SINCE(12, 14)
    CASE(affinity_and_allocate, SINGLE),
#endif
    CASE(critical_and_locks, SINGLE),
    CASE(settings, SINGLE),
    CASE(errno_and_rounding, UNROBBED),
    CASE(exit_in_task, UNROBBED),
    CASE(failing_return, SINGLE),
    {0},
};
