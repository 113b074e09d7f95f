#include "adapters/openmp.h"
#include "adapters/sites.h"

#include <dlfcn.h>

Tool tool;
_Thread_local Thread current;
static pthread_key_t ending;

static void close_thread(void *argument) {
    Thread *thread = argument;
    *thread->stolen = 0;
    observer_close(&thread->observer);
    ledger_close();
    free(thread->sites);
    *thread = (Thread){0};
}

void open_thread(Thread *thread) {
    *thread = (Thread){.all_tied = true, .sites = calloc(KNOWN_SITES, sizeof(KnownSite))};
    if (!thread->sites)
        probe_end(tool.probe, EXIT_FAILURE, "out of memory");
    Tracer *tracer = probe_open(tool.probe, platform_cpus());
    observer_open(&thread->observer, tracer);
    thread->stolen = &tool.stolen[mark_ring(tracer_mark(tracer))].count;
    pthread_setspecific(ending, thread);
    tracer_tick(tracer);
    observe(tracer, EVENT_WAKE, 0, 0);
}

static int initialize(ompt_function_lookup_t lookup, int device, ompt_data_t *data) {
    (void)device, (void)data;
    const struct {
        ompt_callbacks_t event;
        ompt_callback_t callback;
    } callbacks[] = {
        {ompt_callback_task_create, (ompt_callback_t)on_create},
        {ompt_callback_task_schedule, (ompt_callback_t)on_schedule},
        {ompt_callback_task_dependence, (ompt_callback_t)on_dependence},
        {ompt_callback_implicit_task, (ompt_callback_t)on_implicit_task},
        {ompt_callback_sync_region_wait, (ompt_callback_t)on_wait},
        {ompt_callback_work, (ompt_callback_t)on_work},
    };
    const ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
    for (size_t i = 0; i < sizeof callbacks / sizeof *callbacks; i++) {
        if (!set || set(callbacks[i].event, callbacks[i].callback) != ompt_set_always) {
            probe_note("This OpenMP runtime does not tell of all its tasks, so it ran untraced.");
            return false;
        }
    }
    tool.runtime = (const void *)(uintptr_t)lookup;
    Dl_info library;
    const bool swapped = dladdr(tool.runtime, &library) && strstr(library.dli_fname, "libgomp");
    tool.probe = probe_attach(swapped ? "OpenMP on libomp" : "OpenMP");
    if (!tool.probe || pthread_key_create(&ending, close_thread) != 0)
        return false;
    if (swapped)
        probe_note("The runtime was swapped: LLVM's libomp ran in place of GCC's libgomp, which "
                   "cannot be watched. It schedules differently. If the program fails or hangs "
                   "only here, build it with clang.");
    tool.serial = probe_intern(tool.probe, "(serial code)");
    tool.parallel = probe_intern(tool.probe, "(parallel region)");
    tool.in_runtime = probe_intern(tool.probe, IN_RUNTIME);
    return true;
}

static void finalize(ompt_data_t *data) {
    (void)data;
}

__attribute__((visibility("default"))) ompt_start_tool_result_t *
ompt_start_tool(unsigned version, const char *runtime);

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
    static ompt_start_tool_result_t result = {initialize, finalize, {0}};
    (void)version;
    if (!observer_is_wanted("OpenMP"))
        return NULL;
    if (strstr(runtime, "LLVM") || strstr(runtime, "Intel"))
        return &result;
    probe_note("The OpenMP runtime \"%s\" is not supported, so it ran untraced.", runtime);
    return NULL;
}
