#include "base/platform.h"
#include "cli/commands.h"
#include "cli/streams.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static ExitStatus obey(const Launcher *launcher, const Request *request) {
    Problem problem;
    if (request->given[OPTION_HELP]) {
        print_usage(stdout);
        return EXIT_OK;
    }
    if (request->given[OPTION_VERSION]) {
        puts("wsviz " PACKAGE_VERSION);
        return EXIT_OK;
    }
    switch (request->command) {
    case COMMAND_RUN:
        return command_run(launcher, request);
    case COMMAND_WORK:
        return work(request, &problem) ? EXIT_OK : fail(EXIT_USAGE, &problem);
    case COMMAND_COMPARE:
        return command_compare(launcher, request);
    case COMMAND_COMPLETION:
        print_completion(stdout);
        return EXIT_OK;
    case COMMAND_LESSON:
        return command_lesson(launcher, request);
    case COMMAND_SHOW:
    case COMMAND_WATCH:
        return command_show(launcher, request);
    default:
        return command_on_file(launcher, request);
    }
}

static void do_nothing(UNUSED int number) {}

/* A write past `ulimit -f` then fails, and can be reported. An exec undoes a handler, as it would
 * not undo SIG_IGN, so a program gets the signal as the viewer's own parent left it. */
static void survive_size_limit(void) {
    if (signal(SIGXFSZ, do_nothing) == SIG_IGN)
        signal(SIGXFSZ, SIG_IGN);
}

int main(int count, char **arguments) {
    Request request;
    Problem problem;
    reserve_closed_streams();
    signal(SIGCHLD, SIG_DFL); /* or there would be no status to wait for */
    survive_size_limit();
    if (count < 1)
        return EXIT_USAGE;
    const bool understood = request_parse(&request, arguments + 1, &problem);
    setlocale(LC_CTYPE, request.given[OPTION_ASCII] ? "C" : "");
    if (!understood)
        return (int)fail(EXIT_USAGE, &problem);

    char *program = checked(platform_program(arguments[0]));
    const Launcher launcher = launcher_of(program);
    ExitStatus status = obey(&launcher, &request);
    free(program);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain(&problem, "cannot write the output: %s", strerror(errno));
        status = fail(EXIT_FAILED, &problem);
    }
    return (int)status;
}
