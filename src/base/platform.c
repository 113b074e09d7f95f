#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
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

/* ---- CPU quotas, as cgroups(7) describes them ---- */

typedef enum { CGROUP_V1, CGROUP_V2 } CgroupVersion;

/* A hierarchy of groups, as the file system shows it. A container may see only a part of one. */
typedef struct {
    CgroupVersion version;
    const char *top;    /* the highest group that it shows */
    const char *folder; /* of that group */
} CgroupMount;

/* Whether "cpu" is in a list such as "rw,cpu,cpuacct". It cuts the list up. */
static bool lists_cpu(char *list) {
    while (list) {
        if (strcmp(strsep(&list, ","), "cpu") == 0)
            return true;
    }
    return false;
}

/* In a mount's paths, a space or a backslash is written as a backslash and three octal digits. */
static char *unescape(char *path) {
    for (char *at = path; (at = strchr(at, '\\')) && strspn(at + 1, "01234567") >= 3; at++) {
        *at = (char)strtol((char[]){at[1], at[2], at[3], '\0'}, NULL, 8);
        memmove(at + 1, at + 4, strlen(at + 4) + 1);
    }
    return path;
}

/* False unless the mount can hold CPU quotas. The result points into the line, which has the form
 * "ID PARENT DEVICE TOP FOLDER ... - TYPE SOURCE OPTIONS". */
static bool parse_mount(char *line, CgroupMount *mount) {
    char *kind = strstr(line, " - cgroup");
    char *fields[5];
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        fields[i] = strsep(&line, " ");
    if (!kind || !line)
        return false;
    const bool is_v2 = kind[strlen(" - cgroup")] == '2';
    *mount = (CgroupMount){is_v2 ? CGROUP_V2 : CGROUP_V1, unescape(fields[3]), unescape(fields[4])};
    return is_v2 || lists_cpu(strrchr(kind, ' ') + 1);
}

/* The folder of this process's group, or NULL if the mount does not show it. The caller frees it.
 * Each line of `membership` is "ID:CONTROLLERS:GROUP", and v2's line names no controller. */
static char *group_folder(const char *membership, const CgroupMount *mount) {
    FILE *file = fopen(membership, "re");
    if (!file)
        return NULL;
    const size_t hidden = strcmp(mount->top, "/") == 0 ? 0 : strlen(mount->top);
    char *folder = NULL;
    char line[PATH_MAX];
    while (!folder && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group || !(mount->version == CGROUP_V2 ? !*controllers : lists_cpu(controllers)))
            continue;
        const bool is_shown =
            strncmp(group, mount->top, hidden) == 0 && (!group[hidden] || group[hidden] == '/');
        if (is_shown && asprintf(&folder, "%s%s", mount->folder, group + hidden) < 0)
            folder = NULL;
    }
    fclose(file);
    return folder;
}

/* The first two numbers in one of a group's files. One that is missing or is "max" reads as 0. */
typedef struct {
    long long first, second;
} Numbers;

static Numbers read_numbers(const char *folder, const char *file) {
    char path[PATH_MAX];
    char line[64];
    if (snprintf(path, sizeof path, "%s/%s", folder, file) >= PATH_MAX ||
        !read_line(path, "", line, sizeof line))
        return (Numbers){0};
    char *rest = NULL;
    const long long first = strtoll(line, &rest, 10);
    return (Numbers){first, strtoll(rest, NULL, 10)};
}

/* A group may run for `quota` microseconds in each `period`. In v1, no limit is written as -1. */
static unsigned within_group(unsigned cpus, const char *folder, CgroupVersion version) {
    const Numbers limit =
        read_numbers(folder, version == CGROUP_V2 ? "cpu.max" : "cpu.cfs_quota_us");
    const long long quota = limit.first;
    const long long period =
        version == CGROUP_V2 ? limit.second : read_numbers(folder, "cpu.cfs_period_us").first;
    const long long allowed = quota > 0 && period > 0 ? (quota - 1) / period + 1 : cpus;
    return allowed < cpus ? (unsigned)allowed : cpus;
}

/* The quota of each group above this process's own binds it too. */
static unsigned within_mount(unsigned cpus, const char *membership, const CgroupMount *mount) {
    char *folder = group_folder(membership, mount);
    if (!folder)
        return cpus;
    char *const below_top = folder + strlen(mount->folder);
    for (char *end = strchr(below_top, '\0'); end; end = strrchr(below_top, '/')) {
        *end = '\0';
        cpus = within_group(cpus, folder, mount->version);
    }
    free(folder);
    return cpus;
}

unsigned platform_within_quota(unsigned cpus, const char *membership, const char *mounts) {
    FILE *file = fopen(mounts, "re");
    if (!file)
        return cpus;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        CgroupMount mount;
        if (parse_mount(line, &mount))
            cpus = within_mount(cpus, membership, &mount);
    }
    free(line);
    fclose(file);
    return cpus;
}

/* ---- Linux's calls, and what stands in for them elsewhere ---- */

#if defined(__linux__) && !defined(WS_PORTABLE)

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>

enum { LARGE_PAGE = 2 << 20 };

