#include "cli/environment.h"

#include "adapters/modules.h"
#include "base/path.h"
#include "base/problem.h"
#include "ui/app/words.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static_assert(COUNT_OF(modules) + COUNT_OF(pool_sizes) + 1 <= MOST_VARIABLES, "all must fit");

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
    environment->count += !*item;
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

Environment environment_for(unsigned workers, const char *wsviz, Notes *notes) {
    Environment environment = {0};
    for (size_t i = 0; workers && i < COUNT_OF(pool_sizes); i++)
        set(&environment, &pool_sizes[i], phrase("%u", workers).text);
    if (wsviz)
        add_adapters(&environment, wsviz, notes);
    return environment;
}

void environment_free(Environment *environment) {
    while (environment->count)
        free(environment->items[--environment->count]);
}
