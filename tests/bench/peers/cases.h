/* The cases that every runtime implements, and the leaf work that they all share. */
#ifndef PEERS_CASES_H
#define PEERS_CASES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SUM_THRESHOLD = 10, QUEENS_ALONE = 5, MOST_QUEENS = 16, SORT_THRESHOLD = 200 };

typedef struct {
    uint32_t open, left, right;
} Board;

typedef struct {
    uint32_t hash[5];
    int depth; /* a binomial tree's nodes have it negative */
} Node;

/* ---- leaves.c ---- */

uint64_t add_up(uint64_t lo, uint64_t hi);

/* Fills `next`, and returns how many boards that has; or -1 if the board is for queens_alone. */
int queens_moves(Board board, Board *next);
uint64_t queens_alone(Board board);

size_t partition(uint32_t *items, size_t lo, size_t hi);
void sort_alone(uint32_t *items, size_t lo, size_t hi);

Node uts_root(int binomial);
int uts_children(const Node *node);
Node uts_child(const Node *node, int index);

/* A flat job. It marks its own cell as done. */
void flat_job(void *cell);

/* ---- Each runtime ---- */

void peer_start(unsigned workers);
uint64_t peer_fib(uint64_t n);
uint64_t peer_sum_one(uint64_t lo, uint64_t hi);
uint64_t peer_sum_both(uint64_t lo, uint64_t hi);
uint64_t peer_queens(Board board);
void peer_sort(uint32_t *items, size_t lo, size_t hi);
uint64_t peer_uts(Node root);

/* Runs a job for each cell, forked by one task, and waits. */
void peer_fork_all(uint64_t *cells, size_t count);

/* Hands the pool one job from outside, and does not wait. */
void peer_submit(uint64_t *cell);

#ifdef __cplusplus
}
#endif

#endif
