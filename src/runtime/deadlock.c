/*
 * When every worker sleeps and some are in a join, nothing will ever wake them. The joins at the
 * bottom of it, which wait for a job or for a task that nobody took, fail with an account of who
 * waits for what. The rest then end in their turn.
 */
#include "runtime/cancel.h"
#include "runtime/sleep.h"

#include <errno.h>
#include <stdio.h>

enum { NAMED_WORKERS = 4 };

bool deadlock_exists_locked(const ws_pool *pool) {
    for (unsigned i = 0; pool->asleep == pool->count && !pool->guests && i < pool->count; i++) {
        if (pool->workers[i].awaited)
            return true;
    }
    return false;
}

static bool is_joining(const Worker *worker) {
    return worker->rest == ASLEEP && worker->awaited && !slot_finished(worker->awaited);
}

static void describe(const ws_pool *pool, char *text, size_t size) {
    FILE *out = fmemopen(text, size - 1, "w");
    unsigned joiners = 0;
    for (unsigned i = 0; out && i < pool->count; i++) {
        const Worker *worker = &pool->workers[i];
        if (!is_joining(worker) || joiners++ >= NAMED_WORKERS)
            continue;
        const ws_type_ *type = slot_type(worker->awaited);
        const unsigned taker = WS_LOAD_(worker->awaited->thief, RELAXED);
        fprintf(out, "%s W%u waits for %s, ", joiners > 1 ? ";" : ":", i, type->name);
        if (taker)
            fprintf(out, "begun by W%u", taker - 1);
        else
            fputs("still queued", out);
    }
    if (out && joiners > NAMED_WORKERS)
        fprintf(out, "; and %u more", joiners - NAMED_WORKERS);
    if (out)
        fclose(out);
}

void deadlock_explain_locked(ws_pool *pool) {
    char account[1024] = "";
    describe(pool, account, sizeof account);
    for (unsigned i = 0; i < pool->count; i++) {
        Worker *worker = &pool->workers[i];
        if (!is_joining(worker))
            continue;
        if (!worker->awaited->is_job) {
            if (WS_LOAD_(worker->awaited->thief, RELAXED))
                continue;
            /* Left to go on, the job would only fill the pool with waiting parents again. */
            WS_STORE_(worker->scope->job->task->cancelled, true, SEQ_CST);
            cancel_count(worker->scope->job->depth);
        }
        worker->deadlock = ws_error_new(EDEADLK, "deadlock%s", account);
    }
}
