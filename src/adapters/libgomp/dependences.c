#include "adapters/libgomp/dependences.h"

#include <search.h>

/* libgomp's own numbers. It treats out, inout and mutexinoutset alike. */
typedef enum { USE_IN = 1, USE_OUT = 2, USE_INOUTSET = 5 } Use;

/* A place in the line for an address. */
typedef struct Claim {
    const void *address;
    Use use;
    bool has_turn;
    Dependent *task;
    struct Claim *ahead, *behind;
} Claim;

struct Dependent {
    TaskId id;
    Family *family;
    Mark push;
    bool taken;
    size_t obstacles; /* its claims that wait for their turn */
    size_t count;
    Claim claims[];
};

struct Family {
    pthread_mutex_t lock; /* for all that is in this file */
    size_t references;    /* the parent's, and one for each unfinished child */
    void *lines;          /* a search tree of the last claim in each */
    bool lost;
};

/* ---- The family ---- */

static Family *lock_family(Tracer *tracer, Family **family) {
    if (!*family) {
        *family = observer_needs(tracer, malloc(sizeof **family));
        **family = (Family){PTHREAD_MUTEX_INITIALIZER, .references = 1};
    }
    pthread_mutex_lock(&(*family)->lock);
    return *family;
}

static void unlock_and_drop(Family *family) {
    const bool last = --family->references == 0;
    pthread_mutex_unlock(&family->lock);
    if (last)
        free(family);
}

void family_leave(Family *family) {
    pthread_mutex_lock(&family->lock);
    unlock_and_drop(family);
}

void family_lose_track(Tracer *tracer, Family **family) {
    lock_family(tracer, family)->lost = true;
    pthread_mutex_unlock(&(*family)->lock);
}

/* ---- Lines ---- */

static int by_address(const void *a, const void *b) {
    return (((const Claim *)a)->address > ((const Claim *)b)->address) -
           (((const Claim *)a)->address < ((const Claim *)b)->address);
}

static bool may_go(const Claim *claim) {
    const Claim *ahead = claim->ahead;
    return !ahead || (ahead->has_turn && ahead->use == claim->use && claim->use != USE_OUT);
}

/* An old time would put the push before predecessors that ended on other threads. */
static void remove_obstacle(Tracer *tracer, Dependent *task) {
    if (--task->obstacles || task->taken || task->family->lost)
        return;
    tracer_tick(tracer);
    observe_after(tracer, task->id);
    task->push = observe_shared_push(tracer, task->id, FORK_DEPENDENT, 0);
}

/* A task stands in a line once, however often it names the address. */
static void stand_in_line(Tracer *tracer, Dependent *task, const void *address, Use use) {
    Claim *claim = &task->claims[task->count];
    *claim = (Claim){address, use, .task = task};
    Claim **last = observer_needs(tracer, tsearch(claim, &task->family->lines, by_address));
    if (*last != claim && (*last)->task == task) {
        task->family->lost |= (*last)->use != use && (*last)->use != USE_OUT;
        return;
    }
    if (*last != claim) {
        claim->ahead = *last;
        *last = claim->ahead->behind = claim;
    }
    claim->has_turn = may_go(claim);
    task->obstacles += !claim->has_turn;
    task->count++;
}

static void leave_line(Tracer *tracer, Claim *claim) {
    void **lines = &claim->task->family->lines;
    if (claim->ahead)
        claim->ahead->behind = claim->behind;
    if (claim->behind)
        claim->behind->ahead = claim->ahead;
    else if (claim->ahead)
        *(Claim **)tfind(claim, lines, by_address) = claim->ahead;
    else
        tdelete(claim, lines, by_address);
    for (Claim *next = claim->behind; next && !next->has_turn && may_go(next);
         next = next->behind) {
        next->has_turn = true;
        remove_obstacle(tracer, next->task);
    }
}

/* ---- Tasks ---- */

/* A list starts with its counts. Then come the addresses that are written, those that are read, and
 * depend objects, which each hold an address and its use. */
typedef struct {
    size_t count, written, read;
    void *const *items;
} List;

static List read_list(void *const *words) {
    const uintptr_t *counts = (const uintptr_t *)words;
    if (counts[0])
        return (List){counts[0], counts[1], counts[0] - counts[1], words + 2};
    return counts[1] ? (List){counts[1], counts[2] + counts[3], counts[4], words + 5} : (List){0};
}

Dependent *dependent_add(Tracer *tracer, Family **family, TaskId id, void *const *words) {
    const List list = read_list(words);
    Dependent *task = observer_needs(tracer, malloc(sizeof *task + list.count * sizeof(Claim)));
    *task = (Dependent){id, lock_family(tracer, family), .obstacles = 1};
    task->family->references++;
    for (size_t i = 0; i < list.count && !task->family->lost; i++) {
        const bool is_object = i >= list.written + list.read;
        const void *address = is_object ? ((void *const *)list.items[i])[0] : list.items[i];
        const uintptr_t use = is_object          ? ((const uintptr_t *)list.items[i])[1]
                              : i < list.written ? USE_OUT
                                                 : USE_IN;
        task->family->lost = !address; /* that stands for all of memory */
        stand_in_line(tracer, task, address,
                      use == USE_IN || use == USE_INOUTSET ? (Use)use : USE_OUT);
    }
    remove_obstacle(tracer, task);
    pthread_mutex_unlock(&task->family->lock);
    return task;
}

Mark dependent_take(Dependent *dependent) {
    pthread_mutex_lock(&dependent->family->lock);
    dependent->taken = true;
    pthread_mutex_unlock(&dependent->family->lock);
    return dependent->push;
}

void dependent_finish(Tracer *tracer, Dependent *dependent) {
    pthread_mutex_lock(&dependent->family->lock);
    for (size_t i = 0; i < dependent->count; i++)
        leave_line(tracer, &dependent->claims[i]);
    unlock_and_drop(dependent->family);
    free(dependent);
}
