#include "trace/child.h"

#include "base/platform.h"
#include "base/problem.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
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

/* The descriptors that a child is given. Each comes from a spare copy, because before glibc 2.29 a
 * descriptor that posix_spawn duplicates onto its own number is still closed by exec. */
typedef struct {
    posix_spawn_file_actions_t actions;
    int copies[STREAMS + 1];
    size_t count;
} Files;

/* Has the child find `fd` at `number`. Returns 0 or an errno. */
static int give_file(Files *files, int fd, int number) {
    const int copy = fcntl(fd, F_DUPFD_CLOEXEC, STREAMS);
    if (copy < 0)
        return errno;
    files->copies[files->count++] = copy;
    return posix_spawn_file_actions_adddup2(&files->actions, copy, number);
}

static int spawn(Child *child, const Recipe *recipe, char *variable) {
    Files files = {.count = 0};
    posix_spawn_file_actions_init(&files.actions);
    int cause = give_file(&files, child->socket, child->socket);
    for (int stream = 0; !cause && stream < STREAMS; stream++) {
        if (recipe->streams[stream] != INHERIT)
            cause = give_file(&files, recipe->streams[stream], stream);
    }
    sigset_t signals;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | (recipe->detached ? POSIX_SPAWN_SETSID : 0));
    char **environment = environment_with(recipe->variables, variable);
    if (!cause)
        cause = posix_spawnp(&child->pid, recipe->arguments[0], &files.actions, &attributes,
                             recipe->arguments, environment);
    free(environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files.actions);
    while (files.count)
        close(files.copies[--files.count]);
    return cause;
}

/* The kernel cannot run a script that has no #! line, but a shell can. */
static int spawn_by_shell(Child *child, Recipe recipe, char *variable) {
    static const char *const shell[] = {"/bin/sh", "-c", "exec \"$0\" \"$@\""};
    const size_t count = count_of_list(recipe.arguments);
    char **arguments = allocate(COUNT_OF(shell) + count + 1, sizeof *arguments);
    memcpy(mempcpy(arguments, shell, sizeof shell), recipe.arguments, count * sizeof *arguments);
    recipe.arguments = arguments;
    const int cause = spawn(child, &recipe, variable);
    free(arguments);
    return cause;
}

static _Atomic pid_t recipient; /* of forwarded signals, or 0 */

/* A signal that the terminal sent has reached the program already, so it is not passed on. */
static void forward(int number, siginfo_t *origin, UNUSED void *context) {
    const pid_t program = recipient;
    if (program && origin->si_code <= 0)
        kill(program, number);
}

/* These signals ask a batch job for a checkpoint, or a JVM for its stacks. Left alone, they would
 * kill the viewer. */
static void forward_signals_to(pid_t program) {
    static const int signals[] = {SIGUSR1, SIGUSR2, SIGQUIT};
    const struct sigaction action = {.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART};
    recipient = program;
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(signals[i], &action, NULL);
    }
}

static void *wait_for_end(void *argument) {
    Child *child = argument;
    pid_t found = 0;
    while (found != child->pid && (found >= 0 || errno == EINTR))
        found = waitpid(child->awaited, &child->status, 0);
    child->lifetime += platform_nanoseconds();
    child->ended = true;
    atomic_compare_exchange_strong(&recipient, &(pid_t){child->pid}, 0);
    send(child->socket, "\n", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
    return NULL;
}

int child_start(Child *child, const Recipe *recipe, char *variable) {
    child->owns_all_children =
        recipe->adopted && waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) != 0;
    if (recipe->adopted)
        platform_adopt_orphans();
    child->lifetime = -platform_nanoseconds();
    int cause = spawn(child, recipe, variable);
    if (cause == ENOEXEC)
        cause = spawn_by_shell(child, *recipe, variable);
    child->signalled = recipe->detached ? -child->pid : child->pid;
    child->awaited = recipe->adopted ? -1 : child->pid;
    if (!cause && recipe->adopted)
        forward_signals_to(child->pid);
    if (!cause && (cause = platform_start_quiet_thread(&child->waiter, wait_for_end, child))) {
        child_signal(child, SIGKILL);
        wait_for_end(child);
    }
    return cause;
}

void child_signal(const Child *child, int number) {
    if (!child->ended)
        kill(child->signalled, number);
}

void child_finish(Child *child) {
    child_signal(child, SIGKILL);
    pthread_join(child->waiter, NULL);
}

bool child_left_orphans(const Child *child) {
    pid_t found = child->owns_all_children ? 1 : -1;
    while (found > 0)
        found = waitpid(-1, NULL, WNOHANG);
    return found == 0;
}

int child_exit_status(const Child *child) {
    enum { SIGNALLED = 128 };
    return WIFSIGNALED(child->status) ? SIGNALLED + WTERMSIG(child->status)
                                      : WEXITSTATUS(child->status);
}
