/* A step inside a deque, in words. */
#include "report/sentence.h"

static const struct {
    const char *text; /* a label's format, for one of the event's values */
    int value;
    const char *meaning;
} accesses[ACCESS_COUNT] = {
    [ACCESS_RAISE_HEAD] = {"stored head = {}", SEEN_HEAD,
                           "A push is this one store. From now on, thieves can see the task."},
    [ACCESS_LOWER_HEAD] = {"stored head = {}", SEEN_HEAD,
                           "A pop lowers the head first, and only then looks out for thieves."},
    [ACCESS_LOAD_HEAD] = {"loaded head: {}", SEEN_HEAD,
                          "There is a task to steal only if the tail it loaded is below this."},
    [ACCESS_LOAD_TAIL] =
        {"loaded tail: {}", SEEN_TAIL,
         "A steal starts here: the oldest task, if there is one, is in that slot."},
    [ACCESS_LOAD_TASK] = {"read a slot: a task", SEEN_TAIL,
                          "The task is not the thief's yet. It must still swap the tail."},
    [ACCESS_LOAD_HOLE] = {"read a slot: a hole", SEEN_TAIL,
                          "That slot's task was popped, and waits for its join. Thieves skip it."},
    [ACCESS_WIN] = {"won its swap: tail = {}", SEEN_TAIL,
                    "Tail and stamp were as it had loaded them. Now the stamp has changed."},
    [ACCESS_LOSE] = {"lost its swap", SEEN_TAIL,
                     "The tail or its stamp had changed since the load, so nothing is stored."},
    [ACCESS_SKIP] = {"skipped the hole: tail = {}", SEEN_TAIL,
                     "It will now look at the next slot."},
};

Phrase access_text(const Event *event) {
    const int64_t values[LABEL_VALUES] = {event->values[accesses[event->detail].value]};
    return label_text(accesses[event->detail].text, values, true);
}

const char *access_meaning(const Event *event) {
    const int64_t head = event->values[SEEN_HEAD];
    const int64_t tail = event->values[SEEN_TAIL];
    if (event->detail != ACCESS_LOAD_TAIL || event->worker != event->victim)
        return accesses[event->detail].meaning;
    return tail < head ? "Older tasks lie between it and the thieves, so it needs no swap."
           : tail == head
               ? "This is the last task, and a thief may want it. The owner must swap too."
               : "The tail is past the task: a thief has it, and the pop fails.";
}
