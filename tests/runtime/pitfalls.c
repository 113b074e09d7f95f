/* Ways in which other work-stealing pools have failed. */
#include "base/platform.h"
#include "base/random.h"
#include "support/death.h"
#include "support/pools.h"

#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>

WS_TASK(long, echo, (long, n)) {
    return n;
}

WS_TASK(long, flat, (long, count), (bool, oldest_first)) {
    ws_future(echo) *forks = calloc((size_t)count, sizeof *forks);
    REQUIRE(forks);
    for (long n = 0; n < count; n++)
        forks[n] = ws_fork(echo, n);
    long total = 0;
    for (long n = 0; n < count; n++)
        total += ws_join(echo, forks[oldest_first ? n : count - 1 - n]);
    free(forks);
    return total;
}

START_TEST(a_million_forks_before_the_first_join) {
    ws_pool *pool = new_pool(1 + (unsigned)_i / 2 * 2, WS_STEAL);
    long total = 0;
    assert_no_error(ws_invoke(pool, flat, &total, 1000000, _i % 2));
    ck_assert_int_eq(total, 499999500000);
    ws_pool_destroy(pool);
}
END_TEST

/* The pauses sweep across the moment when a worker stops spinning and sleeps. */
START_TEST(no_wake_up_is_lost) {
    ws_pool *pool = new_pool(1 + (unsigned)_i % 3, WS_STEAL);
    Random random = {(uint64_t)_i};
    for (long round = 0; round < 4000; round++) {
        for (uint32_t pause = random_below(&random, 60); pause > 0; pause--)
            sched_yield();
        long total = 0;
        REQUIRE(!ws_invoke(pool, flat, &total, 3, round % 2) && total == 3);
    }
    ws_pool_destroy(pool);
}
END_TEST

WS_ACTION(count_up, (atomic_int *, count)) {
    atomic_fetch_add(count, 1);
}

/* Its owner, in a join and by now asleep, is the only worker that can run its fork. */
WS_ACTION(needs_help, (atomic_int *, stage)) {
    atomic_fetch_add(stage, 1);
    wait_until_active(NULL, 1);
    ws_future(count_up) fork = ws_fork(count_up, stage);
    wait_for(stage, 2);
    ws_join(count_up, fork);
}

WS_ACTION(sleepy_joiner, (atomic_int *, stage)) {
    ws_future(needs_help) fork = ws_fork(needs_help, stage);
    wait_for(stage, 1);
    ws_join(needs_help, fork);
}

START_TEST(a_sleeping_joiner_wakes_to_help) {
    ws_pool *pool = new_pool(2, WS_STEAL);
    for (int round = 0; round < 100; round++) {
        atomic_int stage = 0;
        REQUIRE(!ws_invoke(pool, sleepy_joiner, NULL, &stage) && stage == 2);
    }
    ws_pool_destroy(pool);
}
END_TEST

/* If a join ever ran an unrelated row, that row would find the lock held by its own thread. */
static void locked_rows(size_t begin, size_t end, void *locks) {
    static _Thread_local bool in_row;
    REQUIRE(!in_row && end == begin + 1);
    in_row = true;
    pthread_mutex_t *lock = (pthread_mutex_t *)locks + begin % 3;
    pthread_mutex_lock(lock);
    long total = 0;
    REQUIRE(!ws_invoke(NULL, flat, &total, 200, begin % 2) && total == 19900);
    pthread_mutex_unlock(lock);
    in_row = false;
}

START_TEST(a_join_never_helps_with_unrelated_work) {
    pthread_mutex_t locks[] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                               PTHREAD_MUTEX_INITIALIZER};
    ws_pool *pool = new_pool(8, WS_STEAL);
    assert_no_error(ws_for(pool, 0, 5000, 1, locked_rows, locks));
    ws_pool_destroy(pool);
}
END_TEST

/* The linker routes through these the first call after a task or a job is marked done. */
static atomic_bool dawdles;

