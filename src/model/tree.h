/* The whole fork/join tree of a small run, with its critical path. */
#pragma once

#include "model/cursor.h"

enum { TREE_TASKS = 5000 };

typedef struct {
    Task task;  /* as it last was */
    int parent; /* an earlier node, or -1 for a job */
    bool done, critical, has_children;
} TreeNode;

/* Whether the tape has few enough tasks and events for tree_read. */
bool tree_is_small(const Tape *tape);

/* The tasks up to a position, in the order they were made. The caller frees them. */
TreeNode *tree_read(Tape *tape, uint64_t position, int *count);
