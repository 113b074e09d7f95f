/*
 * Every call that only Linux or one processor has. Defining WS_PORTABLE selects the plain POSIX
 * versions, which the tests also run.
 */
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define UNUSED __attribute__((unused)) /* for a parameter */

#define NS_PER_SECOND UINT64_C(1000000000)
#define NS_PER_MS UINT64_C(1000000)

/* Each C library lays out a mutex and a semaphore in its own way, so only processes that have the
 * same one can share them. */
#ifdef __GLIBC__
#define PLATFORM_LIBC UINT64_C(0)
#else
#define PLATFORM_LIBC UINT64_C(1)
#endif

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

/* Lowers `cpus` to the tightest quota of a process's cgroups, v1 or v2, and of those above them.
 * `membership` and `mounts` are the paths of its files "cgroup" and "mountinfo" in /proc. */
unsigned platform_within_quota(unsigned cpus, const char *membership, const char *mounts);

/* Keeps this thread, and those it starts, on one CPU, where they take turns most cheaply. */
void platform_take_turns(void);

/* Whether platform_fence_all works here. Cheapest before the first thread starts. */
bool platform_can_fence_all(void);

/* Acts as a full fence in every thread of this process. */
void platform_fence_all(void);

/* A close-on-exec descriptor for `size` zero bytes that have no name, or -1. */
int platform_shared_memory(size_t size);

/* What another process needs to map some shared memory. */
enum { NO_SEGMENT = -1 };
typedef struct {
    int fd;      /* close-on-exec; an empty file if there is a segment */
    int segment; /* a System V one, or NO_SEGMENT */
} SharedMemory;

/* Maps `size` zero bytes, which last until no process maps them or has `fd`. NULL on failure.
 * They are in a segment only if a hard `ulimit -f` forbids so large a file, since any process of
 * the user can map a segment. */
void *platform_share(size_t size, SharedMemory *shared);

/* Maps the same memory in another process. NULL on failure. munmap undoes either call. */
void *platform_map_shared(SharedMemory shared, size_t size);

/* The path to start this program by again. The caller frees it. */
char *platform_program(const char *argv0);

/* Asks for large pages, which are far quicker to fault in, where much will be used. */
void platform_expect_much(void *memory, size_t size);

/* Frees the pages of private memory, which can still be used. */
void platform_give_back(void *memory, size_t size);

/* The bytes of this thread's stack that are not in use, or 0 if that cannot be known. */
size_t platform_stack_left(void);

/* The name of this program. */
const char *platform_name(void);

/* Changes the name that ps and pkill know this process by. */
void platform_rename(const char *name);

/* A listening socket that leaves nothing in the file system, or -1. It picks its own name. */
enum { SOCKET_NAME_SIZE = 16 };
int platform_listen(char name[SOCKET_NAME_SIZE]);

/* A connection to such a socket, or -1. */
int platform_connect(const char *name);

/* The process at the other end of a connection, or 0. */
pid_t platform_peer(int socket);

/* From now on, a descendant whose parent ends becomes a child of this process. */
void platform_adopt_orphans(void);

/* Whether a living process is a child of this one, or a child of such a child, and so on. */
bool platform_is_descendant(pid_t process);

/* A mutex for memory that processes share. If its holder dies, the next to lock it is told. */
void platform_init_shared_lock(pthread_mutex_t *lock);

/* pthread_create for a thread that takes no signal. */
int platform_start_quiet_thread(pthread_t *thread, void *(*run)(void *), void *argument);

/* sem_wait, resumed after signals. */
void platform_wait(sem_t *semaphore);

/* The same, but false if the time ran out. */
bool platform_wait_for(sem_t *semaphore, double seconds);
