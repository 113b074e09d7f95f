/* An OpenMP program. It makes tasks in the way that its first argument names, and counts them. */
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long made;
static volatile long sink;

static void toil(int steps) {
#pragma omp atomic
    made++;
    for (int i = 0; i < steps; i++)
        sink = i;
}

static long fib(int n) {
    long first = 0;
    long second = 0;
    if (n < 2)
        return n;
#pragma omp task shared(first)
    first = fib(n - 1);
#pragma omp task shared(second)
    second = fib(n - 2);
#pragma omp taskwait
    return first + second;
}

static void count_fib(int n) {
    const long result = fib(n);
    made = 0;
    for (long i = 1, before = 0, last = 0; i <= n; i++) {
        made = i < 2 ? 0 : last + before + 2;
        before = last;
        last = made;
    }
    fprintf(stderr, "fib is %ld\n", result);
}

/* For two threads. The other sleeps in a task, so this one pops all that it pushes. */
static void unrobbed_fib(int n) {
    static sem_t asleep;
    static sem_t done;
    sem_init(&asleep, 0, 0);
    sem_init(&done, 0, 0);
#pragma omp task
    {
        sem_post(&asleep);
        sem_wait(&done);
    }
    sem_wait(&asleep);
#pragma omp task
    {
        count_fib(n);
        made += 2;
        sem_post(&done);
    }
}

static void untied(int n) {
    for (int i = 0; i < 2 && n > 0; i++) {
#pragma omp task untied
        {
            toil(200);
#pragma omp taskyield
            untied(n - 1);
        }
    }
#pragma omp taskwait
}

static void deep(int n) {
    if (n == 0)
        return;
#pragma omp task
    {
        toil(10);
        deep(n - 1);
    }
#pragma omp taskwait
}

/* More than a deque holds. */
static void flat(int n) {
    for (int i = 0; i < n; i++) {
#pragma omp task if (i % 100)
        toil(2000);
    }
}

static void serial(int n) {
    for (int i = 0; i < n; i++) {
#pragma omp task
        toil(400000);
#pragma omp taskwait
    }
}

static void chains(int n) {
    static int links[8];
    for (int i = 0; i < n; i++) {
#pragma omp task depend(inout : links[i % 8]) depend(in : links[i * 5 % 7])
        toil(2000);
    }
    sink = links[0];
}

/* Each round, many readers follow one writer, and the next writer follows them all. */
static void fans(int n) {
    enum { READERS = 40 };
    static int shared;
    for (int i = 0; i < n; i++) {
#pragma omp task depend(out : shared)
        toil(20000);
        for (int reader = 0; reader < READERS; reader++) {
#pragma omp task depend(in : shared)
            toil(100);
        }
    }
    sink = shared;
}

/* For one thread. The wait is the same with more, but libomp then crashes now and then. */
static void awaits(int n) {
    static int shared;
    for (int i = 0; i < n; i++) {
#pragma omp task depend(out : shared)
        toil(10);
#pragma omp taskwait depend(in : shared)
    }
    sink = shared;
}

static void nested(int n) {
    for (int i = 0; i < n; i++) {
#pragma omp task
        {
            toil(10);
#pragma omp parallel num_threads(2)
#pragma omp taskgroup
            flat(20);
        }
    }
}

static void cancelled(int n) {
#pragma omp taskgroup
    for (int i = 0; i < n; i++) {
#pragma omp task
        {
            toil(10);
#pragma omp cancel taskgroup
        }
    }
}

static void loop(int n) {
#pragma omp taskloop num_tasks(n)
    for (int i = 0; i < n; i++)
        toil(100);
}

static void crash(int n) {
    flat(n);
#pragma omp task
    raise(SIGSEGV);
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*run)(int n);
    } modes[] = {
        {"fib", count_fib},        {"untied", untied}, {"flat", flat},     {"serial", serial},
        {"chains", chains},        {"fans", fans},     {"awaits", awaits}, {"nested", nested},
        {"cancelled", cancelled},  {"loop", loop},     {"crash", crash},   {"deep", deep},
        {"unrobbed", unrobbed_fib}};
    for (size_t i = 0; count > 2 && i < sizeof modes / sizeof *modes; i++) {
#pragma omp parallel
#pragma omp single
        if (strcmp(arguments[1], modes[i].name) == 0)
            modes[i].run((int)strtol(arguments[2], NULL, 10));
    }
    printf("%ld\n", made);
    return 0;
}
