#include "report/sentence.h"

#include <string.h>

/* The pieces that sentences are made from. */
typedef struct {
    const Tape *tape;
    const Moment *moment;
    const char *who;
    const char *task;
} Words;

const char *const origin_names[] = {
    [FROM_HEAD] = "head", [FROM_MIDDLE] = "middle", [FROM_TAIL] = "tail"};

Phrase label_of(const Tape *tape, const Label *label, bool commas) {
    return label_text(texts_get(&tape->texts, label->format), label->values, commas);
}

Phrase stuck_text(const Tape *tape, const State *state, unsigned worker) {
    const Stuck *stuck = &state->workers[worker].facts.stuck;
    const Phrase where =
        stuck->taker == OUTSIDE ? phrase("still queued") : phrase("on W%d", stuck->taker);
    return phrase("W%u: %s waits for %s, %s.", worker, label_of(tape, &stuck->runner, true).text,
                  label_of(tape, &stuck->awaited, true).text, where.text);
}

Phrase result_text(Ending ending, uint64_t bits, bool commas) {
    double real;
    memcpy(&real, &bits, sizeof real);
    if (ending == END_REAL)
        return phrase("%.*g", commas ? 6 : 17, real);
    if (ending == END_SIGNED || bits <= INT64_MAX)
        return label_text("{}", (int64_t[LABEL_VALUES]){(int64_t)bits}, commas);
    return commas ? with_commas(bits) : phrase("%llu", (unsigned long long)bits);
}

static Sentence tell_push(Words w) {
    const Moment *moment = w.moment;
    if (moment->event.detail == PLACE_SHARED)
        return (Sentence){
            phrase("%s put %s on the shared queue.", w.who, w.task),
            moment->task.fork_kind == FORK_JOINED
                ? "Every task goes through this one queue, and the oldest leaves first."
                : "Idle workers take its oldest task, and a joiner its own newest child."};
    if (moment->runner.id == moment->task.id)
        return (Sentence){phrase("%s paused %s, and pushed it again.", w.who, w.task),
                          "An untied task may go on in any thread."};
    if (moment->task.location == AT_INBOX && moment->task.fork_kind != FORK_JOINED)
        return (Sentence){phrase("%s pushed %s on the head of its deque.", w.who, w.task),
                          "Nothing holds that task back any more."};
    if (!moment->runner.id)
        return (Sentence){phrase("%s pushed %s on the head of its deque.", w.who, w.task),
                          "Jobs submitted together are shared out; each worker queues its share."};
    return (Sentence){phrase("%s forked %s and pushed it on its deque's head.", w.who, w.task),
                      "A fork starts no thread and runs nothing yet: it only queues a task."};
}

static Sentence tell_pop(Words w) {
    if (w.moment->event.detail == PLACE_SHARED)
        return (Sentence){phrase("%s popped %s from the shared queue.", w.who, w.task),
                          "All the workers contend for this one queue."};
    const Origin origin = moment_origin(w.moment);
    return (Sentence){
        phrase("%s popped %s from the %s of its %sdeque.", w.who, w.task, origin_names[origin],
               origin == FROM_TAIL ? "own " : ""),
        origin == FROM_HEAD ? "An owner takes its newest task, so it rarely meets a thief."
        : origin == FROM_TAIL && !w.moment->runner.id
            ? "Under fifo, a worker that is not in a join takes its oldest task."
            : "This runtime lets an owner take the task it needs from under newer ones."};
}

static Sentence tell_steal(Words w) {
    const int victim = w.moment->event.victim;
    if (moment_origin(w.moment) != FROM_TAIL)
        return (Sentence){phrase("%s stole %s from the %s of W%d's deque.", w.who, w.task,
                                 origin_names[moment_origin(w.moment)], victim),
                          "It passed older tasks by, or their own thieves have yet to report."};
    if (w.moment->runner.id)
        return (Sentence){
            phrase("%s, in a join, stole %s from the tail of W%d's deque.", w.who, w.task, victim),
            "A joiner does not just wait: it helps with pieces of the task it needs."};
    return (Sentence){
        phrase("%s was idle and stole %s from the tail of W%d's deque.", w.who, w.task, victim),
        "A thief takes the oldest task, often the largest, so steals are rare."};
}

