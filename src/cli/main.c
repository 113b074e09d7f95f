#include "cli/commands.h"
#include "cli/launch.h"
#include "probe/platform.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static ExitStatus obey(const char *program, const Request *request) {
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
        return command_run(program, request);
    case COMMAND_WORK:
        return work(request, &problem) ? EXIT_OK : fail(EXIT_USAGE, &problem);
    case COMMAND_COMPARE:
        return command_compare(program, request);
    case COMMAND_COMPLETION:
        print_completion(stdout);
        return EXIT_OK;
    case COMMAND_LESSON:
        return command_lesson(program, request);
    case COMMAND_SHOW:
    case COMMAND_WATCH:
        return command_show(program, request);
    default:
        return command_on_file(program, request);
    }
}

int main(int count, char **arguments) {
    Request request;
    Problem problem;
    signal(SIGCHLD, SIG_DFL); /* or there would be no status to wait for */
    signal(SIGXFSZ, SIG_IGN); /* so that a write past a limit fails, and can be reported */
    if (count < 1)
        return EXIT_USAGE;
    if (!request_parse(&request, arguments + 1, &problem))
        return (int)fail(EXIT_USAGE, &problem);

    char *program = checked(platform_program(arguments[0]));
    ExitStatus status = obey(program, &request);
    free(program);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain(&problem, "cannot write the output: %s", strerror(errno));
        status = fail(EXIT_FAILED, &problem);
    }
    return (int)status;
}
