#include "runtime/queue.h"

#include "probe/platform.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

static Ticket *ticket_at(const Queue *queue, uint32_t place) {
    return &queue->tickets[place & (queue->capacity - 1)];
}

static bool grow(Queue *queue) {
    const uint32_t capacity = queue->capacity ? 2 * queue->capacity : FIRST_CAPACITY;
    Ticket *tickets = capacity ? malloc(capacity * sizeof *tickets) : NULL;
    if (!tickets)
        return false;
    platform_expect_much(tickets, capacity * sizeof *tickets);
    for (uint32_t place = queue->first; place != queue->end; place++)
        tickets[place & (capacity - 1)] = *ticket_at(queue, place);
    free(queue->tickets);
    queue->tickets = tickets;
    queue->capacity = capacity;
    return true;
}

bool queue_add(Queue *queue, Ticket ticket) {
    if (queue->end - queue->first == queue->capacity && !grow(queue))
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

bool queue_withdraw(Queue *queue, const Slot *slot, Ticket *ticket) {
    const uint32_t place = slot->order;
    if (place - queue->first >= queue->end - queue->first || ticket_at(queue, place)->slot != slot)
        return false;
    *ticket = remove_at(queue, place);
    return true;
}

void queue_destroy(Queue *queue) {
    free(queue->tickets);
}
