#include "model/steering.h"

#include "model/search.h"

/* Whether a new choice replaces an old one. At one position, a move may follow other choices. */
static bool gives_way(const Choice *old, const Choice *new) {
    return old->after > new->after ||
           (old->after == new->after && (old->kind == CHOICE_MOVE || new->kind != CHOICE_MOVE));
}

bool steering_branch(Steering *steering, Choice choice, Problem *problem) {
    while (steering->count && gives_way(&steering->choices[steering->count - 1], &choice))
        steering->count--;
    if (steering->count == MAX_CHOICES)
        return complain(problem, "a run can have at most %d choices", MAX_CHOICES);
    steering->choices[steering->count++] = choice;
    return true;
}

bool steering_is_inside(const Steering *steering, uint64_t position) {
    bool inside = false;
    for (uint32_t i = 0; i < steering->count && steering->choices[i].after <= position; i++) {
        if (steering->choices[i].kind != CHOICE_MOVE)
            inside = steering->choices[i].kind == CHOICE_INSIDE;
    }
    return inside;
}

bool steering_has_moved(const Steering *steering, uint64_t position) {
    for (uint32_t i = 0; i < steering->count && steering->choices[i].after < position; i++) {
        if (steering->choices[i].kind == CHOICE_MOVE)
            return true;
    }
    return false;
}

uint64_t choice_outcome(const Tape *tape, Choice choice) {
    const unsigned on_the_way =
        1U << EVENT_STALL | (choice.victim == ANY_VICTIM ? 0 : 1U << EVENT_WAKE);
    return find_event(tape, (Wanted){~on_the_way, choice.worker}, choice.after,
                      choice.after + CHOICE_REACH);
}
