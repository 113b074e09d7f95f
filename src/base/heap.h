/* A binary min-heap in the caller's array. The gate and the merge both ask who is earliest. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t time;
    uint64_t tie; /* orders equal times */
    void *item;
} HeapEntry;

typedef struct {
    HeapEntry *entries;
    unsigned count;
} Heap;

static inline bool heap_before(HeapEntry a, HeapEntry b) {
    return a.time != b.time ? a.time < b.time : a.tie < b.tie;
}

static inline void heap_add(Heap *heap, HeapEntry entry) {
    unsigned at = heap->count++;
    for (; at > 0 && heap_before(entry, heap->entries[(at - 1) / 2]); at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = entry;
}

/* Puts an entry in place of the earliest. */
static inline void heap_replace(Heap *heap, HeapEntry entry) {
    unsigned at = 0;
    for (unsigned child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        if (child + 1 < heap->count && heap_before(heap->entries[child + 1], heap->entries[child]))
            child++;
        if (!heap_before(heap->entries[child], entry))
            break;
        heap->entries[at] = heap->entries[child];
    }
    heap->entries[at] = entry;
}

/* Removes the earliest entry. The heap must have one. */
static inline void *heap_take(Heap *heap) {
    void *earliest = heap->entries[0].item;
    heap_replace(heap, heap->entries[--heap->count]);
    return earliest;
}

/* Makes an item the next to be taken, whatever its time. False if the heap lacks it. */
static inline bool heap_promote(Heap *heap, const void *item) {
    unsigned at = 0;
    while (at < heap->count && heap->entries[at].item != item)
        at++;
    if (at == heap->count)
        return false;
    const HeapEntry entry = heap->entries[at];
    for (; at > 0; at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[0] = entry;
    return true;
}
