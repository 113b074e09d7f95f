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

typedef struct Run Run;

/* How a built-in workload and a user's program differ. */
typedef struct {
    const char *name;                      /* for messages */
    int (*spawn)(Run *run, Recipe recipe); /* returns 0 or an errno */
    void (*conclude)(Run *run, Outcome *outcome, bool had_tasks);
    bool chooses_scheduler;
    bool outlives_tracing; /* it is never ended for the viewer's own troubles */
} Kind;

struct Run {
    Source source; /* its `wakeup` is the viewer's end of the socket that probe/link.h describes */
    const Kind *kind;
    const char *if_no_task;
    Channels *channels;
    Channel *channel; /* the one of those that is read */
    Merge *merge;
    Names names;
    Child child;
    Door door;
    int messages; /* a built-in run's standard error */
    Mail mail;
    bool is_identified, should_rest, interrupted;
    char why_rejected[TEXT_SIZE]; /* empty while its events are wanted */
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

static void fill_channel(Channel *channel, const Heading *heading) {
    const bool needs_workers = !heading->workers && heading->clock == CLOCK_PACED;
    channel->clock = heading->clock;
    channel->seed = heading->seed;
    channel->traced = heading->traced;
    channel->is_program = heading->is_program;
    channel->workers = needs_workers ? PACED_WORKERS : heading->workers;
    channel->viewer = getpid();
    channel->steering.count = heading->steering.count;
    memcpy(channel->steering.choices, heading->steering.choices,
           heading->steering.count * sizeof(Choice));
    platform_init_shared_lock(&channel->viewer_lives);
    pthread_mutex_lock(&channel->viewer_lives);
}

static bool offer_channel(Run *run, const Heading *heading, SharedMemory memory) {
    fill_channel(run->channel = &run->channels->first, heading);
    fill_channel(&run->channels->second, heading);
    run->merge = merge_new(run->channel, heading->clock);
    const Offer offer = {CHANNEL_MAGIC, sizeof(Channels), heading->clock, memory.segment};
    return open_pair(&run->source.wakeup, &run->child.socket) &&
           link_send(run->source.wakeup, &offer, sizeof offer, memory.fd);
}

static int spawn(Run *run, const Recipe *recipe) {
    struct stat file;
    if (fstat(run->child.socket, &file) != 0)
        return errno;
    char *variable = formatted(LINK_VARIABLE "=%d %llu %d %s", run->child.socket,
                               (unsigned long long)file.st_ino, (int)getpid(), run->door.name);
    const int cause = child_start(&run->child, recipe, variable);
    free(variable);
    return cause;
}

/* Only the first line of its standard error is ever read, so it must never wait to write more. */
static int spawn_workload(Run *run, Recipe recipe) {
    int *errors = &recipe.streams[STDERR_FILENO];
    const bool opened =
        open_pair(&run->messages, errors) && fcntl(*errors, F_SETFL, O_NONBLOCK) == 0;
    const int cause = opened ? spawn(run, &recipe) : errno;
    close(*errors);
    return cause;
}

static int spawn_program(Run *run, Recipe recipe) {
    door_open(&run->door, run->child.socket);
    recipe.adopted = true;
    return spawn(run, &recipe);
}

static void run_free(Run *run) {
    door_close(&run->door);
    if (run->channels) {
        run->channels->first.abandoned = run->channels->second.abandoned = true;
        pthread_mutex_unlock(&run->channels->first.viewer_lives);
        pthread_mutex_unlock(&run->channels->second.viewer_lives);
        munmap(run->channels, sizeof(Channels));
        /* Takes the offer back, or a process that lingers would keep all that memory alive. */
        recv(run->child.socket, &(Offer){0}, sizeof(Offer), MSG_DONTWAIT);
    }
    names_free(&run->names);
    close(run->child.socket);
    close(run->source.wakeup);
    close(run->messages);
    merge_free(run->merge);
    free(run);
}

/* ---- Reading ---- */

/* A program carries on untraced. */
static void reject(Source *source, const char *why) {
    Run *run = (Run *)source;
    run->channel->abandoned = true;
    if (!*run->why_rejected)
        snprintf(run->why_rejected, sizeof run->why_rejected, "%s", why);
}

/* A run that has given up on the viewer overwrites its rings, so the events that were just read may
 * be anything, and are dropped. */
static size_t merge_some(Run *run, Event *events, size_t most) {
    const size_t count = *run->why_rejected ? 0 : merge_read(run->merge, events, most);
    if (run->channel->abandoned)
        reject(&run->source, "it has more threads than wsviz can follow");
    else if (merge_damaged(run->merge))
        reject(&run->source, "the run overwrote its own events");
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

static void read_texts(Run *run) {
    Texts *texts = run->source.texts;
    const uint32_t known = atomic_load(&run->channel->text_count);
    while (texts->count < known && texts->count < MAX_TEXTS) {
        char text[TEXT_SIZE] = "";
        memcpy(text, run->channel->texts[texts->count], TEXT_SIZE - 1);
        name_site(run, run->channel->sites[texts->count], text);
        texts_add(texts, text, TEXT_SIZE - 1);
        run->channel->texts_read = texts->count;
    }
}

/* Whether another of a program's processes has made a task first. See Channels. */
static bool is_displaced(const Run *run) {
    const Channel *second = &run->channels->second;
    return run->channel != second && second->text_count && !second->abandoned;
}

static bool may_be_displaced(const Run *run) {
    return !(run->channels->claims & CLAIM_FIRST_TASK) || is_displaced(run);
}

/* A process says what it is just before its first event. */
static void identify(Run *run) {
    Heading *heading = run->source.heading;
    run->is_identified = true;
    memcpy(heading->runtime, run->channel->runtime, sizeof heading->runtime - 1);
    if (run->kind->chooses_scheduler)
        heading->scheduler = (Scheduler)((unsigned)run->channel->scheduler % SCHEDULER_COUNT);
}

static void add_notes(Run *run, const Notes *notes) {
    for (unsigned i = 0; i < notes->count; i++)
        notes_add(run->source.notes, notes->items[i]);
}

/* After the merge has caught up, the reader rests once, so that the rings can fill undisturbed. */
static size_t read_or_rest(Run *run, Event *events, size_t most) {
    if (run->should_rest) {
        run->should_rest = false;
        mail_read(&run->mail, run->source.wakeup); /* or an old wake-up would end the rest */
        if (!run->child.ended)
            return 0;
    }
    size_t count = merge_some(run, events, most);
    if (!count) {
        /* The child may write its last events just before it goes, so look again afterwards. */
        mail_read(&run->mail, run->source.wakeup);
        const bool ended = run->child.ended;
        if (ended)
            mail_read(&run->mail, run->source.wakeup);
        count = merge_some(run, events, most);
        const bool is_useless = *run->why_rejected && !run->kind->outlives_tracing;
        run->source.is_over = !count && !is_displaced(run) && (ended || is_useless);
    }
    run->should_rest = count && merge_has_caught_up(run->merge);
    read_texts(run);
    return count;
}

static size_t read_events(Source *source, Event *events, size_t most) {
    Run *run = (Run *)source;
    source->asks_to_start_over = is_displaced(run);
    const size_t count = source->asks_to_start_over ? 0 : read_or_rest(run, events, most);
    if (!count) {
        add_notes(run, &run->mail.notes);
        atomic_store(&run->channel->viewer_waits, true);
    } else if (!run->is_identified) {
        identify(run);
    }
    source->is_provisional = may_be_displaced(run);
    return count;
}

static void start_over(Source *source, bool agreed) {
    Run *run = (Run *)source;
    (agreed ? run->channel : &run->channels->second)->abandoned = true;
    if (!agreed) {
        notes_add(&run->mail.notes, "The tasks ran untraced: a stream cannot take back what it has "
                                    "recorded of an earlier process. Record to a regular file.");
        run->mail.explained = true;
        return;
    }
    run->channel = &run->channels->second;
    run->is_identified = false;
    *run->why_rejected = '\0';
    names_free(&run->names);
    merge_restart(run->merge, run->channel);
}

static void interrupt(Source *source, int number) {
    Run *run = (Run *)source;
    run->interrupted = true;
    child_signal(&run->child, number);
}

/* ---- How it ended ---- */

static void set_outcome(Outcome *outcome, Status status, const char *text, const char *more) {
    outcome->status = status;
    snprintf(outcome->text, sizeof outcome->text, "%.100s%.150s", text, more);
}

static void tell_exit(const Run *run, Status status, Outcome *outcome) {
    const int how = run->child.status;
    char words[TEXT_SIZE];
    if (WIFSIGNALED(how))
        snprintf(words, sizeof words, " was ended by a signal: %s", strsignal(WTERMSIG(how)));
    else
        snprintf(words, sizeof words, " exited with status %d", WEXITSTATUS(how));
    set_outcome(outcome, status, run->kind->name, words);
}

/* A workload leaves its outcome in the channel. If it died first, it may have said why. */
static void conclude_workload(Run *run, Outcome *outcome, UNUSED bool had_tasks) {
    if (outcome->status == STATUS_INCOMPLETE) {
        memset(outcome->text, 0, sizeof outcome->text);
        recv(run->messages, outcome->text, sizeof outcome->text - 1, MSG_DONTWAIT);
        outcome->text[strcspn(outcome->text, "\n")] = '\0';
        outcome->status = STATUS_FAILED;
        if (!*outcome->text)
            tell_exit(run, STATUS_INCOMPLETE, outcome);
    } else if (merge_holds_back(run->merge)) {
        set_outcome(outcome, STATUS_INCOMPLETE, "some events name causes that never came", "");
    }
}

static void explain_no_task(Run *run) {
    const char *runtime = run->source.heading->runtime;
    char note[TEXT_SIZE];
    snprintf(note, sizeof note, "The program started %s, but no task began.", runtime);
    add_notes(run, &run->mail.if_no_task);
    if (!run->mail.if_no_task.count)
        notes_add(run->source.notes, *runtime ? note : run->if_no_task);
}

static void conclude_program(Run *run, Outcome *outcome, bool had_tasks) {
    if (run->source.is_over && child_left_orphans(&run->child) &&
        (may_be_displaced(run) || platform_is_descendant(run->channel->writer)))
        notes_add(run->source.notes, "The program left processes running when it ended, and wsviz "
                                     "did not see what they did after that.");
    if (run->source.heading->traced && !had_tasks && !run->mail.explained)
        explain_no_task(run);
    outcome->elapsed = run->child.lifetime;
    if (outcome->status == STATUS_INCOMPLETE && outcome->exit_status)
        tell_exit(run, run->interrupted ? STATUS_INCOMPLETE : STATUS_FAILED, outcome);
    else if (outcome->status == STATUS_INCOMPLETE)
        set_outcome(outcome, STATUS_OK, "exit status 0", "");
}

static Outcome finish(Source *source, bool had_tasks) {
    Run *run = (Run *)source;
    if (!run->is_identified)
        identify(run);
    add_notes(run, &run->mail.notes);
    const pid_t writer = run->channel->writer;
    if (!run->child.ended && platform_is_descendant(writer)) /* perhaps behind a launcher */
        kill(writer, SIGKILL);
    child_finish(&run->child);
    Outcome outcome = run->channel->outcome;
    outcome.text[TEXT_SIZE - 1] = '\0';
    outcome.unit_costs = run->channel->unit_costs;
    outcome.exit_status = child_exit_status(&run->child);
    if ((unsigned)outcome.status >= STATUS_COUNT)
        reject(source, "the run overwrote its own outcome");
    run->kind->conclude(run, &outcome, had_tasks);
    if (*run->why_rejected)
        set_outcome(&outcome, STATUS_INCOMPLETE, "tracing stopped early: ", run->why_rejected);
    else if (!source->is_over)
        set_outcome(&outcome, STATUS_INCOMPLETE, run->kind->name, " was stopped before its end");
    run_free(run);
    return outcome;
}

/* ---- The two kinds of run ---- */

static const Kind workload = {"the run", spawn_workload, conclude_workload};
static const Kind program = {"the program", spawn_program, conclude_program,
                             .chooses_scheduler = true, .outlives_tracing = true};

Source *run_start(const Heading *heading, const Recipe *recipe, const char *if_no_task,
                  Problem *problem) {
    Run *run = allocate(1, sizeof *run);
    run->source = (Source){read_events, reject, finish, interrupt, start_over};
    run->kind = heading->is_program ? &program : &workload;
    run->if_no_task = if_no_task;
    run->source.wakeup = run->messages = run->child.socket = -1;
    SharedMemory memory;
    run->channels = platform_share(sizeof(Channels), &memory);
    const bool offered = run->channels && offer_channel(run, heading, memory);
    const int cause = offered ? run->kind->spawn(run, *recipe) : errno;
    close(memory.fd);
    if (offered && !cause)
        return &run->source;
    if (offered)
        complain(problem, "cannot start %s: %s", recipe->arguments[0], strerror(cause));
    else
        complain(problem, "cannot share memory with the run: %s", strerror(cause));
    run_free(run);
    errno = offered ? cause : 0;
    return NULL;
}
