/* Detached tasks, which are complete only once their event has been fulfilled. */
#include "cases.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

/* libomp 14 aborts after a detached task in a team of one. */
#define DETACHING (CLANG == 14 ? SEVERAL : SINGLE)

static omp_event_handle_t handed_over;
static sem_t is_handed_over;
static long message;

static void detach_by_itself(void) {
    for (int i = 0; i < 20; i++) {
        omp_event_handle_t event = 0;
        long copied[3] = {i, i, i};
#pragma omp task detach(event) firstprivate(copied) if (i % 3)
        {
            omp_fulfill_event(event);
            ran(copied[0] + copied[2]);
        }
    }
#pragma omp taskwait
}

static void detach_early(void) {
    for (int i = 0; i < 20; i++) {
        omp_event_handle_t event = 0;
#pragma omp task detach(event)
        ran(i);
        omp_fulfill_event(event);
    }
#pragma omp taskwait
}

static void detach_by_another_task(void) {
    for (int i = 0; i < 10; i++) {
        omp_event_handle_t event = 0;
#pragma omp task detach(event) depend(out : message)
        ran(i);
#pragma omp task depend(in : message)
        ran(message);
#pragma omp task
        {
            ran(message = i);
            omp_fulfill_event(event);
        }
#pragma omp taskwait
    }
}

static void hand_over(omp_event_handle_t event) {
    ran(1);
    handed_over = event;
    sem_post(&is_handed_over);
}

static void *fulfil_late(void *unused) {
    sem_wait(&is_handed_over);
    usleep(1000);
    message++;
    omp_fulfill_event(handed_over);
    return unused;
}

static pthread_t start_fulfiller(void) {
    pthread_t thread;
    sem_init(&is_handed_over, 0, 0);
    pthread_create(&thread, NULL, fulfil_late, NULL);
    return thread;
}

static void detach_by_pthread(void) {
    for (int i = 0; i < 4; i++) {
        const pthread_t thread = start_fulfiller();
        omp_event_handle_t event = 0;
#pragma omp taskgroup
        {
#pragma omp task detach(event) if (i % 2)
            hand_over(event);
        }
        printf("%ld\n", message);
        pthread_join(thread, NULL);
    }
}

static void detach_with_successors(void) {
    const pthread_t thread = start_fulfiller();
    omp_event_handle_t event = 0;
#pragma omp task depend(out : message)
    ran(message = 40);
#pragma omp task detach(event) depend(inout : message)
    hand_over(event);
    for (int i = 0; i < 5; i++) {
#pragma omp task depend(in : message)
        ran(message);
    }
#pragma omp taskwait
    pthread_join(thread, NULL);
}

static void detach_outside(void) {
    detach_by_itself();
    detach_by_pthread();
}

/* The group is cancelled between the end of the body and the event. */
static void cancel_detached(void) {
    omp_event_handle_t event = 0;
#pragma omp taskgroup
    {
#pragma omp task detach(event) depend(out : message)
        {
#pragma omp task
            {
                ran(1);
#pragma omp cancel taskgroup
            }
#pragma omp taskwait
            ran(2);
            omp_fulfill_event(event);
        }
#pragma omp task depend(in : message)
        ran(4);
    }
}

const struct test_case detach_cases[] = {
    CASE(detach_by_itself, DETACHING),       CASE(detach_early, DETACHING),
    CASE(detach_by_another_task, DETACHING), CASE(detach_by_pthread, DETACHING),
    CASE(detach_with_successors, DETACHING), CASE(detach_outside, OUTSIDE),
    CASE(cancel_detached, DETACHING),        {0},
};
