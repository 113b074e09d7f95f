/*
 * This library is loaded into every process of a run, so it can say what an adapter cannot: why
 * that adapter was never started.
 */
#include "adapters/loaded.h"
#include "adapters/modules.h"
#include "adapters/openmp/team.h"
#include "base/path.h"

#include <strings.h>

/* A program may clear ASAN_OPTIONS for its children. One that defines this itself comes first. */
__attribute__((visibility("default"))) const char *__asan_default_options(void); /* NOLINT */
const char *__asan_default_options(void) {                                       /* NOLINT */
    return ASAN_ANY_ORDER;
}

static bool is_other_tool(const Module *module, UNUSED void *argument) {
    return module_symbol(module, "ompt_start_tool") && !module_symbol(module, "__kmpc_fork_call");
}

static void explain_libomp(void) {
    const char *setting = getenv("OMP_TOOL");
    const char *libraries = getenv("OMP_TOOL_LIBRARIES");
    const Module tool = loaded_find(is_other_tool, NULL);
    if (setting && strcasecmp(setting, "disabled") == 0)
        link_note_untraced("OpenMP", "OMP_TOOL=disabled turns off the interface that wsviz uses");
    else if (tool.path)
        link_note_untraced("OpenMP", "only one OMPT tool can run, and %.80s has its own",
                           *tool.path ? path_name(tool.path) : "the program");
    else if (!adapter_is_built(OPENMP_MODULE))
        link_note_untraced("OpenMP", "this wsviz was built without its adapter for LLVM's runtime. "
                                     "Install libomp-dev, and build wsviz again");
    else if (!libraries || !strstr(libraries, "/" OPENMP_MODULE))
        link_note_untraced("OpenMP", "wsviz's adapter was taken out of OMP_TOOL_LIBRARIES");
    else if (!loaded_with("ompt_start_tool").path)
        link_note_untraced("OpenMP", "its runtime was built without OMPT, which wsviz uses");
    else
        team_note_if_unused();
}

__attribute__((destructor)) static void explain_openmp(void) {
    if (loaded_named(OPENMP_MODULE).path)
        return;
    if (loaded_with("__kmpc_fork_call").path)
        explain_libomp();
    else if (loaded_with("GOMP_parallel_end").path)
        team_note_if_unused();
}
