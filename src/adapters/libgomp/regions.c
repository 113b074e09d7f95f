/* Parallel regions, barriers, and waits for tasks. */
#include "adapters/libgomp/gomp.h"

const Dialect dialect = {"OpenMP on libgomp", SCHEDULER_SHARED};
_Thread_local GompThread current;

/* The serial code of the thread that calls exit ends here. */
__attribute__((destructor)) static void end_own_code(void) {
    member_reach_barrier(&current.member);
}

/* ---- Regions ---- */

/* It is given to libgomp in place of a region's data. */
typedef struct {
    void *reductions; /* libgomp looks for these in the first word of the data */
    Body *body;
    void *data;
    const Runtime *runtime;
    const GompThread *primary;
} Region;

/* Each thread of the team runs this, and then waits at the region's last barrier. */
static void run_share(void *argument) {
    const Region *region = argument;
    GompThread *thread = &current;
    const Scope outer = scope_enter(thread, region->runtime);
    if (thread != region->primary)
        member_enter_region(&thread->member, false);
    region->body(region->data);
    member_reach_barrier(&thread->member);
    scope_leave(thread, outer);
}

static Region open_region(const Runtime *runtime, Body *body, void *data) {
    member_enter_region(&current.member, true);
    return (Region){NULL, body, data, runtime, &current};
}

