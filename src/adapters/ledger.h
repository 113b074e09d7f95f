/*
 * The OpenMP tasks whose place is not plain when they are made: one with dependences, one that may
 * meet a full deque, and an untied one, which is pushed again at each of its pauses. Each has an
 * Entry, and waits in the viewer's inbox until some thread knows that it has been pushed.
 */
#ifndef ADAPTERS_LEDGER_H
#define ADAPTERS_LEDGER_H

#include "adapters/observer.h"

typedef struct Entry Entry;

struct Entry {
    TaskId id;
    _Atomic Mark push; /* its latest, or 0, until it is taken */
    bool untied, dependent;
    atomic_uint obstacles;  /* to its push: its unfinished predecessors, and perhaps its creator */
    atomic_uint references; /* its own, and one for each obstacle */
    Entry **successors;
    size_t successor_count;
};

/* A copy of `start`. If that has an obstacle, it is the creator, until that calls entry_release. */
Entry *entry_new(Tracer *tracer, Entry start);

/* The last obstacle to go pushes it, if `pushes`. True if this call did. */
bool entry_release(Tracer *tracer, Entry *entry, bool pushes);

/* `*source` is the predecessor's entry, or NULL once that has finished. */
void entry_follow(Tracer *tracer, void *const *source, Entry *entry);

/* False if another thread has it. `push` is 0 if it is still in the inbox. */
bool entry_take(Entry *entry, Mark *push);

/* Pushes an untied task again. */
void entry_pause(Tracer *tracer, Entry *entry);

/* Clears `*place`, which has the entry, and pushes what waited only for it. Returns how many. */
unsigned entry_finish(Tracer *tracer, void **place);

#endif
