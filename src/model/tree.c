#include "model/tree.h"

#include <stdlib.h>

enum { TREE_EVENTS = 2 * CHUNK_EVENTS, PLACES = 4 * TREE_TASKS + 11, NONE = -1 };

/* The longest path to a task so far is a chain of these, from that task back. */
typedef struct {
    int node, before;
} Link;

typedef struct {
    TreeNode *nodes;
    int count, link_count;
    int places[PLACES]; /* a hash table of nodes by id; each is one more than its index */
    int chains[TREE_TASKS];
    int longest_children[TREE_TASKS]; /* of those that are loose and done; each is one more than its
                                         node */
    Link links[2 * TREE_TASKS];
} Builder;

bool tree_is_small(const Tape *tape) {
    const Counts counts = state_counts(&tape->latest);
    return tape_end(tape) <= TREE_EVENTS && counts.tasks + tape->latest.facts.queued <= TREE_TASKS;
}

static int *place_of(Builder *builder, TaskId id) {
    size_t at = id % PLACES;
    while (builder->places[at] && builder->nodes[builder->places[at] - 1].task.id != id)
        at = (at + 1) % PLACES;
    return &builder->places[at];
}

static void extend(Builder *builder, int node, int from) {
    if (builder->link_count == 2 * TREE_TASKS)
        return;
    builder->links[builder->link_count] = (Link){node, from == NONE ? NONE : builder->chains[from]};
    builder->chains[node] = builder->link_count++;
}

static void note(Builder *builder, const Cursor *cursor) {
    const Moment *moment = cursor_moment(cursor, 0);
    const Event *event = &moment->event;
    const int runner = *place_of(builder, moment->runner.id) - 1;
    int *place = place_of(builder, moment->task.id);
    if (!moment->task.id || (!*place && builder->count == TREE_TASKS))
        return;
    if (!*place) {
        builder->nodes[builder->count] = (TreeNode){moment->task, runner};
        if (runner != NONE)
            builder->nodes[runner].has_children = true;
        extend(builder, builder->count, runner);
        *place = ++builder->count;
    }
    TreeNode *node = &builder->nodes[*place - 1];
    const Task *now = tasks_find(&cursor->state.tasks, event->task);
    if (now)
        node->task = *now;
    if (event->kind == EVENT_END ||
        (event->kind == EVENT_CANCEL && event->detail != CANCEL_ASKED)) {
        node->done = true;
        node->task.ending = event->kind == EVENT_END ? event->detail : END_CANCELLED;
        node->task.result = event->value;
    }
    const Task *parent =
        event->kind == EVENT_END ? tasks_find(&cursor->state.tasks, moment->task.parent) : NULL;
    if (parent && node->parent != NONE &&
        parent->children_path > builder->nodes[node->parent].task.children_path) {
        builder->nodes[node->parent].task.children_path = parent->children_path;
        builder->longest_children[node->parent] = *place;
    }
}

static void note_join(Builder *builder, const Moment *moment) {
    const int runner = *place_of(builder, moment->runner.id) - 1;
    const bool named = moment->task.id && moment->task.id != moment->runner.id;
    if (moment->event.kind != EVENT_JOINED || runner == NONE ||
        (named ? moment->task.path : moment->runner.children_path) <= moment->runner.path)
        return;
    const int joined =
        named ? *place_of(builder, moment->task.id) : builder->longest_children[runner];
    if (joined)
        extend(builder, runner, joined - 1);
}

/* A thread's own code has a place in the tree only if it made tasks. Returns how many are left. */
static int drop_idle_nodes(Builder *builder) {
    int *moved_to = builder->chains;
    int count = 0;
    for (int i = 0; i < builder->count; i++) {
        TreeNode node = builder->nodes[i];
        const bool idle = node.task.bond == BOND_IMPLICIT && !node.has_children;
        node.parent = node.parent == NONE ? NONE : moved_to[node.parent];
        moved_to[i] = count;
        if (!idle)
            builder->nodes[count++] = node;
    }
    return count;
}

TreeNode *tree_read(Tape *tape, uint64_t position, int *count) {
    Builder *builder = allocate(1, sizeof *builder);
    TreeNode *nodes = builder->nodes = allocate(TREE_TASKS, sizeof *nodes);
    Cursor *cursor = cursor_new(tape);
    int longest = NONE;
    for (uint64_t span = 0; cursor_position(cursor) < position && cursor_step(cursor);) {
        note(builder, cursor);
        note_join(builder, cursor_moment(cursor, 0));
        const int runner = *place_of(builder, cursor_moment(cursor, 0)->runner.id) - 1;
        if (cursor->state.facts.span > span && runner != NONE)
            longest = builder->chains[runner];
        span = cursor->state.facts.span;
    }
    for (int link = cursor->state.facts.span_unknown ? NONE : longest; link != NONE;
         link = builder->links[link].before)
        nodes[builder->links[link].node].critical = true;
    *count = drop_idle_nodes(builder);
    cursor_free(cursor);
    free(builder);
    return nodes;
}
