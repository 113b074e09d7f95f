/* Memory follows what is live. */
#include "base/random.h"
#include "runtime/worker.h"
#include "support/death.h"
#include "support/pools.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MEGABYTE = 1 << 20 };

static long resident_bytes(void) {
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file && fgets(line, sizeof line, file) && fclose(file) == 0);
    return strtol(strchr(line, ' '), NULL, 10) * sysconf(_SC_PAGESIZE);
}

WS_TASK(long, echo, (long, n)) {
    if (n % 1000 == 999)
        ws_fail(EDOM, "%ld", n);
    return n;
}

WS_TASK(long, same, (long, n)) {
    return n;
}

/* ---- Windows of forks ---- */

enum { WIDEST = 3000 };

/* Keeps `width` forks open, and joins one of the first `choice` of them for each new one. Returns
 * how high its head got. */
WS_TASK(long, window, (long, turns), (uint32_t, width), (uint32_t, choice), (uint64_t, seed)) {
    static ws_future(echo) forks[WIDEST];
    static long numbers[WIDEST];
    Random random = {seed};
    long highest = 0;
    for (long n = 0; n < turns + 2 * width; n++) {
        const uint32_t at = n < width            ? (uint32_t)n
                            : n >= turns + width ? (uint32_t)(n - turns - width)
                                                 : random_below(&random, choice);
        ws_future(echo) old = forks[at];
        const long number = numbers[at];
        if (n < turns + width)
            forks[at] = ws_fork(echo, numbers[at] = n);
        if (n < width)
            continue;
        if (n % 777 == 0)
            ws_cancel(old);
        const long result = ws_join(echo, old);
        ws_error *error = ws_catch();
        const bool dropped = error && error->code == ECANCELED && n % 777 == 0;
        REQUIRE(dropped ||
                (number % 1000 == 999 ? error && strtol(error->message, NULL, 10) == number
                                      : !error && result == number));
        ws_error_free(error);
        REQUIRE(n % 100 || ws_call(same, n) == n);
        const long height = deque_ends(&this_worker->deque).head;
        highest = height > highest ? height : highest;
    }
    return highest;
}

START_TEST(a_sliding_window_of_forks_stays_low) {
    static const uint32_t widths[] = {1, 2, 7, 300, WIDEST};
    Random random = {(uint64_t)_i};
    const ws_scheduler scheduler = (ws_scheduler)(_i % 4);
    ws_pool *pool = new_pool(scheduler == WS_SHARED ? 3 : 1 + random_below(&random, 4), scheduler);
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        const uint32_t choice = random_below(&random, 2) ? widths[i] : widths[i] / 2 + 1;
        const long turns = scheduler == WS_SHARED ? 5000 : 40000;
        long highest = 0;
        assert_no_error(ws_invoke(pool, window, &highest, turns, widths[i], choice, (uint64_t)_i));
        ck_assert_int_le(highest, 5 * (long)widths[i] + 3L * WS_SPARE_HOLES_);
    }
    ws_pool_destroy(pool);
}
END_TEST

/* A thief takes each before it is joined, so its owner never pops. */
WS_TASK(long, robbed_window, (long, turns)) {
    ws_future(same) older = ws_fork(same, 0);
    for (long n = 1; n < turns; n++) {
        ws_future(same) newer = ws_fork(same, n);
        while (ws_poll(older) != WS_OK)
            sched_yield();
        REQUIRE(ws_join(same, older) == n - 1);
        older = newer;
    }
    const long height = deque_ends(&this_worker->deque).head;
    ws_join(same, older);
    return height;
}

START_TEST(so_does_one_that_thieves_empty) {
    ws_pool *pool = new_pool(2, WS_STEAL);
    long height = 0;
    assert_no_error(ws_invoke(pool, robbed_window, &height, 5L * WS_SPARE_HOLES_));
    ck_assert_int_le(height, 3L * WS_SPARE_HOLES_);
    ws_pool_destroy(pool);
}
END_TEST

/* ---- Bursts ---- */

enum { BURST = 600000 }; /* 38 MB of slots */

WS_TASK(long, burst, (bool, oldest_first)) {
    static ws_future(same) forks[BURST];
    memset(forks, 1, sizeof forks);
    const long before = resident_bytes();
    for (long n = 0; n < BURST; n++)
        forks[n] = ws_fork(same, n);
    for (long i = 0; i < BURST; i++) {
        const long n = oldest_first ? i : BURST - 1 - i;
        REQUIRE(ws_join(same, forks[n]) == n);
    }
    return resident_bytes() - before;
}

