#include "trace/run.h"

#include "probe/platform.h"
#include "trace/merge.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 1000, LOWEST_SOCKET = 100 /* above those that shell scripts use */ };

struct Run {
    Channel *channel;
    Merge *merge;
    Child child;
    bool is_program;
    uint64_t started;
    int socket;
    int messages;         /* a built-in run's standard error */
    char line[TEXT_SIZE]; /* of a note, so far */
    size_t line_size;
    Notes notes;
    bool hung_up; /* nobody has the socket's other end */
    bool should_rest;
    bool over, interrupted;
    char deafness[TEXT_SIZE]; /* why it stopped listening, if it did */
};

/* ---- Starting ---- */

static bool open_pair(int *ours, int *theirs) {
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        return false;
    *ours = pair[0];
    *theirs = fcntl(pair[1], F_DUPFD_CLOEXEC, LOWEST_SOCKET);
    if (*theirs < 0)
        *theirs = pair[1];
    else
        close(pair[1]);
    return true;
}

static void fill_channel(Channel *channel, const Launch *launch) {
    channel->clock = launch->clock;
    channel->seed = launch->seed;
    channel->traced = launch->traced;
    channel->is_program = launch->is_program;
    channel->workers = launch->workers;
    channel->viewer = getpid();
    channel->steering.count = launch->steering->count;
    memcpy(channel->steering.choices, launch->steering->choices,
           launch->steering->count * sizeof(Choice));
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&channel->viewer_lives, &attributes);
    pthread_mutexattr_destroy(&attributes);
    pthread_mutex_lock(&channel->viewer_lives);
}

static bool offer_channel(Run *run, const Launch *launch, int memory) {
    void *mapped = mmap(NULL, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    if (mapped == MAP_FAILED)
        return false;
    fill_channel(run->channel = mapped, launch);
    run->merge = merge_new(run->channel, launch->clock);
    Offer offer;
    memset(&offer, 0, sizeof offer); /* padding too */
    offer.magic = CHANNEL_MAGIC;
    offer.size = sizeof(Channel);
    offer.clock = launch->clock;
    Envelope envelope;
    const struct msghdr message = offer_message(&offer, &envelope);
    struct cmsghdr *header = checked(CMSG_FIRSTHDR(&message));
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof memory), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &memory, sizeof memory);
    return sendmsg(run->socket, &message, 0) == sizeof offer;
}

/* Only a built-in run's first message is wanted, so it must never wait to write more. */
static int spawn(Run *run, Recipe recipe, int socket) {
    int *errors = &recipe.streams[STDERR_FILENO];
    struct stat file;
    if (fstat(socket, &file) != 0 ||
        (!run->is_program &&
         (!open_pair(&run->messages, errors) || fcntl(*errors, F_SETFL, O_NONBLOCK) != 0)))
        return errno;
    char variable[64];
    snprintf(variable, sizeof variable, CHANNEL_VARIABLE "=%d %llu", socket,
             (unsigned long long)file.st_ino);
    run->started = platform_nanoseconds();
    const int cause = child_start(&run->child, &recipe, variable, socket);
    if (!run->is_program)
        close(*errors);
    return cause;
}

static void run_free(Run *run) {
    if (run->channel) {
        run->channel->unheard = true;
        pthread_mutex_unlock(&run->channel->viewer_lives);
        munmap(run->channel, sizeof(Channel));
    }
    close(run->socket);
    close(run->messages);
    merge_free(run->merge);
    free(run);
}

Run *run_start(const Launch *launch, Problem *problem) {
    Run *run = allocate(1, sizeof *run);
    run->is_program = launch->is_program;
    run->socket = run->messages = -1;
    int socket = -1;
    const int memory = platform_shared_memory(sizeof(Channel));
    const bool offered =
        memory >= 0 && open_pair(&run->socket, &socket) && offer_channel(run, launch, memory);
    const int cause = offered ? spawn(run, launch->recipe, socket) : errno;
    close(memory);
    close(socket);
    if (offered && !cause)
        return run;
    if (offered)
        complain(problem, "cannot start %s: %s", launch->recipe.arguments[0], strerror(cause));
    else
        complain(problem, "cannot share memory with the run: %s", strerror(cause));
    run_free(run);
    errno = offered ? cause : 0;
    return NULL;
}

/* ---- Listening ---- */

/* The socket carries lines: notes, and empty ones that ring the bell. */
static void read_socket(Run *run) {
    char bytes[4096];
    const ssize_t got = recv(run->socket, bytes, sizeof bytes, MSG_DONTWAIT);
    run->hung_up = got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR);
    for (ssize_t i = 0; i < got; i++) {
        if (bytes[i] == '\n') {
            run->line[run->line_size] = '\0';
            run->line_size = 0;
            notes_add(&run->notes, run->line);
        } else if (run->line_size + 1 < sizeof run->line) {
            run->line[run->line_size++] = bytes[i];
        }
    }
}

void run_stop_listening(Run *run, const char *why) {
    run->channel->unheard = true;
    if (!*run->deafness)
        snprintf(run->deafness, sizeof run->deafness, "%s", why);
}

