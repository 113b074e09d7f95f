/*
 * A paced run that the user steers. Between any two events, the thread that holds the turn passes
 * a point where it holds no lock and calls watch_checkpoint, so a choice takes effect there. The
 * runtime goes on as it would if the system had descheduled that thread.
 */
#include "runtime/watch/steer.h"

#include "runtime/watch/watch.h"

static Watch *watch_numbered(const Gate *gate, int number) {
    Actor *actor = (unsigned)number < MAX_WORKERS ? gate->workers[number] : NULL;
    return actor ? (Watch *)(void *)((char *)actor - offsetof(Watch, actor)) : NULL;
}

/* Time that a task loses to the user's choices must not pass for its work. */
static void tell_of_hold(Watch *watch) {
    const uint64_t held = watch->actor.held;
    watch->actor.held = 0;
    if (watch->tasks)
        tracer_write(watch->tracer, (Event){.kind = EVENT_STALL, .value = held});
}

/* A sleeper that is chosen wakes, as any sleeping thread may. */
static void pass_turn(Watch *watch, const Choice *choice) {
    Gate *gate = watch->gate;
    Watch *chosen = watch_numbered(gate, choice->worker);
    if (!chosen)
        return;
    chosen->seat.wake(chosen->seat.worker);
    gate->chosen = &chosen->actor;
    gate->victim = choice->victim;
    if (chosen != watch)
        gate_spend(gate, &watch->actor, 0);
}

void steer(Watch *watch) {
    Gate *gate = watch->gate;
    while (gate_has_choice(gate) || watch->actor.held) {
        const Choice *choice = gate_has_choice(gate) ? gate->choices++ : NULL;
        if (!choice)
            tell_of_hold(watch);
        else if (choice->kind == CHOICE_MOVE)
            pass_turn(watch, choice);
        else
            gate->inside = choice->kind == CHOICE_INSIDE;
    }
}

Worker *steered_victim(const Watch *thief) {
    const Gate *gate = thief->gate;
    const Watch *victim = gate && gate->chosen ? watch_numbered(gate, gate->victim) : NULL;
    return victim && victim != thief && victim->seat.pool == thief->seat.pool ? victim->seat.worker
                                                                              : NULL;
}

/* ---- Inside a deque ---- */

/* This thread's stay in a deque, while the user steps through it. */
static _Thread_local struct {
    Watch *watch;
    const Watch *owner;
    Deque *deque;
    Slot *head; /* before the access */
    bool at_hole;
} visit;

bool steps_into(Watch *watch, const Watch *owner, Deque *deque) {
    if (!watch->gate || !watch->gate->inside || !owner->seat.has_steps)
        return false;
    visit.watch = watch;
    visit.owner = owner;
    visit.deque = deque;
    return true;
}

static bool is_shown(const void *place) {
    return visit.watch->gate->inside && place != &visit.deque->end.limit;
}

static void tell(AccessKind access) {
    const Ends ends = deque_ends(visit.deque);
    Event event = {
        .kind = EVENT_ACCESS,
        .detail = (uint8_t)access,
        .victim = visit.owner->tracer->worker,
        .values = {
            [SEEN_HEAD] = ends.head, [SEEN_TAIL] = ends.tail, [SEEN_STAMP] = (int64_t)ends.stamp}};
    for (uint32_t slot = ends.tail; slot < ends.head && slot - ends.tail < SEEN_SLOTS; slot++)
        event.value |= (uint64_t)!slot_finished(&visit.deque->slots[slot]) << (slot - ends.tail);
    tracer_write(visit.watch->tracer, event);
}

void steer_before(const void *place) {
    if (is_shown(place))
        watch_checkpoint(visit.watch);
    visit.head = deque_head(visit.deque);
}

void steer_loaded(const void *place) {
    const bool is_end = place == &visit.deque->tail || place == &visit.deque->end.head;
    if (!is_shown(place))
        return;
    visit.at_hole = !is_end && !state_is_task(*(const uintptr_t *)place);
    tell(place == &visit.deque->tail ? ACCESS_LOAD_TAIL
         : is_end                    ? ACCESS_LOAD_HEAD
         : visit.at_hole             ? ACCESS_LOAD_HOLE
                                     : ACCESS_LOAD_TASK);
}

void steer_stored(const void *place) {
    if (is_shown(place))
        tell(deque_head(visit.deque) > visit.head ? ACCESS_RAISE_HEAD : ACCESS_LOWER_HEAD);
}

bool steer_swapped(const void *place, bool won) {
    if (is_shown(place))
        tell(!won ? ACCESS_LOSE : visit.at_hole ? ACCESS_SKIP : ACCESS_WIN);
    return won;
}
