/*
 * The part of the fold that finds the span: the longest path of work through the task graph.
 *
 * Events come in an order that every edge agrees with, so the graph need not be kept. A vertex is
 * only a variable, in a Task or in the Span, with the length of the longest path to it so far. Work
 * lengthens its task's path, and an edge passes a path on if that is longer than the one already
 * there. A log of the edges that did so, read backwards, is the critical path. Without a log,
 * memory does not grow with the run.
 */
#pragma once

#include "base/bytes.h"
#include "model/tasks.h"

typedef struct {
    uint64_t length;    /* the longest path to anywhere */
    uint64_t outside;   /* the longest to the threads that run no task, by their joins */
    uint64_t forgotten; /* the longest to the end of a job that no join had named by then */
    bool orphans;       /* some task that no join names has outlived its parent */
    bool unknown;       /* some edges made no events, so `length` is only a lower bound */
    Bytes *log;         /* NULL, or else set before the first event */
} Span;

/* Sets `critical[N - 1]` if task number N is on the critical path, for N up to `count`. */
void span_mark_path(const Span *span, bool *critical, uint32_t count);

/* In these three, `owner` is the task that `from` is in, or NULL. */
void span_log(Span *span, const Task *owner, const uint64_t *from, const uint64_t *to);

static inline void take_edge(Span *span, const Task *owner, const uint64_t *from, uint64_t *to) {
    *to = *from;
    if (UNLIKELY(span->log))
        span_log(span, owner, from, to);
}

static inline void add_edge(Span *span, const Task *owner, const uint64_t *from, uint64_t *to) {
    if (*from > *to)
        take_edge(span, owner, from, to);
}

static inline void span_work(Span *span, Task *task, uint64_t work) {
    task->paths.own += work;
    add_edge(span, task, &task->paths.own, &span->length);
}

/* `maker` is NULL for a job from outside. The edge is taken even if its path is empty, so that the
 * log never leads back to an earlier task that had the same memory. */
static inline void span_fork(Span *span, const Task *maker, Task *task) {
    take_edge(span, maker, maker ? &maker->paths.own : &span->outside, &task->paths.own);
}

/* What a fork adds to that, if it is not FORK_JOINED. */
static inline void span_foreign_fork(Span *span, Task *task) {
    span->unknown |= task->fork_kind == FORK_DEPENDENT;
    if (task->fork_kind == FORK_IMPLICIT)
        add_edge(span, NULL, &span->length, &task->paths.own);
}

/* Such a task may be forgotten as it ends, so its path goes to its parent now, if that is alive. */
static inline void span_foreign_end(Span *span, Task *task, Task *parent) {
    add_edge(span, task, &task->paths.children, &task->paths.own);
    if (task->fork_kind == FORK_CALL)
        add_edge(span, task, &task->paths.own, parent ? &parent->paths.own : &span->outside);
    else if (parent)
        add_edge(span, task, &task->paths.own, &parent->paths.children);
    span->orphans |= task->parent && !parent;
}

static inline void span_forget_job(Span *span, const Task *job) {
    add_edge(span, job, &job->paths.own, &span->forgotten);
}

/* `joiner` is NULL for a thread outside. With no `task`, a joiner waited for its children, and a
 * thread outside for a job that has been forgotten. */
static inline void span_join(Span *span, Task *joiner, const Task *task) {
    if (task)
        add_edge(span, task, &task->paths.own, joiner ? &joiner->paths.own : &span->outside);
    else if (joiner)
        add_edge(span, joiner, &joiner->paths.children, &joiner->paths.own);
    else
        add_edge(span, NULL, &span->forgotten, &span->outside);
}
