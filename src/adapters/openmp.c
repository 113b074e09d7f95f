/*
 * OpenMP tasks, as an OMPT tool for LLVM's runtime. OMPT tells of tasks, not of deques, so:
 *
 *   - a task that is not undeferred is pushed by its creator, unless that deque is full;
 *   - a switch to a task is a pop if this thread pushed it, and otherwise a steal;
 *   - a switch from an untied task back to the one under it is a new push;
 *   - a task with dependences is pushed by whoever finishes its last predecessor.
 *
 * What a thread does outside any explicit task is shown as an implicit one, from barrier to
 * barrier.
 */
#include "adapters/ledger.h"
#include "adapters/sites.h"

#include <dlfcn.h>
#include <omp-tools.h>

/* Keeps what most tasks never need out of the callbacks' own code. */
#define RARE static __attribute__((cold, noinline))

enum { DEQUE_CAPACITY = 256, KNOWN_SITES = 64 };

/* A task's data is 0 if it is not shown, an Entry's address, or its id shifted and tagged. */
enum { TAG_PUSHED = 1, TAG_UNDEFERRED = 3, TAG_BITS = 2 };

typedef struct {
    Observer observer;
    Entry *unsettled;         /* the task that it made last, if that may not have been pushed */
    uint32_t queued;          /* its pushes less its pops */
    unsigned regions;         /* parallel ones that it is in */
    _Atomic uint32_t *stolen; /* from it, ever */
    struct {
        const void *address;
        TextId label;
    } sites[KNOWN_SITES];
} Thread;

static struct {
    Probe *probe;
    const void *runtime; /* an address in it */
    TextId serial, parallel;
    atomic_bool has_dependences;
    pthread_key_t ending;
    struct {
        alignas(CACHE_LINE) _Atomic uint32_t count;
    } stolen[MAX_RINGS];
} tool;

static _Thread_local Thread *current;

static void close_thread(void *argument) {
    Thread *thread = argument;
    *thread->stolen = 0;
    observer_close(&thread->observer);
    free(thread);
    current = NULL;
}

RARE Thread *open_thread(void) {
    Thread *thread = current = calloc(1, sizeof *thread);
    if (!thread)
        probe_end(tool.probe, EXIT_FAILURE, "out of memory");
    observer_open(&thread->observer, probe_open(tool.probe, platform_cpus()));
    thread->stolen = &tool.stolen[mark_ring(tracer_mark(thread->observer.tracer))].count;
    pthread_setspecific(tool.ending, thread);
    tracer_tick(thread->observer.tracer);
    observe(thread->observer.tracer, EVENT_WAKE, 0, 0);
    return thread;
}

/* Unless a new task runs at once, its creator's next callback shows that it was queued. */
RARE void settle(Thread *thread, const ompt_data_t *next) {
    const bool was_queued = !next || next->ptr != thread->unsettled;
    thread->queued += entry_release(thread->observer.tracer, thread->unsettled, was_queued);
    thread->unsettled = NULL;
}

ALWAYS_INLINE Thread *this_thread(const ompt_data_t *next) {
    Thread *thread = current ? current : open_thread();
    if (thread->unsettled)
        settle(thread, next);
    return thread;
}

static inline uint32_t stolen_from(const Thread *thread) {
    return atomic_load_explicit(thread->stolen, memory_order_relaxed);
}

static inline Entry *entry_in(const ompt_data_t *task) {
    return task->value & TAG_PUSHED ? NULL : task->ptr;
}

static inline TextId label_for(Thread *thread, const void *address) {
    const size_t at = (uintptr_t)address % KNOWN_SITES;
    if (__builtin_expect(thread->sites[at].address != address || !address, false)) {
        thread->sites[at].address = address;
        thread->sites[at].label = site_label(thread->observer.tracer, address, tool.runtime);
    }
    return thread->sites[at].label;
}

/* ---- Explicit tasks ---- */

/* Whether the top task runs on top of this one. Implicit tasks have no key and no data. */
static bool is_under_top(const Observer *observer, const ompt_data_t *task) {
    const void *under = observer->top[-1].key;
    return under ? task == under : !task->value;
}

RARE void end_untied(Observer *observer, const ompt_data_t *running) {
    while (observer->top->untied && running && is_under_top(observer, running))
        observe_end(observer, END_PLAIN, 0);
}

/* The last part of an untied task may end in silence, and the thread of an earlier part tell of it.
 */
ALWAYS_INLINE void catch_up(Observer *observer, const ompt_data_t *running) {
    if (observer->top->untied)
        end_untied(observer, running);
}

