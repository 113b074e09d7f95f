#include "runtime/deque.h"

#include "base/platform.h"
#include "base/random.h"
#include "support/areas.h"

#include <pthread.h>
#include <stdlib.h>

static Deque new_deque(bool closable) {
    Deque deque;
    ck_assert(deque_init(&deque, DEQUE_MAX_SLOTS, closable && platform_can_fence_all()));
    return deque;
}

/* Here a task is just a number, kept in the state above the values that mean something else. */
static uintptr_t state_of(uint32_t task) {
    return 8 * ((uintptr_t)task + 1);
}

static Slot *push(Deque *deque, uint32_t task) {
    Slot *slot = deque_head(deque);
    WS_STORE_(slot->state, state_of(task), RELAXED);
    deque_push(deque, slot);
    REQUIRE(deque_grow(deque));
    return slot;
}

static uintptr_t steal(Deque *deque) {
    const Peek seen = deque_peek(deque);
    return seen.found == FOUND_TASK && deque_claim(deque, &seen) ? seen.state : 0;
}

START_TEST(a_fresh_deque_has_nothing_to_take) {
    Deque deque = new_deque(_i);
    ck_assert_uint_eq(steal(&deque), 0);
    deque_release(&deque, deque.slots);
    ck_assert_ptr_eq(deque_head(&deque), deque.slots);
    ck_assert_uint_eq(steal(&deque), 0);
    ck_assert_uint_eq(deque_depth(&deque), 0);
    deque_destroy(&deque);
}
END_TEST

typedef enum { QUEUED, STOLEN, HOLE } Fate;

/* The model is an array of what became of each slot. It starts just short of the stamp's wrap. */
START_TEST(it_acts_as_a_plain_array_would) {
    enum { MOST = 3000 };
    Random random = {(uint64_t)_i};
    Deque deque = new_deque(_i % 2);
    deque.tail -= 100 * 4 * (uint64_t)DEQUE_MAX_SLOTS;
    Fate fates[MOST];
    uint32_t tasks[MOST];
    size_t head = 0;
    for (uint32_t step = 0; step < 20000; step++) {
        size_t oldest = 0;
        size_t depth = 0;
        for (size_t i = head; i-- > 0;) {
            oldest = fates[i] == QUEUED ? i : oldest;
            depth += fates[i] == QUEUED;
        }
        REQUIRE(deque_depth(&deque) == depth);
        const unsigned roll = random_below(&random, 100);
        Slot *top = deque.slots + head - (head > 0);
        if (roll < (_i % 3 ? 35U : 60U) && head < MOST) {
            push(&deque, tasks[head] = step);
            fates[head++] = QUEUED;
        } else if (roll < 65 && roll % 4 == 0) {
            REQUIRE(steal(&deque) == (depth ? state_of(tasks[oldest]) : 0));
            if (depth)
                fates[oldest] = STOLEN;
        } else if (head && fates[head - 1] == QUEUED) {
            REQUIRE(deque_pop(&deque, top));
            fates[--head] = HOLE;
            if (roll % 3 == 0)
                ws_leave_hole_(&deque.end, top, deque.slots + ++head);
        } else if (head) {
            REQUIRE(fates[--head] == HOLE || !deque_pop(&deque, top));
            deque_release(&deque, top);
        }
    }
    deque_destroy(&deque);
}
END_TEST

enum { CONTESTED = 200000 };

typedef struct {
    Deque deque;
    uint8_t runs[CONTESTED];
    bool over;
} Contest;

static void count_run(Contest *contest, uintptr_t state) {
    __atomic_add_fetch(&contest->runs[state / 8 - 1], 1, __ATOMIC_RELAXED);
}

static void *keep_stealing(void *argument) {
    Contest *contest = argument;
    while (!WS_LOAD_(contest->over, ACQUIRE)) {
        const uintptr_t state = steal(&contest->deque);
        if (state)
            count_run(contest, state);
    }
    return NULL;
}

/* Bursts of every length, so that the deque grows, and the last task is often fought over. */
START_TEST(each_task_is_taken_once_under_thieves) {
    Contest *contest = aligned_alloc(alignof(Contest), sizeof *contest);
    memset(contest, 0, sizeof *contest);
    Deque *deque = &contest->deque;
    *deque = new_deque(_i);
    pthread_t thieves[2];
    for (size_t i = 0; i < COUNT_OF(thieves); i++)
        pthread_create(&thieves[i], NULL, keep_stealing, contest);

    Random random = {1};
    for (uint32_t task = 0; task < CONTESTED;) {
        const uint32_t burst = random_below(&random, 5000) ? 1 + random_below(&random, 3) : 5000;
        for (uint32_t i = 0; i < burst && task < CONTESTED; i++)
            push(deque, task++);
        for (Slot *slot = deque_head(deque); slot > deque->slots && deque_pop(deque, --slot);)
            count_run(contest, WS_LOAD_(slot->state, RELAXED));
        deque_release(deque, deque->slots);
    }
    WS_STORE_(contest->over, true, RELEASE);
    for (size_t i = 0; i < COUNT_OF(thieves); i++)
        pthread_join(thieves[i], NULL);
    for (uint32_t task = 0; task < CONTESTED; task++)
        REQUIRE(contest->runs[task] == 1);
    deque_destroy(deque);
    free(contest);
}
END_TEST

START_TEST(a_full_deque_says_so) {
    Deque deque;
    ck_assert(deque_init(&deque, DEQUE_FEWEST_SLOTS, false));
    for (uint32_t task = 0; task < DEQUE_FEWEST_SLOTS - 1; task++)
        push(&deque, task);
    deque_push(&deque, deque_head(&deque));
    ck_assert(!deque_grow(&deque));
    deque_destroy(&deque);
}
END_TEST

void deque_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_fresh_deque_has_nothing_to_take, 0, 2);
    tcase_add_loop_test(tests, it_acts_as_a_plain_array_would, 0, seeds(6));
    tcase_add_loop_test(tests, each_task_is_taken_once_under_thieves, 0, 2);
    tcase_add_test(tests, a_full_deque_says_so);
}
