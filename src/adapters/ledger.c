#include "adapters/ledger.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *needed(Tracer *tracer, void *memory) {
    if (!memory)
        probe_end(tracer->probe, EXIT_FAILURE, "out of memory");
    return memory;
}

Entry *entry_new(Tracer *tracer, TaskId id, bool untied) {
    Entry *entry = needed(tracer, malloc(sizeof *entry));
    *entry = (Entry){.id = id, .untied = untied, .obstacles = 1, .references = 2};
    return entry;
}

static void drop_locked(Entry *entry) {
    if (!--entry->references)
        free(entry);
}

static bool release_locked(Tracer *tracer, Entry *entry, bool pushes) {
    pushes = !--entry->obstacles && pushes && !entry->taken;
    if (pushes) {
        observe_after(tracer, entry->id);
        entry->push = observe_task(tracer, EVENT_PUSH, entry->id, BOND_LOOSE, 0);
    }
    drop_locked(entry);
    return pushes;
}

bool entry_release(Tracer *tracer, Entry *entry, bool pushes) {
    pthread_mutex_lock(&lock);
    const bool pushed = release_locked(tracer, entry, pushes);
    pthread_mutex_unlock(&lock);
    return pushed;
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
    pthread_mutex_lock(&lock);
    const bool free_to_take = !entry->taken;
    entry->taken = true;
    *push = entry->push;
    pthread_mutex_unlock(&lock);
    return free_to_take;
}

void entry_pause(Tracer *tracer, Entry *entry) {
    pthread_mutex_lock(&lock);
    entry->taken = false;
    entry->push = observe_task(tracer, EVENT_PUSH, entry->id, BOND_LOOSE, 0);
    pthread_mutex_unlock(&lock);
}

/* The runtime pushes the newest successor first. */
unsigned entry_finish(Tracer *tracer, void **place) {
    unsigned pushes = 0;
    pthread_mutex_lock(&lock);
    Entry *entry = *place;
    *place = NULL;
    while (entry->successor_count)
        pushes += release_locked(tracer, entry->successors[--entry->successor_count], true);
    free(entry->successors);
    drop_locked(entry);
    pthread_mutex_unlock(&lock);
    return pushes;
}
