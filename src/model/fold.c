/* What each kind of event does to the state. A fold_ function checks that its event can have
 * happened, returning false if not, and tells the parts: places, times, span and summaries. */
#include "model/state.h"

#include "probe/gate.h"

#include <string.h>

/* EVENT_TABLE calls every fold_ function with the same arguments, needed or not. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static void meet_worker(State *state, int worker) {
    while ((int)state->facts.workers <= worker)
        memset(&state->workers[state->facts.workers++], 0, sizeof(WorkerState));
}

/* The position is brought up to date only when it is needed, and not at every event. */
static inline void count_up_to(State *state, const Event *event) {
    state->facts.position += (uint64_t)(event - state->burst);
    state->burst = event;
}

/* The task with this id, which is most often the `likely` one. */
static inline Task *find_near(const State *state, Task *likely, TaskId id) {
    return likely && likely->id == id ? likely : tasks_find(&state->tasks, id);
}

/* Past 255, a count keeps only whether it is odd. */
static inline void count_up(uint8_t *count) {
    *count = (uint8_t)(*count == UINT8_MAX ? UINT8_MAX - 1 : *count + 1);
}

/* ---- Making tasks ---- */

/* libomp splits a taskloop with helper tasks of its own. A helper is found out only when it forks,
 * so its count is taken back, and its fork becomes one of the task that has the loop. */
static void bypass_helper(State *state, Task *helper, Task *task) {
    state->workers[helper->worker].facts.counts.tasks -= helper->begun && !helper->uncounted;
    helper->uncounted = true;
    task->fork_kind = FORK_ASYNC;
    task->parent = helper->parent;
    task->label.format = helper->label.format;
}

static inline void fork_foreign(State *state, Task *maker, Task *task, ForkKind kind) {
    state->facts.foreign = true;
    task->fork_kind = (uint8_t)kind;
    task->detached = true;
    task->uncounted = kind == FORK_IMPLICIT;
    task->parent = maker && kind != FORK_IMPLICIT ? maker->id : 0;
    span_foreign_fork(&state->facts.span, task);
    if (kind == FORK_BY_HELPER && maker)
        bypass_helper(state, maker, task);
}

/* A new task, in no list yet. NULL if its id is in use. */
ALWAYS_INLINE Task *make_task(State *state, Task *maker, const Event *event) {
    Task *task = tasks_add(&state->tasks, event->task);
    if (!task)
        return NULL;
    task->number = ++state->facts.tasks_made;
    task->label.size = event->value;
    task->label.format = event->text;
    memcpy(task->label.values, event->values, sizeof event->values);
    summary_fork(&state->facts.summary, maker, task);
    span_fork(&state->facts.span, maker, task);
    if (maker)
        count_up(&maker->forks);
    else
        task->detached = true;
    if (event->fork_kind != FORK_JOINED)
        fork_foreign(state, maker, task, (ForkKind)event->fork_kind);
    return task;
}

/* Takes a known task out of its list, to be queued again: a job on its way from the inbox to a
 * deque, or a running task that pauses and may go on elsewhere. */
static Task *requeue(State *state, WorkerState *worker, const Event *event) {
    Task *task = tasks_find(&state->tasks, event->task);
    if (task && task == worker->stack.newest && task->fork_kind != FORK_JOINED) {
        list_remove(&worker->stack, task);
        task->uncounted = true;
        task->begun = false;
        task->awaited = 0;
        return task;
    }
    if (!task || task->location != AT_INBOX || event->kind != EVENT_PUSH)
        return NULL;
    places_dequeue(&state->places, &state->places.lists[AT_INBOX], task);
    return task;
}

ALWAYS_INLINE Task *enqueue(State *state, WorkerState *worker, const Event *event, TaskList *queue,
                            Location location) {
    Task *task = make_task(state, worker->stack.newest, event);
    if (task || (task = requeue(state, worker, event)))
        places_add(&state->places, queue, task, location, event->worker);
    return task;
}

ALWAYS_INLINE bool fold_submit(State *state, WorkerState *worker, const Event *event) {
    return enqueue(state, worker, event, &state->places.lists[AT_INBOX], AT_INBOX);
}

ALWAYS_INLINE bool push_to(State *state, WorkerState *worker, const Event *event, TaskList *queue,
                           Location location) {
    const Task *task = enqueue(state, worker, event, queue, location);
    if (!task)
        return false;
    summary_push(&state->facts.summary, &worker->facts.summary, task, queue->count, event->time);
    worker->facts.counts.pushes++;
    times_charge(&state->facts.times, &worker->facts.times, COST_PUSH);
    return true;
}

