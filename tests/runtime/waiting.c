/* Jobs that wait for jobs, and cancellations among deep ancestors. */
#include "base/random.h"
#include "support/death.h"
#include "support/pools.h"

#include <errno.h>

/* ---- Any waiting that has no cycle finishes ---- */

enum { JOBS = 60, NEEDS = 2, MOST_POOLS = 3 };

typedef struct {
    ws_job *jobs[JOBS];
    int needs[JOBS][NEEDS]; /* each is lower than the job's own number, or -1 */
    ws_pool *homes[JOBS];
    atomic_int submitted;
} Graph;

WS_DECLARE_TASK(unsigned, node, (Graph *, graph), (int, number));

WS_TASK(unsigned, need, (Graph *, graph), (int, number)) {
    unsigned result = 0;
    REQUIRE(number < 0 || !ws_job_result(node, graph->jobs[number], &result));
    return result;
}

/* One of its waits is in a fork, which another worker may steal. */
WS_DEFINE_TASK(unsigned, node, (Graph *, graph), (int, number)) {
    wait_for(&graph->submitted, 1);
    REQUIRE(ws_pool_counters(NULL).workers == ws_pool_counters(graph->homes[number]).workers);
    ws_future(need) first = ws_fork(need, graph, graph->needs[number][0]);
    const unsigned second = ws_call(need, graph, graph->needs[number][1]);
    return 1 + ws_join(need, first) + second;
}

/* In a random order, some alone and some together. */
static void submit(Graph *graph, ws_pool *const *pools, unsigned pool_count, Random *random) {
    ws_arguments(node) order[JOBS];
    for (int i = 0; i < JOBS; i++) {
        const uint32_t place = random_below(random, (uint32_t)i + 1);
        order[i] = (ws_arguments(node)){graph, i};
        order[i].number = order[place].number;
        order[place].number = i;
    }
    for (uint32_t done = 0, count = 0; done < JOBS; done += count) {
        ws_pool *pool = pools[random_below(random, pool_count)];
        ws_job *jobs[JOBS];
        count = random_below(random, 2) ? 1 : 1 + random_below(random, JOBS - done);
        if (count == 1)
            jobs[0] = ws_submit(pool, node, graph, order[done].number);
        else
            ws_submit_all(pool, node, jobs, order + done, count);
        for (uint32_t i = 0; i < count; i++) {
            graph->jobs[order[done + i].number] = jobs[i];
            graph->homes[order[done + i].number] = pool;
        }
    }
    graph->submitted = 1;
}

START_TEST(any_waiting_with_no_cycle_finishes) {
    static const ws_scheduler schedulers[] = {WS_STEAL, WS_FIFO, WS_STATIC};
    Random random = {(uint64_t)_i};
    for (unsigned round = 0; round < 18; round++) {
        ws_pool *pools[MOST_POOLS];
        const unsigned pool_count = 1 + round % MOST_POOLS;
        for (unsigned i = 0; i < pool_count; i++)
            pools[i] = new_pool(1 + (i + round / 3) % 3, schedulers[random_below(&random, 3)]);
        Graph graph = {0};
        unsigned expected[JOBS];
        for (int i = 0; i < JOBS; i++) {
            expected[i] = 1;
            for (int n = 0; n < NEEDS; n++) {
                const int needed = n ? i - 1 : (int)random_below(&random, (uint32_t)i + 1) - 1;
                graph.needs[i][n] = needed;
                expected[i] += needed < 0 ? 0 : expected[needed];
            }
        }
        submit(&graph, pools, pool_count, &random);
        for (int i = 0; i < JOBS; i++) {
            unsigned result = 0;
            assert_no_error(ws_job_result(node, graph.jobs[i], &result));
            ck_assert_uint_eq(result, expected[i]);
        }
        for (unsigned i = 0; i < pool_count; i++)
            ws_pool_destroy(pools[i]);
        for (int i = 0; i < JOBS; i++)
            ws_job_release(graph.jobs[i]);
    }
}
END_TEST

/* ---- Cancellation. A look up every ancestor each time would take these past their deadline ----
 */

enum { DEPTH = THREAD_SANITIZER ? 2000 : SANITIZED ? 20000 : 300000 };

WS_ACTION(nothing, (int, unused)) {
    (void)unused;
}

/* Each level is a job of its own, and cancels a fork on the way down and on the way up. */
WS_TASK(int, descend, (int, depth), (ws_job * _Atomic *, root)) {
    int deepest = depth;
    for (int way = 0; way < 2; way++) {
        ws_future(nothing) fork = ws_fork(nothing, 0);
        ws_cancel(fork);
        ws_join(nothing, fork);
        ws_error_free(ws_catch());
        if (way == 0 && depth < DEPTH)
            ws_error_free(ws_invoke(NULL, descend, &deepest, depth + 1, root));
        while (root && depth == DEPTH && !*root)
            sched_yield();
        if (root && depth == DEPTH)
            ws_job_cancel(*root);
        REQUIRE(ws_cancelled() == (root != NULL));
    }
    return deepest;
}

START_TEST(cancellation_is_linear_in_depth) {
    ws_pool *pool = NULL;
    assert_no_error(ws_pool_create(&pool, &(ws_options){2, .stack_bytes = 512 << 20}));
    ws_job *_Atomic root = NULL;
    ws_job *job = ws_submit(pool, descend, 0, _i ? &root : NULL);
    root = job;
    int deepest = 0;
    const ws_error *error = ws_job_result(descend, job, &deepest);
    ck_assert_int_eq(error ? error->code : deepest, _i ? ECANCELED : DEPTH);
    ws_job_release(job);
    ws_pool_destroy(pool);
}
END_TEST

WS_ACTION(spin_below, (int, levels), (atomic_int *, stage)) {
    if (levels) {
        ws_error_free(ws_invoke(NULL, spin_below, NULL, levels - 1, stage));
    } else {
        ++*stage;
        wait_for(stage, 2);
    }
    REQUIRE(ws_cancelled());
}

/* The cancellation that matters comes first, and so many others follow before anyone looks. */
WS_ACTION(cancel_among, (int, levels), (int, others)) {
    if (levels) {
        assert_no_error(ws_invoke(NULL, cancel_among, NULL, levels - 1, others));
        return;
    }
    atomic_int stage = 0;
    ws_future(spin_below) spinner = ws_fork(spin_below, 5, &stage);
    wait_for(&stage, 1);
    ws_cancel(spinner);
    for (int i = 0; i < others; i++) {
        ws_job *other = ws_submit(NULL, nothing, 0);
        ws_job_cancel(other);
        ws_job_release(other);
    }
    stage++;
    ws_join(spin_below, spinner);
    ws_error_free(ws_catch());
    REQUIRE(!ws_cancelled());
}

START_TEST(a_cancellation_reaches_just_its_descendants) {
    ws_pool *pool = new_pool(2, WS_STEAL);
    for (int others = 0; others < 140; others += 7)
        assert_no_error(ws_invoke(pool, cancel_among, NULL, others % 5, others));
    ws_pool_destroy(pool);
}
END_TEST

void waiting_tests(TCase *tests) {
    tcase_add_loop_test(tests, any_waiting_with_no_cycle_finishes, 0, seeds(4));
    tcase_add_loop_test(tests, cancellation_is_linear_in_depth, 0, 2);
    tcase_add_test(tests, a_cancellation_reaches_just_its_descendants);
}
