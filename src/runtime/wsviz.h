/*
 * libwsviz: fork/join parallelism by work stealing, for C and C++. See wsviz(3).
 *
 *     WS_TASK(long, fib, (int, n)) {
 *         if (n < 2)
 *             return n;
 *         ws_future(fib) first = ws_fork(fib, n - 1);
 *         long second = ws_call(fib, n - 2);
 *         return ws_join(fib, first) + second;
 *     }
 *
 *     long result;
 *     ws_error *error = ws_invoke(NULL, fib, &result, 35);
 *
 * Names that end in an underscore are private.
 */
#ifndef WSVIZ_H
#define WSVIZ_H

#include "wsviz-inline.h"

WS_C_BEGIN_

/* ---- Tasks ---- */

/* Defines a task with one to five parameters, each written (type, name). The parameters together
 * must fit in WS_ARGUMENT_BYTES, and so must the result. A body follows. */
#define WS_TASK(Result, task, ...)                                                                 \
    WS_DECLARE_TASK(Result, task, __VA_ARGS__);                                                    \
    WS_DEFINE_TASK(Result, task, __VA_ARGS__)

/* The same for a task with no result. */
#define WS_ACTION(task, ...)                                                                       \
    WS_DECLARE_ACTION(task, __VA_ARGS__);                                                          \
    WS_DEFINE_ACTION(task, __VA_ARGS__)

/* The two halves, for tasks that fork each other. */
#define WS_DECLARE_TASK(Result, task, ...) WS_DECLARE_(Result, task, __VA_ARGS__)
#define WS_DECLARE_ACTION(task, ...) WS_DECLARE_(ws_nothing_, task, __VA_ARGS__)
#define WS_DEFINE_TASK(Result, task, ...) WS_DEFINE_(Result, task, ws_result_ =, __VA_ARGS__)
#define WS_DEFINE_ACTION(task, ...) WS_DEFINE_(void, task, , __VA_ARGS__)

/* How the screen shows a task; without it, by name. A body follows, which returns a ws_label
 * made from the parameters, such as `arguments->n`. It runs only when someone is watching. */
#define WS_LABEL(task, arguments) WS_LABEL_(task, arguments)

/* The type of what ws_fork returns. */
#define ws_future(task) task##_future_

/* These are for the body of a task, which must join each of its forks once, in any order. */

/* Pushes a task on this worker's deque, where a thief may steal it. */
#define ws_fork(task, ...) task##_fork_(ws_frame_, __VA_ARGS__)

/* Returns the task's result, running it or helping meanwhile. If it failed or was cancelled, so
 * is the caller, and the result means nothing. */
#define ws_join(task, future) task##_join_(ws_frame_, &(future))

/* Runs the task's body now, as part of the caller. */
#define ws_call(task, ...) task##_call_(ws_frame_->end, ws_frame_->head, __VA_ARGS__)

/* Cancels a forked task and its descendants. It must still be joined. */
#define ws_cancel(future) ws_cancel_(ws_frame_, (future).slot)

/* A forked task's ws_status. */
#define ws_poll(future) ws_poll_(ws_checked_(ws_frame_, (future).slot))

/* Its errors so far, or NULL. They are still the future's, and its join hands them on. */
#define ws_peek_error(future) ws_peek_error_(ws_checked_(ws_frame_, (future).slot))

/* Declares the model time, in ticks, of the work just done. Only the paced clock takes note, and
 * only then is `ticks` evaluated. */
#define ws_cost(ticks) (WS_UNLIKELY_(ws_paced_) ? (void)(ws_declared_ += (ticks)) : (void)0)

/* ---- Failure and cancellation: for a task, a job, or any function that they call ---- */

