#include "base/random.h"
#include "support/pools.h"

#include <stdlib.h>

enum { WIDEST = 5 };

/* A random tree: each node forks, calls and joins in a random order, and hashes what it got. */
static uint64_t tree_alone(uint64_t seed, int depth) {
    Random shape = {seed};
    uint64_t hash = seed;
    for (unsigned i = depth ? random_below(&shape, WIDEST + 1) : 0; i-- > 0;)
        hash += (2 * i + 3) * tree_alone(random_next(&shape), depth - 1);
    return hash;
}

WS_TASK(uint64_t, tree, (uint64_t, seed), (int, depth)) {
    Random shape = {seed};
    Random order = {~seed};
    uint64_t hash = seed;
    struct {
        ws_future(tree) future;
        unsigned weight;
    } open[WIDEST];
    unsigned count = 0;
    for (unsigned left = depth ? random_below(&shape, WIDEST + 1) : 0; left || count;) {
        const unsigned choice = random_below(&order, 6);
        if (left && choice == 0) {
            hash += (2 * --left + 3) * ws_call(tree, random_next(&shape), depth - 1);
        } else if (left && (!count || choice < 4)) {
            open[count].weight = 2 * --left + 3;
            open[count++].future = ws_fork(tree, random_next(&shape), depth - 1);
        } else {
            const unsigned any = random_below(&order, count);
            hash += open[any].weight * ws_join(tree, open[any].future);
            open[any] = open[--count];
        }
    }
    return hash;
}

START_TEST(joins_in_any_order_give_the_serial_result) {
    static const unsigned workers[] = {1, 2, 3, 8, 64};
    ws_pool *pool = new_pool(workers[(unsigned)_i % COUNT_OF(workers)], WS_STEAL);
    for (uint64_t seed = 100 * (uint64_t)_i; seed < 100 * (uint64_t)_i + 40; seed++) {
        uint64_t hash = 0;
        assert_no_error(ws_invoke(pool, tree, &hash, seed, 10));
        ck_assert_uint_eq(hash, tree_alone(seed, 10));
    }
    ck_assert_uint_eq(ws_pool_counters(pool).queued, 0);
    ws_pool_destroy(pool);
}
END_TEST

WS_ACTION(count_up, (atomic_int *, count)) {
    atomic_fetch_add(count, 1);
}

/* It goes on only once a thief has run the fork, so it must be stealable with no help. */
WS_ACTION(long_leaf, (int, rounds)) {
    atomic_int count = 0;
    for (int round = 1; round <= rounds; round++) {
        ws_future(count_up) fork = ws_fork(count_up, &count);
        wait_for(&count, round);
        ws_join(count_up, fork);
        for (int quiet = 0; quiet < round % 3 * 400; quiet++) /* lets the deque close */
            ws_call(tree, (uint64_t)quiet, 1);
    }
}

START_TEST(a_fork_can_be_stolen_while_its_owner_is_in_a_leaf) {
    ws_pool *pool = new_pool(2, WS_STEAL);
    assert_no_error(ws_invoke(pool, long_leaf, NULL, 300));
    ck_assert_uint_ge(ws_pool_counters(pool).steals, 300);
    ws_pool_destroy(pool);
}
END_TEST

WS_ACTION(note, (char **, notes), (char, letter)) {
    *(*notes)++ = letter;
}

WS_ACTION(fork_three, (char *, notes)) {
    ws_future(note) a = ws_fork(note, &notes, 'A');
    ws_future(note) b = ws_fork(note, &notes, 'B');
    ws_future(note) c = ws_fork(note, &notes, 'C');
    ws_join(note, a);
    ws_join(note, b);
    ws_join(note, c);
}

START_TEST(the_owner_runs_its_newest_first) {
    ws_pool *pool = new_pool(1, WS_STEAL);
    char notes[4] = "";
    assert_no_error(ws_invoke(pool, fork_three, NULL, notes));
    ck_assert_str_eq(notes, "CBA");
    ws_pool_destroy(pool);
}
END_TEST

typedef struct {
    double x, y, z;
} Point;

WS_TASK(Point, scale, (Point, point), (int, times)) {
    if (!times)
        return point;
    ws_future(scale) rest = ws_fork(scale, (Point){2 * point.x, point.y, -point.z}, times - 1);
    return ws_join(scale, rest);
}

START_TEST(structs_pass_by_value) {
    Point point;
    assert_no_error(ws_invoke(NULL, scale, &point, (Point){1, 2, 3}, 5));
    ck_assert(point.x == 32 && point.y == 2 && point.z == -3);
}
END_TEST

START_TEST(idle_workers_sleep) {
    ws_pool *pool = new_pool(8, WS_STEAL);
    assert_no_error(ws_invoke(pool, tree, NULL, 7, 8));
    wait_until_active(pool, 0);
    ck_assert_uint_eq(ws_pool_counters(pool).workers, 8);
    ws_pool_destroy(pool);
}
END_TEST

void forkjoin_tests(TCase *tests) {
    tcase_add_loop_test(tests, joins_in_any_order_give_the_serial_result, 0, seeds(10));
    tcase_add_test(tests, a_fork_can_be_stolen_while_its_owner_is_in_a_leaf);
    tcase_add_test(tests, the_owner_runs_its_newest_first);
    tcase_add_test(tests, structs_pass_by_value);
    tcase_add_test(tests, idle_workers_sleep);
}
