#include "trace/run.h"

#include "probe/link.h"
#include "trace/door.h"
#include "trace/mail.h"
#include "trace/merge.h"
#include "trace/names.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct Run {
    Channels *channels;
    Channel *channel; /* the one of those that is read */
    Merge *merge;
    Names names;
    Child child;
    Door door;
    bool is_program;
    int socket;
    int messages; /* a built-in run's standard error */
    Mail mail;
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
    platform_init_shared_lock(&channel->viewer_lives);
    pthread_mutex_lock(&channel->viewer_lives);
}

static bool offer_channel(Run *run, const Launch *launch, SharedMemory memory) {
    fill_channel(run->channel = &run->channels->first, launch);
    fill_channel(&run->channels->second, launch);
    run->merge = merge_new(run->channel, launch->clock);
    const Offer offer = {CHANNEL_MAGIC, sizeof(Channels), launch->clock, memory.segment};
    return open_pair(&run->socket, &run->child.socket) &&
           link_send(run->socket, &offer, sizeof offer, memory.fd);
}

/* Only a built-in run's first message is wanted, so it must never wait to write more. */
static int spawn(Run *run, Recipe recipe) {
    int *errors = &recipe.streams[STDERR_FILENO];
    struct stat file;
    if (fstat(run->child.socket, &file) != 0 ||
        (!run->is_program &&
         (!open_pair(&run->messages, errors) || fcntl(*errors, F_SETFL, O_NONBLOCK) != 0)))
        return errno;
    if (run->is_program)
        door_open(&run->door, run->child.socket);
    char *variable = formatted(LINK_VARIABLE "=%d %llu %d %s", run->child.socket,
                               (unsigned long long)file.st_ino, (int)getpid(), run->door.name);
    const int cause = child_start(&run->child, &recipe, variable);
    free(variable);
    if (!run->is_program)
        close(*errors);
    return cause;
}

static void leave_channel(Channel *channel) {
    channel->abandoned = true;
    pthread_mutex_unlock(&channel->viewer_lives);
}

static void run_free(Run *run) {
    door_close(&run->door);
    if (run->channels) {
        leave_channel(&run->channels->first);
        leave_channel(&run->channels->second);
        munmap(run->channels, sizeof(Channels));
        /* Takes the offer back, or a process that lingers would keep all that memory alive. */
        recv(run->child.socket, &(Offer){0}, sizeof(Offer), MSG_DONTWAIT);
    }
    names_free(&run->names);
    close(run->child.socket);
    close(run->socket);
    close(run->messages);
    merge_free(run->merge);
    free(run);
}