unsigned platform_cpus(void) {
    cpu_set_t allowed;
    const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    const long cpus = known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return platform_within_quota((unsigned)cpus, "/proc/self/cgroup", "/proc/self/mountinfo");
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

size_t platform_stack_left(void) {
    static _Thread_local struct {
        void *lowest;
        size_t size;
    } stack;
    pthread_attr_t attributes;
    const int program_errno = errno;
    if (!stack.lowest && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack.lowest, &stack.size);
        pthread_attr_destroy(&attributes);
    }
    errno = program_errno;
    const size_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.lowest;
    return left < stack.size ? left : 0;
}

const char *platform_name(void) {
    return program_invocation_short_name;
}

void platform_rename(const char *name) {
    prctl(PR_SET_NAME, name);
}

static int close_and_fail(int fd) {
    close(fd);
    return -1;
}

/* A name that starts with a zero byte is in Linux's abstract namespace, and to bind to no name at
 * all is to ask for a free one there. */
int platform_listen(char name[SOCKET_NAME_SIZE]) {
    struct sockaddr_un address = {AF_UNIX};
    socklen_t size = sizeof address;
    const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof address.sun_family) != 0 ||
        listen(fd, SOMAXCONN) != 0 || getsockname(fd, (struct sockaddr *)&address, &size) != 0)
        return close_and_fail(fd);
    snprintf(name, SOCKET_NAME_SIZE, "%.*s", SOCKET_NAME_SIZE - 1, address.sun_path + 1);
    return fd;
}

int platform_connect(const char *name) {
    struct sockaddr_un address = {AF_UNIX};
    const size_t length = strnlen(name, SOCKET_NAME_SIZE);
    const size_t size = offsetof(struct sockaddr_un, sun_path) + 1 + length;
    memcpy(address.sun_path + 1, name, length);
    const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return fd >= 0 && connect(fd, (struct sockaddr *)&address, (socklen_t)size) == 0
               ? fd
               : close_and_fail(fd);
}

pid_t platform_peer(int socket) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.pid : 0;
}

void platform_adopt_orphans(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static pid_t parent_of(pid_t process) {
    char path[64];
    char line[64];
    snprintf(path, sizeof path, "/proc/%d/status", (int)process);
    return read_line(path, "PPid:", line, sizeof line)
               ? (pid_t)strtol(line + strlen("PPid:"), NULL, 10)
               : 0;
}

bool platform_is_descendant(pid_t process) {
    pid_t ancestor = parent_of(process);
    while (ancestor > 0 && ancestor != getpid()) {
        const pid_t next = parent_of(ancestor);
        const bool has_ended = !next && kill(ancestor, 0) != 0 && errno == ESRCH;
        ancestor = has_ended ? parent_of(process) : next; /* its children have a new parent now */
    }
    return ancestor > 0;
}

static int nameless_memory(void) {
    return memfd_create("wsviz", MFD_CLOEXEC);
}

/* Linux lets processes attach a segment that is marked for removal, until the last has left it. */
static void *share_segment(size_t size, SharedMemory *shared) {
    shared->segment = shmget(IPC_PRIVATE, size, SHM_NORESERVE | 0600);
    if (shared->segment < 0)
        return NULL;
    void *memory = platform_map_shared(*shared, size);
    shmctl(shared->segment, IPC_RMID, NULL);
    return memory;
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

void platform_expect_much(UNUSED void *memory, UNUSED size_t size) {}

size_t platform_stack_left(void) {
    return 0;
}

const char *platform_name(void) {
    return "a process";
}

void platform_rename(UNUSED const char *name) {}

int platform_listen(char name[SOCKET_NAME_SIZE]) {
    *name = '\0';
    return -1;
}

int platform_connect(UNUSED const char *name) {
    return -1;
}

pid_t platform_peer(UNUSED int socket) {
    return 0;
}

void platform_adopt_orphans(void) {}

bool platform_is_descendant(UNUSED pid_t process) {
    return false;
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

static void *share_segment(UNUSED size_t size, UNUSED SharedMemory *shared) {
    errno = EFBIG;
    return NULL;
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

void *platform_share(size_t size, SharedMemory *shared) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    const bool fits = size <= usual.rlim_max;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){usual.rlim_max, usual.rlim_max});
    *shared = (SharedMemory){platform_shared_memory(fits ? size : 0), NO_SEGMENT};
    setrlimit(RLIMIT_FSIZE, &usual);
    if (shared->fd < 0)
        return NULL;
    /* A program with a closed stream may get `fd` under that stream's number, for a moment. What it
     * prints then must land past the memory. */
    lseek(shared->fd, 0, SEEK_END);
    return fits ? platform_map_shared(*shared, size) : share_segment(size, shared);
}

/* In a container with segments of its own, the same number may be that of some other segment. */
static void *map_segment(int segment, size_t size) {
    struct shmid_ds facts;
    if (shmctl(segment, IPC_STAT, &facts) != 0)
        return MAP_FAILED;
    if (facts.shm_segsz == size)
        return shmat(segment, NULL, 0);
    errno = EINVAL;
    return MAP_FAILED;
}

void *platform_map_shared(SharedMemory shared, size_t size) {
    void *memory = shared.segment == NO_SEGMENT
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, shared.fd, 0)
                       : map_segment(shared.segment, size);
    return memory == MAP_FAILED ? NULL : memory;
}

void platform_init_shared_lock(pthread_mutex_t *lock) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

int platform_start_quiet_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    const int cause = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return cause;
}

void platform_give_back(void *memory, size_t size) {
    madvise(memory, size, MADV_DONTNEED);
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
