/* Both ends of a channel in one process. */
#ifndef SUPPORT_RIG_H
#define SUPPORT_RIG_H

#include "probe/probe.h"
#include "support/areas.h"
#include "trace/merge.h"

#include <sys/mman.h>

typedef struct {
    Channel *channel;
    Probe *probe;
    Merge *merge;
} Rig;

static inline void *zeroed_pages(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(pages, MAP_FAILED);
    return pages;
}

/* Under CLOCK_PACED the merge leaves times as they are written. Free its merge. */
static inline Rig new_rig(Clock clock) {
    Rig rig = {zeroed_pages(sizeof(Channel)), zeroed_pages(sizeof(Probe)), NULL};
    probe_init(rig.probe, rig.channel, NULL);
    rig.merge = merge_new(rig.channel, clock);
    return rig;
}

#endif
