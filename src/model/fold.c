/* What each kind of event does to the state. */
#include "model/state.h"

#include "model/accounts.h"
#include "probe/gate.h"

#include <string.h>

enum { LARGE_SHARE = 10 }; /* stealing over a tenth of all the work starts a lineage */

static void meet_worker(State *state, int worker) {
    while ((int)state->facts.workers <= worker)
        memset(&state->workers[state->facts.workers++], 0, sizeof(WorkerState));
}

static TaskList *list_of(State *state, const Task *task) {
    switch (task->location) {
    case AT_DEQUE:
        return &state->workers[task->worker].deque;
    case AT_STACK:
        return &state->workers[task->worker].stack;
    default:
        return &state->lists[task->location];
    }
}

void state_place(State *state, Task *task) {
    if (task->location != AT_FINISHED)
        list_append(list_of(state, task), task);
}

static inline void place(TaskList *list, Task *task, Location location, const Event *event) {
    list_append(list, task);
    task->location = (uint8_t)location;
    task->worker = event->worker;
}

/* ---- One function for each kind of event. False means that it cannot have happened ---- */

static inline uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* The task with this id, which is most often the `likely` one. */
static inline Task *find_near(const State *state, Task *likely, TaskId id) {
    return likely && likely->id == id ? likely : tasks_find(&state->tasks, id);
}

static inline void count_up(uint8_t *count) {
    *count = (uint8_t)(*count == UINT8_MAX ? UINT8_MAX - 1 : *count + 1);
}

/* A helper is found out only when it makes a task, after it has been counted. */
static void relay(State *state, Task *task, Task *helper) {
    state->workers[helper->worker].facts.counts.tasks -= helper->begun && !helper->uncounted;
    helper->uncounted = true;
    task->parent = helper->parent;
    task->label.format = helper->label.format;
}

static inline void tie(State *state, Task *task, Task *parent, Bond bond) {
    task->bond = (uint8_t)bond;
    task->detached = true;
    task->uncounted = bond == BOND_IMPLICIT;
    task->parent = parent && bond != BOND_IMPLICIT ? parent->id : 0;
    task->path = bond == BOND_IMPLICIT ? state->facts.span : task->path;
    state->facts.foreign = true;
    state->facts.span_unknown |= bond == BOND_UNSEEN;
    if (bond == BOND_RELAYED && parent)
        relay(state, task, parent);
}

/* A loose task is forgotten when it ends, so its path goes to its parent then. */
static inline void untie(State *state, const WorkerState *worker, Task *task) {
    Task *parent = find_near(state, worker->stack.newest, task->parent);
    task->path = later(task->path, task->children_path);
    if (parent && task->bond == BOND_CALL)
        parent->path = later(parent->path, task->path);
    else if (parent)
        parent->children_path = later(parent->children_path, task->path);
    else if (task->bond == BOND_CALL)
        state->facts.outside_path = later(state->facts.outside_path, task->path);
    state->facts.orphans |= task->parent && !parent;
}

ALWAYS_INLINE Task *introduce(State *state, Task *parent, const Event *event) {
    Task *task = tasks_add(&state->tasks, event->task);
    if (!task)
        return NULL;
    const uint64_t size = event->value;
    task->label.size = task->own_size = size;
    task->label.format = event->text;
    memcpy(task->label.values, event->values, sizeof event->values);
    state->facts.queued++;
    if (size - 1 < state->facts.smallest_size - 1) /* 0, for unknown, wraps to the top */
        state->facts.smallest_size = size;

    if (parent) {
        task->lineage = parent->lineage;
        task->piece = parent->piece;
        task->path = parent->path;
        parent->own_size -= size < parent->own_size ? size : parent->own_size;
        count_up(&parent->forks);
    } else {
        task->detached = true;
        task->path = state->facts.outside_path;
        state->facts.total_size += size;
    }
    if (event->bond != BOND_JOINED)
        tie(state, task, parent, (Bond)event->bond);
    return task;
}

/* A job on its way from the inbox, or a running task that pauses and may go on elsewhere. */
static Task *requeue(State *state, const WorkerState *worker, const Event *event) {
    Task *task = tasks_find(&state->tasks, event->task);
    const bool pauses = task && task->bond != BOND_JOINED && task == worker->stack.newest;
    if (!task || (task->location != AT_INBOX && !pauses))
        return NULL;
    list_remove(list_of(state, task), task);
    state->facts.queued += pauses;
    task->uncounted |= pauses;
    task->begun = false;
    task->awaited = 0;
    return task;
}

