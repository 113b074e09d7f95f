/*
 * The edge of sleep, on the whole runtime: each case is an ordinary program, from the creation of
 * its pool to its end. A task that forks waits until another worker has begun the fork, so a lost
 * wake-up cannot be made up for. It leaves every thread waiting, and the model reports that.
 */
#include "proofs/hooks.h"

#include "proofs/cases.h"
#include "runtime/worker.h"

/* How the worker that had to be woken was resting, just before the work was made. */
enum {
    WAS_AWAKE = 1 << AWAKE,
    WAS_DROWSY = 1 << DROWSY,
    WAS_ASLEEP = 1 << ASLEEP,
    EVERY_REST = WAS_AWAKE | WAS_DROWSY | WAS_ASLEEP,
};

/* Who ran a task. */
enum {
    BY_PARENT = 1 << 3,
    BY_THIEF = 1 << 4,
    BY_W0 = 1 << 5,
    BY_W1 = BY_W0 << 1,
    BY_W2 = BY_W0 << 2,
};

static void note_rest(const Worker *worker) {
    reach(1U << worker->rest);
}

static Worker *other_worker(void) {
    return &this_worker->pool->workers[1 - this_worker->index];
}

/* What a fork shares with its parent. Handing `runs` there and back must not be a race. */
typedef struct {
    Permits begun, may_end, joined;
    unsigned runs;
} Child;

static Child *new_child(void) {
    Child *child = calloc(1, sizeof *child);
    WRITE(child->runs, 0);
    return child;
}

static void begin(Child *child) {
    const bool taken_twice = child->runs > 0;
    PROVE(!taken_twice);
    WRITE(child->runs, 1);
    model_give(&child->begun);
}

static void check_ended(Child *child) {
    PROVE(READ(child->runs) == 1);
    model_give(&child->joined);
}

WS_ACTION(leaf, (Child *, child)) {
    begin(child);
}

/* Under a viewer, every fork and join leaves the inline code for join.c. */
static ws_pool *new_pool(unsigned workers, bool is_traced) {
    ws_pool *pool = NULL;
    PROVE(!ws_pool_create(&pool, &(ws_options){.workers = workers}));
    for (unsigned i = 0; is_traced && i < workers; i++)
        pool->workers[i].end = &pool->workers[i].slow_end;
    return pool;
}

/* The thread outside waits for the task's word, and not for its job: the steps of that wait would
 * multiply the states, and submit_program covers them. */
#define RUN_ON(workers, task, is_traced)                                                           \
    do {                                                                                           \
        ws_pool *pool = new_pool(workers, is_traced);                                              \
        Child *child = new_child();                                                                \
        ws_job *job = ws_submit(pool, task, child);                                                \
        model_take(&child->joined);                                                                \
        ws_pool_destroy(pool);                                                                     \
        PROVE(ws_job_poll(job) == WS_OK);                                                          \
    } while (0)

/* ---- An idle worker. It starts asleep, so it is the second round that meets the edge ---- */

static void submit_program(void) {
    ws_pool *pool = new_pool(1, false);
    for (unsigned round = 0; round < 2; round++) {
        Child *child = new_child();
        note_rest(&pool->workers[0]);
        PROVE(!ws_invoke(pool, leaf, NULL, child));
        check_ended(child);
    }
    ws_pool_destroy(pool);
}

static void batch_program(void) {
    ws_pool *pool = new_pool(1, false);
    for (unsigned round = 0; round < 2; round++) {
        const ws_arguments(leaf) arguments = {new_child()};
        note_rest(&pool->workers[0]);
        ws_submit_all(pool, leaf, NULL, &arguments, 1);
        model_take(&arguments.child->begun);
    }
    ws_pool_destroy(pool);
}

WS_ACTION(push_twice, (Child *, first)) {
    Child *second = new_child();
    ws_future(leaf) older = ws_fork(leaf, first);
    model_take(&first->begun);
    note_rest(other_worker());
    ws_future(leaf) newer = ws_fork(leaf, second);
    model_take(&second->begun);
    ws_join(leaf, newer);
    ws_join(leaf, older);
    check_ended(first);
}

static void push_program(void) {
    RUN_ON(2, push_twice, false);
}

/* ---- A joiner ---- */

WS_ACTION(end_soon, (Child *, child)) {
    model_give(&child->begun);
    WRITE(child->runs, 1);
    note_rest(other_worker());
}

WS_ACTION(join_stolen, (Child *, child)) {
    ws_future(end_soon) future = ws_fork(end_soon, child);
    model_take(&child->begun);
    ws_join(end_soon, future);
    check_ended(child);
}

static void end_program(void) {
    RUN_ON(2, join_stolen, false);
}

/* Only the worker that is joining this task is free to begin its fork. */
WS_ACTION(need_help, (Child *, child)) {
    ws_future(leaf) first = ws_fork(leaf, new_child()); /* a new deque is watched until then */
    ws_join(leaf, first);
    begin(child);
    Child *grandchild = new_child();
    note_rest(other_worker());
    ws_future(leaf) future = ws_fork(leaf, grandchild);
    model_take(&grandchild->begun);
    ws_join(leaf, future);
}

