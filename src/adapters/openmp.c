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

enum { DEQUE_CAPACITY = 256, KNOWN_SITES = 64 };

/* A task's data is 0 if it is not shown, an Entry's address, or its id shifted and tagged. */
enum { TAG_PUSHED = 1, TAG_UNDEFERRED = 3, TAG_BITS = 2 };

typedef struct {
    Observer observer;
    Entry *unsettled; /* the task that it made last, if that may not have been pushed */
    uint32_t queued;  /* its pushes less its pops */
    unsigned regions; /* parallel ones that it is in */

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
    tool.stolen[mark_ring(tracer_mark(thread->observer.tracer))].count = 0;
    observer_close(&thread->observer);
    free(thread);
    current = NULL;
}

static Thread *open_thread(void) {
    Thread *thread = current = calloc(1, sizeof *thread);
    if (!thread)
        probe_end(tool.probe, EXIT_FAILURE, "out of memory");
    observer_open(&thread->observer, probe_open(tool.probe, platform_cpus()));
    pthread_setspecific(tool.ending, thread);
    tracer_tick(thread->observer.tracer);
    tracer_emit(thread->observer.tracer, EVENT_WAKE, 0, 0);
    return thread;
}

/* Unless a new task runs at once, its creator's next callback shows that it was queued. */
static inline Thread *this_thread(const void *next) {
    Thread *thread = current ? current : open_thread();
    if (thread->unsettled)
        thread->queued +=
            entry_release(thread->observer.tracer, thread->unsettled, next != thread->unsettled);
    thread->unsettled = NULL;
    return thread;
}

static inline uint32_t stolen_from(const Tracer *tracer) {
    return atomic_load_explicit(&tool.stolen[mark_ring(tracer_mark(tracer))].count,
                                memory_order_relaxed);
}

static inline Entry *entry_in(const ompt_data_t *task) {
    return task->value & TAG_PUSHED ? NULL : task->ptr;
}

static inline TextId label_for(Thread *thread, const void *address) {
    const size_t at = (uintptr_t)address % KNOWN_SITES;
    if (thread->sites[at].address != address || !address) {
        thread->sites[at].address = address;
        thread->sites[at].label = site_label(thread->observer.tracer, address, tool.runtime);
    }
    return thread->sites[at].label;
}

/* ---- Explicit tasks ---- */

/* The last part of an untied task may end in silence, and the thread of an earlier part tell of it.
 */
static inline void catch_up(Observer *observer, const ompt_data_t *running) {
    while (observer_top(observer)->untied && running) {
        const void *under = observer->frames[observer->depth - 1].key;
        if (under ? running != under : running->value != 0)
            return;
        observe_end(observer, END_PLAIN, 0);
    }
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
    const bool unsure = has_dependences || thread->queued - stolen_from(tracer) >= DEQUE_CAPACITY;
    const bool pushed = !undeferred && !unsure;
    observe_time(tracer, false);
    const TaskId id = observe_task(tracer, pushed ? EVENT_PUSH : EVENT_SUBMIT, 0,
                                   has_dependences ? BOND_UNSEEN : BOND_LOOSE, label);
    thread->queued += pushed;
    if (!(flags & ompt_task_untied) && (pushed || (undeferred && !has_dependences))) {
        task->value = id << TAG_BITS | (pushed ? TAG_PUSHED : TAG_UNDEFERRED);
        return;
    }
    Entry *entry = task->ptr = entry_new(tracer, id, flags & ompt_task_untied && !undeferred);
    entry->push = pushed ? id : 0;
    if (pushed || undeferred)
        entry_release(tracer, entry, false);
    else
        thread->unsettled = entry;
}

static void on_dependence(ompt_data_t *source, ompt_data_t *sink) {
    if (current && current->unsettled && current->unsettled == sink->ptr &&
        !(source->value & TAG_PUSHED))
        entry_follow(current->observer.tracer, &source->ptr, sink->ptr);
}

ALWAYS_INLINE void begin(Thread *thread, ompt_data_t *task) {
    Tracer *tracer = thread->observer.tracer;
    Entry *entry = entry_in(task);
    const TaskId id = entry ? entry->id : task->value >> TAG_BITS;
    Mark push = (task->value & TAG_UNDEFERRED) == TAG_PUSHED ? id : 0;
    if (entry && !entry_take(entry, &push))
        return;
    if (!is_own(tracer, push ? push : id))
        tracer_tick(tracer);
    if (!push)
        observe_after(tracer, id);
    else
        observe_take(tracer, id, push, PLACE_HEAD);
    if (push && is_own(tracer, push))
        thread->queued--;
    else if (push)
        atomic_fetch_add_explicit(&tool.stolen[mark_ring(push)].count, 1, memory_order_relaxed);
    observe_begin(&thread->observer, id, task);
    observer_top(&thread->observer)->untied = entry && entry->untied;
    observer_top(&thread->observer)->stolen = stolen_from(tracer);
}