START_TEST(a_deque_gives_its_memory_back) {
    ws_pool *pool = new_pool(1, WS_STEAL);
    long grown = 0;
    assert_no_error(ws_invoke(pool, burst, &grown, _i));
    ck_assert_int_lt(grown, 8L * MEGABYTE);

    /* Bursts that follow closely may keep it, but not once they stop. */
    const long after_one = resident_bytes();
    for (int again = 0; again < 2; again++)
        assert_no_error(ws_invoke(pool, burst, &grown, _i));
    while (resident_bytes() > after_one + 8L * MEGABYTE)
        usleep(20000);
    ws_pool_destroy(pool);
}
END_TEST

/* ---- Jobs ---- */

WS_TASK(long, submit_and_wait, (long, turns)) {
    ws_job *oldest = ws_submit(NULL, same, 0); /* it stays at the front of the inbox */
    for (long n = 0; n < turns; n++) {
        ws_job *job = ws_submit(NULL, same, n);
        REQUIRE(!ws_job_wait(job));
        ws_job_release(job);
    }
    ws_job_release(oldest);
    return this_worker->pool->inbox.capacity;
}

START_TEST(a_loop_of_submits_keeps_the_inbox_small) {
    ws_pool *pool = new_pool(1, WS_STEAL);
    long capacity = 0;
    assert_no_error(ws_invoke(pool, submit_and_wait, &capacity, 20000));
    ck_assert_int_le(capacity, 64);
    ws_pool_destroy(pool);
}
END_TEST

START_TEST(a_kept_handle_holds_little) {
    enum { ROUNDS = 20, TOGETHER = 20000 }; /* 50 MB of jobs */
    static ws_arguments(same) arguments[TOGETHER];
    static ws_job *jobs[TOGETHER];
    ws_job *kept[ROUNDS];
    ws_pool *pool = new_pool(2, WS_STEAL);
    const long before = resident_bytes();
    for (int round = 0; round < ROUNDS; round++) {
        ws_submit_all(pool, same, jobs, arguments, TOGETHER);
        kept[round] = jobs[0];
        for (int i = 1; i < TOGETHER; i++) {
            REQUIRE(!ws_job_wait(jobs[i]));
            ws_job_release(jobs[i]);
        }
    }
    ck_assert_int_lt(resident_bytes() - before, 20L * MEGABYTE);
    for (int round = 0; round < ROUNDS; round++)
        ws_job_release(kept[round]);
    ws_pool_destroy(pool);
}
END_TEST

WS_TASK(char, next_byte, (char, byte)) {
    return (char)(byte + 1);
}

START_TEST(more_can_be_invoked_than_a_deque_holds) {
    const size_t count = SANITIZED ? 100000 : DEQUE_MAX_SLOTS + 1000;
    ws_arguments(next_byte) *arguments = malloc(count);
    char *results = malloc(count);
    REQUIRE(arguments && results);
    for (size_t i = 0; i < count; i++)
        arguments[i].byte = (char)(i % 101);
    ws_pool *pool = new_pool(2, WS_STEAL);
    assert_no_error(ws_invoke_all(pool, next_byte, results, arguments, count));
    for (size_t i = 0; i < count; i++)
        REQUIRE(results[i] == (char)(i % 101 + 1));
    ws_pool_destroy(pool);
    free(arguments);
    free(results);
}
END_TEST

static atomic_long counted;

WS_ACTION(count_one, (char, unused)) {
    counted += 1 + unused;
}

/* The deque is made as small as it is where addresses are short. */
START_TEST(more_can_be_submitted_than_a_deque_holds) {
    static ws_arguments(count_one) arguments[3 * DEQUE_FEWEST_SLOTS];
    ws_pool *pool = new_pool(1, _i ? WS_FIFO : WS_STEAL);
    deque_destroy(&pool->workers->deque);
    REQUIRE(deque_init(&pool->workers->deque, DEQUE_FEWEST_SLOTS, pool->workers->has_fast_path));
    ws_submit_all(pool, count_one, NULL, arguments, COUNT_OF(arguments));
    ws_pool_destroy(pool);
    ck_assert_int_eq(counted, COUNT_OF(arguments));
}
END_TEST

void memory_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_sliding_window_of_forks_stays_low, 0, seeds(8));
    tcase_add_test(tests, so_does_one_that_thieves_empty);
    tcase_add_test(tests, a_loop_of_submits_keeps_the_inbox_small);
    tcase_add_test(tests, more_can_be_invoked_than_a_deque_holds);
    tcase_add_loop_test(tests, more_can_be_submitted_than_a_deque_holds, 0, 2);
    if (SANITIZED) /* a sanitizer keeps memory of its own for all that was ever used */
        return;
    tcase_add_loop_test(tests, a_deque_gives_its_memory_back, 0, 2);
    tcase_add_test(tests, a_kept_handle_holds_little);
}
