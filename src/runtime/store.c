/* Memory for jobs. One thread makes a job and another frees it, which malloc does slowly, so they
 * are made in blocks. A block is freed with the last of its jobs. */
#include "runtime/pool.h"

#include <stdlib.h>

#ifndef JOBS_A_BLOCK
#define JOBS_A_BLOCK 31
#endif

enum { SPARE_BLOCKS = 4 };

typedef struct {
    unsigned unfreed; /* those not yet made, too */
    bool is_usual;
    ws_job jobs[];
} Block;

static _Thread_local struct {
    Block *block;
    unsigned made, left;
} supply __attribute__((tls_model("initial-exec")));

static pthread_key_t ending;

/* Free blocks of the usual size, or workers and submitters would queue for malloc's lock. */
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
    for (size_t i = 0; i < SPARE_BLOCKS && block && block->is_usual; i++)
        block = spares[i] ? block : atomic_exchange(&spares[i], block);
    free(block);
}

static void give_back_supply(void *unused) {
    (void)unused;
    if (supply.left)
        give_back(supply.block, supply.left);
    supply.made = supply.left = 0;
}

static void watch_threads(void) {
    pthread_key_create(&ending, give_back_supply);
}

void store_expect_jobs(size_t count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (supply.left >= count || supply.left > JOBS_A_BLOCK)
        return;
    give_back_supply(NULL);
    count = count < JOBS_A_BLOCK ? JOBS_A_BLOCK : count < UINT16_MAX ? count : UINT16_MAX;
    const size_t size = sizeof(Block) + count * sizeof(ws_job);
    const bool is_usual = count == JOBS_A_BLOCK && count > 1; /* the proofs keep no spares */
    supply.block = is_usual ? take_spare() : NULL;
    if (!supply.block && !(supply.block = aligned_alloc(alignof(Block), size)))
        return;
    platform_expect_much(supply.block, size);
    supply.left = supply.block->unfreed = (unsigned)count;
    supply.block->is_usual = is_usual;
    pthread_once(&once, watch_threads);
    pthread_setspecific(ending, &supply);
}

ws_job *store_new_job(const ws_type_ *type) {
    if (!supply.left)
        store_expect_jobs(1);
    if (!supply.left)
        return NULL;
    ws_job *job = &supply.block->jobs[supply.made];
    store_prefetch(job, JOBS_AHEAD);
    *job = (ws_job){.slot.state = (uintptr_t)type,
                    .type = type,
                    .references = 1,
                    .index = (uint16_t)supply.made++};
    supply.left--;
    return job;
}

void store_free_job(ws_job *job) {
    give_back((Block *)(void *)((char *)(job - job->index) - offsetof(Block, jobs)), 1);
}