Run *run_start(const Launch *launch, Problem *problem) {
    Run *run = allocate(1, sizeof *run);
    run->is_program = run->child.is_program = launch->is_program;
    run->socket = run->messages = run->child.socket = -1;
    SharedMemory memory;
    run->channels = platform_share(sizeof(Channels), &memory);
    const bool offered = run->channels && offer_channel(run, launch, memory);
    const int cause = offered ? spawn(run, launch->recipe) : errno;
    close(memory.fd);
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

void run_stop_listening(Run *run, const char *why) {
    run->channel->abandoned = true;
    if (!*run->deafness)
        snprintf(run->deafness, sizeof run->deafness, "%s", why);
}

/* An abandoned run overwrites its rings, so what was just read may be anything. */
static size_t merge_some(Run *run, Event *events, size_t most) {
    const size_t count = *run->deafness ? 0 : merge_read(run->merge, events, most);
    if (run->channel->abandoned)
        run_stop_listening(run, "it has more threads than wsviz can follow");
    else if (merge_damaged(run->merge))
        run_stop_listening(run, "the run overwrote its own events");
    else
        return count;
    return 0;
}

/* The run can scribble on the channel, so the site is checked and the path is copied. */
static void name_site(Run *run, Site site, char text[TEXT_SIZE]) {
    if (!site.binary || site.binary > MAX_BINARIES)
        return;
    char *path = checked(strndup(run->channel->binaries[site.binary - 1], PATH_SIZE));
    if (!names_look_up(&run->names, path, site, text))
        notes_add(&run->mail.notes,
                  "Build the program with -g, and its tasks will have better names.");
    free(path);
}

static void read_texts(Run *run, Texts *texts) {
    const uint32_t known = atomic_load(&run->channel->text_count);
    while (texts->count < known && texts->count < MAX_TEXTS) {
        char text[TEXT_SIZE] = "";
        memcpy(text, run->channel->texts[texts->count], TEXT_SIZE - 1);
        name_site(run, run->channel->sites[texts->count], text);
        texts_add(texts, text, TEXT_SIZE - 1);
        run->channel->texts_read = texts->count;
    }
}

size_t run_read(Run *run, Event *events, size_t most, Texts *texts) {
    if (run->should_rest) {
        run->should_rest = false;
        mail_read(&run->mail, run->socket); /* or an old ring of the bell would end the rest */
        if (!run->child.ended)
            return 0;
    }
    size_t count = merge_some(run, events, most);
    if (!count) {
        /* The child may write its last events just before it goes, so look again afterwards. */
        mail_read(&run->mail, run->socket);
        const bool ended = run->child.ended;
        if (ended)
            mail_read(&run->mail, run->socket);
        count = merge_some(run, events, most);
        run->over =
            !count && !run_is_displaced(run) && (ended || (!run->is_program && *run->deafness));
    }
    run->should_rest = count && merge_has_caught_up(run->merge);
    read_texts(run, texts);
    return count;
}

bool run_is_undecided(const Run *run) {
    return !(run->channels->claims & CLAIM_FIRST_TASK) || run_is_displaced(run);
}

bool run_is_displaced(const Run *run) {
    const Channel *second = &run->channels->second;
    return run->channel != second && second->text_count && !second->abandoned;
}

void run_follow_other(Run *run) {
    run->channel->abandoned = true;
    run->channel = &run->channels->second;
    *run->deafness = '\0';
    names_free(&run->names);
    merge_restart(run->merge, run->channel);
}

void run_ignore_other(Run *run, const char *why) {
    run->channels->second.abandoned = true;
    notes_add(&run->mail.notes, why);
    run->mail.explained = true;
}

Identity run_identity(const Run *run) {
    Identity identity = {.scheduler =
                             (Scheduler)((unsigned)run->channel->scheduler % SCHEDULER_COUNT)};
    memcpy(identity.runtime, run->channel->runtime, sizeof identity.runtime - 1);
    return identity;
}

static void add_all(Notes *notes, const Notes *more) {
    for (unsigned i = 0; i < more->count; i++)
        notes_add(notes, more->items[i]);
}

void run_take_notes(const Run *run, Notes *notes) {
    add_all(notes, &run->mail.notes);
    if (!run->over || !child_left_orphans(&run->child))
        return;
    if (run_is_undecided(run) || platform_is_descendant(run->channel->writer))
        notes_add(notes, "The program left processes running when it ended, and wsviz did not see "
                         "what they did after that.");
}

bool run_explain_no_task(const Run *run, Notes *notes) {
    if (!run->mail.explained)
        add_all(notes, &run->mail.if_no_task);
    return run->mail.explained || run->mail.if_no_task.count;
}

int run_bell(Run *run) {
    atomic_store(&run->channel->viewer_waits, true);
    return run->socket;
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
    const pid_t writer = run->channel->writer;
    if (!run->child.ended && platform_is_descendant(writer)) /* perhaps behind a launcher */
        kill(writer, SIGKILL);
    child_finish(&run->child);
    Outcome outcome = run->channel->outcome;
    outcome.text[TEXT_SIZE - 1] = '\0';
    outcome.unit_costs = run->channel->unit_costs;
    outcome.exit_status = child_exit_status(&run->child);
    const char *who = run->is_program ? "the program" : "the run";
    if (run->is_program)
        outcome.elapsed = run->child.lifetime;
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