/* Makes the running task fail, with a printf message. It carries on until it returns. */
WS_API_ void ws_fail(int code, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Whether the running task has failed, by itself or through a join. */
WS_API_ bool ws_failed(void);

/* Takes the running task's failures, or NULL, and leaves it sound. The caller frees them. */
WS_API_ ws_error *ws_catch(void);

/* Whether the running task or an ancestor was cancelled. Once true, it ends as cancelled. */
WS_API_ bool ws_cancelled(void);

/* Cancels the job that the running task is part of. */
WS_API_ void ws_cancel_job(void);

/* Makes an error, for a caller's own use. Out of memory, it returns one that says so. */
WS_API_ ws_error *ws_error_new(int code, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Frees a list of errors. NULL is allowed. */
WS_API_ void ws_error_free(ws_error *error);

/* ---- Pools. A NULL pool is the caller's own, or outside a task the default one ---- */

typedef enum ws_scheduler {
    WS_STEAL,  /* a deque for each worker; idle workers steal */
    WS_FIFO,   /* the same, but outside a join a worker takes its oldest job */
    WS_SHARED, /* one queue for all, and a join just waits */
    WS_STATIC  /* a deque for each worker, and nobody steals */
} ws_scheduler;

enum { WS_MAX_WORKERS = 256 };

/* Zero is the default for each. */
typedef struct ws_options {
    unsigned workers;       /* default: the usable CPUs */
    ws_scheduler scheduler; /* default: WS_STEAL */
    size_t stack_bytes;     /* for each worker; default: 64 MiB */
    /* Hears of a failed job that nobody waited for; default: a line on standard error. */
    void (*on_lost_failure)(const ws_error *error);
} ws_options;

typedef struct ws_counters {
    unsigned workers;
    unsigned active; /* workers that are not asleep */
    size_t queued;   /* tasks and jobs that wait to be taken */
    uint64_t steals;
} ws_counters;

/* Starts a pool. `options` may be NULL. Returns NULL, or an error that the caller frees. */
WS_API_ ws_error *ws_pool_create(ws_pool **pool, const ws_options *options);

/* Refuses further jobs from outside the pool. Those submitted so far still run. */
WS_API_ void ws_pool_shutdown(ws_pool *pool);

/* Likewise, and cancels them all. */
WS_API_ void ws_pool_cancel(ws_pool *pool);

/* After either of those, waits until the workers have stopped. False if the time ran out. */
WS_API_ bool ws_pool_wait(ws_pool *pool, double seconds);

/* Shuts down, waits and frees. NULL is allowed, and does nothing. */
WS_API_ void ws_pool_destroy(ws_pool *pool);

/* A glance at a pool that may be running. */
WS_API_ ws_counters ws_pool_counters(ws_pool *pool);

/* ---- Jobs: work handed to a pool by any thread ---- */

/* Runs a task to its end and stores its result, unless `result` is NULL. Returns NULL, or errors
 * that the caller frees. */
#define ws_invoke(pool, task, result, ...) task##_invoke_(pool, result, __VA_ARGS__)

/* Submits a task and returns its ws_job, to be released. One that cannot start has failed. */
#define ws_submit(pool, task, ...) task##_submit_(pool, __VA_ARGS__)

/* The struct of a task's parameters, for the next two. */
#define ws_arguments(task) task##_arguments_

/* Submits `count` tasks together, a contiguous share to each worker, and stores their jobs.
 * `jobs` may be NULL. */
#define ws_submit_all(pool, task, jobs, arguments, count)                                          \
    task##_submit_all_(pool, jobs, arguments, count)

/* Runs `count` tasks together, as ws_invoke runs one. `results` may be NULL. */
#define ws_invoke_all(pool, task, results, arguments, count)                                       \
    task##_invoke_all_(pool, results, arguments, count)

/* Submits a plain function. */
WS_API_ ws_job *ws_submit_function(ws_pool *pool, void (*function)(void *), void *context);

/* The same with no job to wait for. */
WS_API_ void ws_execute(ws_pool *pool, void (*function)(void *), void *context);

/* Calls `body` on pieces of [begin, end) in parallel, none longer than `grain` (0: choose). */
WS_API_ ws_error *ws_for(ws_pool *pool, size_t begin, size_t end, size_t grain,
                         void (*body)(size_t begin, size_t end, void *context), void *context);

/* Waits for a job. Returns NULL, or errors that last until the job is released. */
WS_API_ const ws_error *ws_job_wait(ws_job *job);

/* The same, and stores the result of a job that succeeded. */
#define ws_job_result(task, job, result) task##_result_of_(job, result)

/* These do not wait. */
WS_API_ ws_status ws_job_poll(const ws_job *job);
WS_API_ const ws_error *ws_job_peek_error(ws_job *job);
WS_API_ void ws_job_cancel(ws_job *job);

/* Gives up a job, which still runs. NULL is allowed. */
WS_API_ void ws_job_release(ws_job *job);

WS_C_END_

#endif
