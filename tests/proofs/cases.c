#include "proofs/cases.h"

#include <stdio.h>
#include <string.h>

static const Case *const cases[] = {
    &last_task,       &two_tasks,         &greedy_thieves,  &reused_slot,    &growth,
    &holes,           &closing,           &idle_and_submit, &idle_and_batch, &idle_and_push,
    &joiner_and_end,  &joiner_and_push,   &two_submits,     &two_pushes,     &oldest_join_first,
    &traced_in_order, &traced_in_reverse, &spilled_fork,    &awaited_job,
};

static const Plant *planted; /* a test of Check takes only a number */

static void run_trial(const Case *tried, Fencing fencing, Bug *bug) {
    trial =
        (Trial){.program = tried->program, .can_fence_all = fencing == THIEF_FENCES, .bug = bug};
    model_check();
}

START_TEST(no_run_fails_and_every_outcome_is_reached) {
    const Case *tried = cases[_i / 2];
    const Fencing fencing = _i % 2 ? THIEF_FENCES : OWNER_FENCES;
    run_trial(tried, fencing, NULL);
    printf("%-18s %-7s the owner's fence: %s\n", tried->name,
           fencing == OWNER_FENCES ? "with" : "without", trial.effort);
    fflush(stdout);
    ck_assert_msg(!trial.failure, "%s: %s", tried->name, trial.failure);
    const unsigned wanted =
        tried->outcomes | (fencing == THIEF_FENCES ? tried->unfenced_outcomes : 0);
    ck_assert_uint_eq(trial.outcomes & wanted, wanted);
}
END_TEST

START_TEST(a_planted_bug_is_caught) {
    const Plant *plant = &planted[_i];
    run_trial(plant->tried, plant->fencing, plant->bug);
    ck_assert_msg(trial.failure, "%s missed the bug in %s", plant->tried->name, trial.effort);
    ASSERT_HAS(trial.failure, plant->failure);
}
END_TEST

void add_proofs(TCase *tests, const Plant *plants, int count) {
    planted = plants;
    const int trials = 2 * sizeof cases / sizeof(const Case *);
    tcase_add_loop_test(tests, no_run_fails_and_every_outcome_is_reached, 0, trials);
    tcase_add_loop_test(tests, a_planted_bug_is_caught, 0, count);
}

bool is_access(const Access *access, Operation operation, const char *function) {
    return access->operation == operation && strcmp(access->function, function) == 0;
}
