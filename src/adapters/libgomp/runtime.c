#include "adapters/libgomp/runtime.h"

#include "adapters/loaded.h"
#include "adapters/openmp/team.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_RUNTIMES = 8, KNOWN_BINDINGS = 8, AS_THE_LOADER_FAILS = 127 };

_Atomic(const Runtime *) linked_runtime;

static _Noreturn void give_up(const char *why) {
    fprintf(stderr, "%s: %s\n", platform_name(), why);
    _exit(AS_THE_LOADER_FAILS);
}

/* ---- The runtimes in the process ---- */

typedef struct {
    Module modules[MOST_RUNTIMES];
    unsigned count;
} Runtimes;

static bool collect(const Module *module, void *argument) {
    Runtimes *runtimes = argument;
    if (module_symbol(module, "GOMP_parallel_end") && !module_holds(module, (uintptr_t)collect))
        runtimes->modules[runtimes->count++] = *module;
    return runtimes->count == MOST_RUNTIMES;
}

static uintptr_t next_in_global_scope(UNUSED const Module *module, const char *name) {
    const void *address = dlsym(RTLD_NEXT, name);
    dlerror(); /* or the program would find our failure there */
    return (uintptr_t)address;
}

/* Each is described once, and for good, since its threads may be using the description. */
static const Runtime *describe(const Module *module,
                               uintptr_t (*find)(const Module *, const char *)) {
    typedef struct Kept {
        Runtime runtime;
        struct Kept *next;
    } Kept;
    static _Atomic(Kept *) all;
    Kept *kept = calloc(1, sizeof *kept);
    if (!kept)
        give_up("out of memory");
#define FIND(Type, name) kept->runtime.name = (Type *)find(module, #name);
    WATCHED_FUNCTIONS(FIND)
    CONSULTED_FUNCTIONS(FIND)
#undef FIND
    for (const Kept *known = all; known; known = known->next) {
        if (memcmp(&known->runtime, &kept->runtime, offsetof(Runtime, is_watched)) == 0) {
            free(kept);
            return &known->runtime;
        }
    }
    kept->runtime.is_watched = !module_symbol(module, "__kmpc_fork_call") &&
                               kept->runtime.GOMP_cancellation_point && team_is_safe_to_watch();
    while (!atomic_compare_exchange_weak(&all, &kept->next, kept))
        continue;
    return &kept->runtime;
}

__attribute__((constructor)) static void find_linked_runtime(void) {
    const int program_errno = errno;
    Runtimes runtimes = {0};
    loaded_find(collect, &runtimes);
    const uintptr_t first = runtimes.count ? next_in_global_scope(NULL, "GOMP_parallel_end") : 0;
    const Module module = loaded_at(first);
    if (first)
        linked_runtime = describe(&module, next_in_global_scope);
    errno = program_errno;
}

/* ---- Which of them a module uses ---- */

/* These are brought up to date only by threads that are in no region, which can safely take the
 * loader's lock. The first grows with each change to the modules. The second is an address in the
 * runtime that was loaded with RTLD_GLOBAL, if there are several and one was. */
static _Atomic uint64_t generation;
static _Atomic uintptr_t in_global_runtime;

static void notice_changes(void) {
    const uint64_t changes = loaded_changes();
    if (changes == generation)
        return;
    Runtimes runtimes = {0};
    loaded_find(collect, &runtimes);
    in_global_runtime = runtimes.count > 1 ? next_in_global_scope(NULL, "GOMP_parallel_end") : 0;
    generation = changes;
}

/* What a module's other OpenMP calls, which are not watched, show of the loader's choice. */
typedef struct {
    const Module *caller;
    const Runtimes *runtimes;
    const Module *bound;
    bool calls_openmp, is_lazy;
} Evidence;

static void weigh(const char *name, uintptr_t target, void *argument) {
    Evidence *evidence = argument;
    if (strncmp(name, "omp_", 4) != 0 && strncmp(name, "GOMP_", 5) != 0)
        return;
    evidence->calls_openmp = true;
    evidence->is_lazy |= module_holds(evidence->caller, target);
    for (unsigned i = 0; i < evidence->runtimes->count; i++) {
        if (module_holds(&evidence->runtimes->modules[i], target))
            evidence->bound = &evidence->runtimes->modules[i];
    }
}

/* The loader looks among the global libraries of the moment, and then among the caller's own. NULL
 * if the caller uses no runtime. */
static const Module *choose(const Module *caller, const Runtimes *runtimes) {
    Evidence evidence = {caller, runtimes};
    module_list_imports(caller, weigh, &evidence);
    const Module *own = NULL;
    for (unsigned i = 0; i < runtimes->count && !evidence.bound; i++) {
        const Module *runtime = &runtimes->modules[i];
        if (evidence.calls_openmp && module_holds(runtime, in_global_runtime) &&
            (evidence.is_lazy || runtime->order < caller->order))
            return runtime;
        if (!own && (runtime->order == caller->order || module_needs(caller, runtime)))
            own = runtime;
    }
    return evidence.bound ? evidence.bound : own;
}

typedef struct {
    uintptr_t start, end;
    const Runtime *chosen; /* NULL if the module has none */
    const Runtime *first;  /* in the process */
} Binding;

NEVER_INLINE Binding bind_module(uintptr_t code) {
    const int program_errno = errno;
    Runtimes runtimes = {0};
    loaded_find(collect, &runtimes);
    if (!runtimes.count)
        give_up("symbol lookup error: OpenMP was called, but no runtime is loaded");
    Binding binding = {0, UINTPTR_MAX, .first = describe(runtimes.modules, module_symbol)};
    if (runtimes.count > 1) {
        const Module caller = loaded_at(code);
        const Module *chosen = choose(&caller, &runtimes);
        binding = (Binding){caller.start, caller.end,
                            chosen ? describe(chosen, module_symbol) : NULL, binding.first};
    }
    errno = program_errno;
    return binding;
}

/* A call that is the last thing in a function may seem to come from that function's caller, which
 * may be this library. */
const Runtime *runtime_of_module(uintptr_t code, const Runtime *running) {
    static _Thread_local struct {
        uint64_t generation;
        unsigned count;
        Binding bindings[KNOWN_BINDINGS];
    } known;
    if (!running)
        notice_changes();
    if (known.generation != generation) {
        memset(&known, 0, sizeof known);
        known.generation = generation;
    }
    Binding *binding = known.bindings;
    while (binding < known.bindings + KNOWN_BINDINGS &&
           !(binding->start <= code && code < binding->end))
        binding++;
    if (binding == known.bindings + KNOWN_BINDINGS) {
        binding = &known.bindings[known.count++ % KNOWN_BINDINGS];
        *binding = bind_module(code);
    }
    return binding->chosen ? binding->chosen : running ? running : binding->first;
}
