#include "trace/child.h"

#include "trace/problem.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static size_t count_of_list(char *const *list) {
    size_t count = 0;
    while (list && list[count])
        count++;
    return count;
}

/* Adds a variable, unless there is one of that name. */
static void add_variable(char **list, size_t *count, size_t overriding, char *variable) {
    for (size_t i = 0; i < overriding; i++) {
        if (strncmp(list[i], variable, strcspn(variable, "=") + 1) == 0)
            return;
    }
    list[(*count)++] = variable;
}

static char **environment_with(char *const *variables, char *variable) {
    char **list = allocate(count_of_list(variables) + count_of_list(environ) + 2, sizeof *list);
    size_t count = 0;
    for (; variables && *variables; variables++)
        list[count++] = *variables;
    list[count++] = variable;
    const size_t overriding = count;
    for (char **old = environ; *old; old++)
        add_variable(list, &count, overriding, *old);
    return list;
}

int child_start(Child *child, const Recipe *recipe, char *variable, int kept) {
    *child = (Child){.detached = recipe->detached};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, kept, kept); /* keeps it open */
    for (int stream = 0; stream < STREAMS; stream++) {
        if (recipe->streams[stream] != INHERIT)
            posix_spawn_file_actions_adddup2(&files, recipe->streams[stream], stream);
    }
    sigset_t signals;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGXFSZ); /* which the viewer ignores */
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              (recipe->detached ? POSIX_SPAWN_SETSID : 0));
    char **environment = environment_with(recipe->variables, variable);
    const int cause = posix_spawnp(&child->pid, recipe->arguments[0], &files, &attributes,
                                   recipe->arguments, environment);
    free(environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

void child_signal(const Child *child, int number) {
    if (!child->ended)
        kill(child->detached ? -child->pid : child->pid, number);
}

static bool reap(Child *child, int options) {
    while (!child->ended) {
        const pid_t found = waitpid(child->pid, &child->status, options);
        if (!found)
            break;
        child->ended = found > 0 || errno != EINTR;
    }
    return child->ended;
}

bool child_has_ended(Child *child) {
    return reap(child, WNOHANG);
}

void child_stop(Child *child, int patience) {
    if (patience)
        child_signal(child, SIGTERM);
    for (; patience > 0 && !child_has_ended(child); patience--)
        poll(NULL, 0, 1);
    child_signal(child, SIGKILL);
    reap(child, 0);
}

int child_exit_status(const Child *child) {
    enum { SIGNALLED = 128 };
    return WIFSIGNALED(child->status) ? SIGNALLED + WTERMSIG(child->status)
                                      : WEXITSTATUS(child->status);
}
