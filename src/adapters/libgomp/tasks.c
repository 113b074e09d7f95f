/*
 * Tasks. libgomp is given run_task in place of a task's body, and a Header in front of its data:
 *
 *     | Header | padding | the program's data |
 *
 * It is also given copy_task as the function that copies that data. It calls that once for each
 * task that it really makes, before any other thread can see the task. The copy goes on the stack
 * if the task is to run at once, and on the heap if it is to be queued, so its address tells which.
 *
 * To have a copier changes two things in libgomp, and both are undone here. It no longer drops the
 * task when that is cancelled, so run_task does. And a taskloop that runs at once puts all its
 * copies on the stack together, so one that may not fit goes without the copier.
 */
#include "adapters/libgomp/gomp.h"

#include <stddef.h>

/* libgomp's own numbers. */
enum {
    FLAG_DEPEND = 1 << 3,
    FLAG_UP = 1 << 8,
    FLAG_GRAINSIZE = 1 << 9,
    FLAG_IF = 1 << 10,
    FLAG_NOGROUP = 1 << 11,
    FLAG_REDUCTION = 1 << 12,
    FLAG_DETACH = 1 << 13,
    FLAG_STRICT = 1 << 14,
    CANCEL_TASKGROUP = 8,
    QUEUED_PER_THREAD = 64,
};

typedef struct Header {
    /* libgomp writes a taskloop's bounds, or a detached task's event, at the start of what it takes
     * for the data. After the bounds, it reads where a taskloop's reductions are. */
    uint64_t front[3];
    Body *body;
    const Runtime *runtime;
    union {
        TaskId id;
        const struct Header *original; /* if it is a stranger */
    };
    Dependent *dependent;
    uint32_t offset; /* of the program's data */
    TextId label;
    uint8_t written; /* bytes of `front` that belong in that data */
    bool is_queued : 1;
    bool is_droppable : 1;
    bool is_stranger : 1; /* it was made without copy_task, so the viewer has yet to hear of it */
} Header;

/* A call that makes tasks. copy_task is given this as the data to copy. */
typedef struct {
    Header header;
    void *data;
    Copier *copier; /* the program's, if it has one */
    size_t size, alignment;
    void **dependences;
    bool is_detached;
    uint64_t to_copy; /* of a taskloop that then waits for its tasks */
    uintptr_t stack;  /* copies that are on the stack are below this */
} Making;

/* ---- Running a task ---- */

/* Tells how the task came to this thread, and returns its id. */
ALWAYS_INLINE TaskId take(Tracer *tracer, const Header *header) {
    if (UNLIKELY(header->is_stranger)) {
        tracer_tick(tracer);
        return observe_task(tracer, EVENT_SUBMIT, 0,
                            header->original == header ? FORK_ASYNC : FORK_DEPENDENT,
                            header->label);
    }
    if (header->is_queued) {
        const Mark push = header->dependent ? dependent_take(header->dependent) : header->id;
        tracer_tick(tracer);
        observe_after(tracer, push ? push : header->id);
        if (push)
            observe_pop(tracer, header->id, PLACE_SHARED);
    }
    return header->id;
}

static void run_task(void *copy) {
    const Header *header = copy;
    char *data = (char *)copy + header->offset;
    GompThread *thread = &current;
    Observer *observer = &thread->member.observer;
    member_is_followed(&thread->member);
    if (header->written)
        memcpy(data, header->front, header->written);
    const TaskId id = take(observer->tracer, header);
    if (header->is_droppable && header->runtime->GOMP_cancellation_point(CANCEL_TASKGROUP)) {
        observe(observer->tracer, EVENT_CANCEL, id, CANCEL_DROPPED);
    } else {
        const Scope outer = scope_enter(thread, header->runtime);
        observe_begin(observer, (Frame){id, .key = header});
        header->body(data);
        if (header->is_queued)
            tracer_tick(observer->tracer);
        else
            observe_time(observer->tracer, observer_ends_leaf(observer));
        observe_end(observer, END_PLAIN, 0);
        scope_leave(thread, outer);
    }
    if (header->dependent)
        dependent_finish(observer->tracer, header->dependent);
}

/* ---- Making one ---- */

/* A task that runs at once has just waited for its dependences, since the last event. */
NEVER_INLINE void introduce_dependent(GompThread *thread, Header *header, const Making *making) {
    Observer *observer = &thread->member.observer;
    if (!header->is_queued && thread->scope.family && observer_has_task(observer)) {
        observe_join(observer, observer->top->task);
        tracer_tick(observer->tracer);
        observe_joined(observer, JOINED_TASK);
    }
    header->id = observe_task(observer->tracer, EVENT_SUBMIT, 0, FORK_DEPENDENT, header->label);
    if (header->is_queued)
        header->dependent =
            dependent_add(observer->tracer, &thread->scope.family, header->id, making->dependences);
    if (header->is_queued && making->is_detached) /* it is finished when its event is fulfilled */
        family_lose_track(observer->tracer, &thread->scope.family);
}

