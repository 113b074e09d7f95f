/*
 * Comes before each file of the runtime, in the build that the proofs run. It hands every shared
 * access, and every call to the system, to hooks.c. Nothing else about the source differs.
 */
#ifndef PROOFS_HOOKS_H
#define PROOFS_HOOKS_H

/* These come first, so that the macros below leave their declarations alone. */
#include "base/platform.h"
#include "base/random.h"
#include "proofs/model.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Small enough for a small case to close a deque, grow it, and fall asleep. */
#define QUIET_POPS 2
#define FIRST_SLOTS 4
#define REAL_PATIENCE 1
#define JOBS_A_BLOCK 1
#define WS_SPARE_HOLES_ 0

#define WS_SHARED_(operation, place, ...) HOOK_##operation(place, __VA_ARGS__)
#define HOOK(operation, place, value, order)                                                       \
    hook_access(operation, (void *)&(place), sizeof(__typeof__(place)), (uint64_t)(value), order,  \
                __func__)
#define HOOK_load_n(place, order) ((__typeof__(place))HOOK(ACCESS_LOAD, place, 0, order))
#define HOOK_store_n(place, value, order) ((void)HOOK(ACCESS_STORE, place, value, order))
#define HOOK_exchange_n(place, value, order) HOOK(ACCESS_EXCHANGE, place, value, order)
#define HOOK_add_fetch(place, value, order) HOOK(ACCESS_ADD, place, value, order)
#define HOOK_sub_fetch(place, value, order) HOOK(ACCESS_ADD, place, -(value), order)
#define HOOK_compare_exchange_n(place, expected, value, weak, order, failure_order)                \
    hook_swap(&(place), sizeof(__typeof__(place)), expected, (uint64_t)(value), order, __func__)

/* For a program's own plain data, which must be free of races. */
#define READ(place) HOOK(ACCESS_READ, place, 0, __ATOMIC_RELAXED)
#define WRITE(place, value) ((void)HOOK(ACCESS_WRITE, place, value, __ATOMIC_RELAXED))

uint64_t hook_access(Operation operation, void *place, size_t size, uint64_t value, int order,
                     const char *function);
bool hook_swap(void *place, size_t size, void *expected, uint64_t value, int order,
               const char *function);

#define platform_can_fence_all() (trial.can_fence_all)
#define platform_fence_all() ((void)hook_access(ACCESS_FENCE_ALL, NULL, 0, 0, 0, __func__))
#define random_below(random, bound) ((bound) > 1 ? model_choose(bound) : 0)
#define sched_yield() ((void)0)

/* The one lock is the pool's. */
#define pthread_mutex_lock(lock) ((void)(lock), model_take(&world.unlocked))
#define pthread_mutex_unlock(lock) model_give(&world.unlocked)
#define platform_wait(semaphore) model_take(hook_permits(semaphore))
#define sem_post(semaphore) model_give(hook_permits(semaphore))
#define pthread_create(handle, attributes, body, argument) hook_start(handle, body, argument)
#define pthread_join(handle, result) model_take(&world.threads[(size_t)(handle)].finished)

Permits *hook_permits(sem_t *semaphore);
int hook_start(pthread_t *handle, void *(*body)(void *), void *argument);

#define malloc(size) hook_allocate(size)
#define calloc(count, size) hook_allocate((count) * (size))
#define aligned_alloc(alignment, size) hook_allocate(size)
#define free(block) hook_free(block)
#define mmap(address, size, ...) hook_reserve()
#define mprotect(block, size, protection) hook_permit(block, size)
#define munmap(block, size) hook_free(block)

void *hook_allocate(size_t size);
void *hook_reserve(void);
int hook_permit(void *block, size_t size);
void hook_free(void *block);

#endif
