#include "model/state.h"

#include "model/accounts.h"
#include "probe/gate.h"

#include <string.h>

enum { LARGE_SHARE = 10 }; /* stealing over a tenth of all the work starts a lineage */

void state_init(State *state, unsigned workers, Clock clock) {
    memset(&state->facts, 0, sizeof state->facts); /* padding too: it goes into files */
    state->facts.workers = workers;
    state->facts.paced = clock == CLOCK_PACED;
    memset(state->lists, 0, sizeof state->lists);
    memset(state->workers, 0, workers * sizeof *state->workers);
    tasks_init(&state->tasks);
}

void state_free(State *state) {
    tasks_free(&state->tasks);
}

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
    list_append(&state->tasks, list_of(state, task), task);
}

static inline void place(State *state, Task *task, Location location, int16_t worker) {
    task->location = (uint8_t)location;
    task->worker = worker;
    list_append(&state->tasks, list_of(state, task), task);
}

static inline void lift(State *state, const Task *task) {
    list_remove(&state->tasks, list_of(state, task), task);
}

/* ---- One function for each kind of event. False means that it cannot have happened ---- */

static inline uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline void count_up(uint8_t *count) {
    *count = (uint8_t)(*count == UINT8_MAX ? UINT8_MAX - 1 : *count + 1);
}

/* The task that the event's thread is running. One that runs none may still submit, and wait. */
static inline Task *runner_of(State *state, const Event *event) {
    return event->worker == OUTSIDE ? NULL : state_running(state, (unsigned)event->worker);
}

static void tie(State *state, Task *task, const Task *parent, Bond bond) {
    task->bond = (uint8_t)bond;
    task->detached = true;
    task->uncounted = bond == BOND_IMPLICIT;
    task->parent = parent && bond != BOND_IMPLICIT ? parent->id : 0;
    task->path = bond == BOND_IMPLICIT ? state->facts.span : task->path;
    state->facts.foreign = true;
    state->facts.span_unknown |= bond == BOND_UNSEEN;
}

/* A loose task is forgotten when it ends, so its path goes to its parent then. */
static void untie(State *state, Task *task) {
    Task *parent = tasks_find(&state->tasks, task->parent);
    task->path = later(task->path, task->children_path);
    if (parent && task->bond == BOND_CALL)
        parent->path = later(parent->path, task->path);
    else if (parent)
        parent->children_path = later(parent->children_path, task->path);
    state->facts.orphans |= task->parent && !parent;
}

static inline Task *introduce(State *state, const Event *event) {
    Task *task = tasks_add(&state->tasks, event->task);
    if (!task)
        return NULL;
    task->label.size = task->own_size = event->value;
    task->label.format = event->text;
    state->facts.queued++;
    memcpy(task->label.values, event->values, sizeof event->values);
    if (event->value - 1 < state->facts.smallest_size - 1) /* 0, for unknown, wraps to the top */
        state->facts.smallest_size = event->value;

    Task *parent = runner_of(state, event);
    if (parent) {
        task->lineage = parent->lineage;
        task->piece = parent->piece;
        task->path = parent->path;
        count_up(&parent->forks);
        parent->own_size -= event->value < parent->own_size ? event->value : parent->own_size;
    } else {
        task->detached = true;
        state->facts.total_size += event->value;
    }
    if (event->bond != BOND_JOINED)
        tie(state, task, parent, (Bond)event->bond);
    return task;
}

static bool fold_submit(State *state, const Event *event) {
    Task *task = introduce(state, event);
    if (task)
        place(state, task, AT_INBOX, event->worker);
    return task;
}

/* A job on its way from the inbox, or a running task that pauses and may go on elsewhere. */
static Task *requeue(State *state, const Event *event) {
    Task *task = tasks_find(&state->tasks, event->task);
    const bool pauses = task && task->bond != BOND_JOINED && task == runner_of(state, event);
    if (!task || (task->location != AT_INBOX && !pauses))
        return NULL;
    lift(state, task);
    state->facts.queued += pauses;
    task->uncounted |= pauses;
    task->begun = false;
    task->awaited = 0;
    return task;
}

static inline bool fold_push(State *state, const Event *event) {
    const bool shared = event->detail == PLACE_SHARED;
    if (event->worker == OUTSIDE && !shared)
        return false;
    Task *task = introduce(state, event);
    if (!task && !(task = requeue(state, event)))
        return false;
    place(state, task, shared ? AT_SHARED_QUEUE : AT_DEQUE, event->worker);
    state->facts.one_queue |= shared;
    if (state->lists[AT_SHARED_QUEUE].count > state->facts.peak_shared)
        state->facts.peak_shared = state->lists[AT_SHARED_QUEUE].count;
    if (task->label.size > state->facts.largest_pushed)
        state->facts.largest_pushed = task->label.size;
    if (event->worker == OUTSIDE) {
        state->facts.outside_pushes++;
        return true;
    }
    WorkerState *worker = &state->workers[event->worker];
    worker->facts.counts.pushes++;
    worker->facts.owed += state->facts.paced ? COST_PUSH : 0;
    if (worker->deque.count > worker->facts.peak_depth)
        worker->facts.peak_depth = worker->deque.count;
    return true;
}

