/*
 * OpenMP's explicit tasks. OMPT tells of tasks, not of deques, so:
 *
 *   - a task that is not undeferred is pushed by its creator, unless that deque is full;
 *   - a switch to a task is a pop if this thread pushed it, and otherwise a steal;
 *   - a switch from an untied task back to the one under it is a new push;
 *   - a task with dependences is pushed by whoever finishes its last predecessor;
 *   - a task that makes a taskloop's tasks for another parent is one of the runtime's helpers.
 *
 * Where the runtime has other queues too, the first four are not known. Then tasks wait in the
 * viewer's inbox, and no push, pop or steal is shown.
 */
#include "adapters/libomp/tool.h"

enum { DEQUE_CAPACITY = 256 };

/* A task's data is 0 if it is not shown, an Entry's address, or its id shifted and tagged. */
enum { TAG_PLAIN = 1, TAG_PUSHED = 2, TAG_BITS = 2 };

static inline uint64_t tagged(TaskId id, bool pushed) {
    return id << TAG_BITS | TAG_PLAIN | (pushed ? TAG_PUSHED : 0);
}

static inline Entry *entry_in(const ompt_data_t *task) {
    return task->value & TAG_PLAIN ? NULL : entry_of(task->value);
}

static inline bool knows_places(void) {
    return !atomic_load_explicit(&tool.has_other_queues, memory_order_relaxed);
}

/* ---- What happens in silence ---- */

/* A push must not share an old time with events from before a steal that made room for it. */
static void notice_steals(LlvmThread *thread) {
    const uint32_t stolen = stolen_from(thread);
    if (stolen != thread->noticed)
        tracer_tick(thread->member.observer.tracer);
    thread->noticed = stolen;
}

/* Unless a new task runs at once, its creator's next callback shows that it was queued. */
static void settle(LlvmThread *thread, ompt_data_t *next) {
    Entry *entry = thread->unsettled;
    const bool runs_now = next && next->ptr == entry;
    thread->unsettled = NULL;
    if (runs_now && !entry->untied && !entry->dependent) { /* no other thread ever saw it */
        next->value = tagged(entry->id, false);
        entry_free(thread->member.observer.tracer, entry);
    } else {
        notice_steals(thread);
        thread->queued +=
            entry_release(thread->member.observer.tracer, entry, !runs_now && knows_places());
    }
}

static bool is_under_top(const Observer *observer, const ompt_data_t *task) {
    const void *under = observer->top[-1].key;
    return under ? task == under : !task->value;
}

/* The last part of an untied task may end unseen, and the thread of an earlier part tell of it. */
LlvmThread *catch_up(const ompt_data_t *running, ompt_data_t *next) {
    LlvmThread *thread = &current;
    if (thread->is_hidden || !member_is_followed(&thread->member))
        return NULL;
    if (thread->unsettled)
        settle(thread, next);
    while (thread->member.observer.top->untied && running &&
           is_under_top(&thread->member.observer, running))
        observe_end(&thread->member.observer, END_PLAIN, 0);
    return thread;
}

/* ---- Labels ---- */

static TextId label_for(LlvmThread *thread, const void *address) {
    return member_label(&thread->member, address, tool.runtime);
}

/* For when the runtime gives a place in itself. */
static TextId label_from_stack(LlvmThread *thread) {
    enum { DEPTH = 9 };
    const void *callers[DEPTH];
    const size_t found = list_callers(callers, DEPTH);
    TextId label = team.in_runtime;
    for (size_t i = 0; i < found && label == team.in_runtime; i++)
        label = label_for(thread, callers[i]);
    return label;
}

void on_work(ompt_work_t kind, ompt_scope_endpoint_t endpoint, UNUSED ompt_data_t *region,
             ompt_data_t *task, UNUSED uint64_t count, UNUSED const void *site) {
    if (kind != ompt_work_taskloop)
        return;
    LlvmThread *thread = catch_up(task, NULL);
    if (thread)
        thread->member.observer.top->loop =
            endpoint == ompt_scope_begin ? label_from_stack(thread) : 0;
}

