/*
 * OpenMP tasks, as an OMPT tool for LLVM's runtime. tool.c starts it, tasks.c follows tasks, and
 * waits.c follows waits and parallel regions.
 *
 * A task makes four or five callbacks, and may itself take less time than they do. So each tries
 * its commonest case first, in a few lines that call nothing, and leaves the rest to a function
 * that handles every case.
 */
#pragma once

#include "adapters/libomp/ledger.h"
#include "adapters/openmp/team.h"

#include <omp-tools.h>

/* A frame's key is its task's data. */
typedef struct {
    Member member;
    Entry *unsettled;         /* the task that it made last, if that may not have been pushed */
    uint32_t queued;          /* its pushes less its pops */
    _Atomic uint32_t *stolen; /* how many tasks have been, from it */
    uint32_t noticed;         /* of those, by its last reading of the clock for a push */
    bool all_tied;            /* it is open, and has never run an untied task */
    bool is_hidden;           /* it is one of the runtime's helpers for target regions */
} LlvmThread;

typedef struct {
    const void *runtime; /* an address in it */
    ompt_get_task_info_t get_task;
    atomic_bool has_dependences;
    atomic_bool has_other_queues; /* so a task may not be in its maker's deque */
    struct {
        alignas(CACHE_LINE) _Atomic uint32_t count;
    } stolen[MAX_RINGS];
} Tool;

extern Tool tool;
extern _Thread_local LlvmThread current;

/* ---- tool.c ---- */

/* The return addresses on this thread's stack, from one in this function outwards. Returns how many
 * it wrote. */
size_t list_callers(const void **addresses, size_t most);

/* ---- tasks.c ---- */

/* The calling thread, with what has happened in silence told, or NULL if it writes no events.
 * Either task may be NULL. */
LlvmThread *catch_up(const ompt_data_t *running, ompt_data_t *next);

void on_create(ompt_data_t *parent, const ompt_frame_t *frame, ompt_data_t *task, int signed_flags,
               int has_dependences, const void *site);
void on_cancel(ompt_data_t *task, int flags, const void *site);
void on_dependence(ompt_data_t *source, ompt_data_t *sink);
void on_schedule(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next);
void on_work(ompt_work_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *region,
             ompt_data_t *task, uint64_t count, const void *site);

/* ---- waits.c ---- */

void on_region_begin(ompt_data_t *task, const ompt_frame_t *frame, ompt_data_t *region,
                     unsigned size, int flags, const void *site);
void on_region_end(ompt_data_t *region, ompt_data_t *task, int flags, const void *site);
void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *region, ompt_data_t *task,
                      unsigned size, unsigned index, int flags);
void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *region,
             ompt_data_t *task, const void *site);

/* Whether catch_up would have nothing to do. */
ALWAYS_INLINE bool is_up_to_date(const LlvmThread *thread) {
    return thread->all_tied && !thread->unsettled;
}

ALWAYS_INLINE uint32_t stolen_from(const LlvmThread *thread) {
    return atomic_load_explicit(thread->stolen, memory_order_relaxed);
}
