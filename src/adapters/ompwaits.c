/*
 * OpenMP's waits and parallel regions. What a thread does outside any explicit task is shown as an
 * implicit one, from barrier to barrier.
 */
#include "adapters/openmp.h"

static bool in_implicit_task(const Observer *observer) {
    return observer_has_task(observer) && !observer->top->key;
}

static void begin_implicit_task(Thread *thread) {
    const TaskId id = observe_task(thread->observer.tracer, EVENT_SUBMIT, 0, BOND_IMPLICIT,
                                   thread->regions > 1 ? tool.parallel : tool.serial);
    observe_begin(&thread->observer, (Frame){id});
}

static void end_implicit_task(Thread *thread) {
    if (in_implicit_task(&thread->observer))
        observe_end(&thread->observer, END_PLAIN, 0);
}

/* The initial task counts as a region of its own, around all the others. An explicit task that
 * opens a region waits for it. */
void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *region, ompt_data_t *task,
                      unsigned team, unsigned index, int flags) {
    (void)region, (void)task, (void)team;
    Thread *thread = catch_up(NULL, NULL);
    Observer *observer = &thread->observer;
    const unsigned levels = index == 0 || flags & ompt_task_initial ? 1 : 2;
    tracer_tick(observer->tracer);
    end_implicit_task(thread);
    if (endpoint == ompt_scope_begin) {
        if (observer_has_task(observer))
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

/* An explicit task that has not been robbed since it began has run all its children itself, so its
 * wait for them was short. Any other wait is always timed. */
ALWAYS_INLINE bool is_short(const Thread *thread, ompt_sync_region_t kind, bool begins) {
    const Frame *top = thread->observer.top;
    if (kind != ompt_sync_region_taskwait || !top->key)
        return false;
    return begins ? !top->joins
                  : top->joins == 1 && top->stolen == stolen_from(thread) &&
                        !atomic_load_explicit(&tool.has_dependences, memory_order_relaxed);
}

NEVER_INLINE void pass_wait(ompt_sync_region_t kind, bool begins, const ompt_data_t *region,
                            const ompt_data_t *task) {
    Thread *thread = catch_up(task, NULL);
    Observer *observer = &thread->observer;
    const bool is_barrier = kind != ompt_sync_region_taskwait && kind != ompt_sync_region_taskgroup;
    if (is_short(thread, kind, begins))
        observe_time(observer->tracer, false);
    else
        tracer_tick(observer->tracer);
    if (is_barrier && begins)
        end_implicit_task(thread);
    else if (is_barrier && region && !in_implicit_task(observer)) /* none after a region's last */
        begin_implicit_task(thread);
    else if (!is_barrier && begins && observer_has_task(observer))
        observe_join(observer, observer->top->task);
    else if (!is_barrier)
        observe_joined(observer, kind == ompt_sync_region_taskgroup ? JOINED_GROUP : JOINED_TASK);
}

void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *region,
             ompt_data_t *task, const void *site) {
    (void)site;
    Thread *thread = &current;
    const bool begins = endpoint == ompt_scope_begin;
    if (UNLIKELY(!is_up_to_date(thread) || !is_short(thread, kind, begins) ||
                 !tracer_skips_reading(thread->observer.tracer, false)))
        pass_wait(kind, begins, region, task);
    else if (begins)
        observe_join(&thread->observer, thread->observer.top->task);
    else
        observe_joined(&thread->observer, JOINED_TASK);
}
