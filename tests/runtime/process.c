/* The library inside a process that forks, takes signals and shuts down. */
#include "support/death.h"
#include "support/pools.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

WS_TASK(long, echo, (long, n)) {
    return n;
}

WS_ACTION(hold, (atomic_int *, stage)) {
    ++*stage;
    wait_for(stage, 2);
}

static void assert_child_succeeds(pid_t child) {
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

static bool is_inherited(const ws_error *error) {
    return error && error->code == ECHILD && strstr(error->message, "fork");
}

START_TEST(a_forked_process_gets_errors_from_its_parents_pool) {
    ws_pool *pool = new_pool(2, WS_STEAL);
    atomic_int stage = 0;
    ws_job *done = ws_submit(pool, echo, 7);
    ws_job *running = ws_submit(pool, hold, &stage);
    assert_no_error(ws_job_wait(done));
    wait_for(&stage, 1);
    const pid_t child = fork();
    if (child == 0) {
        long result = 0;
        ws_job_cancel(running);
        const bool right =
            is_inherited(ws_invoke(pool, echo, NULL, 1)) && is_inherited(ws_job_wait(running)) &&
            ws_job_poll(running) == WS_FAILED && !ws_job_result(echo, done, &result) && result == 7;
        ws_job_release(running);
        ws_pool_destroy(pool);
        _exit(!right);
    }
    assert_child_succeeds(child);
    stage++;
    ws_job_release(done);
    ws_job_release(running);
    ws_pool_destroy(pool);
}
END_TEST

/* In the child, the stolen fork has no thread left to finish it. */
WS_TASK(pid_t, fork_inside, (atomic_int *, stage)) {
    ws_future(hold) stolen = ws_fork(hold, stage);
    wait_for(stage, 1);
    ws_future(echo) own = ws_fork(echo, 7);
    const pid_t child = fork();
    ++*stage;
    const long result = ws_join(echo, own);
    ws_join(hold, stolen);
    if (child == 0) {
        sigset_t blocked;
        pthread_sigmask(SIG_BLOCK, NULL, &blocked);
        _exit(result != 7 || !is_inherited(ws_catch()) || sigismember(&blocked, SIGTERM));
    }
    return child;
}

START_TEST(so_does_a_task_that_forks_a_process) {
    ws_pool *pool = new_pool(2, WS_STEAL);
    atomic_int stage = 0;
    pid_t child = 0;
    assert_no_error(ws_invoke(pool, fork_inside, &child, &stage));
    assert_child_succeeds(child);
    ws_pool_destroy(pool);
}
END_TEST

static void *count_until_told(void *stop) {
    while (!*(atomic_bool *)stop)
        ws_pool_counters(NULL);
    return NULL;
}

START_TEST(a_child_can_use_the_default_pool_whatever_others_were_doing) {
    atomic_bool stop = false;
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, count_until_told, &stop) == 0);
    for (int round = 0; round < 100; round++) {
        const pid_t child = fork();
        if (child == 0)
            _exit(ws_invoke(NULL, echo, NULL, 1) != NULL);
        assert_child_succeeds(child);
    }
    stop = true;
    pthread_join(thread, NULL);
}
END_TEST

/* The pool starts before the program blocks the signal. A worker that took it would die of it. */
START_TEST(workers_leave_signals_to_the_program) {
    ws_pool *pool = new_pool(3, WS_STEAL);
    assert_no_error(ws_invoke(pool, echo, NULL, 1));
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &wanted, &before);
    ck_assert(!sigismember(&before, SIGUSR1));
    kill(getpid(), SIGUSR1);
    ws_pool_destroy(pool);
    int number = 0;
    ck_assert(sigwait(&wanted, &number) == 0 && number == SIGUSR1);
}
END_TEST

static int refusals;

static void count_refusal(const ws_error *error) {
    refusals += error->code == ESHUTDOWN;
}

START_TEST(a_refused_job_is_a_lost_failure_of_its_pool) {
    ws_pool *pool = NULL;
    assert_no_error(ws_pool_create(&pool, &(ws_options){1, .on_lost_failure = count_refusal}));
    ws_pool_shutdown(pool);
    ws_execute(pool, free, NULL);
    ws_submit_all(pool, echo, NULL, ((ws_arguments(echo)[]){{1}, {2}}), 2);
    ws_job *read = ws_submit(pool, echo, 1);
    ws_job *unread = ws_submit(pool, echo, 1);
    ws_pool_destroy(pool);
    ck_assert(ws_job_peek_error(read));
    ws_job_release(read);
    ws_job_release(unread);
    ck_assert_int_eq(refusals, 4);
}
END_TEST

void process_tests(TCase *tests) {
    tcase_add_test(tests, a_forked_process_gets_errors_from_its_parents_pool);
    tcase_add_test(tests, so_does_a_task_that_forks_a_process);
    if (!SANITIZED && !is_emulated()) /* their own locks and threads do not survive a fork */
        tcase_add_test(tests, a_child_can_use_the_default_pool_whatever_others_were_doing);
    tcase_add_test(tests, workers_leave_signals_to_the_program);
    tcase_add_test(tests, a_refused_job_is_a_lost_failure_of_its_pool);
}
