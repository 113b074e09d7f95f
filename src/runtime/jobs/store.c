/* Memory for jobs. One thread makes a job and another frees it, which malloc does slowly, so they
 * are made in blocks. A block is freed with the last of its jobs, so it is small. */
#include "runtime/jobs/job.h"

#include <stdlib.h>

#ifndef JOBS_A_BLOCK
#define JOBS_A_BLOCK 31
#endif

enum { SPARE_BLOCKS = 4 };

typedef struct {
    unsigned unfreed; /* those not yet made, too */
    ws_job jobs[JOBS_A_BLOCK];
} Block;

static _Thread_local struct {
    Block *block;
    unsigned left;
} supply WS_QUICK_TLS_;

static pthread_key_t ending;
static atomic_bool is_watching; /* that key exists */

/* Free blocks, or workers and submitters would queue for malloc's lock. */
static _Atomic(Block *) spares[SPARE_BLOCKS];

static Block *take_spare(void) {
    Block *block = NULL;
    for (size_t i = 0; i < SPARE_BLOCKS && !block; i++)
        block = spares[i] ? atomic_exchange(&spares[i], NULL) : NULL;
    return block;
}

static void give_back(Block *block, unsigned count) {
    if (WS_SHARED_(sub_fetch, block->unfreed, count, __ATOMIC_ACQ_REL) != 0)
        return;
    for (size_t i = 0; i < SPARE_BLOCKS && block && JOBS_A_BLOCK > 1;
         i++) /* the proofs keep none */
        block = spares[i] ? block : atomic_exchange(&spares[i], block);
    free(block);
}

static void give_back_supply(UNUSED void *unused) {
    if (supply.left)
        give_back(supply.block, supply.left);
    supply.left = 0;
}

static void watch_threads(void) {
    is_watching = pthread_key_create(&ending, give_back_supply) == 0;
}

/* It runs after the default pool has stopped. */
__attribute__((destructor(LAST_TO_RUN))) static void close_store(void) {
    if (is_watching)
        pthread_key_delete(ending);
    is_watching = false;
    give_back_supply(NULL);
    for (Block *spare; (spare = take_spare());)
        free(spare);
}

static bool renew_supply(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    supply.block = take_spare();
    if (!supply.block && !(supply.block = aligned_alloc(alignof(Block), sizeof(Block))))
        return false;
    supply.left = supply.block->unfreed = JOBS_A_BLOCK;
    pthread_once(&once, watch_threads);
    if (is_watching)
        pthread_setspecific(ending, &supply);
    return true;
}

ws_job *store_new_job(const ws_type_ *type) {
    if (!supply.left && !renew_supply())
        return NULL;
    const unsigned index = JOBS_A_BLOCK - supply.left--;
    ws_job *job = &supply.block->jobs[index];
    store_prefetch(job, JOBS_AHEAD);
    *job = (ws_job){.slot = {.state = (uintptr_t)type, .is_job = true},
                    .type = type,
                    .references = 1,
                    .index = (uint16_t)index};
    return job;
}

void store_free_job(ws_job *job) {
    give_back((Block *)(void *)((char *)(job - job->index) - offsetof(Block, jobs)), 1);
}
