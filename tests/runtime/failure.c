/* Failure, cancellation and misuse. */
#include "support/death.h"
#include "support/pools.h"

#include <errno.h>

static unsigned count_errors(const ws_error *error) {
    unsigned count = 0;
    for (; error; error = error->next)
        count++;
    return count;
}

/* Every seventh leaf fails. Nodes take turns at each order of joins. */
WS_TASK(int, flaky, (int, lo), (int, hi), (atomic_int *, leaves)) {
    if (lo == hi) {
        REQUIRE(!ws_failed()); /* a sibling's failure is not this task's */
        atomic_fetch_add(leaves, 1);
        if (lo % 7 == 3)
            ws_fail(lo, "leaf %d", lo);
        return 1;
    }
    const int middle = (lo + hi) / 2;
    ws_future(flaky) left = ws_fork(flaky, lo, middle, leaves);
    ws_future(flaky) right = ws_fork(flaky, middle + 1, hi, leaves);
    if (middle % 3) {
        const int first = ws_join(flaky, left);
        return first + ws_join(flaky, right);
    }
    const int first = ws_join(flaky, right);
    return first + ws_join(flaky, left);
}

START_TEST(every_failure_reaches_the_invoker) {
    ws_pool *pool = new_pool(1U << _i, WS_STEAL);
    atomic_int leaves = 0;
    int result = -1;
    ws_error *error = ws_invoke(pool, flaky, &result, 0, 69999, &leaves);
    ck_assert_int_eq(leaves, 70000);
    ck_assert_int_eq(result, -1);
    ck_assert_uint_eq(count_errors(error), 10000);
    for (const ws_error *each = error; each; each = each->next)
        REQUIRE(each->code % 7 == 3 && strtol(each->message + 5, NULL, 10) == each->code);
    ws_error_free(error);
    assert_no_error(ws_invoke(pool, flaky, &result, 4, 9, &leaves));
    ck_assert_int_eq(result, 6);
    ws_pool_destroy(pool);
}
END_TEST

WS_TASK(int, recover, (atomic_int *, leaves)) {
    ws_future(flaky) good = ws_fork(flaky, 0, 0, leaves);
    ws_future(flaky) bad = ws_fork(flaky, 3, 3, leaves);
    REQUIRE(ws_poll(bad) == WS_PENDING && !ws_peek_error(bad));
    const int result = ws_join(flaky, good); /* which runs the bad one first */
    REQUIRE(!ws_failed() && ws_poll(bad) == WS_FAILED && ws_peek_error(bad)->code == 3);
    ws_join(flaky, bad);
    REQUIRE(ws_failed());
    ws_error *error = ws_catch();
    REQUIRE(error && error->code == 3 && !ws_failed());
    ws_error_free(error);
    return result;
}

START_TEST(a_failure_waits_for_its_own_join_and_can_be_caught) {
    ws_pool *pool = new_pool(1, WS_STEAL);
    atomic_int leaves = 0;
    int result = 0;
    assert_no_error(ws_invoke(pool, recover, &result, &leaves));
    ck_assert_int_eq(result, 1);
    ws_pool_destroy(pool);
}
END_TEST

WS_TASK(int, cancel_one, (atomic_int *, leaves), (bool, newest)) {
    ws_future(flaky) forks[] = {ws_fork(flaky, 0, 0, leaves), ws_fork(flaky, 1, 1, leaves)};
    ws_cancel(forks[newest]);
    REQUIRE(ws_poll(forks[newest]) == WS_CANCELLING && !ws_cancelled());
    const int first = ws_join(flaky, forks[0]);
    REQUIRE(ws_poll(forks[1]) == (newest ? WS_CANCELLED : WS_OK));
    return first + ws_join(flaky, forks[1]);
}

START_TEST(a_cancelled_task_that_has_not_begun_never_runs) {
    ws_pool *pool = new_pool(1, WS_STEAL);
    atomic_int leaves = 0;
    ws_error *error = ws_invoke(pool, cancel_one, NULL, &leaves, _i);
    ck_assert_int_eq(error->code, ECANCELED);
    ck_assert_int_eq(leaves, 1);
    ws_error_free(error);
    assert_no_error(ws_invoke(pool, flaky, NULL, 0, 2, &leaves)); /* the slots are clean again */
    ws_pool_destroy(pool);
}
END_TEST

typedef struct {
    atomic_int started, stopped, late;
} Vigil;

/* Each level waits for a thief to take the next, so the last is far from the one cancelled. */
WS_ACTION(spin, (Vigil *, vigil), (int, levels)) {
    const int started = atomic_fetch_add(&vigil->started, 1) + 1;
    if (levels) {
        ws_future(spin) next = ws_fork(spin, vigil, levels - 1);
        wait_for(&vigil->started, started + 1);
        ws_join(spin, next);
    } else {
        while (!ws_cancelled())
            sched_yield();
        ws_future(flaky) late = ws_fork(flaky, 0, 0, &vigil->late);
        ws_join(flaky, late);
    }
    atomic_fetch_add(&vigil->stopped, 1);
}

