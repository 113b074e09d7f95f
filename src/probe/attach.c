/*
 * How a process comes to be the one that its viewer follows, and how it outlives that viewer.
 *
 * The offer in the link's socket carries the channels' memory, which has no name. Any process that
 * has the socket may look at it, and claim a channel as channel.h describes. One that gets none
 * unmaps the memory at once, and a forked copy loses it.
 */
#include "probe/probe.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static Probe process_probe;
static Channels *channels; /* mapped while this process has one of them */
static pthread_mutex_t attaching = PTHREAD_MUTEX_INITIALIZER;

bool probe_is_offered(Clock *clock) {
    Offer offer;
    const int memory = link_peek(&offer);
    if (memory < 0)
        return false;
    close(memory);
    *clock = offer.clock;
    return true;
}

static Channels *map_channels(const char *runtime) {
    Offer offer;
    const int fd = link_peek(&offer);
    if (fd < 0)
        return NULL;
    const bool fits = offer.magic == CHANNEL_MAGIC && offer.size == sizeof(Channels);
    Channels *memory =
        fits ? platform_map_shared((SharedMemory){fd, offer.segment}, sizeof(Channels)) : NULL;
    if (!memory)
        link_note_untraced(
            runtime, "%s",
            fits ? strerror(errno)
                 : "it is of another version of wsviz, or built for another C library");
    close(fd);
    return memory;
}

/* Another thread may be attaching at the moment of a fork(). */
static void free_lock(void) {
    pthread_mutex_init(&attaching, NULL);
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, free_lock);
}

/* The copy's threads may still write events, so they get blank memory to write them in. */
static void leave_after_fork(void) {
    Probe *probe = &process_probe;
    if (!probe->forked)
        (void)!mmap(channels, sizeof(Channels), PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    probe->channel->abandoned = probe->forked = true;
    pthread_mutex_init(&probe->lock, NULL);
}

static struct {
    pthread_t thread;
    sem_t dismissed;
} watcher;

static void *end_with_viewer(void *argument) {
    const Probe *probe = argument;
    pthread_mutex_lock(&probe->channel->viewer_lives);
    _exit(EXIT_FAILURE);
}

/* A thread that blocks with the turn stops all the others, and perhaps the one that it waits for.
 */
static void *end_when_blocked(void *argument) {
    enum { LOOKS = 20, LEAST_CPU_MS = 5 };
    const double between_looks = 0.1;
    Probe *probe = argument;
    for (unsigned idle_looks = 0; idle_looks < LOOKS;) {
        const uint64_t turns = probe->gate->turns;
        const clock_t used = clock();
        if (platform_wait_for(&watcher.dismissed, between_looks))
            return NULL;
        const bool blocked = probe->gate->jobs && !probe->stalled && probe->gate->turns == turns &&
                             clock() - used < LEAST_CPU_MS * (CLOCKS_PER_SEC / 1000);
        idle_looks = blocked ? idle_looks + 1 : 0;
    }
    probe_end(probe, EXIT_FAILURE,
              "a thread blocked outside libwsviz while it held the turn, so no other could move. "
              "Use --clock real for a program that locks, sleeps or waits");
}

static void start_watcher(Probe *probe, void *(*watch)(void *)) {
    sem_init(&watcher.dismissed, false, 0);
    if (platform_start_quiet_thread(&watcher.thread, watch, probe) != 0)
        probe_end(probe, EXIT_FAILURE, "cannot start a thread");
}

/* It must not outlive its code, which may be a plugin's. */
__attribute__((destructor)) static void dismiss_watcher(void) {
    if (process_probe.gate && !process_probe.forked && process_probe.channel->is_program) {
        sem_post(&watcher.dismissed);
        pthread_join(watcher.thread, NULL);
    }
}

static void use_channel(Channel *channel, const char *runtime) {
    static Gate gate;
    channel->writer = getpid();
    snprintf(channel->runtime, sizeof channel->runtime, "%s", runtime);
    const bool paced = channel->clock == CLOCK_PACED;
    if (paced) {
        gate_init(&gate, channel->seed, &channel->steering);
        platform_take_turns();
    } else if (!channel->is_program) {
        platform_can_fence_all(); /* registers, which takes milliseconds once threads exist */
    }
    probe_init(&process_probe, channel, paced ? &gate : NULL);
    pthread_atfork(NULL, NULL, leave_after_fork);
    if (paced || !channel->is_program)
        start_watcher(&process_probe, channel->is_program ? end_when_blocked : end_with_viewer);
}

/* Makes the claims of a process with or without a task. True if no other had made them first. */
static bool claim(const char *runtime, bool has_task) {
    if (!channels && !(channels = map_channels(runtime)))
        return false;
    const unsigned earlier =
        atomic_fetch_or(&channels->claims, CLAIM_FIRST_CHANNEL | (has_task ? CLAIM_FIRST_TASK : 0));
    const bool won = has_task ? !(earlier & CLAIM_FIRST_TASK) : !earlier;
    if (won && !process_probe.channel)
        use_channel(earlier ? &channels->second : &channels->first, runtime);
    const bool is_child = getppid() == channels->first.viewer;
    if (!process_probe.channel) {
        munmap(channels, sizeof(Channels));
        channels = NULL;
    }
    if (has_task && !won)
        link_note_untraced(runtime,
                           "wsviz follows only the first process and runtime to make a task");
    else if (has_task && !is_child)
        link_note("The tasks are those of %s, which the program started.", link_process_name());
    return won;
}

typedef enum { CLAIM_UNTRIED, CLAIM_WON, CLAIM_LOST } ClaimResult;

static Probe *claim_once(_Atomic ClaimResult *result, const char *runtime, bool has_task) {
    if (*result == CLAIM_UNTRIED && !process_probe.forked) {
        const int program_errno = errno;
        pthread_mutex_lock(&attaching);
        if (*result == CLAIM_UNTRIED)
            *result = claim(runtime, has_task) ? CLAIM_WON : CLAIM_LOST;
        pthread_mutex_unlock(&attaching);
        errno = program_errno;
    }
    return *result == CLAIM_WON && !process_probe.forked ? &process_probe : NULL;
}

Probe *probe_attach(const char *runtime) {
    static _Atomic ClaimResult result;
    static atomic_bool noted;
    if (process_probe.forked && !atomic_exchange(&noted, true))
        link_note_untraced(runtime, "it is a forked copy of a process that wsviz was following");
    return claim_once(&result, runtime, true);
}

Probe *probe_attach_early(const char *runtime) {
    static _Atomic ClaimResult result;
    return claim_once(&result, runtime, false);
}
