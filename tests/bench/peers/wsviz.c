#include "cases.h"

#include <stdlib.h>
#include <wsviz.h>

static ws_pool *pool;

static void check(const ws_error *error) {
    if (error)
        abort();
}

void peer_start(unsigned workers) {
    check(ws_pool_create(&pool, &(ws_options){workers}));
}

WS_TASK(uint64_t, fib, (uint64_t, n)) {
    if (n < 2)
        return n;
    ws_future(fib) first = ws_fork(fib, n - 1);
    const uint64_t second = ws_call(fib, n - 2);
    return ws_join(fib, first) + second;
}

WS_TASK(uint64_t, sum_one, (uint64_t, lo), (uint64_t, hi)) {
    if (hi - lo <= SUM_THRESHOLD)
        return add_up(lo, hi);
    ws_future(sum_one) left = ws_fork(sum_one, lo, (lo + hi) / 2);
    const uint64_t right = ws_call(sum_one, (lo + hi) / 2 + 1, hi);
    return ws_join(sum_one, left) + right;
}

WS_TASK(uint64_t, sum_both, (uint64_t, lo), (uint64_t, hi)) {
    if (hi - lo <= SUM_THRESHOLD)
        return add_up(lo, hi);
    ws_future(sum_both) left = ws_fork(sum_both, lo, (lo + hi) / 2);
    ws_future(sum_both) right = ws_fork(sum_both, (lo + hi) / 2 + 1, hi);
    const uint64_t total = ws_join(sum_both, left);
    return total + ws_join(sum_both, right);
}

WS_TASK(uint64_t, queens, (Board, board)) {
    Board next[MOST_QUEENS];
    ws_future(queens) forks[MOST_QUEENS];
    const int count = queens_moves(board, next);
    uint64_t total = count < 0 ? queens_alone(board) : 0;
    for (int i = 0; i < count; i++)
        forks[i] = ws_fork(queens, next[i]);
    for (int i = count; i-- > 0;)
        total += ws_join(queens, forks[i]);
    return total;
}

WS_ACTION(sort, (uint32_t *, items), (size_t, lo), (size_t, hi)) {
    if (hi - lo <= SORT_THRESHOLD) {
        sort_alone(items, lo, hi);
        return;
    }
    const size_t split = partition(items, lo, hi);
    ws_future(sort) small = ws_fork(sort, items, lo, split);
    ws_call(sort, items, split + 1, hi);
    ws_join(sort, small);
}

WS_TASK(uint64_t, visit, (Node, node)) {
    const int count = uts_children(&node);
    ws_future(visit) forks[count + 1];
    uint64_t total = 1;
    for (int i = 0; i < count; i++)
        forks[i] = ws_fork(visit, uts_child(&node, i));
    for (int i = count; i-- > 0;)
        total += ws_join(visit, forks[i]);
    return total;
}

WS_ACTION(job, (uint64_t *, cell)) {
    flat_job(cell);
}

WS_ACTION(fork_all, (uint64_t *, cells), (size_t, count)) {
    static ws_future(job) forks[1 << 20];
    for (size_t i = 0; i < count; i++)
        forks[i] = ws_fork(job, &cells[i]);
    while (count--)
        ws_join(job, forks[count]);
}

#define RESULT_OF(task, ...)                                                                       \
    uint64_t result = 0;                                                                           \
    check(ws_invoke(pool, task, &result, __VA_ARGS__));                                            \
    return result

uint64_t peer_fib(uint64_t n) {
    RESULT_OF(fib, n);
}

uint64_t peer_sum_one(uint64_t lo, uint64_t hi) {
    RESULT_OF(sum_one, lo, hi);
}

uint64_t peer_sum_both(uint64_t lo, uint64_t hi) {
    RESULT_OF(sum_both, lo, hi);
}

uint64_t peer_queens(Board board) {
    RESULT_OF(queens, board);
}

uint64_t peer_uts(Node root) {
    RESULT_OF(visit, root);
}

void peer_sort(uint32_t *items, size_t lo, size_t hi) {
    check(ws_invoke(pool, sort, NULL, items, lo, hi));
}

void peer_fork_all(uint64_t *cells, size_t count) {
    check(ws_invoke(pool, fork_all, NULL, cells, count));
}

void peer_submit(uint64_t *cell) {
    ws_execute(pool, flat_job, cell);
}