ALWAYS_INLINE bool fold_submit(State *state, WorkerState *worker, const Event *event) {
    Task *task = introduce(state, worker->stack.newest, event);
    if (!task && worker->stack.newest && worker->stack.newest->id == event->task)
        task = requeue(state, worker, event);
    if (task)
        place(&state->lists[AT_INBOX], task, AT_INBOX, event);
    return task;
}

static void push_shared(State *state, Task *task, const Event *event) {
    TaskList *queue = &state->lists[AT_SHARED_QUEUE];
    place(queue, task, AT_SHARED_QUEUE, event);
    state->facts.one_queue = true;
    if (queue->count > state->facts.peak_shared)
        state->facts.peak_shared = queue->count;
}

ALWAYS_INLINE bool fold_push(State *state, WorkerState *worker, const Event *event) {
    Task *task = introduce(state, worker->stack.newest, event);
    if (!task && !(task = requeue(state, worker, event)))
        return false;
    if (event->detail == PLACE_SHARED)
        push_shared(state, task, event);
    else
        place(&worker->deque, task, AT_DEQUE, event);
    if (task->label.size > state->facts.largest_pushed)
        state->facts.largest_pushed = task->label.size;
    if (worker->deque.count > worker->facts.peak_depth)
        worker->facts.peak_depth = worker->deque.count;
    worker->facts.counts.pushes++;
    if (state->facts.paced)
        worker->facts.owed += COST_PUSH;
    return true;
}

/* The task that an event names, if it is anywhere in this queue. */
static inline Task *find_in(State *state, const TaskList *queue, const Event *event) {
    if (queue->newest && queue->newest->id == event->task)
        return queue->newest;
    Task *task = tasks_find(&state->tasks, event->task);
    return task && task->location != AT_FINISHED && list_of(state, task) == queue ? task : NULL;
}

/* Moves a task from a queue to the top of the worker's stack. */
static inline void take(State *state, WorkerState *worker, TaskList *queue, Task *task,
                        const Event *event) {
    list_remove(queue, task);
    place(&worker->stack, task, AT_STACK, event);
    state->facts.queued--;
}

/* Moves the newest task of a deque to just after `task`, unless that is at an end. */
static void fill_behind(TaskList *deque, Task *task) {
    Task *moved = deque->newest;
    if (!task->older || !task->newer || task->newer == moved)
        return;
    list_remove(deque, moved);
    moved->older = task;
    moved->newer = task->newer;
    task->newer = task->newer->older = moved;
    deque->count++;
}

ALWAYS_INLINE bool fold_pop(State *state, WorkerState *worker, const Event *event) {
    TaskList *queue =
        event->detail == PLACE_SHARED ? &state->lists[AT_SHARED_QUEUE] : &worker->deque;
    Task *task = find_in(state, queue, event);
    if (!task)
        return false;
    if (event->detail == PLACE_REFILLED)
        fill_behind(queue, task);
    take(state, worker, queue, task, event);
    worker->facts.counts.pops++;
    if (state->facts.paced)
        worker->facts.owed += COST_POP;
    return true;
}

static bool fold_steal(State *state, WorkerState *thief, const Event *event, uint64_t position) {
    meet_worker(state, event->victim);
    WorkerState *victim = &state->workers[event->victim];
    Task *task = victim == thief ? NULL : find_in(state, &victim->deque, event);
    if (!task)
        return false;
    take(state, thief, &victim->deque, task, event);
    Facts *facts = &state->facts;
    task->stolen = true;
    if (!task->lineage || task->label.size > facts->total_size / LARGE_SHARE)
        task->lineage = ++facts->lineages;
    thief->facts.counts.steals++;
    victim->facts.robbed++;
    facts->position = position;
    facts->last_steal = (Steal){position + 1,  event->time, task->id,      task->label,
                                task->lineage, task->piece, event->worker, event->victim};
    if (state->log && state->log->count < MAX_STEALS)
        state->log->items[state->log->count++] = facts->last_steal;
    task->piece = ++facts->pieces;
    mark_steal(state);
    return true;
}

