#include "probe/gate.h"

#include "base/platform.h"

void gate_init(Gate *gate, uint64_t seed, const Steering *steering) {
    *gate = (Gate){.random = {seed},
                   .ready = {gate->entries, 0},
                   .choices = steering->choices,
                   .choices_end = steering->choices + steering->count};
}

void gate_count(Gate *gate, EventKind kind) {
    gate->events++;
    if (kind != EVENT_STALL && (kind != EVENT_WAKE || gate->victim == ANY_VICTIM))
        gate->chosen = NULL;
}

static void make_ready(Gate *gate, Actor *actor, uint64_t delay) {
    actor->time = delay > UINT64_MAX - gate->now ? UINT64_MAX : gate->now + delay;
    heap_add(&gate->ready, (HeapEntry){actor->time, random_next(&gate->random), actor});
}

static Actor *next_actor(Gate *gate) {
    if (gate->chosen && !heap_promote(&gate->ready, gate->chosen))
        gate->chosen = NULL;
    Actor *next = heap_take(&gate->ready);
    atomic_store_explicit(&gate->turns, gate->turns + 1, memory_order_relaxed);
    if (next->time < gate->now)
        next->held += gate->now - next->time;
    else
        gate->now = next->time;
    return next;
}

void gate_spend(Gate *gate, Actor *self, uint64_t ticks) {
    make_ready(gate, self, ticks > UINT64_MAX - self->owed ? ticks : ticks + self->owed);
    self->owed = 0;
    Actor *next = next_actor(gate);
    if (next != self) {
        sem_post(&next->go);
        platform_wait(&self->go);
    }
}

void gate_owe(Gate *gate, Actor *self, Cost ticks) {
    self->owed += ticks;
    if (self->owed >= COST_MISS)
        gate_spend(gate, self, 0);
}

void gate_leave(Gate *gate) {
    if (gate->ready.count)
        sem_post(&next_actor(gate)->go);
}

void gate_unpark(Gate *gate, Actor *actor) {
    make_ready(gate, actor, COST_WAKE);
}