RARE Entry *enter(Thread *thread, TaskId id, int flags, bool pushed) {
    Tracer *tracer = thread->observer.tracer;
    const bool undeferred = flags & ompt_task_undeferred;
    Entry *entry = entry_new(tracer, id, flags & ompt_task_untied && !undeferred);
    entry->push = pushed ? id : 0;
    if (pushed || undeferred)
        entry_release(tracer, entry, false);
    else
        thread->unsettled = entry;
    return entry;
}

static void on_create(ompt_data_t *parent, const ompt_frame_t *frame, ompt_data_t *task, int flags,
                      int has_dependences, const void *site) {
    (void)frame;
    task->value = 0;
    if (!(flags & ompt_task_explicit))
        return;
    Thread *thread = this_thread(NULL);
    Tracer *tracer = thread->observer.tracer;
    catch_up(&thread->observer, parent);
    const TextId label = label_for(thread, site);
    const bool undeferred = flags & ompt_task_undeferred;
    if (has_dependences)
        tool.has_dependences = true;
    const bool pushed =
        !undeferred && !has_dependences && thread->queued - stolen_from(thread) < DEQUE_CAPACITY;
    observe_time(tracer, false);
    const TaskId id = pushed ? observe_task(tracer, EVENT_PUSH, 0, BOND_LOOSE, label)
                             : observe_task(tracer, EVENT_SUBMIT, 0,
                                            has_dependences ? BOND_UNSEEN : BOND_LOOSE, label);
    thread->queued += pushed;
    if (!(flags & ompt_task_untied) && (pushed || (undeferred && !has_dependences)))
        task->value = id << TAG_BITS | (pushed ? TAG_PUSHED : TAG_UNDEFERRED);
    else
        task->ptr = enter(thread, id, flags, pushed);
}

static void on_dependence(ompt_data_t *source, ompt_data_t *sink) {
    if (current && current->unsettled && current->unsettled == sink->ptr &&
        !(source->value & TAG_PUSHED))
        entry_follow(current->observer.tracer, &source->ptr, sink->ptr);
}

/* `push` is 0 for a task that is in no deque. */
ALWAYS_INLINE void take_and_begin(Thread *thread, const ompt_data_t *task, TaskId id, Mark push) {
    Tracer *tracer = thread->observer.tracer;
    if (!is_own(tracer, push ? push : id)) {
        tracer_tick(tracer);
        if (push)
            atomic_fetch_add_explicit(&tool.stolen[mark_ring(push)].count, 1, memory_order_relaxed);
    } else {
        thread->queued -= push != 0;
    }
    if (push)
        observe_take(tracer, id, push, PLACE_HEAD);
    else
        observe_after(tracer, id);
    observe_begin(&thread->observer, id, task);
    thread->observer.top->stolen = stolen_from(thread);
}

RARE void begin_entry(Thread *thread, const ompt_data_t *task, Entry *entry) {
    Mark push = 0;
    if (!entry_take(entry, &push))
        return;
    take_and_begin(thread, task, entry->id, push);
    thread->observer.top->untied = entry->untied;
}

ALWAYS_INLINE void begin(Thread *thread, const ompt_data_t *task) {
    const TaskId id = task->value >> TAG_BITS;
    if (entry_in(task))
        begin_entry(thread, task, task->ptr);
    else
        take_and_begin(thread, task, id, (task->value & TAG_UNDEFERRED) == TAG_PUSHED ? id : 0);
}

ALWAYS_INLINE void free_successors(Thread *thread, ompt_data_t *task) {
    if (__builtin_expect(entry_in(task) != NULL, false))
        thread->queued += entry_finish(thread->observer.tracer, &task->ptr);
}

/* It was cancelled before it began, or is untied and may be running elsewhere. */
RARE bool begin_late(Thread *thread, ompt_data_t *task) {
    if (task->value)
        begin(thread, task);
    if (thread->observer.top->key == task)
        return true;
    free_successors(thread, task);
    return false;
}

ALWAYS_INLINE void end(Thread *thread, ompt_data_t *task, ompt_task_status_t status) {
    Observer *observer = &thread->observer;
    if (observer->top->key != task && !begin_late(thread, task))
        return;
    observe_time(observer->tracer, observer->top->begun == tracer_mark(observer->tracer));
    if (status != ompt_task_detach)
        free_successors(thread, task);
    observe_end(observer, status == ompt_task_cancel ? END_CANCELLED : END_PLAIN, 0);
}