static Sentence tell_miss(Words w) {
    const int victim = w.moment->event.victim;
    switch ((Miss)w.moment->event.detail) {
    case MISS_LOST:
        return (Sentence){phrase("%s missed: it lost the race for W%d's tail.", w.who, victim),
                          "When two workers go for one task, exactly one of them gets it."};
    case MISS_UNRELATED:
        return (Sentence){phrase("%s missed: W%d has nothing that helps its join.", w.who, victim),
                          "A joiner steals only pieces of the task that it waits for."};
    default:
        return (Sentence){
            phrase("%s missed: W%d's deque was empty.", w.who, victim),
            w.moment->runner.id
                ? "A joiner tries the thief of its task first, then others."
                : "A thief picks its victim at random, and tries again if it misses."};
    }
}

static Sentence tell_submit(Words w) {
    switch ((ForkKind)w.moment->event.fork_kind) {
    case FORK_CALL:
        return (Sentence){phrase("%s calls %s directly.", w.who, w.task),
                          "It is never queued, so no thief can take it."};
    case FORK_IMPLICIT:
        return (Sentence){phrase("%s goes on with %s.", w.who, w.task),
                          "Code outside any task counts as work, but not as a task."};
    default:
        if (w.moment->event.fork_kind != FORK_JOINED && w.moment->runner.id)
            return (Sentence){phrase("%s made %s, which is in no deque yet.", w.who, w.task),
                              "It may run at once, wait for other tasks, or be for another pool."};
        return (Sentence){phrase("%s submitted %s to the pool.", w.who, w.task),
                          "It waits in the pool's inbox until a worker takes it."};
    }
}

static Sentence tell_begin(Words w) {
    if (w.moment->task.location == AT_INBOX && (w.moment->task.parent || w.moment->task.uncounted))
        return (Sentence){phrase("%s began %s.", w.who, w.task),
                          "It was in no deque, so this is neither a pop nor a steal."};
    if (w.moment->task.location == AT_INBOX)
        return (Sentence){phrase("%s took %s from the inbox and began it.", w.who, w.task),
                          "Taking a submitted job is neither a pop nor a steal."};
    return (Sentence){phrase("%s began %s.", w.who, w.task),
                      w.moment->task.stolen
                          ? "Whatever it forks now goes on the thief's own deque."
                          : "A task does its work itself if it is small, and otherwise forks."};
}

static Sentence tell_end(Words w) {
    const Event *event = &w.moment->event;
    switch ((Ending)event->detail) {
    case END_FAILED:
        return (Sentence){
            phrase("%s failed on %s: %s", w.task, w.who, texts_get(&w.tape->texts, event->text)),
            "A join hands the failure on, so it travels up to the root."};
    case END_CANCELLED:
        return (Sentence){
            phrase("%s stopped %s, which was cancelled.", w.who, w.task),
            "A running task stops when it sees that it, or an ancestor, is cancelled."};
    case END_PLAIN:
        return (Sentence){phrase("%s finished %s.", w.who, w.task),
                          "It is done, and waits for whoever joins it."};
    default:
        return (Sentence){phrase("%s finished %s with %s.", w.who, w.task,
                                 result_text(event->detail, event->value, true).text),
                          "The result waits for the task that joins it."};
    }
}

static Sentence tell_join(Words w) {
    const Task *task = &w.moment->task;
    if (w.moment->event.worker == OUTSIDE)
        return (Sentence){phrase("%s waits for %s.", w.who, w.task),
                          "It is no worker, so it sleeps until the job is done."};
    if (task->id && task->id == w.moment->runner.id)
        return (Sentence){phrase("%s, in %s, waits for its children.", w.who, w.task),
                          has_thieves(&w.tape->heading)
                              ? "Meanwhile it runs tasks: its own first, then stolen ones."
                              : "Meanwhile it runs those of them that are still queued."};
    if (!task->id || task->location == AT_FINISHED)
        return (Sentence){phrase("%s joins %s, which is already done.", w.who, w.task),
                          "Joining a finished task only collects its result."};
    if (task->location == AT_DEQUE && task->worker == w.moment->event.worker)
        return (Sentence){
            phrase("%s joins %s, which is still in its deque.", w.who, w.task),
            task->fork_kind == FORK_JOINED
                ? "A joiner does not sit and wait: it pops its own head until that is done."
                : "A joiner does not sit and wait: it runs that task itself."};
    if (task->location == AT_STACK)
        return (Sentence){phrase("%s joins %s, which W%d %s.", w.who, w.task, task->worker,
                                 task->stolen ? "stole" : "took"),
                          task->stolen ? "It will empty its own deque, then help the thief."
                                       : "It cannot go on until that task is done."};
    return (Sentence){phrase("%s joins %s, which is still queued.", w.who, w.task),
                      "It cannot go on until some worker takes that task and runs it."};
}

