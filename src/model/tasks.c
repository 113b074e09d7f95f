#include "model/tasks.h"

#include "base/platform.h"
#include "base/problem.h"

#include <stdlib.h>

enum { FIRST_BITS = 10 };

static void add_block(Tasks *tasks, size_t count) {
    tasks->fresh = tasks->blocks[tasks->bits - FIRST_BITS] = resize(NULL, count, sizeof(Task));
    platform_expect_much(tasks->fresh, count * sizeof(Task));
    tasks->fresh_end = tasks->fresh + count;
    tasks->buckets = allocate((size_t)1 << tasks->bits, sizeof(Task *));
}

void tasks_init(Tasks *tasks) {
    *tasks = (Tasks){.bits = FIRST_BITS};
    add_block(tasks, 1 << FIRST_BITS);
}

void tasks_free(Tasks *tasks) {
    for (size_t i = 0; i < MOST_BLOCKS; i++)
        free(tasks->blocks[i]);
    free(tasks->buckets);
    *tasks = (Tasks){0};
}

/* Only a full table doubles, so every item in it is a task. */
static void double_table(Tasks *tasks) {
    free(tasks->buckets);
    add_block(tasks, (size_t)1 << tasks->bits++);
    for (unsigned block = 0; block < tasks->bits - FIRST_BITS; block++) {
        const size_t count = (size_t)1 << (FIRST_BITS + block - (block > 0));
        for (Task *task = tasks->blocks[block]; task < tasks->blocks[block] + count; task++) {
            Task **bucket = tasks_bucket(tasks, task->id);
            task->same_bucket = *bucket;
            *bucket = task;
        }
    }
}

void tasks_grow(Tasks *tasks) {
    if (tasks->fresh == tasks->fresh_end)
        double_table(tasks);
    tasks->fresh->same_bucket = tasks->spare;
    tasks->spare = tasks->fresh++;
}

static int by_id(const void *a, const void *b) {
    const TaskId first = (*(const Task *const *)a)->id;
    const TaskId second = (*(const Task *const *)b)->id;
    return (first > second) - (first < second);
}

const Task **tasks_finished(const Tasks *tasks) {
    const Task **found = allocate(tasks->count + 1, sizeof(Task *));
    size_t count = 0;
    for (size_t i = 0; tasks->count && i >> tasks->bits == 0; i++) {
        for (const Task *task = tasks->buckets[i]; task; task = task->same_bucket) {
            if (task->location == AT_FINISHED)
                found[count++] = task;
        }
    }
    qsort(found, count, sizeof(Task *), by_id);
    return found;
}