/* The task that a worker has just taken: off a queue, or silently out of the inbox. */
static inline Task *in_hand(State *state, WorkerState *worker, const Event *event) {
    Task *task = worker->stack.newest;
    if (task && task->id == event->task)
        return task->begun ? NULL : task;
    task = find_in(state, &state->lists[AT_INBOX], event);
    if (task)
        take(state, worker, &state->lists[AT_INBOX], task, event);
    return task;
}

ALWAYS_INLINE bool fold_begin(State *state, WorkerState *worker, const Event *event) {
    Task *task = in_hand(state, worker, event);
    if (!task)
        return false;
    worker->facts.counts.tasks += !task->uncounted;
    task->begun = true;
    return true;
}

/* Of the task on top of the stack. */
ALWAYS_INLINE void finish(State *state, WorkerState *worker, const Event *event, Ending ending) {
    Task *task = worker->stack.newest;
    task->newer = NULL;
    list_remove(&worker->stack, task);
    state->facts.done_size += task->own_size;
    state->facts.elapsed = event->time;
    task->result = event->value;
    task->message = event->text;
    task->ending = (uint8_t)ending;
    task->location = AT_FINISHED;
    if (task->bond != BOND_JOINED)
        untie(state, worker, task);
    if (!task->collected && (!task->detached || ending == END_FAILED))
        return;
    if (!task->parent)
        state->facts.forgotten_path = later(state->facts.forgotten_path, task->path);
    tasks_remove(&state->tasks, task); /* these must not pile up */
}

ALWAYS_INLINE bool fold_end(State *state, WorkerState *worker, const Event *event) {
    const Task *task = worker->stack.newest;
    if (!task || task->id != event->task || !task->begun)
        return false;
    worker->facts.ended_leaf = !task->forks;
    finish(state, worker, event, event->detail);
    return true;
}

/* A task that no worker takes may leave any queue, by any thread. */
static bool fold_discard(State *state, const Event *event) {
    Task *task = tasks_find(&state->tasks, event->task);
    if (!task || task->location == AT_STACK || task->location == AT_FINISHED)
        return false;
    WorkerState nobody = {0};
    take(state, &nobody, list_of(state, task), task, event);
    finish(state, &nobody, event, event->detail == CANCEL_DISCARDED ? END_CANCELLED : END_PLAIN);
    return true;
}

static bool fold_cancel(State *state, WorkerState *worker, const Event *event) {
    if (event->detail == CANCEL_DISCARDED || event->detail == CANCEL_HANDED_OVER)
        return fold_discard(state, event);
    if (event->detail == CANCEL_ASKED) {
        Task *task = tasks_find(&state->tasks, event->task);
        if (task)
            task->cancelled = true;
        return true;
    }
    if (!in_hand(state, worker, event))
        return false;
    finish(state, worker, event, event->detail == CANCEL_DROPPED ? END_CANCELLED : END_PLAIN);
    return true;
}

/* A thread that runs no task may wait for one too. */
ALWAYS_INLINE bool fold_join(State *state, const WorkerState *worker, const Event *event) {
    Task *joiner = worker->stack.newest;
    if (joiner && (!joiner->begun || joiner->awaited))
        return false;
    Task *task = !joiner || state->facts.foreign ? find_near(state, joiner, event->task) : NULL;
    if (task && task != joiner)
        task->detached = false;
    if (joiner) {
        joiner->awaited = event->task;
        count_up(&joiner->joins);
    }
    return true;
}

ALWAYS_INLINE bool fold_joined(State *state, const WorkerState *worker, const Event *event) {
    Task *joiner = worker->stack.newest;
    if (joiner && joiner->awaited != event->task)
        return false;
    if (event->detail == JOINED_GROUP)
        state->facts.span_unknown |= state->facts.orphans;

    /* A job may be forgotten already, and a deadlock can end a join before its task. */
    Task *task = find_near(state, joiner, event->task);
    const bool finished = task && task->location == AT_FINISHED;
    const bool early = task && !finished && task != joiner && task->bond != BOND_JOINED;
    if (joiner) {
        joiner->awaited = 0;
        joiner->path = later(joiner->path, finished || early ? task->path : joiner->children_path);
    } else {
        state->facts.outside_path =
            later(state->facts.outside_path, task ? task->path : state->facts.forgotten_path);
    }
    if (finished)
        tasks_remove(&state->tasks, task);
    else if (early)
        task->collected = true;
    return true;
}

