/* Events: all that the viewer ever learns of a run. */
#ifndef PROBE_EVENT_H
#define PROBE_EVENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_WORKERS = 256,
    OUTSIDE = -1, /* the `worker` of a thread that belongs to no pool */
    LABEL_VALUES = 3,
};

typedef enum { CLOCK_PACED, CLOCK_REAL, CLOCK_COUNT } Clock;

typedef enum {
    SCHEDULER_STEAL,
    SCHEDULER_FIFO,
    SCHEDULER_SHARED,
    SCHEDULER_STATIC,
    SCHEDULER_COUNT
} Scheduler;

typedef enum {
    EVENT_SUBMIT, /* a job entered the inbox */
    EVENT_PUSH,   /* a task entered a queue: `detail` is a Place */
    EVENT_POP,    /* a task left the worker's own deque or the shared queue: likewise */
    EVENT_STEAL,  /* a task left the deque of `victim` */
    EVENT_MISS,   /* nothing to steal from `victim`: `detail` is a Miss */
    EVENT_BEGIN,  /* a task began to run */
    EVENT_END,    /* it stopped: `detail` is an Ending */
    EVENT_JOIN,   /* the running task needs the result of `task`; if that is itself, of its children
                   */
    EVENT_JOINED, /* it has that result, and carries on */
    EVENT_SLEEP,  /* the worker gave up its CPU */
    EVENT_WAKE,   /* and has it again */
    EVENT_CANCEL, /* `detail` is a Cancel */
    EVENT_STALL,  /* the worker has just waited `value`: for room in its ring, or if paced, for the
                     user */
    EVENT_DEADLOCK, /* every open join waits for something that cannot run */
    EVENT_ACCESS,   /* one step inside the deque of `victim`: `detail` is an AccessKind */
    EVENT_KINDS
} EventKind;

typedef enum {
    PLACE_HEAD, /* for a pop: or wherever else in the deque the task was */
    PLACE_TAIL,
    PLACE_SHARED,
    PLACE_REFILLED, /* a pop from the middle, after which the newest task fills the hole */
    PLACE_COUNT
} Place;

/* How a new task is tied to the one that makes it. Only other runtimes have any but the first. */
typedef enum {
    BOND_JOINED,   /* a join will name it */
    BOND_LOOSE,    /* one may not: its parent's next join, once it is done, counts as its own */
    BOND_UNSEEN,   /* it follows other tasks in ways that make no events, so the span is unknown */
    BOND_CALL,     /* its parent runs it at once, and goes on when it is done */
    BOND_IMPLICIT, /* a thread's own code, which follows all work so far and is not counted */
    BOND_RELAYED,  /* its maker is the runtime's helper and does not count; it is loose, with the
                      helper's parent and label */
    BOND_COUNT
} Bond;

typedef enum {
    JOINED_TASK,
    JOINED_GROUP, /* it also waited for all descendants */
    JOINED_COUNT
} Joined;

typedef enum {
    MISS_EMPTY,
    MISS_LOST,      /* another worker took the task first */
    MISS_UNRELATED, /* a joiner found only tasks that would not help its join */
    MISS_COUNT
} Miss;

typedef enum {
    END_PLAIN, /* no result, or one that is not a number */
    END_SIGNED,
    END_UNSIGNED,
    END_REAL,   /* `value` has the bits of a double */
    END_FAILED, /* `value` is the code and `text` the message */
    END_CANCELLED,
    END_COUNT
} Ending;

typedef enum {
    CANCEL_ASKED,
    CANCEL_DROPPED,     /* the task was taken, found cancelled, and never began */
    CANCEL_TAKEN_BACK,  /* it was taken by the task that forked it, and will not run as a task */
    CANCEL_DISCARDED,   /* the runtime threw it out of its queue, and no worker took it */
    CANCEL_HANDED_OVER, /* it went to a thread that is no worker, where it cannot be seen */
    CANCEL_COUNT
} Cancel;

typedef enum {
    SLEEP_AGAIN,
    SLEEP_AT_START, /* the last worker of a new pool, which tells how many there are */
    SLEEP_COUNT
} Sleep;

typedef enum {
    ACCESS_RAISE_HEAD, /* a push */
    ACCESS_LOWER_HEAD, /* the start of a pop */
    ACCESS_LOAD_HEAD,
    ACCESS_LOAD_TAIL,
    ACCESS_LOAD_TASK, /* a thief reads a slot */
    ACCESS_LOAD_HOLE,
    ACCESS_WIN, /* these three are a compare-and-swap of the tail */
    ACCESS_LOSE,
    ACCESS_SKIP, /* past a hole */
    ACCESS_COUNT
} AccessKind;

/* An access's `values` are the deque just after it. Its `value` has a bit for each of SEEN_SLOTS
 * slots from the tail, set if that is below the head and holds a task. */
enum { SEEN_HEAD, SEEN_TAIL, SEEN_STAMP, SEEN_SLOTS = 64 };

/* Unique in a run, and never 0. */
typedef uint64_t TaskId;

/* An interned string. 0 is the empty one. */
typedef uint16_t TextId;

typedef struct {
    uint64_t time; /* ticks or nanoseconds */
    TaskId task;
    uint8_t kind;
    uint8_t detail;
    int16_t worker;
    union {
        int16_t victim;
        int16_t bond; /* of a submit or a push */
    };
    TextId text; /* a label's format, or a failure's message */

    uint64_t value;               /* a task's size, a result, or a duration */
    int64_t values[LABEL_VALUES]; /* stand for each {} in the label's format */
} Event;

/* Whether every field is in range, and those that the kind leaves unused are zero. */
static inline bool event_is_valid(const Event *event) {
    static const struct {
        uint8_t last_detail, last_victim;
        TextId last_text;
    } limits[EVENT_KINDS] = {
        [EVENT_SUBMIT] = {.last_victim = BOND_COUNT - 1, .last_text = UINT16_MAX},
        [EVENT_PUSH] = {.last_detail = PLACE_SHARED,
                        .last_victim = BOND_COUNT - 1,
                        .last_text = UINT16_MAX},
        [EVENT_POP] = {.last_detail = PLACE_COUNT - 1},
        [EVENT_STEAL] = {.last_victim = MAX_WORKERS - 1},
        [EVENT_MISS] = {.last_detail = MISS_COUNT - 1, .last_victim = MAX_WORKERS - 1},
        [EVENT_END] = {.last_detail = END_COUNT - 1, .last_text = UINT16_MAX},
        [EVENT_JOINED] = {.last_detail = JOINED_COUNT - 1},
        [EVENT_SLEEP] = {.last_detail = SLEEP_COUNT - 1},
        [EVENT_CANCEL] = {.last_detail = CANCEL_COUNT - 1},
        [EVENT_ACCESS] = {.last_detail = ACCESS_COUNT - 1, .last_victim = MAX_WORKERS - 1},
    };
    return event->kind < EVENT_KINDS && event->detail <= limits[event->kind].last_detail &&
           (uint16_t)event->victim <= limits[event->kind].last_victim &&
           event->text <= limits[event->kind].last_text;
}

#endif