ALWAYS_INLINE bool fold_push(State *state, WorkerState *worker, const Event *event) {
    if (event->detail == PLACE_SHARED)
        return push_to(state, worker, event, &state->places.lists[AT_SHARED_QUEUE],
                       AT_SHARED_QUEUE);
    return push_to(state, worker, event, &worker->deque, AT_DEQUE);
}

/* ---- Taking them ---- */

/* Moves the event's task from a queue to the top of the worker's stack. NULL if it is not there. */
ALWAYS_INLINE Task *take(State *state, WorkerState *worker, TaskList *queue, const Event *event) {
    Task *task = queue->newest;
    if (!task || task->id != event->task) {
        task = tasks_find(&state->tasks, event->task);
        if (!task || state_list_of(state, task) != queue)
            return NULL;
        if (event->kind == EVENT_POP && event->detail == PLACE_REFILLED)
            list_fill_behind(queue, task);
    }
    places_dequeue(&state->places, queue, task);
    places_add(&state->places, &worker->stack, task, AT_STACK, event->worker);
    return task;
}

ALWAYS_INLINE bool fold_pop(State *state, WorkerState *worker, const Event *event) {
    TaskList *shared = &state->places.lists[AT_SHARED_QUEUE];
    if (!take(state, worker, event->detail == PLACE_SHARED ? shared : &worker->deque, event))
        return false;
    worker->facts.counts.pops++;
    times_charge(&state->facts.times, &worker->facts.times, COST_POP);
    return true;
}

static bool fold_steal(State *state, WorkerState *thief, const Event *event) {
    meet_worker(state, event->victim);
    WorkerState *victim = &state->workers[event->victim];
    Task *task = victim == thief ? NULL : take(state, thief, &victim->deque, event);
    if (!task)
        return false;
    task->stolen = true;
    thief->facts.counts.steals++;
    count_up_to(state, event);
    summary_steal(state, task, event);
    return true;
}

static bool fold_access(State *state, WorkerState *worker, const Event *event) {
    meet_worker(state, event->victim);
    return true;
}

static bool fold_miss(State *state, WorkerState *thief, const Event *event) {
    thief->facts.counts.misses++;
    return fold_access(state, thief, event);
}

/* ---- Running them ---- */

/* The event's task, if the worker has taken it and not begun it. Taking a job from the inbox makes
 * no event of its own, so that is done here. */
ALWAYS_INLINE Task *just_taken(State *state, WorkerState *worker, const Event *event) {
    Task *task = worker->stack.newest;
    if (task && task->id == event->task)
        return task->begun ? NULL : task;
    return take(state, worker, &state->places.lists[AT_INBOX], event);
}

ALWAYS_INLINE bool fold_begin(State *state, WorkerState *worker, const Event *event) {
    Task *task = just_taken(state, worker, event);
    if (!task)
        return false;
    worker->facts.counts.tasks += !task->uncounted;
    task->begun = true;
    return true;
}

/* Ends the task on top of the stack. It is kept for its join. If no join need come it is forgotten
 * at once, so that such tasks do not pile up, unless it has a failure that nobody has seen. */
ALWAYS_INLINE void finish(State *state, WorkerState *worker, const Event *event, Ending ending) {
    Facts *facts = &state->facts;
    Task *task = worker->stack.newest;
    task->newer = NULL; /* as it is already, but this spares list_remove a test */
    list_remove(&worker->stack, task);
    facts->summary.sizes.done += task->summary.own_size;
    facts->times.elapsed = event->time;
    task->result = event->value;
    task->message = event->text;
    task->ending = (uint8_t)ending;
    task->location = AT_FINISHED;
    if (task->fork_kind != FORK_JOINED)
        span_foreign_end(&facts->span, task, find_near(state, worker->stack.newest, task->parent));
    if (!task->joined_early && (!task->detached || ending == END_FAILED))
        return;
    if (!task->parent)
        span_forget_job(&facts->span, task);
    tasks_remove(&state->tasks, task);
}

ALWAYS_INLINE bool fold_end(State *state, WorkerState *worker, const Event *event) {
    const Task *task = worker->stack.newest;
    if (!task || task->id != event->task || !task->begun)
        return false;
    worker->facts.summary.ended_leaf = !task->forks;
    finish(state, worker, event, event->detail);
    return true;
}

static bool fold_cancel(State *state, WorkerState *worker, const Event *event) {
    const Cancel how = event->detail;
    Task *task = tasks_find(&state->tasks, event->task);
    if (how == CANCEL_ASKED) {
        if (task)
            task->cancelled = true;
        return true;
    }
    WorkerState nobody = {0};
    if (how == CANCEL_DISCARDED || how == CANCEL_HANDED_OVER) { /* any thread, from any queue */
        if (!task || task->location == AT_STACK || task->location == AT_FINISHED)
            return false;
        worker = &nobody;
        take(state, worker, state_list_of(state, task), event);
    }
    if (!just_taken(state, worker, event))
        return false;
    const bool lost = how == CANCEL_DROPPED || how == CANCEL_DISCARDED;
    finish(state, worker, event, lost ? END_CANCELLED : END_PLAIN);
    return true;
}