/* ---- Making a task ---- */

static inline bool has_room(const LlvmThread *thread) {
    return thread->queued - thread->noticed < DEQUE_CAPACITY && knows_places();
}

ALWAYS_INLINE void observe_new(LlvmThread *thread, bool pushed, ForkKind fork_kind, TextId label) {
    thread->queued += pushed;
    if (pushed)
        observe_task(thread->member.observer.tracer, EVENT_PUSH, 0, fork_kind, label);
    else
        observe_task(thread->member.observer.tracer, EVENT_SUBMIT, 0, fork_kind, label);
}

static inline bool may_be_helper(const Frame *top, const ompt_data_t *parent) {
    return top->key && top->key != parent;
}

/* The parent could also be a task that is not shown, running above the top one. */
static bool is_helper(const Frame *top, const ompt_data_t *parent) {
    ompt_data_t *running = NULL;
    return may_be_helper(top, parent) && tool.get_task(0, NULL, &running, NULL, NULL, NULL) &&
           running != parent;
}

NEVER_INLINE void create(ompt_data_t *parent, ompt_data_t *task, unsigned flags, bool dependent,
                         const void *site) {
    task->value = 0;
    if (flags & ompt_task_taskwait) /* it stands for its parent's wait for dependences */
        on_wait(ompt_sync_region_taskwait, ompt_scope_begin, NULL, parent, site);
    if (!(flags & ompt_task_explicit) || current.is_hidden ||
        !member_is_followed_to_task(&current.member))
        return;
    LlvmThread *thread = catch_up(parent, NULL);
    Tracer *tracer = thread->member.observer.tracer;
    const Frame *top = thread->member.observer.top;
    TextId label = label_for(thread, site);
    const bool by_helper = is_helper(top, parent);
    if (label == team.in_runtime && !by_helper)
        label = top->loop ? top->loop : label_from_stack(thread);
    const ForkKind fork_kind = dependent ? FORK_DEPENDENT : by_helper ? FORK_BY_HELPER : FORK_ASYNC;
    notice_steals(thread);
    const bool undeferred = flags & ompt_task_undeferred;
    const bool untied = flags & ompt_task_untied && !undeferred;
    const bool pushed = !undeferred && !dependent && has_room(thread);
    const bool settled = pushed || undeferred;
    if (dependent && !atomic_load_explicit(&tool.has_dependences, memory_order_relaxed))
        tool.has_dependences = true;

    observe_time(tracer, false);
    const TaskId id = tracer_next_mark(tracer);
    if (settled && !untied && !dependent) {
        task->value = tagged(id, pushed);
    } else {
        Entry *entry = task->ptr = entry_new(tracer, !settled);
        atomic_init(&entry->push, pushed ? id : 0);
        entry->untied = untied;
        entry->dependent = dependent;
        thread->unsettled = settled ? NULL : entry;
    }
    observe_new(thread, pushed, fork_kind, label);
}

void on_create(ompt_data_t *parent, UNUSED const ompt_frame_t *frame, ompt_data_t *task,
               int signed_flags, int has_dependences, const void *site) {
    LlvmThread *thread = &current;
    const unsigned flags = (unsigned)signed_flags; /* OMPT uses the top bit too */
    const bool deferred = !(flags & ompt_task_undeferred);
    if (UNLIKELY(!is_up_to_date(thread) || has_dependences ||
                 may_be_helper(thread->member.observer.top, parent) ||
                 (flags & (ompt_task_explicit | ompt_task_untied)) != ompt_task_explicit || !site ||
                 member_site(&thread->member, site)->address != site ||
                 member_site(&thread->member, site)->label == team.in_runtime ||
                 (deferred && (!has_room(thread) || stolen_from(thread) != thread->noticed)) ||
                 !tracer_skips_reading(thread->member.observer.tracer, false))) {
        create(parent, task, flags, has_dependences, site);
        return;
    }
    task->value = tagged(tracer_next_mark(thread->member.observer.tracer), deferred);
    observe_new(thread, deferred, FORK_ASYNC, member_site(&thread->member, site)->label);
}

