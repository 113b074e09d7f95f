#include "runtime/watch/watch.h"

#include <stdlib.h>

bool ws_paced_;
__thread uint64_t ws_declared_;

/* Tells the gate which thread the user means by a worker's number. */
static void set_seat(const Watch *watch, Actor *actor) {
    if (watch->gate && watch->tracer && watch->seat.worker)
        watch->gate->workers[watch->tracer->worker] = actor;
}

void watch_init(Watch *watch, unsigned workers, Seat seat) {
    Probe *probe = probe_attach(RUNTIME_NAME);
    sem_init(&watch->actor.go, false, 0);
    watch->gate = probe ? probe->gate : NULL;
    watch->tracer = probe && probe->channel->traced ? probe_open(probe, workers) : NULL;
    watch->seat = seat;
    set_seat(watch, &watch->actor);
    if (watch->gate && !ws_paced_)
        ws_paced_ = true;
}

void watch_exit(Watch *watch) {
    set_seat(watch, NULL);
    if (watch->gate)
        gate_leave(watch->gate);
}

void watch_destroy(void *argument) {
    Watch *watch = argument;
    set_seat(watch, NULL);
    if (watch->tracer)
        probe_close(watch->tracer);
    watch->tracer = NULL;
}

/* ---- Threads outside the pools ---- */

static pthread_key_t ending;
static atomic_bool is_watching; /* that key exists */
static _Thread_local Watch outside;
static _Thread_local bool outside_is_ready;

static void forget_outside(void) {
    outside_is_ready = false;
    outside.tracer = NULL;
}

static void follow_outside_threads(void) {
    is_watching = pthread_key_create(&ending, watch_destroy) == 0;
    pthread_atfork(NULL, NULL, forget_outside);
}

__attribute__((destructor(LAST_TO_RUN))) static void stop_watching(void) {
    if (atomic_exchange(&is_watching, false))
        pthread_key_delete(ending);
}

/* Under the paced clock, the first such thread has the first turn. Nothing could give one to a
 * second. */
static void init_outside(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool first_came;
    Probe *probe = probe_attach(RUNTIME_NAME);
    if (probe && probe->gate && atomic_exchange(&first_came, true))
        probe_end(probe, EXIT_FAILURE,
                  "under the paced clock, only one thread outside the pools can use them. Use "
                  "--clock real");
    watch_init(&outside, 0, (Seat){0});
    outside_is_ready = true;
    if (probe && pthread_once(&once, follow_outside_threads) == 0 && is_watching)
        pthread_setspecific(ending, &outside);
}

Watch *watch_outside(void) {
    if (!outside_is_ready)
        init_outside();
    return &outside;
}

/* ---- Parking ---- */

void watch_park(Watch *watch) {
    if (watch->gate)
        gate_leave(watch->gate);
    platform_wait(&watch->actor.go);
}

void watch_unpark(Watch *watch) {
    if (watch->gate)
        gate_unpark(watch->gate, &watch->actor);
    else
        sem_post(&watch->actor.go);
}

bool watch_park_for(Watch *watch, double seconds) {
    const double for_ever = 1e9;
    if (watch->gate || seconds >= for_ever) {
        watch_park(watch);
        return true;
    }
    return platform_wait_for(&watch->actor.go, seconds);
}

/* ---- Model time ---- */

void watch_spend(Watch *watch, uint64_t ticks) {
    if (watch->gate)
        gate_spend(watch->gate, &watch->actor, ticks);
    watch_checkpoint(watch);
}

void watch_spend_declared(Watch *watch) {
    const uint64_t ticks = ws_declared_;
    ws_declared_ = 0;
    watch->has_cost |= ticks > 0;
    if (ticks)
        gate_spend(watch->gate, &watch->actor, ticks);
    watch_checkpoint(watch);
}

/* ---- The deque ---- */

bool watched_pop(Watch *watch, Deque *deque, Slot *slot) {
    watch_checkpoint(watch);
    if (!(steps_into(watch, watch, deque) ? stepped_pop : deque_pop)(deque, slot))
        return false;
    if (watch->tracer)
        watch->tracer->unpopped--;
    return true;
}

Peek watched_peek(Watch *watch, const Watch *owner, Deque *deque) {
    watch->is_stepping = steps_into(watch, owner, deque);
    return (watch->is_stepping ? stepped_peek : deque_peek)(deque);
}

bool watched_claim(Watch *watch, Deque *deque, const Peek *peek) {
    return (watch->is_stepping ? stepped_claim : deque_claim)(deque, peek);
}