/* ---- Waiting. A thread that runs no task may wait for one too ---- */

ALWAYS_INLINE bool fold_join(State *state, WorkerState *worker, const Event *event) {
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
    summary_join(&state->facts.summary, &worker->facts.summary, event->time);
    return true;
}

ALWAYS_INLINE bool fold_joined(State *state, WorkerState *worker, const Event *event) {
    Span *span = &state->facts.span;
    Task *joiner = worker->stack.newest;
    if (joiner && joiner->awaited != event->task)
        return false;
    if (event->detail == JOINED_GROUP) /* it also waited for any orphans, whose paths are lost */
        span->unknown |= span->orphans;

    /* A job may be forgotten already, and a deadlock can end a join before its task. */
    Task *task = find_near(state, joiner, event->task);
    const bool finished = task && task->location == AT_FINISHED;
    const bool early = task && !finished && task != joiner && task->fork_kind != FORK_JOINED;
    if (joiner)
        joiner->awaited = 0;
    span_join(span, joiner, finished || early || !joiner ? task : NULL);
    if (finished)
        tasks_remove(&state->tasks, task);
    else if (early)
        task->joined_early = true;
    return true;
}

static bool fold_sleep(State *state, WorkerState *worker, const Event *event) {
    worker->facts.times.awake = false;
    return true;
}

static bool fold_wake(State *state, WorkerState *worker, const Event *event) {
    worker->facts.times.awake = true;
    return true;
}

static bool fold_stall(State *state, WorkerState *worker, const Event *event) {
    return true; /* times_pass has counted it */
}

static bool fold_deadlock(State *state, WorkerState *worker, const Event *event) {
    state->facts.times.elapsed = event->time;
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
    return true;
}

/* NOLINTEND(misc-unused-parameters) */

/* ---- The loop ---- */

ALWAYS_INLINE bool fold_event(State *state, WorkerState *worker, const Event *event) {
#define FOLD(kind, name, ...)                                                                      \
    case kind:                                                                                     \
        return fold_##name(state, worker, event);
    switch (event->kind) {
        EVENT_TABLE(FOLD)
    default:
        return false;
    }
}

/* A thread outside the pool is folded as a worker that has no deque and never has a task. */
static bool fold_outside(State *state, const Event *event) {
    WorkerState nobody = {0};
    const EventKind kind = event->kind;
    const bool possible = kind == EVENT_SUBMIT || kind == EVENT_JOIN || kind == EVENT_JOINED ||
                          kind == EVENT_STALL ||
                          (kind == EVENT_PUSH && event->detail == PLACE_SHARED) ||
                          (kind == EVENT_CANCEL && event->detail != CANCEL_DROPPED &&
                           event->detail != CANCEL_TAKEN_BACK);
    if (!possible || !fold_event(state, &nobody, event))
        return false;
    state->facts.summary.outside_pushes += kind == EVENT_PUSH;
    state->facts.position++;
    return true;
}

/* Folds the events that one worker makes at one time, and returns where they end. */
static __attribute__((noinline)) const Event *fold_burst(State *state, WorkerState *worker,
                                                         const Event *event, const Event *end) {
    Facts *facts = &state->facts;
    const uint64_t time = event->time;
    const int16_t who = event->worker;
    Task *task = worker->stack.newest;
    const uint64_t work = times_pass(&facts->times, &worker->facts.times, task, event);
    if (work) {
        span_work(&facts->span, task, work);
        summary_work(&facts->summary, task, work);
    }
    state->burst = event;
    while (fold_event(state, worker, event)) {
        worker->facts.summary.last_kind = event->kind;
        if (++event == end || event->time != time || event->worker != who)
            break;
    }
    count_up_to(state, event);
    return event;
}

size_t state_fold(State *state, const Event *events, size_t count) {
    Facts *facts = &state->facts;
    const Event *const end = events + count;
    const Event *event = events;
    for (const Event *last = NULL; event < end && event != last && event->time >= facts->time;) {
        last = event;
        meet_worker(state, event->worker);
        if (event->time >> facts->summary.sample_shift >= facts->summary.samples)
            summary_sample_depths(state, event->time);
        facts->times.queue_time += state->places.queued ? event->time - facts->time : 0;
        facts->time = event->time;
        if (event->worker != OUTSIDE)
            event = fold_burst(state, &state->workers[event->worker], event, end);
        else
            event += fold_outside(state, event);
    }
    return (size_t)(event - events);
}