/* An untied task that runs at once switches back and forth too, but stays where it is. */
static inline bool is_pause(const Observer *observer, const ompt_data_t *prior,
                            const ompt_data_t *next) {
    return observer->top->untied && observer->top->key == prior && entry_in(prior) &&
           is_under_top(observer, next);
}

RARE void pause_top(Thread *thread, Entry *entry) {
    tracer_tick(thread->observer.tracer);
    entry_pause(thread->observer.tracer, entry);
    thread->observer.top--;
    thread->queued++;
}

static inline bool is_running(const Observer *observer, const ompt_data_t *task) {
    return observer->top->key == task ||
           (observer_has_task(observer) && observer->top[-1].key == task);
}

static void on_schedule(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next) {
    Thread *thread = this_thread(next);
    Observer *observer = &thread->observer;
    catch_up(observer, prior == next ? NULL : prior);
    if (status == ompt_task_complete || status == ompt_task_cancel || status == ompt_task_detach)
        end(thread, prior, status);
    else if (status == ompt_task_late_fulfill)
        free_successors(thread, prior);
    else if (next && is_pause(observer, prior, next))
        pause_top(thread, prior->ptr);
    else if (next && next->value && !is_running(observer, next))
        begin(thread, next);
}

/* ---- Implicit tasks, and waiting ---- */

static bool in_implicit_task(const Observer *observer) {
    return observer_has_task(observer) && !observer->top->key;
}

static void begin_implicit_task(Thread *thread) {
    Observer *observer = &thread->observer;
    observe_begin(observer,
                  observe_task(observer->tracer, EVENT_SUBMIT, 0, BOND_IMPLICIT,
                               thread->regions > 1 ? tool.parallel : tool.serial),
                  NULL);
}

static void end_implicit_task(Thread *thread) {
    if (in_implicit_task(&thread->observer))
        observe_end(&thread->observer, END_PLAIN, 0);
}

/* The initial task counts as a region of its own, around all the others. */
static void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *region, ompt_data_t *task,
                             unsigned team, unsigned index, int flags) {
    (void)region, (void)task, (void)team;
    Thread *thread = this_thread(NULL);
    Observer *observer = &thread->observer;
    const unsigned levels = index == 0 || flags & ompt_task_initial ? 1 : 2;
    tracer_tick(observer->tracer);
    end_implicit_task(thread);
    if (endpoint == ompt_scope_begin) {
        if (observer_has_task(
                observer)) /* an explicit task has opened a region, and waits for it */
            observe_join(observer, observer->top->task);
        thread->regions += levels;
        begin_implicit_task(thread);
        return;
    }
    thread->regions -= levels < thread->regions ? levels : thread->regions;
    if (observer_has_task(observer))
        observe_joined(observer, JOINED_GROUP);
    else if (thread->regions)
        begin_implicit_task(thread);
}

RARE void pass_barrier(Thread *thread, bool begins, const ompt_data_t *region) {
    tracer_tick(thread->observer.tracer);
    if (begins)
        end_implicit_task(thread);
    else if (region && !in_implicit_task(&thread->observer)) /* none after a region's last */
        begin_implicit_task(thread);
}

static void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *region,
                    ompt_data_t *task, const void *site) {
    (void)site;
    Thread *thread = this_thread(NULL);
    Observer *observer = &thread->observer;
    catch_up(observer, task);
    const bool begins = endpoint == ompt_scope_begin;
    if (kind != ompt_sync_region_taskwait && kind != ompt_sync_region_taskgroup) {
        pass_barrier(thread, begins, region);
        return;
    }
    /* A task that has not been robbed since it began has run all its children itself. */
    const Frame *top = observer->top;
    const bool is_plain = kind == ompt_sync_region_taskwait && top->key && top->joins == !begins;
    if (is_plain && (begins || (top->stolen == stolen_from(thread) && !tool.has_dependences)))
        observe_time(observer->tracer, false);
    else
        tracer_tick(observer->tracer);
    if (!begins)
        observe_joined(observer, kind == ompt_sync_region_taskgroup ? JOINED_GROUP : JOINED_TASK);
    else if (observer_has_task(observer))
        observe_join(observer, top->task);
}

/* ---- Starting ---- */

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
    if (!tool.probe || pthread_key_create(&tool.ending, close_thread) != 0)
        return false;
    if (swapped)
        probe_note("The runtime was swapped: LLVM's libomp ran in place of GCC's libgomp, which "
                   "cannot be watched and schedules differently.");
    tool.serial = probe_intern(tool.probe, "(serial code)");
    tool.parallel = probe_intern(tool.probe, "(parallel region)");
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
