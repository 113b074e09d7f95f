#include "cli/program.h"

#include "adapters/modules.h"
#include "cli/launch.h"
#include "probe/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char *items[2 * COUNT_OF(modules) + 1];
    size_t count;
    Phrase seen; /* the runtimes that have an adapter here */
    const char *risk;
} Variables;

/* Beside a wsviz that is built but not installed; else where they are installed, even if the whole
 * installation has moved. The caller frees it. */
static char *find_module(const char *wsviz, const char *file) {
    static const char *const folders[] = {"adapters", "../lib/wsviz", ADAPTER_FOLDER};
    const int home = (int)(basename(wsviz) - wsviz);
    char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(folders); i++) {
        char *path = formatted("%.*s%s/%s", *folders[i] == '/' ? 0 : home, wsviz, folders[i], file);
        found = realpath(path, NULL);
        free(path);
    }
    return found;
}

static void add_module(Variables *variables, const Module *module, const char *path,
                       unsigned workers) {
    const char *old = getenv(module->variable);
    const Phrase size =
        workers && module->workers ? phrase("%s%u", module->workers, workers) : phrase("%s", "");
    const bool is_option = *size.text == ' ';
    variables->items[variables->count++] =
        formatted("%s=%s%s%s%s%s%s", module->variable, module->before, path, module->after,
                  is_option ? size.text : "", old && *old ? module->separator : "", old ? old : "");
    if (*size.text && !is_option)
        variables->items[variables->count++] = formatted("%s", size.text);
    if (module->risk)
        variables->risk = module->risk;
    if (module->runtime)
        variables->seen = phrase("%s, %s", variables->seen.text, module->runtime);
}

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
    Variables variables = {.seen = {"libwsviz"}};
    for (const Module *module = modules; module < modules + COUNT_OF(modules); module++) {
        char *path = find_module(program->wsviz, module->file);
        if (path && (heading.traced || !module->risk))
            add_module(&variables, module, path, heading.workers);
        free(path);
    }

    Recipe recipe = {
        request->program, variables.items, {INHERIT, INHERIT, INHERIT}, program->output};
    if (program->output && isatty(STDIN_FILENO))
        recipe.streams[STDIN_FILENO] = open("/dev/null", O_RDONLY | O_CLOEXEC);
    for (int stream = STDOUT_FILENO; program->output && stream <= STDERR_FILENO; stream++)
        recipe.streams[stream] = output_stream(program->output, stream);
    if (request->given[OPTION_JSON])
        recipe.streams[STDOUT_FILENO] = STDERR_FILENO;
    Tape *tape = tape_start(&heading, &recipe, history_cap, problem);
    const int cause = errno;
    if (tape) {
        tape->if_failed_unseen = variables.risk;
        snprintf(tape->if_unseen, sizeof tape->if_unseen,
                 "The program made no task that wsviz can see. This wsviz watches %.100s.",
                 variables.seen.text);
    }
    close(recipe.streams[STDIN_FILENO]);
    while (variables.count)
        free(variables.items[--variables.count]);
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