void on_dependence(ompt_data_t *source, ompt_data_t *sink) {
    if (current.unsettled && current.unsettled == sink->ptr && !(source->value & TAG_PLAIN))
        entry_follow(current.member.observer.tracer, (Handle *)&source->value, sink->ptr);
}

/* ---- Running it ---- */

ALWAYS_INLINE void pop_if(LlvmThread *thread, TaskId id, bool pops) {
    thread->queued -= pops;
    if (pops)
        observe_pop(thread->member.observer.tracer, id, PLACE_HEAD);
}

ALWAYS_INLINE void begin_frame(LlvmThread *thread, Frame frame, bool pops) {
    frame.stolen = stolen_from(thread);
    pop_if(thread, frame.task, pops);
    observe_begin(&thread->member.observer, frame);
}

/* A task in a thread's hands. Its id is 0 if another thread has it. */
typedef struct {
    TaskId id;
    bool pops; /* that event is yet to be written */
} Taken;

static Taken take(LlvmThread *thread, const ompt_data_t *task) {
    Tracer *tracer = thread->member.observer.tracer;
    Entry *entry = entry_in(task);
    const TaskId id = entry ? entry->id : task->value >> TAG_BITS;
    Mark push = task->value & TAG_PUSHED ? id : 0; /* none if it is in no deque */
    if (!id || (entry && !entry_take(entry, &push)))
        return (Taken){0};
    const Mark arrival = push ? push : id;
    const bool own = is_own(tracer, arrival);
    push = entry && entry->in_inbox ? 0 : push;
    if (!own || (!push && entry))
        tracer_tick(tracer);
    if (!push) {
        observe_after(tracer, arrival);
    } else if (!own) {
        atomic_fetch_add_explicit(&tool.stolen[mark_ring(push)].count, 1, memory_order_relaxed);
        observe_steal(tracer, id, push);
    }
    return (Taken){id, push && own};
}

static void begin(LlvmThread *thread, const ompt_data_t *task) {
    const Taken taken = take(thread, task);
    const bool untied = taken.id && entry_in(task) && entry_in(task)->untied;
    thread->all_tied &= !untied;
    if (taken.id)
        begin_frame(thread, (Frame){taken.id, .key = task, .untied = untied}, taken.pops);
}

void on_cancel(ompt_data_t *task, int flags, UNUSED const void *site) {
    LlvmThread *thread = flags & ompt_cancel_discarded_task ? catch_up(NULL, NULL) : NULL;
    if (!thread)
        return;
    const Taken taken = take(thread, task);
    pop_if(thread, taken.id, taken.pops);
    if (taken.id)
        observe(thread->member.observer.tracer, EVENT_CANCEL, taken.id, CANCEL_DROPPED);
    task->value = entry_in(task) ? task->value : 0;
}

static void free_successors(LlvmThread *thread, ompt_data_t *task) {
    if (entry_in(task))
        thread->queued +=
            entry_finish(thread->member.observer.tracer, (Handle *)&task->value, knows_places());
}

static void end(LlvmThread *thread, ompt_data_t *task, ompt_task_status_t status) {
    Observer *observer = &thread->member.observer;
    if (observer->top->key != task) /* it is untied */
        begin(thread, task);
    if (observer->top->key != task) {
        free_successors(thread, task);
        return;
    }
    observe_time(observer->tracer, observer_ends_leaf(observer));
    observe_end(observer, status == ompt_task_cancel ? END_CANCELLED : END_PLAIN, 0);
    if (status != ompt_task_detach)
        free_successors(thread, task);
}

