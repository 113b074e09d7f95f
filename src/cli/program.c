/* The user's own program, as a run. */
#include "cli/environment.h"
#include "cli/executable.h"
#include "cli/launch.h"
#include "cli/streams.h"
#include "trace/run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Why there was no task, where none of the program's processes could say. */
static const char *const if_unseen[] = {
    [LINKING_USUAL] =
        "The program made no task that wsviz could see: none of its processes used OpenMP, "
        "ForkJoinPool or libwsviz, unless it was linked statically or given an empty environment.",
    [LINKING_STATIC] = "The program is linked statically, with no OpenMP runtime in it, and made "
                       "no task with libwsviz.",
    [LINKING_STATIC_OPENMP] = "The program's OpenMP runtime is linked statically, so no task of it "
                              "can be seen. Link that runtime dynamically.",
    [LINKING_FOREIGN] = "The program is built for another processor or C library than this wsviz, "
                        "so it cannot load the adapters, and no task of it can be seen.",
};

static void print_word(const char *word, FILE *out) {
    const bool bare =
        *word &&
        !word[strspn(word,
                     "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./,:@%")];
    fputs(bare ? "" : "'", out);
    for (; *word; word++)
        fprintf(out, *word == '\'' ? "'\\%c'" : "%c", *word);
    fputs(bare ? "" : "'", out);
}

static void describe(const Request *request, Heading *heading) {
    heading->is_program = true;
    heading->workers = request->given[OPTION_WORKERS] ? heading->workers : 0;
    FILE *out = writer_of(heading->arguments, sizeof heading->arguments);
    for (char *const *word = request->program; *word; word++) {
        fputs(word == request->program ? "" : " ", out);
        print_word(*word, out);
    }
    fclose(out);
    memcpy(heading->title, heading->arguments, sizeof heading->title - 1);
}

Source *start_program(const Launcher *launcher, const Request *request, Heading *heading,
                      Notes *notes, Problem *problem) {
    Output *output = launcher->output;
    describe(request, heading);
    const Linking linking = executable_linking(request->program[0], launcher->wsviz);
    const bool adapts = heading->traced && linking != LINKING_FOREIGN;
    Environment environment =
        environment_for(heading->workers, adapts ? launcher->wsviz : NULL, notes);

    Recipe recipe = {request->program, environment.items, {INHERIT, INHERIT, INHERIT}, output};
    if (output && isatty(STDIN_FILENO))
        recipe.streams[STDIN_FILENO] = open("/dev/null", O_RDONLY | O_CLOEXEC);
    for (int stream = STDOUT_FILENO; output && stream <= STDERR_FILENO; stream++) {
        if (!stream_is_closed(stream))
            recipe.streams[stream] = output_stream(output, stream);
    }
    if (request->given[OPTION_JSON])
        recipe.streams[STDOUT_FILENO] = STDERR_FILENO;
    Source *run = run_start(heading, &recipe, notes->count ? "" : if_unseen[linking], problem);
    const int cause = errno;
    heading->workers = 0; /* only its events can tell how many it has */
    close(recipe.streams[STDIN_FILENO]);
    environment_free(&environment);
    errno = cause;
    return run;
}