static Sentence tell_joined(Words w) {
    const Task *task = &w.moment->task;
    if (task->id && task->fork_kind != FORK_JOINED && task->location != AT_FINISHED)
        return (Sentence){phrase("%s has done waiting.", w.who), "It goes on from where it was."};
    if (task->id && task->location != AT_FINISHED)
        return (Sentence){phrase("%s gave up its join of %s.", w.who, w.task),
                          "A join that can never end fails with an error."};
    if (task->ending == END_FAILED || task->ending == END_CANCELLED)
        return (Sentence){phrase("%s joined %s, which %s.", w.who, w.task,
                                 task->ending == END_FAILED ? "had failed" : "was cancelled"),
                          "The joiner now ends the same way, unless it catches the error."};
    const char *why = w.moment->event.worker == OUTSIDE
                          ? "The job is done."
                          : "Results merge on the way back up the tree of forks.";
    if (task->ending == END_PLAIN)
        return (Sentence){phrase("%s joined %s.", w.who, w.task), why};
    return (Sentence){phrase("%s joined %s and got %s.", w.who, w.task,
                             result_text(task->ending, task->result, true).text),
                      why};
}

static Sentence tell_cancel(Words w) {
    switch ((Cancel)w.moment->event.detail) {
    case CANCEL_ASKED:
        return (Sentence){phrase("%s cancelled %s.", w.who, w.task),
                          "A cancellation reaches the task and all that it has forked."};
    case CANCEL_TAKEN_BACK:
        return (Sentence){phrase("%s took %s out of the pool.", w.who, w.task),
                          "It may now do that work with a plain call."};
    case CANCEL_DISCARDED:
        return (Sentence){phrase("%s discarded %s from its queue.", w.who, w.task),
                          "No worker took it, so this is neither a pop nor a steal."};
    case CANCEL_HANDED_OVER:
        return (Sentence){phrase("%s took over %s.", w.who, w.task),
                          "It is one of the runtime's own threads, so what it does is not shown."};
    default:
        return (Sentence){phrase("%s dropped %s, which was cancelled.", w.who, w.task),
                          "A cancelled task that has not begun never runs."};
    }
}

static Sentence tell_stall(Words w) {
    const Clock clock = w.tape->heading.clock;
    const Phrase time = duration(w.moment->event.value, clock);
    if (tape_abilities(w.tape).has_model_time)
        return (Sentence){
            phrase("%s was held for %s, while others were made to move.", w.who, time.text),
            "A real system, too, can stop any thread at any moment."};
    return (Sentence){phrase("%s waited %s for the viewer.", w.who, time.text),
                      "No event is ever dropped: a full ring makes its worker wait."};
}

static Sentence tell_sleep(Words w) {
    const bool in_join = w.moment->runner.id;
    if (w.moment->event.detail == SLEEP_AT_START)
        return (Sentence){phrase("A pool has started, with workers up to %s.", w.who),
                          "They sleep until there is work."};
    return (Sentence){phrase("%s went to sleep%s.", w.who, in_join ? " in its join" : ""),
                      in_join ? "It wakes when the task ends, or when there is a way to help."
                              : "With nothing to take, a worker stops using its CPU."};
}

static Sentence tell_wake(Words w) {
    return (Sentence){phrase("%s woke up.", w.who),
                      w.moment->runner.id
                          ? "Its task has ended, or there may be a way to help."
                          : "New work wakes a sleeping worker, which goes looking for it."};
}

static Sentence tell_access(Words w) {
    const Event *event = &w.moment->event;
    return (Sentence){
        phrase("In W%d's deque, %s %s.", event->victim, w.who, access_text(event).text),
        access_meaning(event)};
}

static Sentence tell_deadlock(UNUSED Words w) {
    return (Sentence){phrase("Deadlock: the workers wait in joins, and nothing can run."),
                      "The tasks that they wait for need a free worker, and there is none."};
}

#define TELL(kind, name, ...) tell_##name,
static Sentence (*const tell[EVENT_KINDS])(Words) = {EVENT_TABLE(TELL)};

Sentence sentence_of(const Tape *tape, const Moment *moment, bool brief) {
    const Label *label = &moment->task.label;
    const Phrase who = moment->event.worker == OUTSIDE ? phrase("The program")
                                                       : phrase("W%d", moment->event.worker);
    const Phrase task = !moment->task.id       ? phrase("a task")
                        : brief && label->size ? phrase("a task of %s", in_short(label->size).text)
                                               : label_of(tape, label, true);
    return tell[moment->event.kind]((Words){tape, moment, who.text, task.text});
}
