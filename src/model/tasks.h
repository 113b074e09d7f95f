/* The tasks that the fold knows of. Each is in one list, and can be found by its id. */
#ifndef MODEL_TASKS_H
#define MODEL_TASKS_H

#include "probe/event.h"

typedef struct {
    uint64_t size; /* 0 if unknown */
    int64_t values[LABEL_VALUES];
    TextId format;
} Label;

typedef enum {
    AT_INBOX,
    AT_SHARED_QUEUE,
    AT_FINISHED, /* and not yet joined */
    AT_DEQUE,
    AT_STACK, /* taken, running, or in a join */
    AT_COUNT
} Location;

/* A task's place in the table. 0 is none. */
typedef uint32_t TaskIndex;

typedef struct {
    TaskId id;
    TaskId parent;  /* only if its bond is not BOND_JOINED */
    TaskId awaited; /* what it is joining, or 0 */
    Label label;
    uint64_t own_size; /* its size less that of its forks so far */
    uint64_t result;
    uint64_t work;          /* its own time so far */
    uint64_t path;          /* the longest chain of work that leads to where it is now */
    uint64_t children_path; /* the same to the end of any loose child that is done */
    uint32_t piece;         /* which steal it descends from most nearly; 0 for none */
    TextId message;         /* of its failure */
    uint8_t forks, joins;   /* so far; past 255 they keep only whether they are odd */
    uint32_t lineage; /* 0 for the original work; else the large steal that it descends from */
    int16_t worker;   /* whose deque or stack it is or was last in */
    uint8_t location;
    uint8_t ending;
    uint8_t bond;
    bool begun, stolen, cancelled;
    bool uncounted; /* it is implicit, or has begun before */
    bool detached;  /* it may never be joined, and no join has named it yet */
    bool collected; /* a join of it ended before it was seen to */
    TaskIndex older, newer, same_bucket;
} Task;

typedef struct {
    TaskIndex oldest, newest;
    uint32_t count;
} TaskList;

typedef struct {
    Task *items;
    TaskIndex *buckets; /* as many as there are items */
    unsigned bits;      /* of that number */
    TaskIndex used, spare;
} Tasks;

void tasks_init(Tasks *tasks);
void tasks_free(Tasks *tasks);
void tasks_grow(Tasks *tasks);

/* These pointers last until the next tasks_add. */
static inline Task *tasks_at(const Tasks *tasks, TaskIndex index) {
    return index ? &tasks->items[index] : NULL;
}

static inline TaskIndex *tasks_bucket(const Tasks *tasks, TaskId id) {
    return &tasks->buckets[id * UINT64_C(0x9e3779b97f4a7c15) >> (64 - tasks->bits)];
}

static inline Task *tasks_find(const Tasks *tasks, TaskId id) {
    TaskIndex index = *tasks_bucket(tasks, id);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): there are always items */
    while (index && tasks->items[index].id != id)
        index = tasks->items[index].same_bucket;
    return tasks_at(tasks, index);
}

/* A blank task with this id, in no list. NULL if the id is 0 or in use. */
static inline Task *tasks_add(Tasks *tasks, TaskId id) {
    if (!id || tasks_find(tasks, id))
        return NULL;
    if (!tasks->spare && (tasks->used + 1) >> tasks->bits)
        tasks_grow(tasks);
    const TaskIndex index = tasks->spare ? tasks->spare : ++tasks->used;
    Task *task = &tasks->items[index];
    if (tasks->spare)
        tasks->spare = task->newer;
    TaskIndex *bucket = tasks_bucket(tasks, id);
    static const Task blank;
    *task = blank;
    task->id = id;
    task->same_bucket = *bucket;
    *bucket = index;
    return task;
}

/* The task must be in no list. */
static inline void tasks_remove(Tasks *tasks, Task *task) {
    const TaskIndex index = (TaskIndex)(task - tasks->items);
    TaskIndex *link = tasks_bucket(tasks, task->id);
    while (*link != index)
        link = &tasks->items[*link].same_bucket;
    *link = task->same_bucket;
    task->newer = tasks->spare;
    tasks->spare = index;
}

static inline void list_append(Tasks *tasks, TaskList *list, Task *task) {
    const TaskIndex index = (TaskIndex)(task - tasks->items);
    task->older = list->newest;
    task->newer = 0;
    *(list->newest ? &tasks->items[list->newest].newer : &list->oldest) = index;
    list->newest = index;
    list->count++;
}

static inline void list_remove(Tasks *tasks, TaskList *list, const Task *task) {
    *(task->older ? &tasks->items[task->older].newer : &list->oldest) = task->newer;
    *(task->newer ? &tasks->items[task->newer].older : &list->newest) = task->older;
    list->count--;
}

#endif
