/*
 * The gate of the paced clock. Real threads take turns: the one with the earliest model time goes
 * next, and the seed breaks ties. So a run depends on its seed and never on the machine. The user
 * may choose who goes next instead, and the others are then held back.
 *
 * Only the thread that holds the turn may call, and it must hold no lock when it may lose the
 * turn. The semaphores that pass the turn order everything else.
 */
#pragma once

#include "base/heap.h"
#include "base/random.h"
#include "probe/channel.h"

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
    uint64_t held; /* ticks that it has lost to the user's choices, and has yet to tell of */
} Actor;

typedef struct {
    uint64_t now; /* the time of the actor that holds the turn */
    Random random;
    Heap ready;
    HeapEntry entries[MAX_RINGS];

    /* The thread that looks for a blocked run reads these two. */
    _Atomic uint64_t turns;
    _Atomic uint64_t jobs; /* submitted and not finished */

    uint64_t events;                     /* so far */
    const Choice *choices, *choices_end; /* those still to come */
    Actor *workers[MAX_WORKERS];         /* by their numbers; NULL once gone */
    Actor *chosen;                       /* keeps the turn until it has moved */
    int16_t victim;                      /* for the chosen one to rob */
    bool inside;                         /* accesses to a deque are events */
} Gate;

/* The caller holds the first turn. */
void gate_init(Gate *gate, uint64_t seed, const Steering *steering);

/* Counts an event of the caller's. */
void gate_count(Gate *gate, EventKind kind);

static inline bool gate_has_choice(const Gate *gate) {
    return gate->choices < gate->choices_end && gate->choices->after <= gate->events;
}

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
