/*
 * The OpenMP tasks whose place is not plain when they are made: one with dependences, one that may
 * meet a full deque, and an untied one, which is pushed again at each of its pauses. Each has an
 * Entry, and waits in the viewer's inbox until some thread knows that it has been pushed.
 */
#pragma once

#include "adapters/observer.h"

typedef struct Entry Entry;
typedef struct Link Link;

/* In a task's list of successors. */
struct Link {
    Entry *successor;
    Link *older;
};

struct Entry {
    TaskId id;
    _Atomic Mark push; /* its latest, or 0, until it is taken */
    bool untied, dependent;
    bool in_inbox;          /* `push` is only the mark of its return there */
    atomic_uint obstacles;  /* to its push: its unfinished predecessors, and perhaps its creator */
    atomic_uint references; /* its own, and one for each obstacle */
    _Atomic(Link *) successors;
    Link first; /* in its first predecessor's list; any more are allocated */
    Entry *next_spare;
};

/* The word in which the runtime keeps a task's entry, or 0 once it has finished. Its HANDLE_LOCKED
 * bit keeps the task from finishing while it gains a successor. */
typedef _Atomic uint64_t Handle;
enum { HANDLE_LOCKED = 2 };

static inline Entry *entry_of(uint64_t word) {
    return (Entry *)(uintptr_t)(word & ~(uint64_t)HANDLE_LOCKED);
}

/* A blank one, for the task that the thread's next event introduces. If it is `unsettled`, its
 * creator is an obstacle until that calls entry_release. */
Entry *entry_new(Tracer *tracer, bool unsettled);

/* For one that no other thread has seen. */
void entry_free(Tracer *tracer, Entry *entry);

/* Frees the spare entries of a thread that ends. */
void ledger_close(void);

/* The last obstacle to go pushes it, if `pushes`. True if this call did. */
bool entry_release(Tracer *tracer, Entry *entry, bool pushes);

/* Makes a task an obstacle to `entry`, unless it has finished. */
void entry_follow(Tracer *tracer, Handle *predecessor, Entry *entry);

/* False if another thread has it. `push` is 0 if it is still in the inbox. */
bool entry_take(Entry *entry, Mark *push);

/* Pushes an untied task again, or else returns it to the inbox. */
void entry_pause(Tracer *tracer, Entry *entry, bool pushes);

/* Clears the handle, and releases what waited for it. Returns how many that pushed. */
unsigned entry_finish(Tracer *tracer, Handle *handle, bool pushes);
