#include "adapters/libomp/tool.h"

#include "adapters/loaded.h"

#include <unwind.h>

Tool tool;
_Thread_local LlvmThread current;

static void opened(Member *member) {
    current.all_tied = true;
    current.stolen = &tool.stolen[mark_ring(tracer_mark(member->observer.tracer))].count;
}

static void closing(Member *member) {
    *current.stolen = 0;
    current = (LlvmThread){*member};
    ledger_close();
}

const Dialect dialect = {"OpenMP", SCHEDULER_STEAL, opened, closing};

/* Since version 15, which also brought this function, a task with a priority goes to a queue of the
 * team's. OMPT does not tell which tasks have one. */
static void check_priorities(void) {
    const Module runtime = loaded_at((uintptr_t)tool.runtime);
    const char *highest = getenv("OMP_MAX_TASK_PRIORITY");
    if (!highest || strtol(highest, NULL, 10) <= 0 ||
        !module_symbol(&runtime, "__kmpc_sections_init"))
        return;
    tool.has_other_queues = true;
    link_note(
        "With OMP_MAX_TASK_PRIORITY set, this runtime keeps some tasks outside its deques. It "
        "does not tell which, so no push, pop or steal is shown.");
}

static int initialize(ompt_function_lookup_t lookup, UNUSED int device, UNUSED ompt_data_t *data) {
    const struct {
        ompt_callbacks_t event;
        ompt_callback_t callback;
    } callbacks[] = {
        {ompt_callback_task_create, (ompt_callback_t)on_create},
        {ompt_callback_task_schedule, (ompt_callback_t)on_schedule},
        {ompt_callback_task_dependence, (ompt_callback_t)on_dependence},
        {ompt_callback_cancel, (ompt_callback_t)on_cancel},
        {ompt_callback_parallel_begin, (ompt_callback_t)on_region_begin},
        {ompt_callback_parallel_end, (ompt_callback_t)on_region_end},
        {ompt_callback_implicit_task, (ompt_callback_t)on_implicit_task},
        {ompt_callback_sync_region_wait, (ompt_callback_t)on_wait},
        {ompt_callback_work, (ompt_callback_t)on_work},
    };
    const ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
    for (size_t i = 0; i < sizeof callbacks / sizeof *callbacks; i++) {
        if (!set || set(callbacks[i].event, callbacks[i].callback) != ompt_set_always) {
            link_note_untraced("OpenMP", "its runtime does not tell of all its tasks");
            return false;
        }
    }
    tool.runtime = (const void *)(uintptr_t)lookup;
    tool.get_task = (ompt_get_task_info_t)lookup("ompt_get_task_info");
    check_priorities();
    return true;
}

typedef struct {
    const void **addresses;
    size_t count, most;
} Callers;

static _Unwind_Reason_Code add_caller(struct _Unwind_Context *frame, void *argument) {
    Callers *callers = argument;
    const uintptr_t address = _Unwind_GetIP(frame);
    if (address)
        callers->addresses[callers->count++] = (const void *)address;
    return address && callers->count < callers->most ? _URC_NO_REASON : _URC_END_OF_STACK;
}

size_t list_callers(const void **addresses, size_t most) {
    Callers callers = {addresses, 0, most};
    _Unwind_Backtrace(add_caller, &callers);
    return callers.count;
}

/* Whether the runtime was called by the program, and not by the C library or the loader. */
static bool is_called_by_program(void) {
    enum { DEPTH = 16 };
    const void *callers[DEPTH];
    const size_t found = list_callers(callers, DEPTH);
    for (size_t i = 0; i < found; i++) {
        const Module module = loaded_at((uintptr_t)callers[i]);
        if (!module_holds(&module, (uintptr_t)tool.runtime) &&
            !module_holds(&module, (uintptr_t)initialize))
            return !module_symbol(&module, "exit") && !module_symbol(&module, "_r_debug");
    }
    return false;
}

/* The runtime can start again after a hard pause, but its tool cannot. */
static void finalize(UNUSED ompt_data_t *data) {
    if (is_called_by_program())
        link_note_untraced("OpenMP", "nothing can be seen after its hard pause of the runtime");
    else
        team_note_if_unused();
}

__attribute__((visibility("default"))) ompt_start_tool_result_t *
ompt_start_tool(unsigned version, const char *runtime);

/* To decline lets the runtime go on to its next tool, which for ThreadSanitizer is Archer. */
ompt_start_tool_result_t *ompt_start_tool(UNUSED unsigned version, const char *runtime) {
    static ompt_start_tool_result_t result = {initialize, finalize, {0}};
    static atomic_bool started;
    Clock clock = CLOCK_REAL;
    if (!probe_is_offered(&clock) || !team_is_safe_to_watch())
        return NULL;
    if (!strstr(runtime, "LLVM") && !strstr(runtime, "Intel"))
        link_note_untraced("OpenMP", "its runtime, \"%.80s\", is not supported", runtime);
    else if (atomic_exchange(&started, true))
        link_note_untraced("a second copy of LLVM's OpenMP", "wsviz follows only the first");
    else
        return &result;
    return NULL;
}