WS_ACTION(join_and_help, (Child *, child)) {
    ws_future(need_help) future = ws_fork(need_help, child);
    model_take(&child->begun);
    ws_join(need_help, future);
    check_ended(child);
}

static void help_program(void) {
    RUN_ON(2, join_and_help, false);
}

/* ---- Two sleepers: the older task keeps one busy, so the newer needs the other ---- */

WS_ACTION(linger, (Child *, child)) {
    begin(child);
    reach((unsigned)BY_W0 << this_worker->index);
    model_take(&child->may_end);
}

WS_ACTION(need_both, (Child *, first)) {
    Child *second = new_child();
    ws_future(linger) older = ws_fork(linger, first);
    ws_future(leaf) newer = ws_fork(leaf, second);
    model_take(&second->begun);
    model_may_stop();
    model_give(&first->may_end);
    ws_join(leaf, newer);
    ws_join(linger, older);
    check_ended(first);
}

static void two_pushes_program(void) {
    RUN_ON(3, need_both, false);
}

static void two_submits_program(void) {
    ws_pool *pool = new_pool(2, false);
    Child *children[] = {new_child(), new_child(), new_child()};
    ws_job_release(ws_submit(pool, leaf, children[0])); /* brings a worker to the edge */
    ws_job_release(ws_submit(pool, linger, children[1]));
    ws_job_release(ws_submit(pool, leaf, children[2]));
    model_take(&children[2]->begun);
    model_may_stop();
    model_give(&children[1]->may_end);
    ws_pool_destroy(pool);
}

/* ---- Nobody waits for a thief, so the real join races with the real steal ---- */

WS_ACTION(contested, (Child *, child), (Worker *, parent)) {
    begin(child);
    reach(this_worker == parent ? BY_PARENT : BY_THIEF);
}

WS_ACTION(join_in_order, (Child *, first)) {
    Child *second = new_child();
    ws_future(contested) older = ws_fork(contested, first, this_worker);
    ws_future(contested) newer = ws_fork(contested, second, this_worker);
    ws_join(contested, older);
    ws_join(contested, newer);
    check_ended(second);
    check_ended(first);
}

static void in_order_program(void) {
    RUN_ON(2, join_in_order, false);
}

WS_ACTION(join_in_reverse, (Child *, first)) {
    Child *second = new_child();
    ws_future(contested) older = ws_fork(contested, first, this_worker);
    ws_future(contested) newer = ws_fork(contested, second, this_worker);
    ws_join(contested, newer);
    ws_join(contested, older);
    check_ended(second);
    check_ended(first);
    model_may_stop();
}

static void traced_in_order_program(void) {
    RUN_ON(2, join_in_order, true);
}

static void traced_in_reverse_program(void) {
    RUN_ON(2, join_in_reverse, true);
}

/* The third fork is made above a hole, so it is spilled. */
WS_ACTION(slide, (Child *, last)) {
    ws_future(leaf) first = ws_fork(leaf, new_child());
    ws_future(leaf) second = ws_fork(leaf, new_child());
    ws_join(leaf, first);
    ws_future(contested) third = ws_fork(contested, last, this_worker);
    PROVE(third.slot != second.slot + 1);
    ws_join(contested, third);
    ws_join(leaf, second);
    check_ended(last);
    model_may_stop();
}

static void spill_program(void) {
    RUN_ON(2, slide, false);
}

/* ---- A job that is waited for races with its own push and pop ---- */

WS_ACTION(wait_for_batch, (Child *, child)) {
    const ws_arguments(contested) arguments[] = {{new_child(), this_worker}, {child, this_worker}};
    ws_job *jobs[2];
    ws_submit_all(NULL, contested, jobs, arguments, 2); /* the second is the other worker's share */
    PROVE(!ws_job_wait(jobs[1]));
    ws_job_release(jobs[0]);
    ws_job_release(jobs[1]);
    check_ended(child);
    model_may_stop();
}

static void awaited_program(void) {
    RUN_ON(2, wait_for_batch, false);
}

const Case idle_and_submit = {"idle, submit", submit_program, EVERY_REST, 0};
const Case idle_and_batch = {"idle, batch", batch_program, EVERY_REST, 0};
const Case idle_and_push = {"idle, push", push_program, EVERY_REST, 0};
const Case joiner_and_end = {"joiner, end", end_program, EVERY_REST, 0};
const Case joiner_and_push = {"joiner, push", help_program, EVERY_REST, 0};
const Case two_submits = {"two submits", two_submits_program, BY_W0 | BY_W1, 0};
const Case two_pushes = {"two pushes", two_pushes_program, BY_W1 | BY_W2, 0};
const Case oldest_join_first = {"oldest join first", in_order_program, BY_PARENT | BY_THIEF, 0};
const Case traced_in_order = {"traced, in order", traced_in_order_program, BY_PARENT | BY_THIEF, 0};
const Case traced_in_reverse = {"traced, in reverse", traced_in_reverse_program,
                                BY_PARENT | BY_THIEF, 0};
const Case spilled_fork = {"a spilled fork", spill_program, BY_PARENT | BY_THIEF, 0};
const Case awaited_job = {"an awaited job", awaited_program, BY_PARENT | BY_THIEF, 0};