static void copy_task(void *copy, void *argument) {
    Making *making = argument;
    Header *header = copy;
    char *data = (char *)copy + making->header.offset;
    GompThread *thread = &current;
    Observer *observer = &thread->member.observer;
    *header = making->header;
    if (making->is_detached && making->data) {
        memcpy(making->data, header->front, header->written);
        header->written = 0;
    }
    if (making->copier)
        making->copier(data, making->data);
    else if (making->data)
        memcpy(data, making->data, making->size);

    header->is_queued =
        (uintptr_t)copy < (uintptr_t)__builtin_frame_address(0) || (uintptr_t)copy > making->stack;
    header->is_droppable = header->is_queued && !making->copier;
    thread->scope.has_queued |= header->is_queued;
    if (making->dependences) {
        introduce_dependent(thread, header, making);
        return;
    }
    observe_time(observer->tracer, false);
    header->id = header->is_queued
                     ? observe_shared_push(observer->tracer, 0, FORK_ASYNC, header->label)
                     : observe_task(observer->tracer, EVENT_SUBMIT, 0, FORK_ASYNC, header->label);
    if (making->to_copy && !--making->to_copy && observer_has_task(observer))
        observe_join(observer, observer->top->task);
}

/* The first task of a thread that is in no region shows that it has serial code. */
ALWAYS_INLINE bool is_followed(const Runtime *runtime) {
    Member *member = &current.member;
    if (!runtime->is_watched)
        return false;
    if (UNLIKELY(!member->observer.tracer && !member->regions))
        member->in_own_code = runtime->omp_get_level() == 0;
    return member_is_followed_to_task(member);
}

ALWAYS_INLINE Making making_of(const Runtime *runtime, uintptr_t caller, Body *body, void *data,
                               Copier *copier, long size, long alignment) {
    const size_t aligned =
        (size_t)alignment > alignof(Header) ? (size_t)alignment : alignof(Header);
    TextId label = member_label(&current.member, (const void *)caller, NULL);
    if (UNLIKELY(label == team.in_runtime)) /* the call was the last thing in a body */
        label = member_label(&current.member, (const void *)((uintptr_t)body + 1), NULL);
    return (Making){{.body = body,
                     .runtime = runtime,
                     .offset = (uint32_t)((sizeof(Header) + aligned - 1) & -aligned),
                     .label = label},
                    data,
                    copier,
                    (size_t)size,
                    aligned,
                    .stack = (uintptr_t)__builtin_frame_address(0)};
}

static inline long whole_size(const Making *making) {
    return (long)(making->header.offset + making->size);
}

/* Lays out a task for libgomp to copy by itself, in `room` that is STRANGER_ROOM long. */
#define STRANGER_ROOM(making) ((size_t)whole_size(making) + (making)->alignment)

static Header *lay_out_stranger(const Making *making, char *room) {
    Header *header = (Header *)(room + (-(uintptr_t)room & (making->alignment - 1)));
    *header = making->header;
    header->original = header;
    header->is_stranger = true;
    if (making->data)
        memcpy((char *)header + header->offset, making->data, making->size);
    current.scope.has_queued = true;
    return header;
}

/* ---- task ---- */

/* Only libgomp can drop a detached task, whose event would never be fulfilled. */
NEVER_INLINE void make_cancellable_detached(const Making *making, bool may_defer, unsigned flags,
                                            int priority, void *event) {
    char room[STRANGER_ROOM(making)];
    if (making->dependences)
        family_lose_track(current.member.observer.tracer, &current.scope.family);
    making->header.runtime->GOMP_task(run_task, lay_out_stranger(making, room), NULL,
                                      whole_size(making), (long)making->alignment, may_defer, flags,
                                      making->dependences, priority, event);
}