/* Defines a function that opens a region. Its first parameters are `body` and `data`. */
#define DEFINE_REGION(name, parameters, ...)                                                       \
    NEVER_INLINE void watch_##name parameters {                                                    \
        const Runtime *runtime = runtime_for((uintptr_t)body);                                     \
        Region region = open_region(runtime, body, data);                                          \
        runtime->name(run_share, &region, __VA_ARGS__);                                            \
        member_leave_region(&current.member);                                                      \
    }                                                                                              \
    void name parameters {                                                                         \
        const Runtime *runtime = runtime_for((uintptr_t)body);                                     \
        (runtime->is_watched ? watch_##name : runtime->name)(body, data, __VA_ARGS__);             \
    }

#define DEFINE_LOOP(name)                                                                          \
    DEFINE_REGION(name,                                                                            \
                  (Body * body, void *data, unsigned threads, long start, long end, long step,     \
                   long chunk, unsigned flags),                                                    \
                  threads, start, end, step, chunk, flags)

#define DEFINE_RUNTIME_LOOP(name)                                                                  \
    DEFINE_REGION(name,                                                                            \
                  (Body * body, void *data, unsigned threads, long start, long end, long step,     \
                   unsigned flags),                                                                \
                  threads, start, end, step, flags)

DEFINE_REGION(GOMP_parallel, (Body * body, void *data, unsigned threads, unsigned flags), threads,
              flags)
DEFINE_REGION(GOMP_parallel_sections,
              (Body * body, void *data, unsigned threads, unsigned count, unsigned flags), threads,
              count, flags)
DEFINE_LOOP(GOMP_parallel_loop_static)
DEFINE_LOOP(GOMP_parallel_loop_dynamic)
DEFINE_LOOP(GOMP_parallel_loop_guided)
DEFINE_LOOP(GOMP_parallel_loop_nonmonotonic_dynamic)
DEFINE_LOOP(GOMP_parallel_loop_nonmonotonic_guided)
DEFINE_RUNTIME_LOOP(GOMP_parallel_loop_runtime)
DEFINE_RUNTIME_LOOP(GOMP_parallel_loop_nonmonotonic_runtime)
DEFINE_RUNTIME_LOOP(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

unsigned GOMP_parallel_reductions(Body *body, void *data, unsigned threads, unsigned flags) {
    const Runtime *runtime = runtime_for((uintptr_t)body);
    if (!runtime->is_watched)
        return runtime->GOMP_parallel_reductions(body, data, threads, flags);
    Region region = open_region(runtime, body, data);
    region.reductions = *(void **)data;
    const unsigned size = runtime->GOMP_parallel_reductions(run_share, &region, threads, flags);
    member_leave_region(&current.member);
    return size;
}

/* ---- Barriers ---- */

/* The calling thread, which has reached a barrier. NULL if it is in no region that was seen. */
static Member *reach_barrier(const Runtime *runtime) {
    Member *member = &current.member;
    if (runtime != current.scope.runtime || !member->regions)
        return NULL;
    member_reach_barrier(member);
    return member;
}

static void pass_barrier(Member *member) {
    if (member)
        member_pass_barrier(member);
}

#define DEFINE_BARRIER(name, parameters, ...)                                                      \
    void name parameters {                                                                         \
        const Runtime *runtime = runtime_for(CALLER);                                              \
        Member *member = reach_barrier(runtime);                                                   \
        runtime->name(__VA_ARGS__);                                                                \
        pass_barrier(member);                                                                      \
    }

#define DEFINE_BARRIER_WITH_RESULT(Result, name)                                                   \
    Result name(void) {                                                                            \
        const Runtime *runtime = runtime_for(CALLER);                                              \
        Member *member = reach_barrier(runtime);                                                   \
        Result result = runtime->name();                                                           \
        pass_barrier(member);                                                                      \
        return result;                                                                             \
    }

DEFINE_BARRIER(GOMP_barrier, (void), )
DEFINE_BARRIER(GOMP_loop_end, (void), )
DEFINE_BARRIER(GOMP_sections_end, (void), )
DEFINE_BARRIER(GOMP_single_copy_end, (void *data), data)
DEFINE_BARRIER(GOMP_workshare_task_reduction_unregister, (bool cancelled), cancelled)
DEFINE_BARRIER_WITH_RESULT(bool, GOMP_barrier_cancel)
DEFINE_BARRIER_WITH_RESULT(bool, GOMP_loop_end_cancel)
DEFINE_BARRIER_WITH_RESULT(bool, GOMP_sections_end_cancel)
DEFINE_BARRIER_WITH_RESULT(void *, GOMP_single_copy_start)

/* ---- Waits for tasks ---- */

/* The observer of a thread that now waits, or NULL if the wait is not shown. */
ALWAYS_INLINE Observer *begin_wait(const Runtime *runtime) {
    Observer *observer = &current.member.observer;
    if (!runtime->is_watched || !observer_has_task(observer))
        return NULL;
    observe_time(observer->tracer, false);
    observe_join(observer, observer->top->task);
    return observer;
}

/* A wait for children that all ran at once is over at once. Any other is always timed. */
ALWAYS_INLINE void end_wait(Observer *observer, Joined joined) {
    if (observer && (joined == JOINED_GROUP || current.scope.has_queued))
        tracer_tick(observer->tracer);
    if (observer)
        observe_joined(observer, joined);
}

#define DEFINE_WAIT(name, joined, parameters, ...)                                                 \
    void name parameters {                                                                         \
        const Runtime *runtime = runtime_for(CALLER);                                              \
        Observer *observer = begin_wait(runtime);                                                  \
        runtime->name(__VA_ARGS__);                                                                \
        end_wait(observer, joined);                                                                \
    }

DEFINE_WAIT(GOMP_taskwait, JOINED_TASK, (void), )
DEFINE_WAIT(GOMP_taskgroup_end, JOINED_GROUP, (void), )
DEFINE_WAIT(GOMP_taskwait_depend, JOINED_TASK, (void **dependences), dependences)

/* ---- Tasks that libgomp makes for itself: not shown, but others may wait for them ---- */

static void meet_unseen_task(const Runtime *runtime, void **dependences) {
    if (dependences && runtime->is_watched && current.member.observer.tracer)
        family_lose_track(current.member.observer.tracer, &current.scope.family);
    current.scope.has_queued = true;
}

void GOMP_taskwait_depend_nowait(void **dependences) {
    const Runtime *runtime = runtime_for(CALLER);
    meet_unseen_task(runtime, dependences);
    runtime->GOMP_taskwait_depend_nowait(dependences);
}

void GOMP_target_ext(int device, Body *body, size_t count, void **addresses, size_t *sizes,
                     unsigned short *kinds, unsigned flags, void **dependences, void **arguments) {
    const Runtime *runtime = runtime_for((uintptr_t)body);
    meet_unseen_task(runtime, dependences);
    runtime->GOMP_target_ext(device, body, count, addresses, sizes, kinds, flags, dependences,
                             arguments);
}

#define DEFINE_TARGET_DATA(name)                                                                   \
    void name(int device, size_t count, void **addresses, size_t *sizes, unsigned short *kinds,    \
              unsigned flags, void **dependences) {                                                \
        const Runtime *runtime = runtime_for(CALLER);                                              \
        meet_unseen_task(runtime, dependences);                                                    \
        runtime->name(device, count, addresses, sizes, kinds, flags, dependences);                 \
    }

DEFINE_TARGET_DATA(GOMP_target_update_ext)
DEFINE_TARGET_DATA(GOMP_target_enter_exit_data)
