/*
 * Every call that only Linux or one processor has. Defining WS_PORTABLE selects the plain POSIX
 * versions, which the tests also run.
 */
#ifndef PROBE_PLATFORM_H
#define PROBE_PLATFORM_H

#include <semaphore.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NS_PER_SECOND UINT64_C(1000000000)
#define NS_PER_MS UINT64_C(1000000)

/* Monotonic. */
uint64_t platform_nanoseconds(void);

/* The cheapest steady counter there is. Its rate is for the reader to measure. */
static inline uint64_t platform_cycles(void) {
#if defined(__x86_64__) && !defined(WS_PORTABLE)
    return __builtin_ia32_rdtsc();
#else
    return platform_nanoseconds();
#endif
}

/* Asks for a cache line that will soon be written. Compilers know the instruction only if told to.
 */
static inline void platform_will_write(const void *line) {
#if defined(__x86_64__) && !defined(WS_PORTABLE)
    __asm__("prefetchw (%0)" : : "r"(line));
#else
    __builtin_prefetch(line, 1);
#endif
}

/* The CPUs that this process may use, given its affinity and its cgroup's quota. */
unsigned platform_cpus(void);

/* Lowers `cpus` to the tightest quota from the cgroup (v2) named in `membership` up to `root`. */
unsigned platform_within_quota(unsigned cpus, const char *membership, const char *root);

/* Keeps this thread, and those it starts, on one CPU, where they take turns most cheaply. */
void platform_take_turns(void);

/* Whether platform_fence_all works here. Cheapest before the first thread starts. */
bool platform_can_fence_all(void);

/* Acts as a full fence in every thread of this process. */
void platform_fence_all(void);

/* A close-on-exec descriptor for `size` zero bytes that have no name, or -1. */
int platform_shared_memory(size_t size);

/* The path to start this program by again. The caller frees it. */
char *platform_program(const char *argv0);

/* Asks for large pages, which are far quicker to fault in, where much will be used. */
void platform_expect_much(void *memory, size_t size);

/* The name of this program. */
const char *platform_name(void);

/* sem_wait, resumed after signals. */
void platform_wait(sem_t *semaphore);

/* The same, but false if the time ran out. */
bool platform_wait_for(sem_t *semaphore, double seconds);

#endif
