/* With -fopenmp, this is OpenMP. Without, it is the plain serial code. */
#include "cases.h"

#include <stdlib.h>

static int team;

void peer_start(unsigned workers) {
    team = (int)workers;
}

static uint64_t fib(uint64_t n) {
    if (n < 2)
        return n;
    uint64_t first = 0;
#pragma omp task shared(first)
    first = fib(n - 1);
    const uint64_t second = fib(n - 2);
#pragma omp taskwait
    return first + second;
}

static uint64_t sum_one(uint64_t lo, uint64_t hi) {
    if (hi - lo <= SUM_THRESHOLD)
        return add_up(lo, hi);
    uint64_t left = 0;
#pragma omp task shared(left)
    left = sum_one(lo, (lo + hi) / 2);
    const uint64_t right = sum_one((lo + hi) / 2 + 1, hi);
#pragma omp taskwait
    return left + right;
}

static uint64_t sum_both(uint64_t lo, uint64_t hi) {
    if (hi - lo <= SUM_THRESHOLD)
        return add_up(lo, hi);
    uint64_t left = 0;
    uint64_t right = 0;
#pragma omp task shared(left)
    left = sum_both(lo, (lo + hi) / 2);
#pragma omp task shared(right)
    right = sum_both((lo + hi) / 2 + 1, hi);
#pragma omp taskwait
    return left + right;
}

static uint64_t total_of(const uint64_t *parts, int count) {
    uint64_t total = 0;
#pragma omp taskwait
    for (int i = 0; i < count; i++)
        total += parts[i];
    return total;
}

static uint64_t queens(Board board) {
    Board next[MOST_QUEENS];
    uint64_t parts[MOST_QUEENS];
    const int count = queens_moves(board, next);
    for (int i = 0; i < count; i++) {
#pragma omp task shared(parts, next)
        parts[i] = queens(next[i]);
    }
    return count < 0 ? queens_alone(board) : total_of(parts, count);
}

static void sort(uint32_t *items, size_t lo, size_t hi) {
    if (hi - lo <= SORT_THRESHOLD) {
        sort_alone(items, lo, hi);
        return;
    }
    const size_t split = partition(items, lo, hi);
#pragma omp task
    sort(items, lo, split);
    sort(items, split + 1, hi);
#pragma omp taskwait
}

static uint64_t visit(Node node) {
    const int count = uts_children(&node);
    uint64_t parts[count + 1];
    for (int i = 0; i < count; i++) {
        const Node child = uts_child(&node, i);
        uint64_t *part = &parts[i];
#pragma omp task
        *part = visit(child);
    }
    return count ? 1 + total_of(parts, count) : 1;
}

#define IN_TEAM _Pragma("omp parallel num_threads(team)") _Pragma("omp single")
#define RESULT_OF(call)                                                                            \
    uint64_t result = 0;                                                                           \
    IN_TEAM result = call;                                                                         \
    return result

uint64_t peer_fib(uint64_t n) {
    RESULT_OF(fib(n));
}

uint64_t peer_sum_one(uint64_t lo, uint64_t hi) {
    RESULT_OF(sum_one(lo, hi));
}

uint64_t peer_sum_both(uint64_t lo, uint64_t hi) {
    RESULT_OF(sum_both(lo, hi));
}

uint64_t peer_queens(Board board) {
    RESULT_OF(queens(board));
}

uint64_t peer_uts(Node root) {
    RESULT_OF(visit(root));
}

void peer_sort(uint32_t *items, size_t lo, size_t hi) {
    IN_TEAM sort(items, lo, hi);
}

void peer_fork_all(uint64_t *cells, size_t count) {
    IN_TEAM for (size_t i = 0; i < count; i++) {
#pragma omp task
        flat_job(&cells[i]);
    }
}

/* Neither has a pool to hand a job to. */
void peer_submit(uint64_t *cell) {
    (void)cell;
    exit(EXIT_SUCCESS);
}
