#include "adapters/libomp/ledger.h"

#include <assert.h>
#include <sched.h>

/* In place of a push's mark. */
#define TAKEN UINT64_MAX

/* One thread makes an entry and another frees it, which malloc does slowly. So each goes back to
 * its maker, for its next task. */
typedef struct {
    alignas(CACHE_LINE) _Atomic(Entry *) spares;
} Returned;

static _Thread_local Entry *spares;
static Returned returned[MAX_RINGS];

Entry *entry_new(Tracer *tracer, bool unsettled) {
    static_assert(sizeof(Entry) <= CACHE_LINE, "an entry crosses between threads in one piece");
    const TaskId id = tracer_next_mark(tracer);
    Entry *entry = spares ? spares : atomic_exchange(&returned[mark_ring(id)].spares, NULL);
    spares = entry ? entry->next_spare : NULL;
    if (spares)
        platform_will_write(spares);
    entry = entry ? entry : observer_needs(tracer, aligned_alloc(CACHE_LINE, CACHE_LINE));
    *entry = (Entry){id, .obstacles = unsettled, .references = 1U + unsettled};
    return entry;
}

void entry_free(Tracer *tracer, Entry *entry) {
    _Atomic(Entry *) *makers = &returned[mark_ring(entry->id)].spares;
    if (is_own(tracer, entry->id)) {
        entry->next_spare = spares;
        spares = entry;
        return;
    }
    while (!atomic_compare_exchange_weak(makers, &entry->next_spare, entry))
        continue;
}

void ledger_close(void) {
    for (Entry *next; spares; spares = next) {
        next = spares->next_spare;
        free(spares);
    }
}

static void drop(Tracer *tracer, Entry *entry) {
    if (entry->references == 1 || --entry->references == 0)
        entry_free(tracer, entry);
}

/* A thread that takes the task may learn the push's mark before that event is written. The merge
 * then waits for it. An old time would put the push before predecessors that ended elsewhere. */
bool entry_release(Tracer *tracer, Entry *entry, bool pushes) {
    Mark never_pushed = 0;
    const bool last = --entry->obstacles == 0;
    if (last && entry->dependent)
        tracer_tick(tracer);
    pushes = last && pushes &&
             atomic_compare_exchange_strong(&entry->push, &never_pushed, tracer_next_mark(tracer));
    if (pushes) {
        observe_after(tracer, entry->id);
        observe_task(tracer, EVENT_PUSH, entry->id, FORK_ASYNC, 0);
    }
    drop(tracer, entry);
    return pushes;
}

/* Waits until the handle is not locked, and then clears or locks it. Returns the entry it had. */
static Entry *claim(Handle *handle, bool finishes) {
    Entry *entry = entry_of(atomic_load_explicit(handle, memory_order_relaxed));
    while (entry) {
        uint64_t word = (uintptr_t)entry;
        if (atomic_compare_exchange_strong(handle, &word, finishes ? 0 : word | HANDLE_LOCKED))
            break;
        entry = entry_of(word);
        sched_yield();
    }
    return entry;
}

void entry_follow(Tracer *tracer, Handle *predecessor, Entry *entry) {
    Entry *before = claim(predecessor, false);
    if (!before)
        return;
    Link *link =
        entry->first.successor ? observer_needs(tracer, malloc(sizeof *link)) : &entry->first;
    *link = (Link){entry, before->successors};
    atomic_store_explicit(&before->successors, link, memory_order_relaxed);
    entry->obstacles++;
    entry->references++;
    atomic_store_explicit(predecessor, (uintptr_t)before, memory_order_release);
}

bool entry_take(Entry *entry, Mark *push) {
    if (entry->successors)
        platform_will_write(entry->successors);
    *push = atomic_exchange(&entry->push, TAKEN);
    return *push != TAKEN;
}

void entry_pause(Tracer *tracer, Entry *entry, bool pushes) {
    const TaskId id = entry->id;
    entry->in_inbox = !pushes;
    atomic_store_explicit(&entry->push, tracer_next_mark(tracer), memory_order_release);
    observe_task(tracer, pushes ? EVENT_PUSH : EVENT_SUBMIT, id, FORK_ASYNC, 0);
}

/* The runtime pushes the newest successor first. */
unsigned entry_finish(Tracer *tracer, Handle *handle, bool pushes) {
    Entry *entry = claim(handle, true);
    unsigned pushed = 0;
    for (Link *next = entry->successors; next;) {
        const Link link = *next;
        if (next != &link.successor->first)
            free(next);
        pushed += entry_release(tracer, link.successor, pushes);
        next = link.older;
    }
    drop(tracer, entry);
    return pushed;
}