/* Moves a task from any place in a queue to the top of the event's worker's stack. */
static inline Task *take(State *state, const Event *event, Location from, int16_t owner) {
    Task *task = tasks_find(&state->tasks, event->task);
    if (!task || task->location != from || (from == AT_DEQUE && task->worker != owner))
        return NULL;
    lift(state, task);
    place(state, task, AT_STACK, event->worker);
    state->facts.queued--;
    return task;
}

/* Moves the newest task of a deque to just after `task`, unless that is at an end. */
static void fill_behind(State *state, TaskList *deque, Task *task) {
    Tasks *tasks = &state->tasks;
    const TaskIndex moved = deque->newest;
    if (!task->older || !task->newer || task->newer == moved)
        return;
    Task *newest = tasks_at(tasks, moved);
    list_remove(tasks, deque, newest);
    newest->older = (TaskIndex)(task - tasks->items);
    newest->newer = task->newer;
    task->newer = tasks->items[task->newer].older = moved;
    deque->count++;
}

static inline bool fold_pop(State *state, WorkerState *worker, const Event *event) {
    Task *hole = event->detail == PLACE_REFILLED ? tasks_find(&state->tasks, event->task) : NULL;
    if (hole && hole->location == AT_DEQUE && hole->worker == event->worker)
        fill_behind(state, &worker->deque, hole);
    if (!take(state, event, event->detail == PLACE_SHARED ? AT_SHARED_QUEUE : AT_DEQUE,
              event->worker))
        return false;
    worker->facts.counts.pops++;
    worker->facts.owed += state->facts.paced ? COST_POP : 0;
    return true;
}

static bool fold_steal(State *state, WorkerState *thief, const Event *event) {
    Task *task =
        event->victim == event->worker ? NULL : take(state, event, AT_DEQUE, event->victim);
    if (!task)
        return false;
    Facts *facts = &state->facts;
    task->stolen = true;
    if (!task->lineage || task->label.size > facts->total_size / LARGE_SHARE)
        task->lineage = ++facts->lineages;
    thief->facts.counts.steals++;
    state->workers[event->victim].facts.robbed++;
    facts->last_steal = (Steal){facts->position + 1, event->time, task->id,      task->label,
                                task->lineage,       task->piece, event->worker, event->victim};
    task->piece = ++facts->pieces;
    mark_steal(state);
    return true;
}

/* The task that a worker has just taken: off a queue, or silently out of the inbox. */
static inline Task *in_hand(State *state, const Event *event) {
    Task *task = state_running(state, (unsigned)event->worker);
    if (!task || task->id != event->task)
        task = take(state, event, AT_INBOX, 0);
    return task && !task->begun ? task : NULL;
}

static inline bool fold_begin(State *state, WorkerState *worker, const Event *event) {
    Task *task = in_hand(state, event);
    if (!task)
        return false;
    task->begun = true;
    worker->facts.counts.tasks += !task->uncounted;
    return true;
}

static inline void finish(State *state, Task *task, const Event *event, Ending ending) {
    state->facts.done_size += task->own_size;
    state->facts.elapsed = event->time;
    task->ending = (uint8_t)ending;
    task->result = event->value;
    task->message = event->text;
    lift(state, task);
    if (task->bond != BOND_JOINED)
        untie(state, task);
    if (task->collected || (task->detached && ending != END_FAILED)) /* these must not pile up */
        tasks_remove(&state->tasks, task);
    else
        place(state, task, AT_FINISHED, event->worker);
}

static inline bool fold_end(State *state, const Event *event) {
    Task *task = state_running(state, (unsigned)event->worker);
    if (!task || task->id != event->task || !task->begun)
        return false;
    state->workers[event->worker].facts.ended_leaf = !task->forks;
    finish(state, task, event, event->detail);
    return true;
}

static bool fold_cancel(State *state, const Event *event) {
    if (event->detail == CANCEL_ASKED) {
        Task *task = tasks_find(&state->tasks, event->task);
        if (task)
            task->cancelled = true;
        return true;
    }
    Task *task = event->worker == OUTSIDE ? NULL : in_hand(state, event);
    if (task)
        finish(state, task, event, event->detail == CANCEL_DROPPED ? END_CANCELLED : END_PLAIN);
    return task;
}

static inline bool fold_join(State *state, const Event *event) {
    Task *joiner = runner_of(state, event);
    if (joiner && (!joiner->begun || joiner->awaited))
        return false;
    Task *task = !joiner || state->facts.foreign ? tasks_find(&state->tasks, event->task) : NULL;
    if (task && task != joiner)
        task->detached = false;
    if (joiner) {
        joiner->awaited = event->task;
        count_up(&joiner->joins);
    }
    return true;
}

