/* The tasks that the fold knows of. Each can be found by its id, and stays where it is in memory.
 */
#ifndef MODEL_TASKS_H
#define MODEL_TASKS_H

#include "probe/channel.h"

#include <string.h>

typedef struct {
    uint64_t size; /* 0 if unknown */
    int64_t values[LABEL_VALUES];
    TextId format;
} Label;

typedef enum {
    AT_INBOX,
    AT_SHARED_QUEUE,
    AT_DEQUE,
    AT_STACK,    /* taken, running, or in a join */
    AT_FINISHED, /* and not yet joined */
    AT_COUNT
} Location;

typedef struct Task Task;

struct Task {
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
    /* In its list. A finished task is in none. */
    Task *older, *newer;
    Task *same_bucket;
};

typedef struct {
    Task *oldest, *newest;
    uint32_t count;
} TaskList;

enum { MOST_BLOCKS = 32 };

typedef struct {
    Task **buckets; /* as many as there is room for tasks */
    unsigned bits;  /* of that number */
    size_t count;
    Task *spare;
    Task *fresh, *fresh_end; /* never used yet */
    Task *blocks[MOST_BLOCKS];
} Tasks;

void tasks_init(Tasks *tasks);
void tasks_free(Tasks *tasks);

/* Makes one more task spare. */
void tasks_grow(Tasks *tasks);

/* Those that are finished, in order of id, and then NULL. The caller frees the array. */
const Task **tasks_finished(const Tasks *tasks);

/* Tasks that one thread makes close together stay close, so a large table misses the cache seldom.
 */
static inline Task **tasks_bucket(const Tasks *tasks, TaskId id) {
    const uint64_t near = mark_count(id) % 256;
    const uint64_t far =
        (id - near * MAX_RINGS) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - tasks->bits);
    return &tasks->buckets[far ^ near];
}

static inline Task *tasks_find(const Tasks *tasks, TaskId id) {
    Task *task = *tasks_bucket(tasks, id);
    while (task && task->id != id)
        task = task->same_bucket;
    return task;
}

/* A blank task with this id, in no list. NULL if the id is 0 or in use. */
ALWAYS_INLINE Task *tasks_add(Tasks *tasks, TaskId id) {
    if (!tasks->spare)
        tasks_grow(tasks);
    Task **bucket = tasks_bucket(tasks, id);
    if (!id || (*bucket && tasks_find(tasks, id)))
        return NULL;
    Task *task = tasks->spare;
    tasks->spare = task->same_bucket;
    tasks->count++;
    static const Task blank;
    memcpy(task, &blank, offsetof(Task, older));
    task->id = id;
    task->same_bucket = *bucket;
    return *bucket = task;
}

/* The task must be in no list. */
static inline void tasks_remove(Tasks *tasks, Task *task) {
    Task **link = tasks_bucket(tasks, task->id);
    while (*link != task)
        link = &(*link)->same_bucket;
    *link = task->same_bucket;
    task->same_bucket = tasks->spare;
    tasks->spare = task;
    tasks->count--;
}

static inline void list_append(TaskList *list, Task *task) {
    task->older = list->newest;
    task->newer = NULL;
    *(list->newest ? &list->newest->newer : &list->oldest) = task;
    list->newest = task;
    list->count++;
}

static inline void list_remove(TaskList *list, const Task *task) {
    *(task->older ? &task->older->newer : &list->oldest) = task->newer;
    *(task->newer ? &task->newer->older : &list->newest) = task->older;
    list->count--;
}

#endif
