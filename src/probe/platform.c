#include "probe/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static bool read_line(const char *path, const char *prefix, char *line, int size) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = false;
    while (!found && fgets(line, size, file))
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    fclose(file);
    if (found)
        line[strcspn(line, "\n")] = '\0';
    return found;
}

unsigned platform_within_quota(unsigned cpus, const char *membership, const char *root) {
    char group[PATH_MAX];
    if (!read_line(membership, "0::", group, sizeof group))
        return cpus;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[2 * PATH_MAX];
        char limits[64];
        snprintf(path, sizeof path, "%s%s/cpu.max", root, group + strlen("0::"));
        if (!read_line(path, "", limits, sizeof limits))
            continue;
        char *rest = NULL;
        const unsigned long quota = strtoul(limits, &rest, 10); /* "max" reads as 0 */
        const unsigned long period = strtoul(rest, NULL, 10);
        if (quota && period && (quota + period - 1) / period < cpus)
            cpus = (unsigned)((quota + period - 1) / period);
    }
    return cpus;
}

#if defined(__linux__) && !defined(WS_PORTABLE)

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>

enum { LARGE_PAGE = 2 << 20 };

unsigned platform_cpus(void) {
    cpu_set_t allowed;
    const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    const long cpus = known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return platform_within_quota((unsigned)cpus, "/proc/self/cgroup", "/sys/fs/cgroup");
}

void platform_take_turns(void) {
    const int cpu = sched_getcpu();
    if (cpu >= 0) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET((size_t)cpu, &one);
        sched_setaffinity(0, sizeof one, &one);
    }
    /* A woken batch thread does not preempt its waker, which is about to sleep anyway. */
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}

bool platform_can_fence_all(void) {
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

void platform_fence_all(void) {
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0) {
        perror("wsviz: membarrier was forbidden after the pool had started");
        abort();
    }
}

char *platform_program(const char *argv0) {
    char *path = realpath("/proc/self/exe", NULL);
    return path ? path : strdup(argv0);
}

void platform_expect_much(void *memory, size_t size) {
    const uintptr_t into_page = (uintptr_t)memory % (uintptr_t)sysconf(_SC_PAGESIZE);
    if (size >= LARGE_PAGE)
        madvise((char *)memory - into_page, size + into_page, MADV_HUGEPAGE);
}

const char *platform_name(void) {
    return program_invocation_short_name;
}

static int nameless_memory(void) {
    return memfd_create("wsviz", MFD_CLOEXEC);
}

#else

unsigned platform_cpus(void) {
    const long cpus = sysconf(_SC_NPROCESSORS_ONLN);
    return cpus > 0 ? (unsigned)cpus : 1;
}

void platform_take_turns(void) {}

bool platform_can_fence_all(void) {
    return false;
}

void platform_fence_all(void) {
    abort();
}

char *platform_program(const char *argv0) {
    return strdup(argv0);
}

void platform_expect_much(void *memory, size_t size) {
    (void)memory, (void)size;
}

const char *platform_name(void) {
    return "a process";
}

static int nameless_memory(void) {
    char name[64];
    snprintf(name, sizeof name, "/wsviz-%ld-%llx", (long)getpid(),
             (unsigned long long)platform_nanoseconds());
    const int fd = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (fd >= 0)
        shm_unlink(name);
    return fd;
}

#endif

uint64_t platform_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

int platform_shared_memory(size_t size) {
    const int fd = nameless_memory();
    if (fd < 0 || ftruncate(fd, (off_t)size) == 0)
        return fd;
    const int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

void platform_wait(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0 && errno == EINTR)
        continue;
}

bool platform_wait_for(sem_t *semaphore, double seconds) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    const uint64_t nanoseconds =
        (uint64_t)deadline.tv_nsec + (seconds > 0 ? (uint64_t)(seconds * NS_PER_SECOND) : 0);
    deadline.tv_sec += (time_t)(nanoseconds / NS_PER_SECOND);
    deadline.tv_nsec = (long)(nanoseconds % NS_PER_SECOND);
    while (sem_timedwait(semaphore, &deadline) != 0) {
        if (errno != EINTR)
            return false;
    }
    return true;
}
