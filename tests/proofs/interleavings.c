/* Every interleaving of each case, through gate.c, and the planted bugs that this must catch. */
#include "proofs/cases.h"
#include "runtime/worker.h"

static bool thief_claims_without_comparing(Access *access) {
    if (is_access(access, ACCESS_SWAP, "deque_claim"))
        access->operation = ACCESS_STORE;
    return true;
}

static bool owner_takes_the_last_task_unopposed(Access *access) {
    return !is_access(access, ACCESS_SWAP, "retract");
}

static bool tail_has_no_stamp(Access *access) {
    const uint64_t stamp = 4 * (uint64_t)DEQUE_MAX_SLOTS;
    if (access->operation == ACCESS_SWAP && strcmp(access->function, "deque_push") != 0)
        access->value %= stamp;
    return true;
}

static bool thief_leaves_the_floor_down(Access *access) {
    return !is_access(access, ACCESS_STORE, "deque_raise_floor");
}

static bool sleeper_watches_no_deque(Access *access) {
    return !is_access(access, ACCESS_STORE, "deque_subscribe");
}

static bool last_look_sees_no_work(Access *access) {
    const bool drowsy = this_worker && this_worker->rest == DROWSY;
    return !drowsy || !(is_access(access, ACCESS_LOAD, "deque_peek") ||
                        is_access(access, ACCESS_LOAD, "inbox_has_work"));
}

static bool thief_takes_the_joiner_to_be_awake(Access *access) {
    return !is_access(access, ACCESS_LOAD, "wake_joiner");
}

static const Plant plants[] = {
    {thief_claims_without_comparing, &last_task, OWNER_FENCES, "taken_twice"},
    {owner_takes_the_last_task_unopposed, &last_task, OWNER_FENCES, "taken_twice"},
    {tail_has_no_stamp, &reused_slot, OWNER_FENCES, "taken_twice"},
    {thief_leaves_the_floor_down, &last_task, THIEF_FENCES, "taken_twice"},
    {sleeper_watches_no_deque, &idle_and_push, THIEF_FENCES, STUCK},
    {sleeper_watches_no_deque, &joiner_and_push, OWNER_FENCES, STUCK},
    {last_look_sees_no_work, &idle_and_submit, OWNER_FENCES, STUCK},
    {last_look_sees_no_work, &idle_and_push, THIEF_FENCES, STUCK},
    {thief_takes_the_joiner_to_be_awake, &joiner_and_end, THIEF_FENCES, STUCK},
};

static void add_tests(TCase *tests) {
    add_proofs(tests, plants, COUNT_OF(plants));
}

int main(void) {
    return run_areas(&(Area){"interleavings", add_tests}, 1);
}
