/*
 * What is the same in both OpenMP runtimes: threads, parallel regions and barriers.
 *
 * What a thread does outside any explicit task is shown as an implicit one, from barrier to
 * barrier. The frame of an implicit task has no key.
 *
 * A process may win the viewer late, with its first task, or never. Until then its threads only
 * keep count of where they are. Each is opened, and starts to write events, when it next can.
 */
#pragma once

#include "adapters/observer.h"

#define NEVER_INLINE static __attribute__((noinline))

enum { KNOWN_SITES = 64 };

typedef struct {
    const void *address;
    TextId label;
} KnownSite;

/* A thread of the runtime. It starts zeroed. */
typedef struct {
    Observer observer; /* with no tracer until it is opened */
    unsigned regions;  /* parallel ones that it is in */
    bool in_own_code;  /* and not at a barrier */
    KnownSite *sites;
} Member;

/* What differs between the runtimes. Each adapter defines `dialect`. */
typedef struct {
    const char *name;
    Scheduler scheduler;
    void (*opened)(Member *member); /* these two may be NULL */
    void (*closing)(Member *member);
} Dialect;

extern const Dialect dialect;

typedef struct {
    _Atomic(Probe *) probe; /* NULL unless this process has a viewer */
    atomic_bool has_region, has_task;
    _Atomic TextId serial, parallel, in_runtime;
} Team;

extern Team team;

/* False, with a note, if a sanitizer is watching the threads too. */
bool team_is_safe_to_watch(void);

/* For a process that ends. Tells the viewer if it never used the runtime. */
void team_note_if_unused(void);

void team_claim_for_task(void);
bool member_open(Member *member);

/* Whether the thread writes events. */
ALWAYS_INLINE bool member_is_followed(Member *member) {
    return LIKELY(member->observer.tracer) || (team.probe && member_open(member));
}

/* The same for one that is about to make a task. */
ALWAYS_INLINE bool member_is_followed_to_task(Member *member) {
    if (UNLIKELY(!team.has_task))
        team_claim_for_task();
    return member_is_followed(member);
}

/* A region's primary thread is the one that met it. The others never leave: they wait at its last
 * barrier until they enter another. An explicit task that opens a region waits for it. */
void member_enter_region(Member *member, bool is_primary);
void member_leave_region(Member *member);

void member_reach_barrier(Member *member);
void member_pass_barrier(Member *member);

#define IN_RUNTIME "(in the OpenMP runtime)"

/* A label that the viewer will turn into "fib (fib.c:12)", or as much of that as the binary has. A
 * place in an adapter, or in the module where `in_runtime` is, is IN_RUNTIME. The time that a first
 * look takes is shown as a stall. */
TextId site_label(Tracer *tracer, const void *return_address, const void *in_runtime);

static inline KnownSite *member_site(const Member *member, const void *address) {
    return &member->sites[(uintptr_t)address % KNOWN_SITES];
}

/* As site_label, remembered. */
static inline TextId member_label(Member *member, const void *address, const void *in_runtime) {
    KnownSite *site = member_site(member, address);
    if (UNLIKELY(site->address != address || !address))
        *site = (KnownSite){address, site_label(member->observer.tracer, address, in_runtime)};
    return site->label;
}
