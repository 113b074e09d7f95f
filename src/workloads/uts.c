/* Unbalanced Tree Search (Olivier and others, 2006): count the nodes of a tree that a hash makes
 * up as it goes. No split in advance can be fair, so thieves are busy all the time. */
#include "workloads/workload.h"

#include <arpa/inet.h>
#include <math.h>
#include <nettle/sha1.h>

enum { NODE_COST = 200, ROOT_CHILDREN = 2000, MOST_CHILDREN = 100 };

enum { TREE }; /* its own option */

typedef struct {
    const char *name;
    uint32_t seed;
    int depth;     /* geometric trees end here; 0 for a binomial one */
    int children;  /* geometric: on average. Binomial: of a node that has any */
    double chance; /* binomial: that it has any */
    uint64_t nodes;
} Shape;

static const Shape shapes[] = {
    {"small", 19, 7, 4, 0, 63914},         {"tiny", 19, 5, 4, 0, 3987},
    {"T1", 19, 10, 4, 0, 4130071},         {"T3", 42, 0, 8, 0.124875, 4112897},
    {"T3L", 7, 0, 5, 0.200014, 111345631}, {NULL},
};

static const char *tree_name(size_t index) {
    return shapes[index].name;
}

typedef struct {
    uint32_t words[SHA1_DIGEST_SIZE / 4]; /* big-endian */
} Node;

/* The hash of a node's first `words`, and then a number. */
static Node derive(const Node *from, size_t words, uint32_t number) {
    uint32_t message[6];
    memcpy(message, from, sizeof *from);
    message[words] = htonl(number);
    struct sha1_ctx hash;
    Node node;
    sha1_init(&hash);
    sha1_update(&hash, 4 * (words + 1), (const uint8_t *)message);
    sha1_digest(&hash, sizeof node, (uint8_t *)&node);
    return node;
}

static int count_children(const Node *node, int depth, const Shape *shape) {
    const double u = (ntohl(node->words[4]) & INT32_MAX) / 0x1p31;
    if (!shape->depth)
        return depth == 0 ? ROOT_CHILDREN : u < shape->chance ? shape->children : 0;
    if (depth >= shape->depth)
        return 0;
    const int count = (int)(log(1 - u) / log(1 - 1.0 / (1 + shape->children)));
    return count < MOST_CHILDREN ? count : MOST_CHILDREN;
}

static uint64_t count_alone(Node node, int depth, const Shape *shape) {
    uint64_t nodes = 1;
    for (int i = count_children(&node, depth, shape); i-- > 0;)
        nodes += count_alone(derive(&node, 5, (uint32_t)i), depth + 1, shape);
    return nodes;
}

WS_TASK(uint64_t, alone, (Node, root), (const Shape *, shape)) {
    return count_alone(root, 0, shape);
}

WS_TASK(uint64_t, visit, (Node, node), (int, depth), (const Shape *, shape)) {
    const int children = count_children(&node, depth, shape);
    ws_cost(NODE_COST);
    if (children <= 0)
        return 1;
    ws_future(visit) forks[children];
    for (int i = 0; i < children; i++)
        forks[i] = ws_fork(visit, derive(&node, 5, (uint32_t)i), depth + 1, shape);
    uint64_t nodes = 1;
    for (int i = children - 1; i >= 0; i--)
        nodes += ws_join(visit, forks[i]);
    return nodes;
}

WS_LABEL(visit, task) {
    return (ws_label){.format = "level {}", .values = {task->depth}};
}

static ws_error *run(ws_pool *pool, Trial *trial) {
    const Shape *shape = &shapes[trial->given.own[TREE]];
    const Node root = derive(&(Node){{0}}, 4, shape->seed);
    if (trial->given.threshold == NEVER)
        return ws_invoke(pool, alone, &trial->result, root, shape);
    return ws_invoke(pool, visit, &trial->result, root, 0, shape);
}

static bool is_right(const Trial *trial) {
    return trial->result == shapes[trial->given.own[TREE]].nodes;
}

const Workload uts_workload = {
    .name = "uts",
    .summary = "count the nodes of an unbalanced tree, with a task for each",
    .title = "uts",
    .code = {"visit(node):\n"
             "  if node has no children:\n"
             "    return 1\n"
             "  for each child:\n"
             "    fork visit(child)\n"
             "  for each, newest first:\n"
             "    nodes += join it\n"
             "  return 1 + nodes\n"},
    .options = {[TREE] = {"tree", "NAME", "small, tiny, T1, T3 or T3L", tree_name}},
    .run = run,
    .is_right = is_right,
};
