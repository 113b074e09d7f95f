#include "trace/run.h"

#include "probe/platform.h"
#include "trace/merge.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct Run {
    Channel *channel;
    Merge *merge;
    pid_t child;
    int socket;
    int messages; /* the child's standard error */
    bool gone;    /* its end of the socket has closed */
    bool over;
};

/* The child's descriptors. */
typedef struct {
    int memory, socket, messages;
} Ends;

static int spawn(Run *run, char *const *arguments, Ends ends) {
    char names[32];
    snprintf(names, sizeof names, "%d %d", ends.memory, ends.socket);
    setenv(CHANNEL_VARIABLE, names, true);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends.memory, ends.memory); /* keeps them open */
    posix_spawn_file_actions_adddup2(&files, ends.socket, ends.socket);
    posix_spawn_file_actions_adddup2(&files, ends.messages, STDERR_FILENO);

    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    const int cause =
        posix_spawnp(&run->child, arguments[0], &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    unsetenv(CHANNEL_VARIABLE);
    return cause;
}

static bool open_pair(int *ours, int *theirs) {
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        return false;
    *ours = pair[0];
    *theirs = pair[1];
    return true;
}

static bool open_channel(Run *run, Ends *ends) {
    ends->memory = platform_shared_memory(sizeof(Channel));
    if (ends->memory < 0)
        return false;
    void *memory = mmap(NULL, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, ends->memory, 0);
    if (memory == MAP_FAILED)
        return false;
    run->channel = memory;
    /* Only the first message is wanted, so the child must never wait to write more. */
    return open_pair(&run->socket, &ends->socket) && open_pair(&run->messages, &ends->messages) &&
           fcntl(ends->messages, F_SETFL, O_NONBLOCK) == 0;
}

static void run_free(Run *run) {
    if (run->channel)
        munmap(run->channel, sizeof(Channel));
    close(run->socket);
    close(run->messages);
    merge_free(run->merge);
    free(run);
}

Run *run_start(const Launch *launch, Problem *problem) {
    Run *run = allocate(1, sizeof *run);
    run->socket = run->messages = -1;
    Ends ends = {-1, -1, -1};
    bool started = open_channel(run, &ends);
    if (started) {
        run->channel->magic = CHANNEL_MAGIC;
        run->channel->clock = launch->clock;
        run->channel->seed = launch->seed;
        run->channel->traced = launch->traced;
        run->channel->steering.count = launch->steering->count;
        memcpy(run->channel->steering.choices, launch->steering->choices,
               launch->steering->count * sizeof(Choice));
        run->merge = merge_new(run->channel, launch->clock);
        const int cause = spawn(run, launch->arguments, ends);
        started = !cause ||
                  complain(problem, "cannot start %s: %s", launch->arguments[0], strerror(cause));
    } else {
        complain(problem, "cannot share memory with the run: %s", strerror(errno));
    }
    close(ends.memory);
    close(ends.socket);
    close(ends.messages);
    if (started)
        return run;
    run_free(run);
    return NULL;
}

static bool socket_closed(int socket) {
    char rings[64];
    const ssize_t got = recv(socket, rings, sizeof rings, MSG_DONTWAIT);
    return got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR);
}

size_t run_read(Run *run, Event *events, size_t most, Texts *texts) {
    size_t count = merge_read(run->merge, events, most);
    if (!count) {
        /* The child may write its last events just before it goes, so look again afterwards. */
        run->gone = run->gone || socket_closed(run->socket);
        count = merge_read(run->merge, events, most);
        run->over = !count && (run->gone || merge_damaged(run->merge));
    }
    const uint32_t known = atomic_load(&run->channel->text_count);
    while (texts->count < known && texts->count < MAX_TEXTS)
        texts_add(texts, run->channel->texts[texts->count], TEXT_SIZE - 1);
    return count;
}

int run_bell(Run *run) {
    atomic_store(&run->channel->viewer_waits, true);
    return run->socket;
}

bool run_is_over(const Run *run) {
    return run->over;
}

static Outcome unfinished(Status status, const char *text) {
    Outcome outcome = {.status = status};
    snprintf(outcome.text, sizeof outcome.text, "%s", text);
    return outcome;
}

/* Why the child ended with no outcome: in its own words, if it left any. */
static Outcome death(const Run *run, int status) {
    char words[TEXT_SIZE] = "";
    recv(run->messages, words, sizeof words - 1, MSG_DONTWAIT);
    words[strcspn(words, "\n")] = '\0';
    if (*words)
        return unfinished(STATUS_FAILED, words);
    if (WIFSIGNALED(status))
        snprintf(words, sizeof words, "the run was ended by a signal: %s",
                 strsignal(WTERMSIG(status)));
    else
        snprintf(words, sizeof words, "the run ended early, with status %d", WEXITSTATUS(status));
    return unfinished(STATUS_INCOMPLETE, words);
}

Outcome run_finish(Run *run) {
    if (!run->gone)
        kill(run->child, SIGKILL);
    int status = 0;
    while (waitpid(run->child, &status, 0) < 0 && errno == EINTR)
        continue;

    Outcome outcome = run->channel->outcome;
    outcome.text[TEXT_SIZE - 1] = '\0';
    if (merge_damaged(run->merge) || (unsigned)outcome.status >= STATUS_COUNT)
        outcome = unfinished(STATUS_INCOMPLETE, "the run overwrote its own events");
    else if (!run->over)
        outcome = unfinished(STATUS_INCOMPLETE, "the run was stopped before its end");
    else if (outcome.status == STATUS_INCOMPLETE)
        outcome = death(run, status);
    else if (merge_holds_back(run->merge))
        outcome = unfinished(STATUS_INCOMPLETE, "some events name causes that never came");
    run_free(run);
    return outcome;
}
