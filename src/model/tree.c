#include "model/tree.h"

#include <stdlib.h>

enum { TREE_EVENTS = 2 * CHUNK_EVENTS };

bool tree_is_small(const Tape *tape) {
    const Counts counts = state_counts(&tape->latest);
    return tape_end(tape) <= TREE_EVENTS && counts.tasks + tape->latest.places.queued <= TREE_TASKS;
}

/* Brings the node of the latest event's task up to date. Task number N has node N - 1. */
static void update_node(TreeNode *nodes, const Cursor *cursor) {
    const Moment *moment = cursor_moment(cursor, 0);
    const Event *event = &moment->event;
    if (!moment->task.id || moment->task.number > TREE_TASKS)
        return;
    TreeNode *node = &nodes[moment->task.number - 1];
    if (!node->task.id) {
        node->parent = (int)moment->runner.number - 1;
        if (node->parent >= 0)
            nodes[node->parent].has_children = true;
    }
    const Task *alive = tasks_find(&cursor->state.tasks, event->task);
    node->task = alive ? *alive : node->task;
    if (event->kind == EVENT_END ||
        (event->kind == EVENT_CANCEL && event->detail != CANCEL_ASKED)) {
        node->done = true;
        node->task.ending = event->kind == EVENT_END ? event->detail : END_CANCELLED;
        node->task.result = event->value;
    }
}

/* A thread's own code has a place in the tree only if it made tasks. Returns how many are left. */
static int drop_idle_nodes(TreeNode *nodes) {
    int moved_to[TREE_TASKS];
    int count = 0;
    for (int i = 0; i < TREE_TASKS && nodes[i].task.id; i++) {
        TreeNode node = nodes[i];
        node.parent = node.parent < 0 ? node.parent : moved_to[node.parent];
        moved_to[i] = count;
        if (node.task.fork_kind != FORK_IMPLICIT || node.has_children)
            nodes[count++] = node;
    }
    return count;
}

TreeNode *tree_read(Tape *tape, uint64_t position, int *count) {
    TreeNode *nodes = allocate(TREE_TASKS, sizeof *nodes);
    Cursor *cursor = cursor_new(tape);
    Bytes edges = {0};
    cursor->state.facts.span.log = &edges;
    while (cursor_position(cursor) < position && cursor_step(cursor))
        update_node(nodes, cursor);
    bool critical[TREE_TASKS] = {0};
    span_mark_path(&cursor->state.facts.span, critical, TREE_TASKS);
    *count = drop_idle_nodes(nodes);
    for (int i = 0; i < *count; i++)
        nodes[i].critical = critical[nodes[i].task.number - 1];
    cursor_free(cursor);
    bytes_free(&edges);
    return nodes;
}