static inline bool fold_joined(State *state, const Event *event) {
    Task *joiner = runner_of(state, event);
    if (joiner && joiner->awaited != event->task)
        return false;
    state->facts.span_unknown |= event->detail == JOINED_GROUP && state->facts.orphans;

    /* A job may be forgotten already, and a deadlock can end a join before its task. */
    Task *task = tasks_find(&state->tasks, event->task);
    const bool finished = task && task->location == AT_FINISHED;
    const bool early = task && !finished && task != joiner && task->bond != BOND_JOINED;
    if (joiner) {
        joiner->awaited = 0;
        joiner->path = later(joiner->path, finished || early ? task->path : joiner->children_path);
    }
    if (early)
        task->collected = true;
    if (finished) {
        lift(state, task);
        tasks_remove(&state->tasks, task);
    }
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

static inline bool fold_event(State *state, const Event *event) {
    enum {
        FROM_ANY_THREAD = 1 << EVENT_SUBMIT | 1 << EVENT_PUSH | 1 << EVENT_JOIN |
                          1 << EVENT_JOINED | 1 << EVENT_CANCEL | 1 << EVENT_STALL
    };
    if (event->worker == OUTSIDE && !(FROM_ANY_THREAD >> event->kind & 1))
        return false;
    WorkerState *worker = &state->workers[event->worker == OUTSIDE ? 0 : event->worker];
    switch ((EventKind)event->kind) {
    case EVENT_SUBMIT:
        return fold_submit(state, event);
    case EVENT_PUSH:
        return fold_push(state, event);
    case EVENT_POP:
        return fold_pop(state, worker, event);
    case EVENT_STEAL:
        return fold_steal(state, worker, event);
    case EVENT_MISS:
        meet_worker(state, event->victim);
        worker->facts.counts.misses++;
        return true;
    case EVENT_BEGIN:
        return fold_begin(state, worker, event);
    case EVENT_END:
        return fold_end(state, event);
    case EVENT_JOIN:
        return fold_join(state, event);
    case EVENT_JOINED:
        return fold_joined(state, event);
    case EVENT_SLEEP:
    case EVENT_WAKE:
        worker->facts.awake = event->kind == EVENT_WAKE;
        return true;
    case EVENT_CANCEL:
        return fold_cancel(state, event);
    case EVENT_DEADLOCK:
        fold_deadlock(state, event);
        return true;
    case EVENT_ACCESS:
        meet_worker(state, event->victim);
        return true;
    case EVENT_STALL:
        return true;
    case EVENT_KINDS:
        break;
    }
    return false;
}

size_t state_fold(State *state, const Event *events, size_t count) {
    Facts *facts = &state->facts;
    for (size_t i = 0; i < count; i++) {
        const Event *event = &events[i];
        if (event->worker >= (int)facts->workers)
            meet_worker(state, event->worker);
        if (event->time >> facts->sample_shift >= facts->samples)
            sample_depths(state, event->time);
        if (event->time < facts->time)
            return i;
        facts->queue_time += facts->queued ? event->time - facts->time : 0;
        facts->time = event->time;
        if (event->worker != OUTSIDE) {
            pass_time(state, event);
            state->workers[event->worker].facts.last_kind = event->kind;
        }
        if (!fold_event(state, event))
            return i;
        facts->position++;
    }
    return count;
}

uint32_t state_peak_depth(const State *state) {
    uint32_t peak = 0;
    for (unsigned w = 0; w < state->facts.workers; w++) {
        if (state->workers[w].facts.peak_depth > peak)
            peak = state->workers[w].facts.peak_depth;
    }
    return peak;
}

bool state_is_stuck(const State *state) {
    for (unsigned w = 0; w < state->facts.workers; w++) {
        if (state->workers[w].facts.stuck.is_stuck)
            return true;
    }
    return false;
}

Counts state_counts(const State *state) {
    Counts sum = {.pushes = state->facts.outside_pushes};
    for (unsigned w = 0; w < state->facts.workers; w++) {
        const Counts *counts = &state->workers[w].facts.counts;
        sum.tasks += counts->tasks;
        sum.pushes += counts->pushes;
        sum.pops += counts->pops;
        sum.steals += counts->steals;
        sum.misses += counts->misses;
    }
    return sum;
}

Activity state_activity(const State *state, unsigned worker) {
    const Task *task = state_running(state, worker);
    const bool awake = state->workers[worker].facts.awake;
    if (!task)
        return awake ? WORKER_SEARCHING : WORKER_ASLEEP;
    if (!task->awaited)
        return WORKER_BUSY;
    return awake ? WORKER_JOINING : WORKER_BLOCKED;
}
