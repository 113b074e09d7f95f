#include "runtime/queue.h"

#include "base/platform.h"
#include "runtime/error.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16, KEPT_CAPACITY = 1 << 15, SPARSE = 8 };

static Ticket *ticket_at(const Queue *queue, uint32_t place) {
    return &queue->tickets[place & (queue->capacity - 1)];
}

/* Moves the tickets to new room, and closes the gaps between them. */
static bool rebuild(Queue *queue, uint32_t capacity) {
    Ticket *tickets = capacity ? malloc(capacity * sizeof *tickets) : NULL;
    if (!tickets)
        return false;
    platform_expect_much(tickets, capacity * sizeof *tickets);
    uint32_t end = queue->first;
    for (uint32_t place = queue->first; place != queue->end; place++) {
        const Ticket ticket = *ticket_at(queue, place);
        if (ticket.slot && end != place)
            ticket.slot->order = end;
        if (ticket.slot)
            tickets[end++ & (capacity - 1)] = ticket;
    }
    free(queue->tickets);
    queue->tickets = tickets;
    queue->capacity = capacity;
    queue->end = end;
    return true;
}

static bool make_room(Queue *queue) {
    if (!queue->capacity)
        return rebuild(queue, FIRST_CAPACITY);
    return rebuild(queue,
                   queue->count > queue->capacity / 2 ? 2 * queue->capacity : queue->capacity);
}

void queue_trim(Queue *queue) {
    if (queue->capacity > KEPT_CAPACITY && queue->count < queue->capacity / SPARSE)
        rebuild(queue, queue->capacity / 4);
}

bool queue_add(Queue *queue, Ticket ticket) {
    if (queue->end - queue->first == queue->capacity && !make_room(queue))
        return false;
    ticket.slot->order = queue->end;
    *ticket_at(queue, queue->end++) = ticket;
    WS_STORE_(queue->count, queue->count + 1, RELAXED);
    return true;
}

/* Leaves a gap, unless the ticket was the first. */
static Ticket remove_at(Queue *queue, uint32_t place) {
    const Ticket ticket = *ticket_at(queue, place);
    ticket_at(queue, place)->slot = NULL;
    while (queue->first != queue->end && !ticket_at(queue, queue->first)->slot)
        queue->first++;
    WS_STORE_(queue->count, queue->count - 1, RELAXED);
    return ticket;
}

bool queue_take(Queue *queue, Ticket *ticket) {
    if (queue->first == queue->end)
        return false;
    *ticket = remove_at(queue, queue->first);
    return true;
}

Queue queue_split(Queue *queue, size_t most) {
    Queue taken = {0};
    if (queue->count <= most) {
        taken = *queue;
        queue->tickets = NULL;
        queue->capacity = 0;
        queue->first = queue->end;
        WS_STORE_(queue->count, 0, RELAXED);
    }
    for (Ticket ticket; taken.count < most && queue_take(queue, &ticket);) {
        if (!queue_add(&taken, ticket))
            fatal("out of memory: a share of jobs cannot be divided");
    }
    return taken;
}

bool queue_has(const Queue *queue, const Slot *slot) {
    const uint32_t place = slot->order;
    return place - queue->first < queue->end - queue->first &&
           ticket_at(queue, place)->slot == slot;
}

bool queue_withdraw(Queue *queue, const Slot *slot, Ticket *ticket) {
    if (!queue_has(queue, slot))
        return false;
    *ticket = remove_at(queue, slot->order);
    queue_trim(queue);
    return true;
}

void queue_destroy(Queue *queue) {
    free(queue->tickets);
}
