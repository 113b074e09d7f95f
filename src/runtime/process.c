/* The library as part of a process: its default pool, signals, fork(2), and being unloaded. */
#include "runtime/pool.h"

#include <stdlib.h>

unsigned process_generation;

static pthread_mutex_t default_lock = PTHREAD_MUTEX_INITIALIZER;
static ws_pool *default_pool;

/* ---- The default pool ---- */

static atomic_bool is_exiting;

static void note_exit(void) {
    is_exiting = true;
}

ws_error *process_default_pool(ws_pool **found) {
    pthread_mutex_lock(&default_lock);
    const bool is_first = !default_pool;
    ws_error *error =
        is_first || pool_is_inherited(default_pool) ? ws_pool_create(&default_pool, NULL) : NULL;
    *found = default_pool;
    pthread_mutex_unlock(&default_lock);
    if (is_first && !error)
        atexit(note_exit);
    return error;
}

/* If the library is part of a plugin, its workers must not outlive their code. At exit they may,
 * and then note_exit has run first. */
__attribute__((destructor)) static void stop_default_pool(void) {
    if (!is_exiting && !this_worker)
        ws_pool_destroy(default_pool);
}

/* ---- Signals ---- */

/* Those that a thread brings on itself stay as they are, and so do a profiler's. */
sigset_t process_block_signals(void) {
    static const int own[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGTRAP,  SIGSYS,
                              SIGABRT, SIGPIPE, SIGXFSZ, SIGPROF, SIGVTALRM};
    sigset_t blocked;
    sigset_t usual;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        sigdelset(&blocked, own[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &usual);
    return usual;
}

/* ---- fork(2). Only the calling thread is copied, so no other may hold a lock that it needs ----
 */

static void lock_for_fork(void) {
    pthread_mutex_lock(&default_lock);
    if (this_worker)
        pthread_mutex_lock(&this_worker->pool->lock);
}

static void unlock_after_fork(void) {
    if (this_worker)
        pthread_mutex_unlock(&this_worker->pool->lock);
    pthread_mutex_unlock(&default_lock);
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
        this_worker->pool->waiters = NULL;
    }
    unlock_after_fork();
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(lock_for_fork, unlock_after_fork, start_child);
}
