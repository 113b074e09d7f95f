/* Events: all that the viewer ever learns of a run. EVENT_TABLE is the one list of their kinds.
 * The checks, the ring's records, the file's chunks, the names and the fold are made from it. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_WORKERS = 256,
    OUTSIDE = -1, /* the `worker` of a thread that belongs to no pool */
    LABEL_VALUES = 3,
    MAX_EVENT_KINDS = 32, /* what the ring, the file and a set of kinds have room for */
    MAX_DETAILS = 16,
};

typedef enum { CLOCK_PACED, CLOCK_REAL, CLOCK_COUNT } Clock;

typedef enum {
    SCHEDULER_STEAL,
    SCHEDULER_FIFO,
    SCHEDULER_SHARED,
    SCHEDULER_STATIC,
    SCHEDULER_COUNT
} Scheduler;

/* The fields that a kind of event may use, besides its time, worker, task and detail. */
enum {
    FIELD_LABEL = 1 << 0, /* those of a new task: `fork_kind`, `text`, `value` and `values` */
    FIELD_VICTIM = 1 << 1,
    FIELD_RESULT = 1 << 2, /* `text` and `value`, as a task left them */
    FIELD_VALUES = 1 << 3,
    FIELD_VALUE = 1 << 4,
};

/* A row has the kind, its name, its fields, and a name for each value that its `detail` may have.
 * Recordings hold a kind as the number of its row, so a new row goes last. */
#define EVENT_TABLE(ROW)                                                                           \
    /* A job entered the inbox. */                                                                 \
    ROW(EVENT_SUBMIT, submit, FIELD_LABEL, "")                                                     \
    /* A task entered the worker's deque or the shared queue, or left it: `detail` is a Place. */  \
    ROW(EVENT_PUSH, push, FIELD_LABEL, "head", "tail", "shared")                                   \
    ROW(EVENT_POP, pop, 0, "head", "tail", "shared", "head")                                       \
    /* The worker took a task from the deque of `victim`, or failed to: `detail` is a Miss. */     \
    ROW(EVENT_STEAL, steal, FIELD_VICTIM, "")                                                      \
    ROW(EVENT_MISS, miss, FIELD_VICTIM, "empty", "lost", "unrelated")                              \
    /* A task began to run, or stopped: `detail` is an Ending. */                                  \
    ROW(EVENT_BEGIN, begin, 0, "")                                                                 \
    ROW(EVENT_END, end, FIELD_RESULT, "ok", "ok", "ok", "ok", "failed", "cancelled")               \
    /* The running task needs the result of `task` or, if that is itself, of its children. */      \
    ROW(EVENT_JOIN, join, 0, "")                                                                   \
    /* It has that result, and carries on: `detail` is a Joined. */                                \
    ROW(EVENT_JOINED, joined, 0, "", "")                                                           \
    /* The worker gave up its CPU, with a Sleep as `detail`, or has it again. */                   \
    ROW(EVENT_SLEEP, sleep, 0, "", "")                                                             \
    ROW(EVENT_WAKE, wake, 0, "")                                                                   \
    /* A task was asked to stop, or will never begin: `detail` is a Cancel. */                     \
    ROW(EVENT_CANCEL, cancel, 0, "asked", "dropped", "taken-back", "discarded", "handed-over")     \
    /* The worker has just waited `value`: for room in its ring or, if paced, for the user. */     \
    ROW(EVENT_STALL, stall, FIELD_VALUE, "")                                                       \
    /* Every open join waits for something that cannot run. */                                     \
    ROW(EVENT_DEADLOCK, deadlock, 0, "")                                                           \
    /* One step inside the deque of `victim`: `detail` is an AccessKind. */                        \
    ROW(EVENT_ACCESS, access, FIELD_VICTIM | FIELD_VALUES | FIELD_VALUE, "raise-head",             \
        "lower-head", "load-head", "load-tail", "load-task", "load-hole", "win", "lose", "skip")

#define EVENT_KIND(kind, ...) kind,
typedef enum { EVENT_TABLE(EVENT_KIND) EVENT_KINDS } EventKind;
static_assert((int)EVENT_KINDS <= MAX_EVENT_KINDS, "more kinds need a new format");

typedef enum {
    PLACE_HEAD, /* for a pop: or wherever else in the deque the task was */
    PLACE_TAIL,
    PLACE_SHARED,
    PLACE_REFILLED, /* a pop from the middle, after which the newest task fills the hole */
} Place;

/* How a new task relates to the task that makes it. libwsviz has only the first kind. */
typedef enum {
    FORK_JOINED,    /* a join will name it */
    FORK_ASYNC,     /* perhaps none will: once it is done, its parent's next join follows it */
    FORK_DEPENDENT, /* it also follows tasks that no event names, so the span is unknown */
    FORK_CALL,      /* its parent runs it at once, and goes on when it is done */
    FORK_IMPLICIT,  /* a thread's own code, which follows all work so far and is not counted */
    FORK_BY_HELPER, /* as FORK_ASYNC, but one of the runtime's own tasks made it for its parent */
    FORK_COUNT
} ForkKind;

/* A join of a group waits for all descendants too. */
typedef enum { JOINED_TASK, JOINED_GROUP } Joined;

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
} Cancel;

/* The last worker of a new pool sleeps at its start, which tells how many there are. */
typedef enum { SLEEP_AGAIN, SLEEP_AT_START } Sleep;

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
        int16_t fork_kind; /* of a submit or a push */
    };
    TextId text; /* a label's format, or a failure's message */

    uint64_t value;               /* a task's size, a result, or a duration */
    int64_t values[LABEL_VALUES]; /* stand for each {} in the label's format */
} Event;

typedef struct {
    uint8_t fields, details;
    uint8_t last_victim; /* or the last fork_kind, which shares its place */
    TextId last_text;
} EventLayout;

#define EVENT_LAYOUT(kind, name, fields, ...)                                                      \
    {fields, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *),                               \
     FIELD_VICTIM & (fields)  ? MAX_WORKERS - 1                                                    \
     : FIELD_LABEL & (fields) ? FORK_COUNT - 1                                                     \
                              : 0,                                                                 \
     (FIELD_LABEL | FIELD_RESULT) & (fields) ? UINT16_MAX : 0},

static const EventLayout event_layouts[MAX_EVENT_KINDS] = {EVENT_TABLE(EVENT_LAYOUT)};

/* Whether every field is in range, and those that the kind leaves unused are zero. */
static inline bool event_is_valid(const Event *event) {
    return event->kind < EVENT_KINDS && event->detail < event_layouts[event->kind].details &&
           (uint16_t)event->victim <= event_layouts[event->kind].last_victim &&
           event->text <= event_layouts[event->kind].last_text;
}
