/* The user's own program, as a run. */
#include "adapters/modules.h"
#include "base/path.h"
#include "cli/executable.h"
#include "cli/launch.h"
#include "cli/streams.h"
#include "trace/run.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* ---- The variables that have it load wsviz's adapters ---- */

/* Each is NAME=VALUE. There is room for all that can be set, and then NULL. */
typedef struct {
    char *items[COUNT_OF(modules) + COUNT_OF(pool_sizes) + 2];
} Environment;

static void set(Environment *environment, const Setting *setting, const char *value) {
    const size_t length = strlen(setting->variable);
    char **item = environment->items;
    while (*item && (strncmp(*item, setting->variable, length) != 0 || (*item)[length] != '='))
        item++;
    const char *old = *item ? *item + length + 1 : getenv(setting->variable);
    const char *before = old && setting->position == PUT_LAST ? old : "";
    const char *after = old && setting->position == PUT_FIRST ? old : "";
    char *whole =
        formatted("%s=%s%s%s%s%s%s", setting->variable, before, *before ? setting->separator : "",
                  setting->prefix, value, *after ? setting->separator : "", after);
    free(*item);
    *item = whole;
}

/* Beside a wsviz that is built but not installed; else where they are installed, even if the whole
 * installation has moved. NULL if they are nowhere. The caller frees it. */
static char *find_adapters(const char *wsviz) {
    static const char *const folders[] = {"adapters", "../lib/wsviz", ADAPTER_FOLDER};
    const int home = (int)(path_name(wsviz) - wsviz);
    char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(folders); i++) {
        char *path =
            formatted("%.*s%s/" PRELOAD_MODULE, *folders[i] == '/' ? 0 : home, wsviz, folders[i]);
        found = realpath(path, NULL);
        free(path);
    }
    if (found)
        *strrchr(found, '/') = '\0';
    return found;
}

/* Each of these means something in one of the variables, and not all can be quoted there. */
static bool needs_alias(const char *folder) {
    return strpbrk(folder, " \t\n\r\v\f:=;$'\"");
}

/* A link to the folder, under a plain name. It stays, since the program may outlive wsviz and start
 * others. NULL if someone else has made one of that name. The caller frees it. */
static char *alias_of(const char *folder) {
    char *alias = formatted(P_tmpdir "/wsviz-%u-%016" PRIx64, (unsigned)geteuid(),
                            (uint64_t)XXH3_64bits(folder, strlen(folder)));
    (void)!symlink(folder, alias);
    struct stat link;
    char *target = realpath(alias, NULL);
    const bool ours = lstat(alias, &link) == 0 && link.st_uid == geteuid() && target &&
                      strcmp(target, folder) == 0;
    free(target);
    if (!ours)
        free(alias);
    return ours ? alias : NULL;
}

/* The adapters are looked for near `wsviz`. If they cannot be used, a note says so. */
static void add_adapters(Environment *environment, const char *wsviz, Notes *notes) {
    char *folder = find_adapters(wsviz);
    if (!folder) {
        notes_add(notes, "The adapters of this wsviz are missing, so any OpenMP or Java ran "
                         "untraced. They belong in " ADAPTER_FOLDER ".");
        return;
    }
    char *usable = needs_alias(folder) ? alias_of(folder) : checked(strdup(folder));
    if (!usable)
        notes_add(notes, "Any OpenMP or Java ran untraced: the path of wsviz's adapters cannot be "
                         "put in a variable, and no link to it could be made in " P_tmpdir ".");
    for (size_t i = 0; usable && i < COUNT_OF(modules); i++) {
        char *path = formatted("%s/%s", usable, modules[i].file);
        if (access(path, R_OK) == 0)
            set(environment, &modules[i].setting, path);
        free(path);
    }
    if (usable)
        set(environment, &asan_setting, "");
    free(usable);
    free(folder);
}

/* ---- Starting it ---- */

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
    Environment environment = {0};
    /* The number of workers is for pools that the program leaves at their default size. */
    for (size_t i = 0; heading->workers && i < COUNT_OF(pool_sizes); i++)
        set(&environment, &pool_sizes[i], phrase("%u", heading->workers).text);
    if (heading->traced && linking != LINKING_FOREIGN)
        add_adapters(&environment, launcher->wsviz, notes);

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
    for (char **item = environment.items; *item; item++)
        free(*item);
    errno = cause;
    return run;
}
