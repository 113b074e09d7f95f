#include "cli/program.h"

#include "base/platform.h"
#include "cli/environment.h"
#include "cli/executable.h"
#include "cli/launch.h"
#include "cli/streams.h"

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

static void describe(const Request *request, const Steering *steering, Heading *heading) {
    *heading = heading_of(request);
    heading->is_program = true;
    heading->workers = request->given[OPTION_WORKERS] ? heading->workers : 0;
    heading->steering = steering ? *steering : (Steering){0};
    FILE *out = writer_of(heading->arguments, sizeof heading->arguments);
    for (char *const *word = request->program; *word; word++) {
        fputs(word == request->program ? "" : " ", out);
        print_word(*word, out);
    }
    fclose(out);
    snprintf(heading->title, sizeof heading->title, "%.*s", (int)sizeof heading->title - 1,
             heading->arguments);
}

Tape *program_start(const Program *program, const Steering *steering, size_t history_cap,
                    Problem *problem) {
    const Request *request = program->request;
    Heading heading;
    describe(request, steering, &heading);
    const Linking linking = executable_linking(request->program[0], program->wsviz);
    Environment environment = {0};
    Notes notes = {0};
    if (heading.workers)
        environment_add_workers(&environment, heading.workers);
    if (heading.traced && linking != LINKING_FOREIGN)
        environment_add_adapters(&environment, program->wsviz, &notes);

    Recipe recipe = {
        request->program, environment.items, {INHERIT, INHERIT, INHERIT}, program->output};
    if (program->output && isatty(STDIN_FILENO))
        recipe.streams[STDIN_FILENO] = open("/dev/null", O_RDONLY | O_CLOEXEC);
    for (int stream = STDOUT_FILENO; program->output && stream <= STDERR_FILENO; stream++) {
        if (!stream_is_closed(stream))
            recipe.streams[stream] = output_stream(program->output, stream);
    }
    if (request->given[OPTION_JSON])
        recipe.streams[STDOUT_FILENO] = STDERR_FILENO;
    Tape *tape = tape_start(&heading, &recipe, history_cap, problem);
    const int cause = errno;
    if (tape) {
        tape->notes = notes;
        tape->if_unseen = notes.count ? "" : if_unseen[linking];
    }
    close(recipe.streams[STDIN_FILENO]);
    environment_free(&environment);
    errno = cause;
    return tape;
}

static Tape *start_again(const void *program, const Heading *heading, Change change,
                         Problem *problem) {
    (void)heading;
    return program_start(program, change.steering, HISTORY_CAP, problem);
}

Launcher program_launcher(const Program *program) {
    return (Launcher){start_again, program, .runs_programs = true};
}
