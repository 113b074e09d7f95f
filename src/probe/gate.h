/*
 * The gate of the paced clock. Real threads take turns: the one with the earliest model time goes
 * next, and the seed breaks ties. So a run depends on its seed and never on the machine.
 *
 * Only the thread that holds the turn may call, and it must hold no lock when it may lose the
 * turn. The semaphores that pass the turn order everything else.
 */
#ifndef PROBE_GATE_H
#define PROBE_GATE_H

#include "probe/channel.h"
#include "probe/heap.h"
#include "probe/random.h"

/* What the scheduler's own steps cost, in ticks. A summed number costs 1. */
typedef enum {
    COST_PUSH = 10,
    COST_POP = 10,
    COST_MISS = 50,
    COST_STEAL = 100,
    COST_WAKE = 200,
} Cost;

/* A thread, as the gate sees it. A new one is parked, and waits on `go`. */
typedef struct {
    sem_t go;
    uint64_t time;
    uint32_t owed; /* ticks that it has yet to spend */
} Actor;

typedef struct {
    uint64_t now; /* the time of the actor that holds the turn */
    Random random;
    Heap ready;
    HeapEntry entries[MAX_RINGS];
} Gate;

/* The caller holds the first turn. */
void gate_init(Gate *gate, uint64_t seed);

/* Moves the caller's clock on, and returns when it is the earliest again. */
void gate_spend(Gate *gate, Actor *self, uint64_t ticks);

/* The same after a push or a pop, except that the ticks are put off until the next gate_spend, or
 * until they come to as much as a miss. Passing the turn costs microseconds, and this more than
 * halves how often it passes. No tick is lost, and no event comes COST_MISS or more early. */
void gate_owe(Gate *gate, Actor *self, Cost ticks);

/* Gives up the turn, until gate_unpark if the caller then waits on `go`, else for good. */
void gate_leave(Gate *gate);

/* Makes a parked actor ready, COST_WAKE from now. The caller keeps the turn. */
void gate_unpark(Gate *gate, Actor *actor);

#endif
