/*
 * An owner and two thieves, on one deque. Each task must be taken exactly once, with its own data:
 * a second taker fails a PROVE, and a task that nobody takes leaves its owner waiting.
 */
#include "proofs/hooks.h"

#include "proofs/cases.h"
#include "runtime/deque.h"

enum { THIEVES = 2, MAX_TASKS = FIRST_SLOTS + 1 };

enum {
    POPPED = 1 << 0,
    STOLEN = 1 << 1,
    POP_LOST = 1 << 2,   /* to a thief */
    CLAIM_LOST = 1 << 3, /* after the thief had seen a task */
    TWO_STOLEN = 1 << 4,
    FAST_POP = 1 << 5,
    CLOSED_AGAIN = 1 << 6,
    STOLEN_ONCE_REOPENED = 1 << 7,
    CLAIMED_ACROSS_GROWTH = 1 << 8,
    STOLEN_PAST_A_HOLE = 1 << 9,
    EVERY_WINNER = POPPED | STOLEN | POP_LOST | CLAIM_LOST,
};

typedef struct {
    Deque deque;
    pthread_t thieves[THIEVES];
    bool taken[MAX_TASKS];
    Permits done[MAX_TASKS];
    /* These only tell which outcome a run has reached. */
    unsigned steals;
    bool closed_again, has_hole;
} Contest;

/* A task is a number, kept in the state above the values that mean something else. */
static uintptr_t state_of(unsigned task) {
    return 8 * ((uintptr_t)task + 1);
}

static void run(Contest *contest, Slot *slot, unsigned task) {
    const bool taken_twice = contest->taken[task];
    PROVE(!taken_twice);
    contest->taken[task] = true;
    PROVE(READ(slot->data[0]) == state_of(task));
}

/* ---- The thieves ---- */

static void *steal(void *argument) {
    Contest *contest = argument;
    Deque *deque = &contest->deque;
    const Peek seen = deque_peek(deque);
    if (seen.found != FOUND_TASK)
        return NULL;
    const bool was_small = deque->usable == FIRST_SLOTS;
    if (!deque_claim(deque, &seen)) {
        reach(CLAIM_LOST);
        return NULL;
    }
    reach(++contest->steals == 2 ? TWO_STOLEN : STOLEN);
    reach(contest->closed_again ? STOLEN_ONCE_REOPENED : 0);
    reach(was_small && deque->usable > FIRST_SLOTS ? CLAIMED_ACROSS_GROWTH : 0);
    reach(contest->has_hole && seen.slot == deque->slots + 2 ? STOLEN_PAST_A_HOLE : 0);
    const unsigned task = (unsigned)(seen.state / 8 - 1);
    run(contest, seen.slot, task);
    WS_STORE_(seen.slot->state, (uintptr_t)WS_DONE_, SEQ_CST);
    model_give(&contest->done[task]);
    return NULL;
}

static void *steal_twice(void *contest) {
    steal(contest);
    return steal(contest);
}

/* ---- The owner tries the fast path if the deque is closable, and then does as join.c does ---- */

static void push(Contest *contest, unsigned at, unsigned task) {
    Deque *deque = &contest->deque;
    Slot *slot = deque->slots + at;
    WRITE(slot->data[0], state_of(task));
    WS_STORE_(slot->state, state_of(task), RELAXED);
    if (deque->closable && ws_try_push_(&deque->end, slot))
        return;
    deque_push(deque, slot);
    if (at + 1 == deque->usable)
        PROVE(deque_grow(deque));
}

static bool pop(Contest *contest, Slot *slot) {
    Deque *deque = &contest->deque;
    if (deque->closable && ws_try_pop_(&deque->end, slot)) {
        contest->closed_again = contest->steals > 0;
        reach(contest->closed_again ? CLOSED_AGAIN : FAST_POP);
        return true;
    }
    const bool popped = deque_pop(deque, slot);
    reach(popped ? POPPED : POP_LOST);
    if (popped)
        deque_lower_floor(deque);
    return popped;
}

static void await(Contest *contest, Slot *slot, unsigned task) {
    WS_STORE_(contest->deque.end.head, slot + 1, RELEASE);
    model_take(&contest->done[task]);
    WS_STORE_(slot->state, (uintptr_t)WS_HOLE_, RELAXED);
}

static void release(Contest *contest, Slot *slot) {
    deque_release(&contest->deque, slot);
    deque_lower_floor(&contest->deque);
}

