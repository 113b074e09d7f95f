#include "cases.h"

#include <arpa/inet.h>
#include <math.h>
#include <nettle/sha1.h>
#include <string.h>

uint64_t add_up(uint64_t lo, uint64_t hi) {
    uint64_t total = 0;
    for (uint64_t number = lo; number <= hi; number++) {
        total += number;
        __asm__("" : "+r"(total));
    }
    return total;
}

static int moves(Board board, Board *next) {
    int count = 0;
    for (uint32_t safe = board.open & ~(board.left | board.right); safe; safe &= safe - 1) {
        const uint32_t square = safe & -safe;
        next[count++] =
            (Board){board.open & ~square, (board.left | square) << 1, (board.right | square) >> 1};
    }
    return count;
}

int queens_moves(Board board, Board *next) {
    return __builtin_popcount(board.open) <= QUEENS_ALONE ? -1 : moves(board, next);
}

uint64_t queens_alone(Board board) {
    Board next[MOST_QUEENS];
    uint64_t count = !board.open;
    for (int i = moves(board, next); i-- > 0;)
        count += queens_alone(next[i]);
    return count;
}

size_t partition(uint32_t *items, size_t lo, size_t hi) {
    const uint32_t pivot = items[lo + (hi - lo) / 2];
    for (;; lo++, hi--) {
        while (items[lo] < pivot)
            lo++;
        while (items[hi] > pivot)
            hi--;
        if (lo >= hi)
            return hi;
        const uint32_t small = items[hi];
        items[hi] = items[lo];
        items[lo] = small;
    }
}

void sort_alone(uint32_t *items, size_t lo, size_t hi) {
    for (size_t split; lo < hi; lo = split + 1) {
        split = partition(items, lo, hi);
        sort_alone(items, lo, split);
    }
}

static Node derive(const Node *from, size_t words, uint32_t number, int depth) {
    uint32_t message[6];
    memcpy(message, from->hash, sizeof from->hash);
    message[words] = htonl(number);
    struct sha1_ctx hash;
    Node node = {.depth = depth};
    sha1_init(&hash);
    sha1_update(&hash, 4 * (words + 1), (const uint8_t *)message);
    sha1_digest(&hash, sizeof node.hash, (uint8_t *)node.hash);
    return node;
}

/* T3, or T1. */
Node uts_root(int binomial) {
    return derive(&(Node){{0}}, 4, binomial ? 42 : 19, -binomial);
}

int uts_children(const Node *node) {
    const double u = (ntohl(node->hash[4]) & INT32_MAX) / 0x1p31;
    if (node->depth < 0)
        return node->depth == -1 ? 2000 : u < 0.124875 ? 8 : 0;
    return node->depth < 10 ? (int)fmin(log(1 - u) / log(0.8), 100) : 0;
}

Node uts_child(const Node *node, int index) {
    return derive(node, 5, (uint32_t)index, node->depth < 0 ? -2 : node->depth + 1);
}

void flat_job(void *cell) {
    __atomic_store_n((uint64_t *)cell, add_up(1, 20), __ATOMIC_RELEASE);
}
