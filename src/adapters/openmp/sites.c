/* Names the place in a program where a task is made. */
#include "adapters/loaded.h"
#include "adapters/modules.h"
#include "adapters/openmp/team.h"
#include "base/path.h"

#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

/* If the loader was run by hand, it is what the kernel takes for the program. */
static const char *file_of(const Module *module) {
    return *module->path        ? module->path
           : getauxval(AT_BASE) ? "/proc/self/exe"
                                : program_invocation_name;
}

static TextId look_up(Probe *probe, uintptr_t address, uintptr_t in_runtime) {
    const Module module = loaded_at(address);
    if (!module.path)
        return probe_intern(probe, "task");
    if (module_holds(&module, in_runtime) || module_holds(&module, (uintptr_t)look_up) ||
        strcmp(path_name(module.path), PRELOAD_MODULE) == 0)
        return probe_intern(probe, IN_RUNTIME);
    char *path = realpath(file_of(&module), NULL);
    const size_t offset = address - module.start;
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "%.200s+%#zx", path_name(path ? path : file_of(&module)), offset);
    const TextId label =
        path ? probe_intern_site(probe, text, path, offset) : probe_intern(probe, text);
    free(path);
    return label;
}

static int by_address(const void *a, const void *b) {
    return (((const KnownSite *)a)->address > ((const KnownSite *)b)->address) -
           (((const KnownSite *)a)->address < ((const KnownSite *)b)->address);
}

TextId site_label(Tracer *tracer, const void *return_address, const void *in_runtime) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *sites;
    if (tracer->probe->forked)
        return 0;
    const int program_errno = errno;
    KnownSite wanted = {return_address};
    tracer_tick(tracer);
    const uint64_t since = tracer->now;
    const bool waited = pthread_mutex_trylock(&lock) != 0 && pthread_mutex_lock(&lock) == 0;
    KnownSite *const *known = tfind(&wanted, &sites, by_address);
    wanted.label =
        known ? (*known)->label
              : look_up(tracer->probe, (uintptr_t)return_address - 1, (uintptr_t)in_runtime);
    KnownSite *site = known ? NULL : malloc(sizeof *site);
    if (site)
        tsearch(memcpy(site, &wanted, sizeof wanted), &sites, by_address);
    pthread_mutex_unlock(&lock);
    if (waited || !known)
        tracer_stalled(tracer, since);
    errno = program_errno;
    return wanted.label;
}
