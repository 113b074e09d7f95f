/* fork(2) copies only the calling thread, so no other may hold a lock that the child needs. */
#include "runtime/jobs/pool.h"

pthread_mutex_t default_pool_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_for_fork(void) {
    pthread_mutex_lock(&default_pool_lock);
    if (this_worker)
        pthread_mutex_lock(&this_worker->pool->lock);
}

static void unlock_after_fork(void) {
    if (this_worker)
        pthread_mutex_unlock(&this_worker->pool->lock);
    pthread_mutex_unlock(&default_pool_lock);
}

/* A worker that forks is the child's only thread. It takes signals, finishes the tasks that it is
 * in, and starts no other job. */
static void start_child(void) {
    process_generation++;
    if (this_worker) {
        sigset_t none;
        sigemptyset(&none);
        pthread_sigmask(SIG_SETMASK, &none, NULL);
        this_worker->pool->stopping = true;
        this_worker->pool->outsiders = NULL;
    }
    unlock_after_fork();
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(lock_for_fork, unlock_after_fork, start_child);
}
