/* Jobs, pools and schedulers. Loop tests run once for each scheduler. */
#include "support/pools.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

enum { SCHEDULERS = WS_STATIC + 1 };

static void count_up(void *count) {
    atomic_fetch_add((atomic_int *)count, 1);
}

WS_TASK(long, square, (long, n)) {
    return n * n;
}

static void *submit_many(void *pool) {
    enum { MANY = 500 };
    ws_arguments(square) arguments[MANY];
    ws_job *together[MANY];
    for (long n = 0; n < MANY; n++)
        arguments[n].n = -n;
    ws_submit_all(pool, square, together, arguments, MANY);
    for (long n = 0; n < MANY; n++) {
        long first = -1;
        long second = -1;
        ws_job *alone = ws_submit(pool, square, n);
        REQUIRE(!ws_job_result(square, alone, &first) &&
                !ws_job_result(square, together[n], &second));
        REQUIRE(first == n * n && second == first && ws_job_poll(alone) == WS_OK);
        ws_job_release(alone);
        ws_job_release(together[n]);
    }
    return NULL;
}

START_TEST(any_thread_can_submit) {
    ws_pool *pool = new_pool(3, (ws_scheduler)_i);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_create(&threads[i], NULL, submit_many, pool);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    ck_assert_uint_eq(ws_pool_counters(pool).queued, 0);
    if (_i == WS_STATIC || _i == WS_SHARED)
        ck_assert_uint_eq(ws_pool_counters(pool).steals, 0);
    ws_pool_destroy(pool);
}
END_TEST

WS_ACTION(submit_inside, (int, unused)) {
    (void)unused;
    submit_many(NULL);
}

START_TEST(a_task_can_wait_for_jobs_of_its_own_pool) {
    ws_pool *pool = new_pool(_i == WS_SHARED ? 2 : 1 + (unsigned)_i, (ws_scheduler)_i);
    assert_no_error(ws_invoke(pool, submit_inside, NULL, 0));
    ws_pool_destroy(pool);
}
END_TEST

WS_ACTION(note, (atomic_int *, notes), (int, digit)) {
    atomic_store(notes, 10 * atomic_load(notes) + digit);
}

START_TEST(each_scheduler_has_its_order) {
    static const int orders[SCHEDULERS] = {
        [WS_STEAL] = 321, [WS_FIFO] = 123, [WS_SHARED] = 123, [WS_STATIC] = 321};
    ws_pool *pool = new_pool(1, (ws_scheduler)_i);
    atomic_int notes = 0;
    const ws_arguments(note) arguments[] = {{&notes, 1}, {&notes, 2}, {&notes, 3}};
    ws_submit_all(pool, note, NULL, arguments, COUNT_OF(arguments));
    ws_pool_destroy(pool);
    ck_assert_int_eq(notes, orders[_i]);
}
END_TEST

static void mark_cells(size_t begin, size_t end, void *row) {
    REQUIRE(end - begin <= 7);
    for (size_t i = begin; i < end; i++)
        ((char *)row)[i]++;
}

enum { SIDE = 300 };

static void mark_rows(size_t begin, size_t end, void *grid) {
    for (size_t i = begin; i < end; i++)
        REQUIRE(!ws_for(NULL, 0, SIDE, 7, mark_cells, (char *)grid + i * SIDE));
}

START_TEST(nested_loops_reach_each_index_once) {
    static char grid[SIDE * SIDE];
    ws_pool *pool = new_pool(1 + 3 * (unsigned)_i, WS_STEAL);
    assert_no_error(ws_for(pool, 0, SIDE, 0, mark_rows, grid));
    assert_no_error(ws_for(pool, 5, 5, 0, mark_rows, grid));
    for (size_t i = 0; i < sizeof grid; i++)
        REQUIRE(grid[i] == 1);
    ws_pool_destroy(pool);
}
END_TEST

WS_TASK(long, across, (ws_pool *, other)) {
    const ws_arguments(square) arguments[] = {{3}, {4}, {12}};
    long squares[3];
    REQUIRE(!ws_invoke_all(other, square, squares, arguments, 3));
    return 100 * squares[0] + 10 * squares[1] + squares[2];
}

START_TEST(a_task_can_invoke_several_in_any_pool) {
    ws_pool *first = new_pool(1, WS_STEAL);
    ws_pool *second = new_pool(2, (ws_scheduler)_i);
    long result = 0;
    assert_no_error(ws_invoke(first, across, &result, second));
    ck_assert_int_eq(result, 1204);
    assert_no_error(ws_invoke(NULL, across, &result, NULL));
    ck_assert_int_eq(result, 1204);
    ws_pool_destroy(first);
    ws_pool_destroy(second);
}
END_TEST

