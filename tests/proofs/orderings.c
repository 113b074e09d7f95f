/* Each case under weak memory, through relacy.cc, and the weaker orderings that it must report. */
#include "proofs/cases.h"

static bool weaken(Access *access, Operation operation, const char *function, int order) {
    if (is_access(access, operation, function))
        access->order = order;
    return true;
}

/* The letters are those of runtime/deque.h. */

static bool push_does_not_release(Access *access) { /* F */
    return weaken(access, ACCESS_STORE, "ws_try_push_", __ATOMIC_RELAXED);
}

static bool owner_does_not_fence(Access *access) { /* A */
    return weaken(access, ACCESS_STORE, "retract", __ATOMIC_RELEASE);
}

static bool owner_only_acquires(Access *access) { /* A */
    return access->order != __ATOMIC_SEQ_CST ||
           weaken(access, ACCESS_LOAD, "retract", __ATOMIC_ACQUIRE);
}

static bool thief_only_acquires(Access *access) { /* A */
    return access->order != __ATOMIC_SEQ_CST ||
           weaken(access, ACCESS_LOAD, "deque_peek", __ATOMIC_ACQUIRE);
}

static bool thief_opens_with_no_fence(Access *access) { /* D */
    return !is_access(access, ACCESS_FENCE_ALL, "open_to_thieves");
}

static bool sleeper_does_not_fence(Access *access) {
    return !is_access(access, ACCESS_FENCE_ALL, "sleep_subscribe");
}

static bool pusher_does_not_fence(Access *access) {
    return weaken(access, ACCESS_STORE, "deque_push", __ATOMIC_RELEASE);
}

static bool rest_is_only_released(Access *access) {
    return weaken(access, ACCESS_STORE, "set_rest", __ATOMIC_RELEASE);
}

static bool result_is_not_released(Access *access) {
    return weaken(access, ACCESS_STORE, "task_run_stolen", __ATOMIC_RELAXED);
}

static const Plant plants[] = {
    {push_does_not_release, &two_tasks, THIEF_FENCES, RACE},
    {owner_does_not_fence, &greedy_thieves, OWNER_FENCES, "taken_twice"},
    {owner_only_acquires, &greedy_thieves, OWNER_FENCES, "taken_twice"},
    {thief_only_acquires, &greedy_thieves, OWNER_FENCES, "taken_twice"},
    {thief_opens_with_no_fence, &last_task, THIEF_FENCES, "taken_twice"},
    {sleeper_does_not_fence, &idle_and_push, THIEF_FENCES, STUCK},
    {pusher_does_not_fence, &idle_and_push, OWNER_FENCES, STUCK},
    {rest_is_only_released, &joiner_and_end, OWNER_FENCES, STUCK},
    {result_is_not_released, &joiner_and_end, OWNER_FENCES, RACE},
};

static void add_tests(TCase *tests) {
    add_proofs(tests, plants, COUNT_OF(plants));
}

int main(void) {
    return run_areas(&(Area){"orderings", add_tests}, 1);
}
