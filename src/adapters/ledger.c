#include "adapters/ledger.h"

/* In place of a push's mark. */
#define TAKEN UINT64_MAX

/* For the lists of successors, and for clearing the place of a task that may have some. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *needed(Tracer *tracer, void *memory) {
    if (!memory)
        probe_end(tracer->probe, EXIT_FAILURE, "out of memory");
    return memory;
}

Entry *entry_new(Tracer *tracer, Entry start) {
    Entry *entry = needed(tracer, malloc(sizeof *entry));
    *entry = start;
    atomic_init(&entry->references, 1 + start.obstacles);
    return entry;
}

static void drop(Entry *entry) {
    if (--entry->references == 0)
        free(entry);
}

/* A thread that takes the task may learn the push's mark before that event is written. The merge
 * then waits for it. */
bool entry_release(Tracer *tracer, Entry *entry, bool pushes) {
    Mark never_pushed = 0;
    pushes = --entry->obstacles == 0 && pushes &&
             atomic_compare_exchange_strong(&entry->push, &never_pushed, tracer_next_mark(tracer));
    if (pushes) {
        observe_after(tracer, entry->id);
        observe_task(tracer, EVENT_PUSH, entry->id, BOND_LOOSE, 0);
    }
    drop(entry);
    return pushes;
}

void entry_follow(Tracer *tracer, void *const *source, Entry *entry) {
    pthread_mutex_lock(&lock);
    Entry *before = *source;
    const size_t count = before ? before->successor_count : 0;
    if (before && !(count & (count - 1)))
        before->successors =
            needed(tracer, realloc(before->successors, (2 * count + 1) * sizeof(Entry *)));
    if (before) {
        before->successors[before->successor_count++] = entry;
        entry->obstacles++;
        entry->references++;
    }
    pthread_mutex_unlock(&lock);
}

bool entry_take(Entry *entry, Mark *push) {
    *push = atomic_exchange(&entry->push, TAKEN);
    return *push != TAKEN;
}

void entry_pause(Tracer *tracer, Entry *entry) {
    const TaskId id = entry->id;
    atomic_store_explicit(&entry->push, tracer_next_mark(tracer), memory_order_release);
    observe_task(tracer, EVENT_PUSH, id, BOND_LOOSE, 0);
}

/* The runtime pushes the newest successor first. */
unsigned entry_finish(Tracer *tracer, void **place) {
    Entry *entry = *place;
    if (entry->dependent)
        pthread_mutex_lock(&lock);
    *place = NULL;
    if (entry->dependent)
        pthread_mutex_unlock(&lock);
    unsigned pushes = 0;
    while (entry->successor_count)
        pushes += entry_release(tracer, entry->successors[--entry->successor_count], true);
    free(entry->successors);
    drop(entry);
    return pushes;
}
