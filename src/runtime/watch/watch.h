/*
 * The hooks by which a viewer watches a thread. With no viewer, each does nothing.
 *
 * A hook writes an event. Under the paced clock it also charges model time, and may pass the turn
 * to another thread, so its caller must hold no lock.
 */
#pragma once

#include "probe/probe.h"
#include "runtime/deque.h"

#include <sched.h>

#define RUNTIME_NAME "libwsviz"

/* The priority of destructors that clear up after the default pool, when a plugin is unloaded. */
#define LAST_TO_RUN 101

/* How many misses in a row a worker takes before it sleeps. */
#define PACED_PATIENCE 8
#ifndef REAL_PATIENCE
#define REAL_PATIENCE 32
#endif

/* What a paced run's user can do with a worker. It is all zero for a thread outside the pools. */
typedef struct {
    Worker *worker;
    const ws_pool *pool;
    void (*wake)(Worker *worker);
    bool has_steps; /* its deque is one that the user may step inside */
} Seat;

typedef struct {
    Tracer *tracer; /* NULL when nobody watches */
    Gate *gate;     /* NULL under the real clock */
    Actor actor;
    unsigned tasks;   /* paced: how many it has begun and not ended */
    bool has_cost;    /* paced: the innermost of those has declared a cost */
    bool is_stepping; /* paced: the user saw its last peek step by step */
    Seat seat;
} Watch;

/* ---- Threads ---- */

/* For one of a pool's `workers`, or with 0 for a thread outside. */
void watch_init(Watch *watch, unsigned workers, Seat seat);
void watch_destroy(void *watch);

/* That of the calling thread, which is no worker. */
Watch *watch_outside(void);

/* For a new pool, with the watch of its last worker; and for a worker's thread that ends. */
void watch_pool(Watch *last, ws_scheduler scheduler);
void watch_exit(Watch *watch);

/* Each park takes exactly one unpark, which may come first. */
void watch_park(Watch *watch);
void watch_unpark(Watch *watch);

/* False if the time ran out. Model time never does. */
bool watch_park_for(Watch *watch, double seconds);

/* ---- Turns and model time ---- */

/* steer.c: acts on the user's choices that are due; and the victim that the user chose, or NULL. */
void steer(Watch *watch);
Worker *steered_victim(const Watch *thief);

/* A place where the user's choice of another worker can take effect. */
static inline void watch_checkpoint(Watch *watch) {
    if (UNLIKELY(watch->gate) && (watch->actor.held || gate_has_choice(watch->gate)))
        steer(watch);
}

void watch_spend(Watch *watch, uint64_t ticks);
void watch_spend_declared(Watch *watch);

/* Every way from a program into the library starts with this. It spends what ws_cost declared. */
static inline Watch *watch_enter(Watch *watch) {
    if (UNLIKELY(watch->gate))
        watch_spend_declared(watch);
    return watch;
}

static inline void watch_owe(Watch *watch, Cost ticks) {
    if (UNLIKELY(watch->gate))
        gate_owe(watch->gate, &watch->actor, ticks);
    watch_checkpoint(watch);
}

/* Spends what an idle worker owes for pushes and pops. False if that is nothing. */
static inline bool watch_settle_costs(Watch *watch) {
    const bool owes = watch->actor.owed;
    if (owes)
        watch_spend(watch, 0);
    return owes;
}

static inline bool watch_is_paced(const Watch *watch) {
    return watch->gate;
}

static inline unsigned watch_patience(const Watch *watch) {
    return watch->gate ? PACED_PATIENCE : REAL_PATIENCE;
}

static inline void watch_yield(const Watch *watch) {
    if (!watch->gate)
        sched_yield();
}

/* Not if the user has just told it to steal. */
static inline bool watch_may_sleep(Watch *watch) {
    watch_checkpoint(watch);
    return !steered_victim(watch);
}

/* ---- The deque, which the user may step through ---- */

/* stepped.c: four of the deque's functions, where each access is a step that the user can see and
 * steer.
 */
bool stepped_push(Deque *deque, Slot *slot);
bool stepped_pop(Deque *deque, Slot *slot);
Peek stepped_peek(Deque *deque);
bool stepped_claim(Deque *deque, const Peek *peek);

/* steer.c. Whether to use stepped.c's build of the deque that `owner` has. */
bool steps_into(Watch *watch, const Watch *owner, Deque *deque);

static inline bool watched_push(Watch *watch, Deque *deque, Slot *slot) {
    return (watch->gate && steps_into(watch, watch, deque) ? stepped_push : deque_push)(deque,
                                                                                        slot);
}

bool watched_pop(Watch *watch, Deque *deque, Slot *slot);

/* A claim is stepped if its peek was. */
Peek watched_peek(Watch *watch, const Watch *owner, Deque *deque);
bool watched_claim(Watch *watch, Deque *deque, const Peek *peek);

#include "runtime/watch/events.h"