/* Older compilers pass fewer arguments. The flags tell which are real. */
void GOMP_task(Body *body, void *data, Copier *copier, long size, long alignment, bool may_defer,
               unsigned flags, void **dependences, int priority, void *event) {
    const Runtime *runtime = runtime_for((uintptr_t)body);
    if (!is_followed(runtime)) {
        runtime->GOMP_task(body, data, copier, size, alignment, may_defer, flags, dependences,
                           priority, event);
        return;
    }
    Making making = making_of(runtime, CALLER, body, data, copier, size, alignment);
    making.dependences = flags & FLAG_DEPEND ? dependences : NULL;
    making.is_detached = flags & FLAG_DETACH;
    making.header.written = making.is_detached && data ? sizeof(void *) : 0;
    if (making.dependences)
        tracer_tick(current.member.observer.tracer);
    if (making.is_detached && !copier && runtime->omp_get_cancellation())
        make_cancellable_detached(&making, may_defer, flags, priority, event);
    else
        runtime->GOMP_task(run_task, &making, copy_task, whole_size(&making),
                           (long)making.alignment, may_defer, flags, dependences, priority, event);
    /* An undeferred task that is detached has just waited for its event. */
    if (making.is_detached)
        tracer_tick(current.member.observer.tracer);
}

/* ---- taskloop ---- */

/* How many tasks libgomp makes of so many iterations. `asked` is a count or a grain size. */
static uint64_t count_tasks(const Runtime *runtime, uint64_t iterations, unsigned flags,
                            uint64_t asked) {
    if (flags & FLAG_GRAINSIZE && asked && iterations)
        return iterations / asked +
               (flags & FLAG_STRICT ? iterations % asked != 0 : iterations < asked);
    const uint64_t wanted = asked ? asked : (uint64_t)runtime->omp_get_num_threads();
    return wanted < iterations ? wanted : iterations;
}

/* Whether libgomp may queue a taskloop's tasks, and has room to run them at once if it does not. */
static bool can_take_copier(const Making *making, unsigned flags, uint64_t tasks) {
    enum { LIBGOMP_TASK_SIZE = 512, SHARE_OF_STACK = 4 };
    const Runtime *runtime = making->header.runtime;
    return flags & FLAG_IF && runtime->omp_get_level() > 0 && !runtime->omp_in_final() &&
           tasks <= QUEUED_PER_THREAD * (uint64_t)runtime->omp_get_num_threads() &&
           tasks * (LIBGOMP_TASK_SIZE + STRANGER_ROOM(making)) <
               platform_stack_left() / SHARE_OF_STACK;
}

/* Returns whether to give libgomp the copier. */
static bool begin_loop(Making *making, size_t bound_size, unsigned flags, uint64_t tasks) {
    making->header.written = (uint8_t)(2 * bound_size);
    if (flags & FLAG_REDUCTION)
        memcpy(making->header.front, making->data, making->header.written + sizeof(void *));
    making->to_copy = flags & FLAG_NOGROUP ? 0 : tasks;
    return making->copier || can_take_copier(making, flags, tasks);
}

/* If copy_task did not see the wait for the tasks begin, that was after the last of them here. */
static void end_loop(const Making *making, unsigned flags) {
    Observer *observer = &current.member.observer;
    if (flags & FLAG_NOGROUP || !observer_has_task(observer))
        return;
    if (making->to_copy || !observer->top->joins)
        observe_join(observer, observer->top->task);
    tracer_tick(observer->tracer);
    observe_joined(observer, JOINED_GROUP);
}

static uint64_t count_steps(uint64_t low, uint64_t high, uint64_t step) {
    return step ? (high - low - 1) / step + 1 : 0;
}

#define DEFINE_TASKLOOP(name, Bound, goes_up)                                                      \
    void name(Body *body, void *data, Copier *copier, long size, long alignment, unsigned flags,   \
              unsigned long asked, int priority, Bound start, Bound end, Bound step) {             \
        const Runtime *runtime = runtime_for((uintptr_t)body);                                     \
        if (!((goes_up) ? start < end : start > end) || !is_followed(runtime)) {                   \
            runtime->name(body, data, copier, size, alignment, flags, asked, priority, start, end, \
                          step);                                                                   \
            return;                                                                                \
        }                                                                                          \
        const uint64_t steps = (goes_up)                                                           \
                                   ? count_steps((uint64_t)start, (uint64_t)end, (uint64_t)step)   \
                                   : count_steps((uint64_t)end, (uint64_t)start, -(uint64_t)step); \
        Making making = making_of(runtime, CALLER, body, data, copier, size, alignment);           \
        const bool copies =                                                                        \
            begin_loop(&making, sizeof(Bound), flags, count_tasks(runtime, steps, flags, asked));  \
        char room[copies ? 1 : STRANGER_ROOM(&making)];                                            \
        runtime->name(run_task, copies ? &making.header : lay_out_stranger(&making, room),         \
                      copies ? copy_task : NULL, whole_size(&making), (long)making.alignment,      \
                      flags, asked, priority, start, end, step);                                   \
        end_loop(&making, flags);                                                                  \
    }

DEFINE_TASKLOOP(GOMP_taskloop, long, step > 0)
DEFINE_TASKLOOP(GOMP_taskloop_ull, unsigned long long, flags &FLAG_UP)