WS_ACTION(cancel_running, (Vigil *, vigil)) {
    ws_future(spin) child = ws_fork(spin, vigil, 2);
    wait_for(&vigil->started, 3);
    ws_cancel(child);
    ws_join(spin, child);
    REQUIRE(vigil->stopped == 3 && vigil->late == 0 && !ws_cancelled());
    REQUIRE(ws_catch()->code == ECANCELED);
}

START_TEST(a_running_task_sees_an_ancestor_cancelled_and_the_join_waits) {
    ws_pool *pool = new_pool(4, WS_STEAL);
    for (int round = 0; round < 20; round++)
        assert_no_error(ws_invoke(pool, cancel_running, NULL, &(Vigil){0}));
    ws_pool_destroy(pool);
}
END_TEST

START_TEST(cancelling_a_job_spares_the_others) {
    ws_pool *pool = new_pool(3, WS_STEAL);
    Vigil first = {0};
    Vigil second = {0};
    ws_job *doomed = ws_submit(pool, spin, &first, 1);
    ws_job *spared = ws_submit(pool, spin, &second, 0);
    wait_for(&first.started, 2);
    wait_for(&second.started, 1);
    ws_job_cancel(doomed);
    ck_assert_int_eq(ws_job_wait(doomed)->code, ECANCELED);
    ck_assert_int_eq(ws_job_poll(doomed), WS_CANCELLED);
    ck_assert_int_eq(ws_job_poll(spared), WS_PENDING);
    ws_pool_cancel(pool);
    ws_pool_destroy(pool);
    ck_assert_int_eq(ws_job_poll(spared), WS_CANCELLED);
    ws_job_release(doomed);
    ws_job_release(spared);
}
END_TEST

static void fail_alone(void *unused) {
    (void)unused;
    ws_fail(EIO, "the disk is on fire");
}

static void lose_a_failure(int unused) {
    (void)unused;
    ws_pool *pool = new_pool(2, WS_STEAL);
    ws_execute(pool, fail_alone, NULL);
    ws_pool_destroy(pool);
}

START_TEST(a_failure_that_nobody_waits_for_is_reported) {
    ck_assert_int_eq(
        status_with_words(lose_a_failure, 0, "nobody waited for it: the disk is on fire"), 0);
}
END_TEST

typedef enum { UNJOINED, TWICE, TWICE_BY_COPY, STALE, NEVER_FORKED, NOT_MINE, MISUSES } Misuse;

/* NOLINTNEXTLINE(clang-analyzer-core.N*): a null future is the point */
WS_ACTION(nothing, (int, unused)) {
    (void)unused;
}

WS_ACTION(join_for, (ws_future(nothing) *, future)) {
    ws_join(nothing, *future);
}

WS_ACTION(misuse, (Misuse, how)) {
    ws_future(nothing) never = {0};
    ws_future(nothing) first = ws_fork(nothing, 0);
    ws_future(nothing) copy = first;
    ws_future(nothing) second = ws_fork(nothing, 0);
    if (how == NOT_MINE)
        ws_call(join_for, &second);
    ws_join(nothing, first);
    if (how == UNJOINED)
        return;
    if (how != STALE)
        ws_join(nothing, *(how == TWICE ? &first : how == TWICE_BY_COPY ? &copy : &never));
    ws_join(nothing, second);
    ws_fork(nothing, 0);
    ws_join(nothing, first);
}

static void commit(int how) {
    ws_invoke(NULL, misuse, NULL, (Misuse)how);
}

START_TEST(misuse_is_named) {
    static const char *const words[MISUSES] = {
        [UNJOINED] = "task misuse returned with a fork that it never joined",
        [TWICE] = "already joined",
        [TWICE_BY_COPY] = "twice",
        [STALE] = "already joined",
        [NEVER_FORKED] = "never forked",
        [NOT_MINE] = "task join_for used a future"};
    ck_assert_int_ne(status_with_words(commit, _i, words[_i]), 0);
}
END_TEST

void failure_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_failure_reaches_the_invoker, 0, 4);
    tcase_add_test(tests, a_failure_waits_for_its_own_join_and_can_be_caught);
    tcase_add_loop_test(tests, a_cancelled_task_that_has_not_begun_never_runs, 0, 2);
    tcase_add_test(tests, a_running_task_sees_an_ancestor_cancelled_and_the_join_waits);
    tcase_add_test(tests, cancelling_a_job_spares_the_others);
    tcase_add_test(tests, a_failure_that_nobody_waits_for_is_reported);
    tcase_add_loop_test(tests, misuse_is_named, 0, MISUSES);
}
