/*
 * A paced run that the user steers. Between any two events, the thread that holds the turn passes
 * a point where it holds no lock and calls thread_offer_turn, so a choice takes effect there. The
 * runtime goes on as it would if the system had descheduled that thread.
 */
#include "runtime/steer.h"

#include "runtime/pool.h"

static Worker *worker_numbered(const Gate *gate, int number) {
    Actor *actor = (unsigned)number < MAX_WORKERS ? gate->workers[number] : NULL;
    return actor ? (Worker *)(void *)((char *)actor - offsetof(Worker, thread.actor)) : NULL;
}

/* Time that a task loses to the user's choices must not pass for its work. */
static void tell_of_hold(Thread *thread) {
    const uint64_t held = thread->actor.held;
    thread->actor.held = 0;
    if (this_worker && this_worker->scope != &this_worker->bottom) {
        tracer_write(thread->tracer, (Event){.kind = EVENT_STALL, .value = held});
    }
}

/* A sleeper that is chosen wakes, as any sleeping thread may. */
static void pass_turn(Thread *thread, const Choice *choice) {
    Gate *gate = thread->gate;
    Worker *chosen = worker_numbered(gate, choice->worker);
    if (!chosen)
        return;
    pthread_mutex_lock(&chosen->pool->lock);
    wake_locked(chosen);
    pthread_mutex_unlock(&chosen->pool->lock);
    gate->chosen = &chosen->thread.actor;
    gate->victim = choice->victim;
    if (chosen != this_worker)
        gate_spend(gate, &thread->actor, 0);
}

void steer(Thread *thread) {
    Gate *gate = thread->gate;
    while (gate_has_choice(gate) || thread->actor.held) {
        const Choice *choice = gate_has_choice(gate) ? gate->choices++ : NULL;
        if (!choice)
            tell_of_hold(thread);
        else if (choice->kind == CHOICE_MOVE)
            pass_turn(thread, choice);
        else
            gate->inside = choice->kind == CHOICE_INSIDE;
    }
}

Worker *steered_victim(const Worker *thief) {
    const Gate *gate = thief->thread.gate;
    Worker *victim = gate && gate->chosen ? worker_numbered(gate, gate->victim) : NULL;
    return victim && victim != thief && victim->pool == thief->pool ? victim : NULL;
}

/* ---- Inside a deque ---- */

static bool is_shown(const void *place) {
    const Deque *deque = &this_worker->visit.owner->deque;
    return this_worker->thread.gate->inside && place != &deque->lane.limit;
}

static void tell(AccessKind access) {
    Tracer *tracer = this_worker->thread.tracer;
    Worker *owner = this_worker->visit.owner;
    const Ends ends = deque_ends(&owner->deque);
    Event event = {
        .kind = EVENT_ACCESS,
        .detail = (uint8_t)access,
        .victim = owner->thread.tracer->worker,
        .values = {
            [SEEN_HEAD] = ends.head, [SEEN_TAIL] = ends.tail, [SEEN_STAMP] = (int64_t)ends.stamp}};
    for (uint32_t slot = ends.tail; slot < ends.head && slot - ends.tail < SEEN_SLOTS; slot++)
        event.value |= (uint64_t)!slot_finished(&owner->deque.slots[slot]) << (slot - ends.tail);
    tracer_write(tracer, event);
}

void steer_before(const void *place) {
    if (is_shown(place))
        thread_offer_turn(&this_worker->thread);
    this_worker->visit.head = deque_head(&this_worker->visit.owner->deque);
}

void steer_loaded(const void *place) {
    Visit *visit = &this_worker->visit;
    const Deque *deque = &visit->owner->deque;
    const bool is_end = place == &deque->tail || place == &deque->lane.head;
    if (!is_shown(place))
        return;
    visit->at_hole = !is_end && !state_is_task(*(const uintptr_t *)place);
    tell(place == &deque->tail ? ACCESS_LOAD_TAIL
         : is_end              ? ACCESS_LOAD_HEAD
         : visit->at_hole      ? ACCESS_LOAD_HOLE
                               : ACCESS_LOAD_TASK);
}

void steer_stored(const void *place) {
    if (is_shown(place))
        tell(deque_head(&this_worker->deque) > this_worker->visit.head ? ACCESS_RAISE_HEAD
                                                                       : ACCESS_LOWER_HEAD);
}

bool steer_swapped(const void *place, bool won) {
    if (is_shown(place))
        tell(!won ? ACCESS_LOSE : this_worker->visit.at_hole ? ACCESS_SKIP : ACCESS_WIN);
    return won;
}
