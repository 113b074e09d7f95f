/*
 * How a process finds its viewer, and outlives it.
 *
 * The viewer leaves one message in a socket that its child inherits, with the channel's memory
 * attached. The first process to read it has the channel. No other can get at that memory, which
 * has no name, and a forked copy loses it. Any process may send notes back on the socket.
 */
#include "probe/probe.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static Probe process_probe;

/* A program may close its descriptors, and reuse their numbers. So the variable also says which
 * socket it means. -1 if that is not here. */
static int viewer_socket(void) {
    const char *names = getenv(CHANNEL_VARIABLE);
    char *rest = NULL;
    const int fd = names ? (int)strtol(names, &rest, 10) : -1;
    struct stat file;
    return fd >= 0 && fstat(fd, &file) == 0 && S_ISSOCK(file.st_mode) &&
                   file.st_ino == strtoull(rest, NULL, 10)
               ? fd
               : -1;
}

void probe_note(const char *format, ...) {
    char line[TEXT_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line - 1, format, values);
    va_end(values);
    const size_t length = strcspn(line, "\n");
    line[length] = '\n';
    send(viewer_socket(), line, length + 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

void probe_note_untraced(const char *runtime) {
    probe_note("%s also used %s, untraced: wsviz follows only the first runtime to start.",
               platform_name(), runtime);
}

bool probe_is_offered(Clock *clock) {
    Offer offer;
    const int socket = viewer_socket();
    if (socket < 0 || recv(socket, &offer, sizeof offer, MSG_DONTWAIT | MSG_PEEK) != sizeof offer)
        return false;
    *clock = offer.clock;
    return true;
}

static Channel *take_offer(int socket, const char *runtime) {
    Offer offer = {0};
    Envelope envelope;
    struct msghdr message = offer_message(&offer, &envelope);
    if (recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) <= 0 ||
        !CMSG_FIRSTHDR(&message)) {
        probe_note_untraced(runtime);
        return NULL;
    }
    int fd;
    memcpy(&fd, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof fd);
    const bool fits = offer.magic == CHANNEL_MAGIC && offer.size == sizeof(Channel);
    void *memory =
        fits ? mmap(NULL, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) : MAP_FAILED;
    if (memory == MAP_FAILED)
        probe_note("%s ran untraced: %s.", platform_name(),
                   fits ? strerror(errno) : "its libwsviz is of another version");
    close(fd);
    return memory == MAP_FAILED ? NULL : memory;
}

/* The copy's threads may still write events, so they get blank memory to write them in. */
static void leave_after_fork(void) {
    Probe *probe = &process_probe;
    if (!probe->forked)
        (void)!mmap(probe->channel, sizeof(Channel), PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    probe->channel->unheard = probe->forked = true;
    pthread_mutex_init(&probe->lock, NULL);
}

void probe_end(Probe *probe, int status, const char *why) {
    probe->channel->outcome.status = STATUS_FAILED;
    snprintf(probe->channel->outcome.text, TEXT_SIZE, "%s", why);
    if (ftrylockfile(stdout) == 0)
        fflush(stdout);
    _exit(status);
}

static void *end_with_viewer(void *argument) {
    const Probe *probe = argument;
    pthread_mutex_lock(&probe->channel->viewer_lives);
    _exit(EXIT_FAILURE);
}

/* A thread that blocks with the turn stops all the others, and perhaps the one that it waits for.
 */
static void *end_when_blocked(void *argument) {
    enum { LOOKS = 20, BETWEEN_LOOKS_MS = 100, LEAST_CPU_MS = 5 };
    Probe *probe = argument;
    for (unsigned idle_looks = 0; idle_looks < LOOKS;) {
        const uint64_t turns = probe->gate->turns;
        const clock_t used = clock();
        nanosleep(&(struct timespec){0, BETWEEN_LOOKS_MS * NS_PER_MS}, NULL);
        const bool blocked = probe->gate->jobs && !probe->stalled && probe->gate->turns == turns &&
                             clock() - used < LEAST_CPU_MS * (CLOCKS_PER_SEC / 1000);
        idle_looks = blocked ? idle_looks + 1 : 0;
    }
    probe_end(probe, EXIT_FAILURE,
              "a thread blocked outside libwsviz while it held the turn, so no other could move. "
              "Use --clock real for a program that locks, sleeps or waits");
}

static void start_watcher(Probe *probe, void *(*watch)(void *)) {
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    pthread_t watcher;
    const int cause = pthread_create(&watcher, NULL, watch, probe);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (cause)
        probe_end(probe, EXIT_FAILURE, "cannot start a thread");
    pthread_detach(watcher);
}

static void attach(const char *runtime) {
    static Gate gate;
    const int socket = viewer_socket();
    Channel *channel = socket < 0 ? NULL : take_offer(socket, runtime);
    if (!channel)
        return;
    snprintf(channel->runtime, sizeof channel->runtime, "%s", runtime);
    if (channel->is_program && getppid() != channel->viewer)
        probe_note("The tasks are those of %s, which the program started.", platform_name());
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

Probe *probe_attach(const char *runtime) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static atomic_bool tried;
    if (!tried) {
        pthread_mutex_lock(&lock);
        if (!tried)
            attach(runtime);
        tried = true;
        pthread_mutex_unlock(&lock);
    }
    if (process_probe.forked)
        probe_note("A forked copy of %s also used %s, untraced.", platform_name(), runtime);
    return process_probe.channel && !process_probe.forked ? &process_probe : NULL;
}