static void dawdle(void) {
    for (int i = 0; atomic_load(&dawdles) && i < 200; i++)
        sched_yield();
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void __real_wake_joiner(void *owner, const void *slot);
void __wrap_wake_joiner(void *owner, const void *slot);
void __real_job_count_finished(ws_pool *pool, size_t jobs);
void __wrap_job_count_finished(ws_pool *pool, size_t jobs);

void __wrap_wake_joiner(void *owner, const void *slot) {
    dawdle();
    __real_wake_joiner(owner, slot);
}

void __wrap_job_count_finished(ws_pool *pool, size_t jobs) {
    dawdle();
    __real_job_count_finished(pool, jobs);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

WS_TASK(long, reuse_at_once, (long, n)) {
    ws_future(echo) stolen = ws_fork(echo, n);
    while (ws_poll(stolen) != WS_OK)
        sched_yield();
    const long first = ws_join(echo, stolen);
    ws_future(echo) same_slot = ws_fork(echo, -first);
    dawdle();
    return ws_join(echo, same_slot);
}

/* The sanitizers would see a late touch of the slot, the job or the pool. */
START_TEST(a_thief_leaves_a_finished_task_alone) {
    dawdles = true;
    for (long n = 0; n < 100; n++) {
        ws_pool *pool = new_pool(2, WS_STEAL);
        long result = 0;
        REQUIRE(!ws_invoke(pool, reuse_at_once, &result, n) && result == -n);
        ws_pool_destroy(pool);
    }
}
END_TEST

WS_ACTION(racer, (long *, shared), (atomic_int *, stage)) {
    ++*shared;
    atomic_store_explicit(stage, 1, memory_order_relaxed);
}

WS_ACTION(race, (long *, shared)) {
    atomic_int stage = 0;
    ws_future(racer) rival = ws_fork(racer, shared, &stage);
    while (!atomic_load_explicit(&stage, memory_order_relaxed))
        sched_yield();
    ++*shared;
    ws_join(racer, rival);
}

static void plant_race(int unused) {
    static long shared;
    (void)unused;
    ws_pool *pool = new_pool(2, WS_STEAL);
    ws_invoke(pool, race, NULL, &shared);
    ws_pool_destroy(pool);
}

START_TEST(thread_sanitizer_sees_a_planted_race) {
    ck_assert_int_ne(status_with_words(plant_race, 0, "data race"), 0);
}
END_TEST

START_TEST(one_cpu_is_counted_and_suffices_for_many_workers) {
    platform_take_turns(); /* as taskset would */
#ifndef WS_PORTABLE
    ck_assert_uint_eq(ws_pool_counters(NULL).workers, 1);
#endif
    ws_pool *pool = new_pool(64, WS_STEAL);
    long total = 0;
    assert_no_error(ws_invoke(pool, flat, &total, 100000, true));
    ck_assert_int_eq(total, 4999950000);
    ws_pool_destroy(pool);
}
END_TEST

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static unsigned within_quota(unsigned cpus, const char *membership, const char *mounts) {
    write_file("cgroup", membership);
    write_file("mountinfo", mounts);
    const unsigned allowed = platform_within_quota(cpus, "cgroup", "mountinfo");
    ck_assert(!remove("cgroup") && !remove("mountinfo"));
    return allowed;
}

START_TEST(a_cgroup_quota_counts_at_any_level) {
    static const struct {
        const char *path, *text; /* a folder has no text */
    } files[] = {
        {"v2"},
        {"v2/cpu.max", "650000 100000\n"},
        {"v2/free"},
        {"v2/free/cpu.max", "max 100000\n"},
        {"v2/tight"},
        {"v2/tight/cpu.max", "5000 100000\n"},
        {"v 1"},
        {"v 1/cpu.cfs_quota_us", "250000\n"},
        {"v 1/cpu.cfs_period_us", "50000\n"},
        {"v 1/free"},
        {"v 1/free/cpu.cfs_quota_us", "-1\n"},
        {"v 1/free/cpu.cfs_period_us", "100000\n"},
        {"v 1/tight"},
        {"v 1/tight/cpu.cfs_quota_us", "150000\n"},
        {"v 1/tight/cpu.cfs_period_us", "100000\n"},
    };
#define V2(top) "30 20 0:26 " top " v2 rw shared:4 - cgroup2 cgroup2 rw\n"
#define V1(top, controllers) "31 20 0:27 " top " v\\0401 rw - cgroup cgroup rw," controllers "\n"
    static const struct {
        const char *membership, *mounts;
        unsigned cpus;
    } cases[] = {
        {"1:name=old:/tight\n0::/free\n", V2("/"), 7},
        {"0::/tight\n", "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n" V2("/"), 1},
        {"1:cpu:/free\n", V1("/", "cpu"), 5},
        {"3:cpuset:/free\n2:cpu,cpuacct:/tight/child\n", V1("/", "cpu,cpuacct"), 2},
        {"2:cpuacct:/tight\n1:cpu:/\n", V1("/", "cpuacct"), 16},
        /* Both versions at once. */
        {"1:cpuacct,cpu:/tight\n0::/free\n", V2("/") V1("/", "cpuacct,cpu"), 2},
        /* Containers, which see only their own group and those below it. */
        {"1:cpu:/tight\n", V1("/tight", "cpu"), 5},
        {"1:cpu:/a\\x2db/tight\n", V1("/a\\134x2db", "cpu"), 2},
        {"0::/box/tight\n", V2("/box"), 1},
        {"0::/boxes\n", V2("/box"), 16},
        {"damaged\n", "damaged - cgroup2\n" V2("/"), 16},
    };
    char root[] = "/tmp/wsviz-test-XXXXXX";
    ck_assert(mkdtemp(root) && chdir(root) == 0);
    size_t made = 0;
    for (; made < sizeof files / sizeof *files; made++) {
        if (files[made].text)
            write_file(files[made].path, files[made].text);
        else
            ck_assert_int_eq(mkdir(files[made].path, 0700), 0);
    }
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const unsigned cpus = within_quota(16, cases[i].membership, cases[i].mounts);
        ck_assert_msg(cpus == cases[i].cpus, "case %zu gives %u", i, cpus);
    }
    ck_assert_uint_eq(within_quota(2, "0::/\n", V2("/")), 2);
    while (made)
        ck_assert_int_eq(remove(files[--made].path), 0);
    ck_assert_int_eq(remove(root), 0);
}
END_TEST

/* ---- Running out ---- */

WS_TASK(long, dive, (long, depth)) {
    volatile char ballast[500] = {0};
    ws_future(dive) deeper = ws_fork(dive, depth + 1);
    return depth < 0 ? 0 : ws_join(dive, deeper) + ballast[depth % 500];
}

WS_ACTION(fork_for_ever, (int, unused)) {
    for (long n = unused; n >= 0; n++)
        ws_fork(echo, n);
}

typedef enum { STACK, DEQUE, THREADS, JOBS, SHORTAGES } Shortage;

static void hold(void *unused) {
    (void)unused;
    pause();
}

static void run_out_of(int shortage) {
    const rlim_t memory = 400 << 20;
    setrlimit(RLIMIT_AS, &(struct rlimit){memory, memory});
    ws_pool *pool = NULL;
    const ws_error *error = ws_pool_create(&pool, &(ws_options){shortage == THREADS ? 200 : 1});
    if (shortage == STACK)
        ws_invoke(pool, dive, NULL, 0);
    if (shortage == DEQUE)
        ws_invoke(pool, fork_for_ever, NULL, 0);
    while (!error)
        error = ws_job_peek_error(ws_submit_function(pool, hold, NULL));
    fputs(error->message, stderr);
}

START_TEST(running_out_gives_a_clear_error) {
    static const char *const words[SHORTAGES] = {[STACK] = "ran out of stack",
                                                 [DEQUE] = "deque cannot grow",
                                                 [THREADS] = "cannot start the thread",
                                                 [JOBS] = "out of memory"};
    const int status = status_with_words(run_out_of, _i, words[_i]);
    ck_assert_int_eq(WIFSIGNALED(status), _i == STACK || _i == DEQUE);
}
END_TEST

void pitfalls_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_million_forks_before_the_first_join, 0, 4);
    tcase_add_loop_test(tests, no_wake_up_is_lost, 0, seeds(3));
    tcase_add_test(tests, a_sleeping_joiner_wakes_to_help);
    tcase_add_test(tests, a_join_never_helps_with_unrelated_work);
    tcase_add_test(tests, a_thief_leaves_a_finished_task_alone);
    tcase_add_test(tests, one_cpu_is_counted_and_suffices_for_many_workers);
    tcase_add_test(tests, a_cgroup_quota_counts_at_any_level);
    if (THREAD_SANITIZER)
        tcase_add_test(tests, thread_sanitizer_sees_a_planted_race);
    /* A sanitizer needs the address space and the signal for itself. */
    if (!SANITIZED && !is_emulated())
        tcase_add_loop_test(tests, running_out_gives_a_clear_error, 0, SHORTAGES);
}
