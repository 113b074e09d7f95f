/* A user's program on libwsviz. Its first argument says how it is to behave. */
#include <wsviz.h>

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *mode = "";

static bool is(const char *name) {
    return strcmp(mode, name) == 0;
}

WS_TASK(long, fib, (int, n)) {
    if (n == 0 && is("crash"))
        raise(SIGSEGV);
    if (n == 0 && is("hang"))
        pause();
    if (n == 0 && is("names"))
        ws_fail(1, "\033[2J漢");
    if (is("costs"))
        ws_cost(1000);
    if (n < 2)
        return n;
    ws_future(fib) first = ws_fork(fib, n - 1);
    const long second = ws_call(fib, n - 2);
    return ws_join(fib, first) + second;
}

WS_LABEL(fib, task) {
    return (ws_label){is("names") ? "=\033]0;x\a\r\n漢字\xff\"{}" : NULL, {task->n}};
}

WS_TASK(long, forks_in_a_loop, (int, count)) {
    ws_future(fib) *futures = calloc((size_t)count, sizeof *futures);
    long total = 0;
    for (int i = 0; futures && i < count; i++)
        futures[i] = ws_fork(fib, 1);
    while (futures && count--)
        total += ws_join(fib, futures[count]);
    free(futures);
    return total;
}

static long looped(int count) {
    long result = 0;
    ws_error_free(ws_invoke(NULL, forks_in_a_loop, &result, count));
    return result;
}

WS_TASK(long, window, (int, count)) {
    long total = 0;
    ws_future(fib) older = ws_fork(fib, 1);
    for (int i = 1; i < count; i++) {
        ws_future(fib) newer = ws_fork(fib, 1);
        total += ws_join(fib, older);
        older = newer;
    }
    return total + ws_join(fib, older);
}

enum { LINKS = 40 };
static ws_job *links[LINKS];

/* Each waits for the one before, and all are submitted together. */
WS_DECLARE_TASK(long, chained, (int, place));
WS_DEFINE_TASK(long, chained, (int, place)) {
    long before = 0;
    if (place)
        ws_job_result(chained, links[place - 1], &before);
    return before + 1;
}

static long chain(ws_scheduler scheduler) {
    ws_arguments(chained) places[LINKS];
    for (int i = 0; i < LINKS; i++)
        places[i].place = i;
    ws_pool *pool = NULL;
    long result = 0;
    ws_error_free(ws_pool_create(&pool, &(ws_options){0, scheduler}));
    ws_submit_all(pool, chained, links, places, LINKS);
    ws_job_result(chained, links[LINKS - 1], &result);
    ws_pool_destroy(pool);
    return result;
}

static long windowed(int count) {
    long result = 0;
    ws_error_free(ws_invoke(NULL, window, &result, count));
    return result;
}

WS_ACTION(failing, (int, code)) {
    ws_fail(code, "failure %d", code);
}

/* It reads each failure without waiting for it. */
static long polled(int count) {
    long total = 0;
    for (int i = 0; i < count; i++) {
        ws_job *job = ws_submit(NULL, failing, i);
        while (ws_job_poll(job) != WS_FAILED)
            sched_yield();
        total += ws_job_peek_error(job)->code == i;
        ws_job_release(job);
    }
    return total;
}

static long fib_on(unsigned workers, ws_scheduler scheduler, int n) {
    ws_pool *pool = NULL;
    long result = 0;
    ws_error *error = ws_pool_create(&pool, &(ws_options){workers, scheduler});
    if (error || (error = ws_invoke(pool, fib, &result, n))) {
        fprintf(stderr, "%s\n", error->message);
        exit(7);
    }
    ws_pool_destroy(pool);
    return result;
}

static void *in_thread(void *result) {
    *(long *)result = fib_on(2, WS_STEAL, 10);
    return NULL;
}

static long many_pools(int count, bool at_once) {
    long total = 0;
    for (int i = 0; i < count; i++) {
        ws_pool *idle = NULL;
        if (at_once)
            ws_error_free(ws_pool_create(&idle, &(ws_options){100}));
        pthread_t thread;
        long result = 0;
        if (pthread_create(&thread, NULL, in_thread, &result) == 0)
            pthread_join(thread, NULL);
        total += result;
    }
    return total;
}

/* Each job needs the result of the one before. */
static long in_turn(int count) {
    long result = 1;
    for (int i = 0; i < count; i++)
        ws_error_free(ws_invoke(NULL, fib, &result, (int)result));
    return result;
}

int main(int count, char **arguments) {
    mode = count > 1 ? arguments[1] : "";
    const int n = count > 2 ? (int)strtol(arguments[2], NULL, 10) : 15;
    printf("started\n");
    fflush(stdout);
    if (is("pools") || is("crowd"))
        printf("%ld\n", many_pools(n, is("crowd")));
    else if (is("loop"))
        printf("%ld\n", looped(n));
    else if (is("mixed"))
        printf("%ld\n", fib_on(3, WS_SHARED, 2) + fib_on(3, WS_STEAL, n));
    else if (is("window"))
        printf("%ld\n", windowed(n));
    else if (is("chain"))
        printf("%ld\n", chain((ws_scheduler)n));
    else if (is("polled"))
        printf("%ld\n", polled(n));
    else if (is("turns"))
        printf("%ld\n", in_turn(n));
    else
        printf("%ld\n", fib_on(is("default") ? 0 : 3, is("shared") ? WS_SHARED : WS_STEAL, n));
    fflush(stdout);
    if (is("forks") && fork() == 0) {
        printf("copy %ld\n", fib_on(2, WS_STEAL, 20));
        return 0;
    }
    if (is("spawns") && fork() == 0)
        execl(arguments[0], arguments[0], "plain", "20", (char *)NULL);
    if (is("shows") && fork() == 0)
        execlp("sh", "sh", "-c", "cat /proc/self/maps; ls -l /proc/self/fd", (char *)NULL);
    wait(NULL);
    fprintf(stderr, "finished\n");
    return is("fails") ? 42 : 0;
}
