/* Count the ways to put n queens on a board so that none attacks another: a fork for each safe
 * square of the next row. Many branches die early, so nobody can tell their sizes in advance. */
#include "workloads/workload.h"

enum { SQUARE_COST = 10 };

/* Each set has a bit for a column of the next row. */
typedef struct {
    uint32_t open;        /* columns with no queen yet */
    uint32_t left, right; /* attacked along a diagonal */
    uint8_t row, column;  /* of the last queen, from 1 */
} Board;

static uint32_t safe_squares(Board board) {
    return board.open & ~(board.left | board.right);
}

/* Puts a queen on the first of the squares. */
static Board place(Board board, uint32_t squares) {
    const int column = __builtin_ctz(squares);
    const uint32_t square = UINT32_C(1) << column;
    ws_cost(SQUARE_COST);
    return (Board){board.open & ~square, (board.left | square) << 1, (board.right | square) >> 1,
                   (uint8_t)(board.row + 1), (uint8_t)(column + 1)};
}

static uint64_t count_alone(Board board) {
    uint64_t count = !board.open;
    for (uint32_t safe = safe_squares(board); safe; safe &= safe - 1)
        count += count_alone(place(board, safe));
    return count;
}

WS_TASK(uint64_t, queens, (Board, board), (uint64_t, threshold)) {
    if ((uint64_t)__builtin_popcount(board.open) <= threshold)
        return count_alone(board);
    ws_future(queens) forks[32];
    int forked = 0;
    for (uint32_t safe = safe_squares(board); safe; safe &= safe - 1)
        forks[forked++] = ws_fork(queens, place(board, safe), threshold);
    uint64_t count = 0;
    while (forked--)
        count += ws_join(queens, forks[forked]);
    return count;
}

WS_LABEL(queens, task) {
    return (ws_label){.format = task->board.row ? "row {} at {}" : "the board",
                      .values = {task->board.row, task->board.column}};
}

static ws_error *run(ws_pool *pool, Trial *trial) {
    const Board empty = {.open = (UINT32_C(1) << trial->given.size) - 1};
    return ws_invoke(pool, queens, &trial->result, empty, trial->given.threshold);
}

/* Sequence A000170 of the OEIS. */
static const uint64_t known[] = {
    1,    1,     0,     0,      2,       10,       4,        40,        92,         352,        724,
    2680, 14200, 73712, 365596, 2279184, 14772512, 95815104, 666090624, 4968057848, 39029188884};

static bool is_right(const Trial *trial) {
    return trial->result == known[trial->given.size];
}

const Workload queens_workload = {
    .name = "queens",
    .summary = "count the ways to place queens; the last threshold rows do not fork",
    .title = "{} queens  threshold {}",
    .code = {"queens(board):\n"
             "  if rows left <= threshold:\n"
             "    return count_alone(board)\n"
             "  for each safe square:\n"
             "    fork queens(board + square)\n"
             "  for each, newest first:\n"
             "    count += join it\n"
             "  return count\n"},
    .default_size = 12,
    .default_threshold = 7,
    .largest_size = sizeof known / sizeof *known - 1,
    .past_largest = "the count would take days",
    .run = run,
    .is_right = is_right,
};
