/* Dependences. The tasks fold numbers into cells, so a wrong order gives a wrong result. */
#include "cases.h"

static long cells[64];

static void fold(long *cell, long value) {
    *cell = (*cell * 31 + value + 1) % 1000003;
    ran(*cell);
}

static void readers_and_writers(void) {
    for (int round = 0; round < 8; round++) {
#pragma omp task depend(out : cells[0])
        ran(cells[0] = round);
        for (int i = 1; i < 5; i++) {
#pragma omp task depend(in : cells[0]) depend(inout : cells[i]) priority(i)
            fold(&cells[i], cells[0]);
        }
    }
}

/* libgomp stops deferring tasks at 64 a thread, and libomp at 256. */
static void many_dependent(void) {
    for (int i = 0; i < 1500; i++) {
#pragma omp task depend(in : cells[(i + 1) % 7]) depend(inout : cells[i % 7])
        fold(&cells[i % 7], cells[(i + 1) % 7]);
    }
}

static void duplicates(void) {
    for (int i = 0; i < 20; i++) {
#pragma omp task depend(in : cells[0]) depend(out : cells[0]) depend(in : cells[0])
        fold(&cells[0], i);
#pragma omp task depend(in : cells[0], cells[0]) depend(inout : cells[1], cells[i % 2 + 1])
        fold(&cells[1], cells[0]);
    }
}

static void mutexinoutset(void) {
    for (int round = 0; round < 5; round++) {
        for (int i = 0; i < 8; i++) {
#pragma omp task depend(mutexinoutset : cells[0]) depend(in : cells[1])
            {
                cells[0] += i + cells[1];
                ran(0);
            }
        }
#pragma omp task depend(in : cells[0]) depend(out : cells[1])
        fold(&cells[1], cells[0]);
    }
}

static void depend_objects(void) {
    omp_depend_t object;
#pragma omp depobj(object) depend(inout : cells[0])
    for (int i = 0; i < 10; i++) {
#pragma omp task depend(depobj : object)
        fold(&cells[0], i);
    }
#pragma omp depobj(object) update(in)
    for (int i = 1; i < 10; i++) {
#pragma omp task depend(depobj : object) depend(out : cells[i])
        fold(&cells[i], cells[0]);
    }
#pragma omp task depend(out : cells[0])
    fold(&cells[0], 1);
#pragma omp taskwait
#pragma omp depobj(object) destroy
}

/* The first task's list is empty. */
static void iterators(void) {
    for (int i = 0; i < 64; i++) {
#pragma omp task depend(iterator(j = 0 : i), in : cells[j]) depend(out : cells[i])
        fold(&cells[i], cells[i / 2] + cells[i / 3]);
    }
    for (int i = 0; i < 3; i++) {
#pragma omp task depend(iterator(j = 0 : i), in : cells[j])
        ran(i ? cells[i - 1] : 0);
    }
}

/* Only siblings depend on each other, so a child does not wait for its parent. */
static void nested_dependences(void) {
    for (int i = 0; i < 12; i++) {
#pragma omp task depend(inout : cells[i % 3]) final(i % 4 == 0)
        {
            for (int j = 0; j < 3; j++) {
#pragma omp task depend(inout : cells[i % 3])
                fold(&cells[i % 3], j);
            }
#pragma omp taskwait
            fold(&cells[i % 3], i);
        }
    }
}

static void undeferred_dependent(void) {
    for (int i = 0; i < 30; i++) {
#pragma omp task depend(inout : cells[0]) if (i % 3 != 2)
        fold(&cells[0], i);
    }
    printf("%ld\n", cells[0]);
}

static void taskwait_depend(void) {
    for (int i = 0; i < 10; i++) {
#pragma omp task depend(inout : cells[0])
        fold(&cells[0], i);
#pragma omp task depend(inout : cells[1])
        fold(&cells[1], i);
#pragma omp taskwait depend(in : cells[0])
        printf("%ld\n", cells[0]);
#pragma omp taskwait depend(inout : cells[2])
    }
}

#if SINCE(13, 17)
static void inoutset(void) {
    for (int round = 0; round < 5; round++) {
        for (int i = 1; i < 6; i++) {
#pragma omp task depend(inoutset : cells[0])
            fold(&cells[i], cells[0]);
        }
#pragma omp task depend(in : cells[0])
        ran(cells[1] + cells[5]);
#pragma omp task depend(inout : cells[0])
        fold(&cells[0], cells[3]);
    }
}

static void all_memory(void) {
    for (int round = 0; round < 5; round++) {
        for (int i = 1; i < 6; i++) {
#pragma omp task depend(inout : cells[i])
            fold(&cells[i], cells[0]);
        }
#pragma omp task depend(inout : omp_all_memory)
        fold(&cells[0], cells[1] + cells[5]);
    }
}

/* The taskwait is all that orders the two tasks. It has no body, so it is not counted. */
static void taskwait_nowait(void) {
    for (int i = 0; i < 20; i += 2) {
#pragma omp task depend(out : cells[i])
        fold(&cells[i], i);
#pragma omp taskwait depend(in : cells[i]) depend(out : cells[i + 1]) nowait
#pragma omp task depend(inout : cells[i + 1])
        fold(&cells[i + 1], cells[i]);
    }
}
#endif

const struct test_case dependence_cases[] = {
    CASE(readers_and_writers, SINGLE),
    CASE(many_dependent, SINGLE),
    CASE(duplicates, SINGLE),
    CASE(mutexinoutset, SINGLE),
    CASE(depend_objects, SINGLE),
    CASE(iterators, SINGLE),
    CASE(nested_dependences, SINGLE),
    CASE(undeferred_dependent, AWAITING),
    CASE(taskwait_depend, AWAITING),
#if SINCE(13, 17)
    CASE(inoutset, SINGLE),
    CASE(all_memory, SINGLE),
    CASE(taskwait_nowait, AWAITING),
#endif
    {0},
};