static void end(Thread *thread, ompt_data_t *task, ompt_task_status_t status) {
    Observer *observer = &thread->observer;
    observe_time(observer->tracer, observer_top(observer)->begun == tracer_mark(observer->tracer));
    if (entry_in(task) && status != ompt_task_detach)
        thread->queued += entry_finish(observer->tracer, &task->ptr);
    observe_end(observer, status == ompt_task_cancel ? END_CANCELLED : END_PLAIN, 0);
}

/* An untied task that runs at once switches back and forth too, but stays where it is. */
static bool is_pause(const Thread *thread, const ompt_data_t *prior, const ompt_data_t *next) {
    const Observer *observer = &thread->observer;
    const void *under = observer->frames[observer->depth - 1].key;
    return entry_in(prior) && entry_in(prior)->untied && (under ? next == under : !next->value);
}

static bool is_running(const Observer *observer, const ompt_data_t *task) {
    return observer_top(observer)->key == task ||
           (observer->depth && observer->frames[observer->depth - 1].key == task);
}

static void on_schedule(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next) {
    Thread *thread = this_thread(next ? next->ptr : NULL);
    Observer *observer = &thread->observer;
    catch_up(observer, next && prior == next ? NULL : prior);
    const bool on_top = observer_top(observer)->key == prior;
    if (status == ompt_task_late_fulfill && entry_in(prior)) {
        thread->queued += entry_finish(observer->tracer, &prior->ptr);
    } else if (status == ompt_task_complete || status == ompt_task_cancel ||
               status == ompt_task_detach) {
        if (!on_top && prior->value) /* it was cancelled before it began, or is untied */
            begin(thread, prior);
        if (observer_top(observer)->key == prior)
            end(thread, prior, status);
        else if (entry_in(prior))
            thread->queued += entry_finish(observer->tracer, &prior->ptr);
    } else if (next && on_top && is_pause(thread, prior, next)) {
        tracer_tick(observer->tracer);
        entry_pause(observer->tracer, prior->ptr);
        observer->depth--;
        thread->queued++;
    } else if (next && next->value && !is_running(observer, next)) {
        begin(thread, next);
    }
}

/* ---- Implicit tasks, and waiting ---- */

static bool in_implicit_task(const Observer *observer) {
    return observer->depth && !observer_top(observer)->key;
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
        if (observer->depth) /* an explicit task has opened a region, and waits for it */
            observe_join(observer, observer_top(observer)->task);
        thread->regions += levels;
        begin_implicit_task(thread);
        return;
    }
    thread->regions -= levels < thread->regions ? levels : thread->regions;
    if (observer->depth)
        observe_joined(observer, JOINED_GROUP);
    else if (thread->regions)
        begin_implicit_task(thread);
}

static void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *region,
                    ompt_data_t *task, const void *site) {
    (void)site;
    Thread *thread = this_thread(NULL);
    Observer *observer = &thread->observer;
    catch_up(observer, task);
    const bool is_barrier = kind != ompt_sync_region_taskwait && kind != ompt_sync_region_taskgroup;
    const bool begins = endpoint == ompt_scope_begin;
    /* A task that has not been robbed since it began has run all its children itself. */
    const Frame *top = observer_top(observer);
    const bool is_plain = kind == ompt_sync_region_taskwait && top->key && top->joins == !begins;
    if (is_plain &&
        (begins || (top->stolen == stolen_from(observer->tracer) && !tool.has_dependences)))
        observe_time(observer->tracer, false);
    else
        tracer_tick(observer->tracer);
    if (is_barrier && begins)
        end_implicit_task(thread);
    else if (is_barrier && region && !in_implicit_task(observer)) /* none after a region's last */
        begin_implicit_task(thread);
    else if (!is_barrier && begins && observer->depth)
        observe_join(observer, observer_top(observer)->task);
    else if (!is_barrier)
        observe_joined(observer, kind == ompt_sync_region_taskgroup ? JOINED_GROUP : JOINED_TASK);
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