/* A run that goes unheard overwrites its rings, so what was just read may be anything. */
static size_t merge_some(Run *run, Event *events, size_t most) {
    const size_t count = *run->deafness ? 0 : merge_read(run->merge, events, most);
    if (run->channel->unheard)
        run_stop_listening(run, "it has more threads than wsviz can follow");
    else if (merge_damaged(run->merge))
        run_stop_listening(run, "the run overwrote its own events");
    else
        return count;
    return 0;
}

size_t run_read(Run *run, Event *events, size_t most, Texts *texts) {
    if (run->should_rest) {
        run->should_rest = false;
        read_socket(run); /* or an old ring of the bell would end the rest */
        if (!run->hung_up || run->is_program)
            return 0;
    }
    size_t count = merge_some(run, events, most);
    if (!count) {
        /* The child may write its last events just before it goes, so look again afterwards. */
        const bool ended = run->is_program && child_has_ended(&run->child);
        read_socket(run);
        count = merge_some(run, events, most);
        run->over = !count && (run->is_program ? ended : run->hung_up || *run->deafness);
    }
    run->should_rest = count && merge_has_caught_up(run->merge);
    const uint32_t known = atomic_load(&run->channel->text_count);
    while (texts->count < known && texts->count < MAX_TEXTS)
        texts_add(texts, run->channel->texts[texts->count], TEXT_SIZE - 1);
    return count;
}

Identity run_identity(const Run *run) {
    Identity identity = {.scheduler =
                             (Scheduler)((unsigned)run->channel->scheduler % SCHEDULER_COUNT)};
    memcpy(identity.runtime, run->channel->runtime, sizeof identity.runtime - 1);
    return identity;
}

void run_take_notes(Run *run, Notes *notes) {
    for (unsigned i = 0; i < run->notes.count; i++)
        notes_add(notes, run->notes.items[i]);
    run->notes.count = 0;
}

int run_bell(Run *run) {
    atomic_store(&run->channel->viewer_waits, true);
    return run->hung_up ? -1 : run->socket;
}

void run_interrupt(Run *run, int number) {
    run->interrupted = true;
    child_signal(&run->child, number);
}

bool run_is_over(const Run *run) {
    return run->over;
}

/* ---- How it ended ---- */

static void conclude(Outcome *outcome, Status status, const char *text, const char *more) {
    outcome->status = status;
    snprintf(outcome->text, sizeof outcome->text, "%.100s%.150s", text, more);
}

static void tell_exit(const Child *child, Status if_unwell, const char *who, Outcome *outcome) {
    char words[TEXT_SIZE];
    if (WIFSIGNALED(child->status))
        snprintf(words, sizeof words, " was ended by a signal: %s",
                 strsignal(WTERMSIG(child->status)));
    else
        snprintf(words, sizeof words, " exited with status %d", WEXITSTATUS(child->status));
    conclude(outcome, if_unwell, who, words);
}

/* Why a built-in run ended with no outcome: in its own words, if it left any. */
static void tell_death(const Run *run, Outcome *outcome) {
    memset(outcome->text, 0, sizeof outcome->text);
    recv(run->messages, outcome->text, sizeof outcome->text - 1, MSG_DONTWAIT);
    outcome->text[strcspn(outcome->text, "\n")] = '\0';
    outcome->status = STATUS_FAILED;
    if (!*outcome->text)
        tell_exit(&run->child, STATUS_INCOMPLETE, "the run", outcome);
}

Outcome run_finish(Run *run) {
    child_stop(&run->child, run->is_program ? PATIENCE_MS : 0);
    Outcome outcome = run->channel->outcome;
    outcome.text[TEXT_SIZE - 1] = '\0';
    outcome.unit_costs = run->channel->unit_costs;
    outcome.exit_status = child_exit_status(&run->child);
    const char *who = run->is_program ? "the program" : "the run";
    if (run->is_program)
        outcome.elapsed = platform_nanoseconds() - run->started;
    if ((unsigned)outcome.status >= STATUS_COUNT)
        run_stop_listening(run, "the run overwrote its own outcome");

    if (*run->deafness)
        conclude(&outcome, STATUS_INCOMPLETE, "tracing stopped early: ", run->deafness);
    else if (!run->over)
        conclude(&outcome, STATUS_INCOMPLETE, who, " was stopped before its end");
    else if (outcome.status == STATUS_INCOMPLETE && !run->is_program)
        tell_death(run, &outcome);
    else if (outcome.status == STATUS_INCOMPLETE && outcome.exit_status)
        tell_exit(&run->child, run->interrupted ? STATUS_INCOMPLETE : STATUS_FAILED, who, &outcome);
    else if (outcome.status == STATUS_INCOMPLETE)
        conclude(&outcome, STATUS_OK, "exit status 0", "");
    else if (!run->is_program && merge_holds_back(run->merge))
        conclude(&outcome, STATUS_INCOMPLETE, "some events name causes that never came", "");
    run_free(run);
    return outcome;
}
