/* Threads, parallel regions and waits. */
#include "adapters/libomp/tool.h"
#include "adapters/loaded.h"

/* To run target regions in the background, the runtime starts a thread, which opens a region from
 * the runtime's own code. That team is not the program's. */
static bool opens_hidden_region(const Member *member, const void *site) {
    if (member->observer.tracer || member->regions)
        return false;
    const Module caller = loaded_at((uintptr_t)site);
    return module_holds(&caller, (uintptr_t)tool.runtime);
}

/* A region's data is its primary thread, or the tool itself if that thread is hidden. */
void on_region_begin(UNUSED ompt_data_t *task, UNUSED const ompt_frame_t *frame,
                     ompt_data_t *region, UNUSED unsigned size, UNUSED int flags,
                     const void *site) {
    LlvmThread *thread = &current;
    region->ptr = thread;
    if (!thread->is_hidden && opens_hidden_region(&thread->member, site)) {
        region->ptr = &tool;
        thread->is_hidden = true;
        tool.has_other_queues = true;
        link_note("A target region was left to the runtime's hidden threads. It does not tell "
                  "which tasks go to those, so from then on no push, pop or steal is shown.");
    }
    if (thread->member.observer.tracer)
        catch_up(NULL, NULL);
    if (!thread->is_hidden)
        member_enter_region(&thread->member, true);
}

void on_region_end(UNUSED ompt_data_t *region, UNUSED ompt_data_t *task, UNUSED int flags,
                   UNUSED const void *site) {
    if (!current.is_hidden)
        member_leave_region(&current.member);
}

/* One that is in no region is the thread's serial code. */
void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *region, UNUSED ompt_data_t *task,
                      UNUSED unsigned size, UNUSED unsigned index, UNUSED int flags) {
    LlvmThread *thread = &current;
    const void *primary = region && endpoint == ompt_scope_begin ? region->ptr : NULL;
    thread->is_hidden |= primary == &tool;
    if (thread->is_hidden)
        return;
    if (thread->member.observer.tracer)
        catch_up(NULL, NULL);
    if (endpoint != ompt_scope_begin)
        member_reach_barrier(&thread->member);
    else if (!primary)
        thread->member.in_own_code = true;
    else if (primary != thread)
        member_enter_region(&thread->member, false);
}

/* An explicit task that has not been robbed since it began has run all its children itself, so its
 * wait for them was short. Any other wait is always timed. */
ALWAYS_INLINE bool is_short(const LlvmThread *thread, ompt_sync_region_t kind, bool begins) {
    const Frame *top = thread->member.observer.top;
    if (kind != ompt_sync_region_taskwait || !top->key)
        return false;
    return begins
               ? !top->joins
               : top->joins == 1 && top->stolen == stolen_from(thread) && !tool.has_other_queues &&
                     !atomic_load_explicit(&tool.has_dependences, memory_order_relaxed);
}

static void pass_barrier(bool begins, const ompt_data_t *region, const ompt_data_t *task) {
    Member *member = &current.member;
    if (member->observer.tracer)
        catch_up(task, NULL);
    if (begins)
        member_reach_barrier(member);
    else if (region && member->regions) /* there is no code after a region's last */
        member_pass_barrier(member);
}

NEVER_INLINE void pass_wait(ompt_sync_region_t kind, bool begins, const ompt_data_t *region,
                            const ompt_data_t *task) {
    if (kind != ompt_sync_region_taskwait && kind != ompt_sync_region_taskgroup) {
        pass_barrier(begins, region, task);
        return;
    }
    LlvmThread *thread = catch_up(task, NULL);
    if (!thread)
        return;
    Observer *observer = &thread->member.observer;
    if (is_short(thread, kind, begins))
        observe_time(observer->tracer, false);
    else
        tracer_tick(observer->tracer);
    if (begins && observer_has_task(observer))
        observe_join(observer, observer->top->task);
    else
        observe_joined(observer, kind == ompt_sync_region_taskgroup ? JOINED_GROUP : JOINED_TASK);
}

void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *region,
             ompt_data_t *task, UNUSED const void *site) {
    LlvmThread *thread = &current;
    const bool begins = endpoint == ompt_scope_begin;
    if (UNLIKELY(!is_up_to_date(thread) || !is_short(thread, kind, begins) ||
                 !tracer_skips_reading(thread->member.observer.tracer, false)))
        pass_wait(kind, begins, region, task);
    else if (begins)
        observe_join(&thread->member.observer, thread->member.observer.top->task);
    else
        observe_joined(&thread->member.observer, JOINED_TASK);
}
