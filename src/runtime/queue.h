/* A first-in, first-out queue of tasks, for use under the pool's lock. */
#pragma once

#include "runtime/slot.h"

typedef struct {
    Ticket *tickets;
    uint32_t capacity;
    uint32_t first, end; /* these wrap */
    size_t count;
} Queue;

/* False if memory ran out. It keeps the ticket's place in its slot's `order`. */
bool queue_add(Queue *queue, Ticket ticket);

/* False if the queue is empty. */
bool queue_take(Queue *queue, Ticket *ticket);

/* Takes all its tickets, or else the first `most`, as a queue of their own. */
Queue queue_split(Queue *queue, size_t most);

/* Gives back memory, if few tickets are left. */
void queue_trim(Queue *queue);

bool queue_has(const Queue *queue, const Slot *slot);

/* Takes one task out of turn. False if it is no longer there. */
bool queue_withdraw(Queue *queue, const Slot *slot, Ticket *ticket);

/* Needs no lock. */
static inline size_t queue_count(Queue *queue) {
    return WS_LOAD_(queue->count, RELAXED);
}

void queue_destroy(Queue *queue);
