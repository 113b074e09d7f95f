/* The tasks that the fold knows of, in a hash table by id. A task never moves in memory. */
#pragma once

#include "base/random.h"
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

/* For the span: the lengths of the longest chains of work that lead to two points. */
typedef struct {
    uint64_t own;      /* to where the task is now */
    uint64_t children; /* to the end of any child that is done, and that no join need name */
} TaskPaths;

/* A piece is a stolen task with all its descendants that were not stolen again. A lineage is the
 * same for large steals only, and has a colour on screen. Both are 0 for the original work. */
typedef struct {
    uint64_t own_size; /* its size less that of its forks so far */
    uint64_t work;     /* its own time so far */
    uint32_t piece, lineage;
} TaskSummary;

typedef struct Task Task;

struct Task {
    TaskId id;
    TaskId parent;  /* only if it is not FORK_JOINED */
    TaskId awaited; /* what it is joining, or 0 */
    Label label;
    TaskPaths paths;
    TaskSummary summary;
    uint64_t result;
    uint32_t number;      /* from 1, in the order that tasks were made */
    TextId message;       /* of its failure */
    int16_t worker;       /* whose deque or stack it is or was last in */
    uint8_t forks, joins; /* so far; past 255 they keep only whether they are odd */
    uint8_t location, ending, fork_kind;
    bool begun, stolen, cancelled;
    bool uncounted;    /* it is implicit or a helper, or has begun before */
    bool detached;     /* it may never be joined, and no join has named it yet */
    bool joined_early; /* the end of its join was seen before its own */
    /* Snapshots leave out the links. A finished task is in no list. */
    Task *older, *newer;
    Task *same_bucket;
};

enum { MOST_BLOCKS = 32 };

typedef struct {
    Task **buckets; /* as many as there is room for tasks */
    unsigned bits;  /* of that number */
    size_t count;
    Task *spare;             /* a list of unused tasks, through `same_bucket` */
    Task *fresh, *fresh_end; /* never used yet */
    Task *blocks[MOST_BLOCKS];
} Tasks;

void tasks_init(Tasks *tasks);
void tasks_free(Tasks *tasks);

/* Makes one more task spare. */
void tasks_grow(Tasks *tasks);

/* Those that are finished, in order of id, and then NULL. The caller frees the array. */
const Task **tasks_finished(const Tasks *tasks);

/* Tasks that a thread makes one after another get nearby buckets, which spares the cache. */
static inline Task **tasks_bucket(const Tasks *tasks, TaskId id) {
    const uint64_t near = mark_count(id) % 256;
    const uint64_t far = hash_bits(id & ~(Mark)(255 * MAX_RINGS), tasks->bits);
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
