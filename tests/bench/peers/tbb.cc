#include "cases.h"

#include <tbb/global_control.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>

static tbb::task_arena *arena, *workers_only;

void peer_start(unsigned workers) {
    static const tbb::global_control most(tbb::global_control::max_allowed_parallelism,
                                          workers + 1);
    static const tbb::global_control stack(tbb::global_control::thread_stack_size, 64 << 20);
    arena = new tbb::task_arena(static_cast<int>(workers));
    workers_only = new tbb::task_arena(static_cast<int>(workers), 0);
}

static uint64_t fib(uint64_t n) {
    uint64_t first = n;
    uint64_t second = 0;
    if (n >= 2)
        tbb::parallel_invoke([&] { first = fib(n - 1); }, [&] { second = fib(n - 2); });
    return first + second;
}

static uint64_t sum_one(uint64_t lo, uint64_t hi) {
    if (hi - lo <= SUM_THRESHOLD)
        return add_up(lo, hi);
    uint64_t left = 0;
    uint64_t right = 0;
    tbb::parallel_invoke([&] { left = sum_one(lo, (lo + hi) / 2); },
                         [&] { right = sum_one((lo + hi) / 2 + 1, hi); });
    return left + right;
}

/* Forks a task for each index, and adds up their results. */
template <typename Part> static uint64_t total_of(int count, const Part &part) {
    if (!count)
        return 0;
    std::atomic<uint64_t> total{0};
    tbb::task_group group;
    for (int i = 0; i < count; i++)
        group.run([&, i] { total += part(i); });
    group.wait();
    return total;
}

static uint64_t sum_both(uint64_t lo, uint64_t hi) {
    if (hi - lo <= SUM_THRESHOLD)
        return add_up(lo, hi);
    return total_of(2, [&](int i) {
        return i ? sum_both((lo + hi) / 2 + 1, hi) : sum_both(lo, (lo + hi) / 2);
    });
}

static uint64_t queens(Board board) {
    Board next[MOST_QUEENS];
    const int count = queens_moves(board, next);
    return count < 0 ? queens_alone(board)
                     : total_of(count, [&](int i) { return queens(next[i]); });
}

static void sort(uint32_t *items, size_t lo, size_t hi) {
    if (hi - lo <= SORT_THRESHOLD)
        return sort_alone(items, lo, hi);
    const size_t split = partition(items, lo, hi);
    tbb::parallel_invoke([&] { sort(items, lo, split); }, [&] { sort(items, split + 1, hi); });
}

static uint64_t visit(const Node &node) {
    return 1 + total_of(uts_children(&node), [&](int i) { return visit(uts_child(&node, i)); });
}

uint64_t peer_fib(uint64_t n) {
    return arena->execute([&] { return fib(n); });
}

uint64_t peer_sum_one(uint64_t lo, uint64_t hi) {
    return arena->execute([&] { return sum_one(lo, hi); });
}

uint64_t peer_sum_both(uint64_t lo, uint64_t hi) {
    return arena->execute([&] { return sum_both(lo, hi); });
}

uint64_t peer_queens(Board board) {
    return arena->execute([&] { return queens(board); });
}

uint64_t peer_uts(Node root) {
    return arena->execute([&] { return visit(root); });
}

void peer_sort(uint32_t *items, size_t lo, size_t hi) {
    arena->execute([&] { sort(items, lo, hi); });
}

void peer_fork_all(uint64_t *cells, size_t count) {
    arena->execute([&] {
        tbb::task_group group;
        for (size_t i = 0; i < count; i++)
            group.run([=] { flat_job(&cells[i]); });
        group.wait();
    });
}

void peer_submit(uint64_t *cell) {
    workers_only->enqueue([=] { flat_job(cell); });
}
