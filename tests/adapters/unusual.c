/* OpenMP programs in which libomp goes outside its deques and its teams. It runs the named one. */
#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static atomic_int done;

static void priorities(void) {
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < 40; i++) {
#pragma omp task untied priority(i % 10)
        {
            done++;
#pragma omp taskyield
        }
    }
}

static void targets(void) {
    int value = 0;
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < 10; i++) {
#pragma omp target nowait depend(inout : value) map(tofrom : value)
        value++;
#pragma omp task depend(inout : value) shared(value)
        done += value;
    }
}

static sem_t body_is_over;

static void *fulfil(void *event) {
    sem_wait(&body_is_over);
    usleep(20000); /* so that the runtime has most likely seen the body end */
    omp_fulfill_event(*(omp_event_handle_t *)event);
    return NULL;
}

static void fulfilment(void) {
    omp_event_handle_t event = 0;
    pthread_t thread;
    sem_init(&body_is_over, 0, 0);
#pragma omp parallel
#pragma omp single
    {
#pragma omp task detach(event) depend(out : done)
        sem_post(&body_is_over);
        pthread_create(&thread, NULL, fulfil, &event);
#pragma omp task depend(in : done)
        done++;
    }
    pthread_join(thread, NULL);
}

static void pause_between(void) {
    priorities();
    omp_pause_resource_all(omp_pause_hard);
    priorities();
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"priorities", priorities},
                 {"targets", targets},
                 {"fulfilment", fulfilment},
                 {"pause", pause_between}};
    for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
    }
    return !done;
}
