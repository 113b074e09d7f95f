#include "model/tasks.h"

#include "trace/problem.h"

#include <stdlib.h>

enum { FIRST_BITS = 10 };

void tasks_init(Tasks *tasks) {
    *tasks = (Tasks){.items = allocate(1 << FIRST_BITS, sizeof(Task)),
                     .buckets = allocate(1 << FIRST_BITS, sizeof(TaskIndex)),
                     .bits = FIRST_BITS};
}

void tasks_free(Tasks *tasks) {
    free(tasks->items);
    free(tasks->buckets);
    *tasks = (Tasks){0};
}

/* Only a full table grows, so every item is a task. */
void tasks_grow(Tasks *tasks) {
    const size_t count = (size_t)1 << ++tasks->bits;
    tasks->items = resize(tasks->items, count, sizeof(Task));
    free(tasks->buckets);
    tasks->buckets = allocate(count, sizeof(TaskIndex));
    for (TaskIndex index = 1; index <= tasks->used; index++) {
        TaskIndex *bucket = tasks_bucket(tasks, tasks->items[index].id);
        tasks->items[index].same_bucket = *bucket;
        *bucket = index;
    }
}