static void fold_deadlock(State *state, const Event *event) {
    state->facts.elapsed = event->time;
    for (unsigned w = 0; w < state->facts.workers; w++) {
        const Task *runner = state_running(state, w);
        const Task *awaited = runner ? tasks_find(&state->tasks, runner->awaited) : NULL;
        Stuck *stuck = &state->workers[w].facts.stuck;
        stuck->is_stuck = awaited;
        if (!awaited)
            continue;
        stuck->runner = runner->label;
        stuck->awaited = awaited->label;
        stuck->taker = (int16_t)(awaited->location == AT_STACK ? awaited->worker : OUTSIDE);
    }
}

/* The state's position is that of `first`. */
ALWAYS_INLINE bool fold_event(State *state, WorkerState *worker, const Event *event,
                              const Event *first) {
    switch ((EventKind)event->kind) {
    case EVENT_SUBMIT:
        return fold_submit(state, worker, event);
    case EVENT_PUSH:
        return fold_push(state, worker, event);
    case EVENT_POP:
        return fold_pop(state, worker, event);
    case EVENT_STEAL:
        return fold_steal(state, worker, event, state->facts.position + (uint64_t)(event - first));
    case EVENT_MISS:
        worker->facts.counts.misses++;
        /* fall through */
    case EVENT_ACCESS:
        meet_worker(state, event->victim);
        return true;
    case EVENT_BEGIN:
        return fold_begin(state, worker, event);
    case EVENT_END:
        return fold_end(state, worker, event);
    case EVENT_JOIN:
        return fold_join(state, worker, event);
    case EVENT_JOINED:
        return fold_joined(state, worker, event);
    case EVENT_SLEEP:
    case EVENT_WAKE:
        worker->facts.awake = event->kind == EVENT_WAKE;
        return true;
    case EVENT_CANCEL:
        return fold_cancel(state, worker, event);
    case EVENT_DEADLOCK:
        fold_deadlock(state, event);
        return true;
    case EVENT_STALL:
        return true;
    case EVENT_KINDS:
        break;
    }
    return false;
}

/* A thread outside the pool is as a worker that never has a task. */
static bool fold_outside(State *state, const Event *event) {
    WorkerState nobody = {0};
    const EventKind kind = event->kind;
    const bool possible = kind == EVENT_SUBMIT || kind == EVENT_JOIN || kind == EVENT_JOINED ||
                          kind == EVENT_STALL ||
                          (kind == EVENT_PUSH && event->detail == PLACE_SHARED) ||
                          (kind == EVENT_CANCEL && event->detail != CANCEL_DROPPED &&
                           event->detail != CANCEL_TAKEN_BACK);
    if (!possible || !fold_event(state, &nobody, event, event))
        return false;
    state->facts.outside_pushes += kind == EVENT_PUSH;
    return true;
}

/* Folds the events that one worker makes at one time, and returns where they end. */
static __attribute__((noinline)) const Event *fold_burst(State *state, WorkerState *worker,
                                                         const Event *first, const Event *end) {
    const uint64_t position = state->facts.position;
    const uint64_t time = first->time;
    const int16_t who = first->worker;
    const uint64_t passed = pass_time(state, worker, first);
    uint8_t last_kind = worker->facts.last_kind;
    const Event *event = first;
    do {
        if (!fold_event(state, worker, event, first))
            break;
        if (last_kind == EVENT_PUSH && event->kind == EVENT_JOIN)
            state->facts.hasty_joins += event > first || passed < HASTY_NS;
        last_kind = event->kind;
    } while (++event < end && event->time == time && event->worker == who);
    worker->facts.last_kind = last_kind;
    state->facts.position = position + (uint64_t)(event - first);
    return event;
}

size_t state_fold(State *state, const Event *events, size_t count) {
    Facts *facts = &state->facts;
    const Event *const end = events + count;
    const Event *event = events;
    for (const Event *last = NULL; event < end && event != last && event->time >= facts->time;) {
        last = event;
        meet_worker(state, event->worker);
        if (event->time >> facts->sample_shift >= facts->samples)
            sample_depths(state, event->time);
        facts->queue_time += facts->queued ? event->time - facts->time : 0;
        facts->time = event->time;
        if (event->worker != OUTSIDE) {
            event = fold_burst(state, &state->workers[event->worker], event, end);
        } else if (fold_outside(state, event)) {
            facts->position++;
            event++;
        }
    }
    return (size_t)(event - events);
}