/* An untied task that runs at once switches back and forth too, but stays where it is. */
static bool is_pause(const Observer *observer, const ompt_data_t *prior, const ompt_data_t *next) {
    return observer->top->untied && observer->top->key == prior && entry_in(prior) &&
           is_under_top(observer, next);
}

static void pause_top(LlvmThread *thread, Entry *entry) {
    observe_time(thread->member.observer.tracer, false);
    const bool pushes = knows_places();
    entry_pause(thread->member.observer.tracer, entry, pushes);
    thread->member.observer.top--;
    thread->queued += pushes;
}

static inline bool is_running(const Observer *observer, const ompt_data_t *task) {
    return observer->top->key == task ||
           (observer_has_task(observer) && observer->top[-1].key == task);
}

/* The runtime does not say whose it was. Any task above the waiter has ended unseen. */
NEVER_INLINE void end_wait_for_dependences(void) {
    Observer *observer = &current.member.observer;
    while (catch_up(NULL, NULL) && observer->top->untied && !observer->top->joins)
        observe_end(observer, END_PLAIN, 0);
    on_wait(ompt_sync_region_taskwait, ompt_scope_end, NULL, NULL, NULL);
}

static inline bool is_finished(ompt_task_status_t status) {
    return status == ompt_task_complete || status == ompt_task_cancel ||
           status == ompt_task_late_fulfill;
}

/* For a thread that need not be a worker: a hidden one, or one that fulfils an event. Where the
 * tasks that it frees are queued is not known. */
static void schedule_outside(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next) {
    Tracer *tracer = probe_open(team.probe, 0);
    tracer_tick(tracer);
    Entry *entry = next ? entry_in(next) : NULL;
    const TaskId id = entry ? entry->id : next ? next->value >> TAG_BITS : 0;
    Mark push = 0;
    if (is_finished(status) && entry_in(prior)) {
        entry_finish(tracer, (Handle *)&prior->value, false);
    } else if (status == ompt_task_switch && id && (!entry || entry_take(entry, &push))) {
        observe_after(tracer, push ? push : id);
        observe(tracer, EVENT_CANCEL, id, CANCEL_HANDED_OVER);
        next->value = entry ? next->value : 0;
    }
    probe_close(tracer);
}

NEVER_INLINE void schedule(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next) {
    if (status == ompt_task_early_fulfill || !team.probe)
        return;
    if (status == ompt_task_late_fulfill || current.is_hidden) {
        schedule_outside(prior, status, next);
        return;
    }
    LlvmThread *thread = catch_up(prior == next ? NULL : prior, next);
    const Observer *observer = &thread->member.observer;
    if (status == ompt_task_complete || status == ompt_task_cancel || status == ompt_task_detach)
        end(thread, prior, status);
    else if (next && is_pause(observer, prior, next))
        pause_top(thread, entry_in(prior));
    else if (next && next->value && !is_running(observer, next))
        begin(thread, next);
}

ALWAYS_INLINE bool ends_plainly(const Observer *observer, const ompt_data_t *task) {
    return task->value & TAG_PLAIN && observer->top->key == task &&
           tracer_skips_reading(observer->tracer, observer_ends_leaf(observer));
}

ALWAYS_INLINE bool begins_plainly(const Observer *observer, const ompt_data_t *task) {
    return task && task->value & TAG_PLAIN && is_own(observer->tracer, task->value >> TAG_BITS) &&
           !is_running(observer, task);
}

void on_schedule(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next) {
    LlvmThread *thread = &current;
    const bool ready = is_up_to_date(thread);
    if (ready && status == ompt_task_complete && ends_plainly(&thread->member.observer, prior))
        observe_end(&thread->member.observer, END_PLAIN, 0);
    else if (ready && status == ompt_task_switch && begins_plainly(&thread->member.observer, next))
        begin_frame(thread, (Frame){next->value >> TAG_BITS, .key = next},
                    next->value & TAG_PUSHED);
    else if (status == ompt_taskwait_complete)
        end_wait_for_dependences();
    else
        schedule(prior, status, next);
}
