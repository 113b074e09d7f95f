/*
 * GCC's libgomp, watched from in front. It has no interface for tools, so this library is preloaded
 * and defines the functions that compiled OpenMP code calls. Each tells the viewer what is about to
 * happen, and passes the call on: libgomp still makes every decision.
 *
 * libgomp does not steal. A team has one locked queue, and once that holds 64 tasks for each
 * thread, new ones run at once.
 *
 * runtime.c finds the real functions, regions.c follows regions and waits, tasks.c follows tasks,
 * and dependences.c works out when a task with dependences enters the queue.
 */
#pragma once

#include "adapters/libgomp/dependences.h"
#include "adapters/libgomp/runtime.h"
#include "adapters/openmp/team.h"

/* What is kept for the task, explicit or implicit, that a thread is running. */
typedef struct {
    const Runtime *runtime;
    Family *family;  /* its children that have dependences, once it has had any */
    bool has_queued; /* some child of it was deferred */
} Scope;

typedef struct {
    Member member;
    Scope scope;
} GompThread;

extern _Thread_local GompThread current;

/* Returns the scope that the new one hides. */
static inline Scope scope_enter(GompThread *thread, const Runtime *runtime) {
    const Scope outer = thread->scope;
    thread->scope = (Scope){runtime};
    return outer;
}

static inline void scope_leave(GompThread *thread, Scope outer) {
    if (thread->scope.family)
        family_leave(thread->scope.family);
    thread->scope = outer;
}

/* The runtime that a call from this code was meant for. */
ALWAYS_INLINE const Runtime *runtime_for(uintptr_t code) {
    const Runtime *runtime = atomic_load_explicit(&linked_runtime, memory_order_acquire);
    return LIKELY(runtime) ? runtime : runtime_of_module(code, current.scope.runtime);
}

#define CALLER ((uintptr_t)__builtin_return_address(0))
