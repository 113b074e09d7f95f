#include "ui/playback/steps.h"

/* A pair of keys goes to the next and the previous event of some kinds. */
static const struct {
    Action next, previous;
    unsigned kinds; /* a set of bits */
    const char *no_later, *no_earlier;
    unsigned endings; /* an end event counts too, if its task ended in one of these ways */
} searches[] = {
    {ACTION_FORWARD, ACTION_BACK, ~0U},
    {ACTION_WORKER_FORWARD, ACTION_WORKER_BACK, ~0U, "That worker has no later event.",
     "That worker has no earlier event."},
    {ACTION_NEXT_STEAL, ACTION_LAST_STEAL, 1U << EVENT_STEAL, "There is no later steal.",
     "There is no earlier steal."},
    {ACTION_NEXT_MISS, ACTION_LAST_MISS, 1U << EVENT_MISS, "There is no later miss.",
     "There is no earlier miss."},
    {ACTION_NEXT_FAILURE, ACTION_LAST_FAILURE, 1U << EVENT_CANCEL | 1U << EVENT_DEADLOCK,
     "There is no later failure.", "There is no earlier failure.", 1U << END_FAILED},
    {ACTION_NEXT_IDLE, ACTION_LAST_IDLE, 1U << EVENT_SLEEP, "No worker goes to sleep after this.",
     "No worker went to sleep before this."},
};

static const struct {
    Action action;
    GoalKind goal;
} stages[] = {{ACTION_TASK_PUSH, GOAL_QUEUED},
              {ACTION_TASK_STEAL, GOAL_TAKEN},
              {ACTION_TASK_BEGIN, GOAL_BEGUN},
              {ACTION_TASK_END, GOAL_ENDED}};

int worker_in_view(const Selection *selection, const Cursor *cursor) {
    const Moment *moment = cursor_moment(cursor, 0);
    if (selection->worker != NOBODY)
        return selection->worker;
    return moment && moment->event.worker != OUTSIDE ? moment->event.worker : 0;
}

void select_task(Selection *selection, const Cursor *cursor, TaskId id) {
    const Task *alive = tasks_find(&cursor->state.tasks, id);
    const Moment *moment = cursor_moment(cursor, 0);
    selection->seen = cursor_position(cursor) - !alive;
    if (alive)
        selection->task = *alive;
    else /* the latest event may have been its last */
        selection->task = moment && moment->task.id == id ? moment->task : (Task){0};
}

void select_next_task(Selection *selection, const Cursor *cursor, bool forward) {
    const State *state = &cursor->state;
    selection->worker = worker_in_view(selection, cursor);
    if (selection->worker >= (int)state->facts.workers)
        return;
    const TaskList *deque = &state->workers[selection->worker].deque;
    const Task *running = state_running(state, (unsigned)selection->worker);
    const Task *now = tasks_find(&state->tasks, selection->task.id);
    const Task *end = forward ? deque->newest : deque->oldest;

    const Task *next = NULL;
    if (now && now->location == AT_DEQUE && now->worker == selection->worker)
        next = forward ? now->older : now->newer;
    else if (now && now == running)
        next = end;
    next = next ? next : running ? running : end;
    select_task(selection, cursor, next ? next->id : 0);
}

Step step_to(Goal goal) {
    return (Step){STEP_GOAL, .goal = goal, .missing = "The run ends before that."};
}

Step step_for(Action action, Selection *selection, const Cursor *cursor) {
    for (size_t i = 0; i < COUNT_OF(searches); i++) {
        const bool next = action == searches[i].next;
        if (!next && action != searches[i].previous)
            continue;
        const Wanted wanted = {searches[i].kinds, ANY_WORKER, searches[i].endings};
        Step step = {next ? STEP_NEXT : STEP_PREVIOUS, wanted,
                     .missing = next ? searches[i].no_later : searches[i].no_earlier};
        if (searches[i].next == ACTION_WORKER_FORWARD)
            step.wanted.worker = selection->worker = worker_in_view(selection, cursor);
        return step;
    }
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (action != stages[i].action)
            continue;
        const Moment *moment = cursor_moment(cursor, 0);
        if (!selection->task.id && moment)
            select_task(selection, cursor, moment->task.id);
        if (!selection->task.id)
            return (Step){STEP_NONE, .missing = "Select a task first, with [ and ] or a click."};
        return step_to((Goal){stages[i].goal, selection->task.id, selection->seen});
    }
    return (Step){STEP_NONE};
}