static void hold(void *stage) {
    count_up(stage);
    wait_for(stage, 2);
}

START_TEST(shutdown_finishes_queued_work_and_cancel_drops_it) {
    ws_pool *pool = new_pool(1, WS_STEAL);
    atomic_int stage = 0;
    atomic_int count = 0;
    ws_execute(pool, hold, &stage);
    wait_for(&stage, 1);
    for (int i = 0; i < 100; i++)
        ws_execute(pool, count_up, &count);
    ck_assert_uint_eq(ws_pool_counters(pool).queued, 100);
    ck_assert_uint_eq(ws_pool_counters(pool).active, 1);

    (_i ? ws_pool_cancel : ws_pool_shutdown)(pool);
    ws_job *late = ws_submit_function(pool, count_up, &count);
    ck_assert_int_eq(ws_job_wait(late)->code, ESHUTDOWN);
    ws_job_release(late);
    ck_assert(!ws_pool_wait(pool, 0.01));
    count_up(&stage);
    ck_assert(ws_pool_wait(pool, 1000));
    ck_assert_int_eq(count, _i ? 0 : 100);
    ck_assert_uint_eq(ws_pool_counters(pool).active, 0);
    ws_pool_destroy(pool);
}
END_TEST

WS_TASK(int, leaves, (int, depth)) {
    if (!depth)
        return 1;
    ws_future(leaves) left = ws_fork(leaves, depth - 1);
    ws_future(leaves) right = ws_fork(leaves, depth - 1);
    const int count = ws_join(leaves, left);
    return count + ws_join(leaves, right);
}

/* A tree of depth 3 has 7 parents, and each holds a worker while it waits. */
START_TEST(a_shared_pool_deadlocks_when_parents_fill_it) {
    ws_pool *pool = new_pool((unsigned)_i, WS_SHARED);
    for (int round = 0; round < 30; round++) {
        int count = 0;
        ws_error *error = ws_invoke(pool, leaves, &count, 3);
        REQUIRE(error ? _i < 8 : _i > 3 && count == 8);
        if (error) {
            REQUIRE(error->code == EDEADLK);
            ASSERT_HAS(error->message, "waits for leaves");
        }
        ws_error_free(error);
    }
    ws_pool_destroy(pool);
}
END_TEST

WS_ACTION(await_other, (_Atomic(ws_job *) *, other)) {
    while (!atomic_load(other))
        sched_yield();
    const ws_error *error = ws_job_wait(atomic_load(other));
    if (error)
        ws_fail(error->code, "%s", error->message);
}

START_TEST(jobs_that_wait_for_each_other_fail) {
    ws_pool *pool = new_pool(3, (ws_scheduler)_i);
    _Atomic(ws_job *) jobs[2] = {NULL, NULL};
    for (int i = 0; i < 2; i++)
        jobs[i] = ws_submit(pool, await_other, &jobs[!i]);
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(ws_job_wait(jobs[i])->code, EDEADLK);
    ws_pool_destroy(pool);
    for (int i = 0; i < 2; i++)
        ws_job_release(jobs[i]);
}
END_TEST

START_TEST(bad_options_are_refused) {
    static const ws_options bad[] = {
        {.workers = 257}, {.scheduler = (ws_scheduler)SCHEDULERS}, {.stack_bytes = 1}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ws_pool *pool = NULL;
        ws_error *error = ws_pool_create(&pool, &bad[i]);
        REQUIRE(!pool && error && error->code == EINVAL);
        ws_error_free(error);
    }
}
END_TEST

void jobs_tests(TCase *tests) {
    tcase_add_loop_test(tests, any_thread_can_submit, 0, SCHEDULERS);
    tcase_add_loop_test(tests, a_task_can_wait_for_jobs_of_its_own_pool, 0, SCHEDULERS);
    tcase_add_loop_test(tests, each_scheduler_has_its_order, 0, SCHEDULERS);
    tcase_add_loop_test(tests, nested_loops_reach_each_index_once, 0, 3);
    tcase_add_loop_test(tests, a_task_can_invoke_several_in_any_pool, 0, SCHEDULERS);
    tcase_add_loop_test(tests, shutdown_finishes_queued_work_and_cancel_drops_it, 0, 2);
    tcase_add_loop_test(tests, a_shared_pool_deadlocks_when_parents_fill_it, 1, 10);
    tcase_add_loop_test(tests, jobs_that_wait_for_each_other_fail, 0, SCHEDULERS);
    tcase_add_test(tests, bad_options_are_refused);
}
