/* The part of the fold that knows where each task is: waiting in a queue, or on a worker's stack.
 * Each such place is a list of tasks, from the oldest to the newest. */
#pragma once

#include "model/tasks.h"

typedef struct {
    Task *oldest, *newest;
    uint32_t count;
} TaskList;

typedef struct {
    TaskList lists[AT_DEQUE]; /* the queues that belong to no worker */
    uint64_t queued;          /* how many tasks are in those, and in all the deques */
} Places;

/* Adds a task at the newest end of a list, which is at `location`. */
static inline void places_add(Places *places, TaskList *list, Task *task, Location location,
                              int16_t worker) {
    task->older = list->newest;
    task->newer = NULL;
    *(list->newest ? &list->newest->newer : &list->oldest) = task;
    list->newest = task;
    list->count++;
    task->location = (uint8_t)location;
    task->worker = worker;
    places->queued += location != AT_STACK;
}

static inline void list_remove(TaskList *list, const Task *task) {
    *(task->older ? &task->older->newer : &list->oldest) = task->newer;
    *(task->newer ? &task->newer->older : &list->newest) = task->older;
    list->count--;
}

static inline void places_dequeue(Places *places, TaskList *queue, const Task *task) {
    list_remove(queue, task);
    places->queued--;
}

/* Moves the newest task of a deque to just after `task`, whose hole it is about to fill. A task at
 * either end leaves no hole. */
static inline void list_fill_behind(TaskList *deque, Task *task) {
    Task *moved = deque->newest;
    if (!task->older || !task->newer || task->newer == moved)
        return;
    list_remove(deque, moved);
    moved->older = task;
    moved->newer = task->newer;
    task->newer = task->newer->older = moved;
    deque->count++;
}