static void join(Contest *contest, unsigned at, unsigned task) {
    Slot *slot = contest->deque.slots + at;
    if (pop(contest, slot)) {
        run(contest, slot, task);
    } else {
        await(contest, slot, task);
        release(contest, slot);
    }
}

static Contest *new_contest(void) {
    Contest *contest = calloc(1, sizeof *contest);
    PROVE(deque_init(&contest->deque, DEQUE_FEWEST_SLOTS, platform_can_fence_all()));
    deque_lower_floor(&contest->deque);
    return contest;
}

static Contest *start_thieves(Contest *contest, void *(*thief)(void *)) {
    for (unsigned i = 0; i < THIEVES; i++)
        pthread_create(&contest->thieves[i], NULL, thief, contest);
    return contest;
}

static void end(Contest *contest, unsigned tasks) {
    for (unsigned i = 0; i < THIEVES; i++)
        pthread_join(contest->thieves[i], NULL);
    for (unsigned task = 0; task < tasks; task++)
        PROVE(contest->taken[task]);
    PROVE(deque_peek(&contest->deque).found == FOUND_NOTHING && !deque_ends(&contest->deque).tail);
}

/* ---- The cases ---- */

static void push_all_then_join(unsigned tasks) {
    Contest *contest = start_thieves(new_contest(), steal);
    for (unsigned task = 0; task < tasks; task++)
        push(contest, task, task);
    for (unsigned task = tasks; task-- > 0;)
        join(contest, task, task);
    end(contest, tasks);
}

static void join_each_at_once(unsigned tasks) {
    Contest *contest = start_thieves(new_contest(), steal);
    for (unsigned task = 0; task < tasks; task++) {
        push(contest, 0, task);
        join(contest, 0, task);
    }
    end(contest, tasks);
}

static void last_task_program(void) {
    push_all_then_join(1);
}

static void two_tasks_program(void) {
    push_all_then_join(2);
}

/* Thieves can reach the newer task while its owner is still popping it. */
static void greedy_program(void) {
    Contest *contest = new_contest();
    push(contest, 0, 0);
    push(contest, 1, 1);
    start_thieves(contest, steal_twice);
    join(contest, 1, 1);
    join(contest, 0, 0);
    end(contest, 2);
}

/* The last task goes in a slot that the deque did not have at first. */
static void growth_program(void) {
    push_all_then_join(FIRST_SLOTS + 1);
}

/* A thief stalls after seeing one task, and wakes to find another in the same slot. */
static void reused_slot_program(void) {
    join_each_at_once(2);
}

/* Pops enough for a deque that one thief opened to close, and for the other to open it again. */
static void closing_program(void) {
    join_each_at_once(QUIET_POPS + 2);
}

/* Task 1 is run out of turn, and forks task 2 above its own slot. */
static void holes_program(void) {
    Contest *contest = start_thieves(new_contest(), steal);
    Deque *deque = &contest->deque;
    Slot *hole = deque->slots + 1;
    push(contest, 0, 0);
    push(contest, 1, 1);
    if (pop(contest, hole)) {
        ws_leave_hole_(&deque->end, hole, hole + 1);
        contest->has_hole = true;
        run(contest, hole, 1);
    } else {
        await(contest, hole, 1);
    }
    push(contest, 2, 2);
    join(contest, 2, 2);
    if (!deque->closable || !ws_try_pop_(&deque->end, hole))
        release(contest, hole);
    join(contest, 0, 0);
    end(contest, 3);
}

const Case last_task = {"the last task", last_task_program, EVERY_WINNER, FAST_POP};
const Case two_tasks = {"two tasks", two_tasks_program, EVERY_WINNER | TWO_STOLEN, FAST_POP};
const Case greedy_thieves = {"greedy thieves", greedy_program, EVERY_WINNER | TWO_STOLEN, FAST_POP};
const Case reused_slot = {"a reused slot", reused_slot_program, EVERY_WINNER | TWO_STOLEN,
                          FAST_POP};
const Case growth = {"growth", growth_program, EVERY_WINNER | CLAIMED_ACROSS_GROWTH, FAST_POP};
const Case holes = {"holes", holes_program, EVERY_WINNER | STOLEN_PAST_A_HOLE, FAST_POP};
const Case closing = {"closing", closing_program, EVERY_WINNER,
                      CLOSED_AGAIN | STOLEN_ONCE_REOPENED};
