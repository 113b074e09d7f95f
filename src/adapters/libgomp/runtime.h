/* The functions of libgomp that are watched, and the real ones behind them. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The compiler moves the body of a region or a task into a function of its own, and gathers the
 * variables that it uses into a block of data. */
typedef void Body(void *data);
typedef void Copier(void *to, void *from);

/* ---- Their types ---- */

typedef void Parallel(Body *body, void *data, unsigned threads, unsigned flags);
typedef unsigned ParallelReductions(Body *body, void *data, unsigned threads, unsigned flags);
typedef void ParallelSections(Body *body, void *data, unsigned threads, unsigned count,
                              unsigned flags);
typedef void ParallelLoop(Body *body, void *data, unsigned threads, long start, long end, long step,
                          long chunk, unsigned flags);
typedef void ParallelRuntimeLoop(Body *body, void *data, unsigned threads, long start, long end,
                                 long step, unsigned flags);
typedef void Wait(void);
typedef bool CancellableWait(void);
typedef void *CopyStart(void);
typedef void CopyEnd(void *data);
typedef void Unregister(bool cancelled);
typedef void WaitFor(void **dependences);
typedef void MakeTask(Body *body, void *data, Copier *copier, long size, long alignment,
                      bool may_defer, unsigned flags, void **dependences, int priority,
                      void *event);
typedef void Taskloop(Body *body, void *data, Copier *copier, long size, long alignment,
                      unsigned flags, unsigned long tasks, int priority, long start, long end,
                      long step);
typedef void UnsignedTaskloop(Body *body, void *data, Copier *copier, long size, long alignment,
                              unsigned flags, unsigned long tasks, int priority,
                              unsigned long long start, unsigned long long end,
                              unsigned long long step);
typedef void Target(int device, Body *body, size_t count, void **addresses, size_t *sizes,
                    unsigned short *kinds, unsigned flags, void **dependences, void **arguments);
typedef void TargetData(int device, size_t count, void **addresses, size_t *sizes,
                        unsigned short *kinds, unsigned flags, void **dependences);
typedef bool CancellationPoint(int construct);
typedef int Query(void);

#define WATCHED_FUNCTIONS(X)                                                                       \
    X(Parallel, GOMP_parallel)                                                                     \
    X(ParallelReductions, GOMP_parallel_reductions)                                                \
    X(ParallelSections, GOMP_parallel_sections)                                                    \
    X(ParallelLoop, GOMP_parallel_loop_static)                                                     \
    X(ParallelLoop, GOMP_parallel_loop_dynamic)                                                    \
    X(ParallelLoop, GOMP_parallel_loop_guided)                                                     \
    X(ParallelLoop, GOMP_parallel_loop_nonmonotonic_dynamic)                                       \
    X(ParallelLoop, GOMP_parallel_loop_nonmonotonic_guided)                                        \
    X(ParallelRuntimeLoop, GOMP_parallel_loop_runtime)                                             \
    X(ParallelRuntimeLoop, GOMP_parallel_loop_nonmonotonic_runtime)                                \
    X(ParallelRuntimeLoop, GOMP_parallel_loop_maybe_nonmonotonic_runtime)                          \
    X(Wait, GOMP_barrier)                                                                          \
    X(Wait, GOMP_loop_end)                                                                         \
    X(Wait, GOMP_sections_end)                                                                     \
    X(CancellableWait, GOMP_barrier_cancel)                                                        \
    X(CancellableWait, GOMP_loop_end_cancel)                                                       \
    X(CancellableWait, GOMP_sections_end_cancel)                                                   \
    X(CopyStart, GOMP_single_copy_start)                                                           \
    X(CopyEnd, GOMP_single_copy_end)                                                               \
    X(Unregister, GOMP_workshare_task_reduction_unregister)                                        \
    X(Wait, GOMP_taskwait)                                                                         \
    X(Wait, GOMP_taskgroup_end)                                                                    \
    X(WaitFor, GOMP_taskwait_depend)                                                               \
    X(WaitFor, GOMP_taskwait_depend_nowait)                                                        \
    X(MakeTask, GOMP_task)                                                                         \
    X(Taskloop, GOMP_taskloop)                                                                     \
    X(UnsignedTaskloop, GOMP_taskloop_ull)                                                         \
    X(Target, GOMP_target_ext)                                                                     \
    X(TargetData, GOMP_target_update_ext)                                                          \
    X(TargetData, GOMP_target_enter_exit_data)

/* These are only asked. */
#define CONSULTED_FUNCTIONS(X)                                                                     \
    X(CancellationPoint, GOMP_cancellation_point)                                                  \
    X(Query, omp_get_cancellation)                                                                 \
    X(Query, omp_get_level)                                                                        \
    X(Query, omp_get_num_threads)                                                                  \
    X(Query, omp_in_final)

#define EXPORT(Type, name) __attribute__((visibility("default"))) Type name;
WATCHED_FUNCTIONS(EXPORT)
#undef EXPORT

/* ---- The real ones ---- */

typedef struct {
#define FIELD(Type, name) Type *name;
    WATCHED_FUNCTIONS(FIELD)
    CONSULTED_FUNCTIONS(FIELD)
#undef FIELD
    bool is_watched; /* LLVM's runtime has these functions too, and an adapter of its own */
} Runtime;

/* The runtime that the program started with, if any. The loader would bind every call to it. */
extern _Atomic(const Runtime *) linked_runtime;

/* Otherwise libraries have brought their own, as under Python. This is the one that the loader
 * would have chosen for the module where `code` is. `running` is that of the thread's current task
 * or region, or NULL. */
const Runtime *runtime_of_module(uintptr_t code, const Runtime *running);
