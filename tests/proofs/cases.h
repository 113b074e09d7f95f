/* The small programs that both models run, and the bugs that are planted in them. */
#ifndef PROOFS_CASES_H
#define PROOFS_CASES_H

#include "proofs/model.h"
#include "support/suite.h"

typedef struct {
    const char *name;
    void (*program)(void);
    /* What some run must reach, or the case has missed its race: with the owner's fence, and what
     * more without it. */
    unsigned outcomes, unfenced_outcomes;
} Case;

typedef enum { OWNER_FENCES, THIEF_FENCES } Fencing;

/* deque.c */
extern const Case last_task, two_tasks, greedy_thieves, reused_slot, growth, holes, closing;

/* sleep.c */
extern const Case idle_and_submit, idle_and_batch, idle_and_push, joiner_and_end, joiner_and_push,
    two_submits, two_pushes, oldest_join_first, traced_in_order, traced_in_reverse, spilled_fork,
    awaited_job;

static inline void reach(unsigned outcome) {
    trial.outcomes |= outcome;
}

typedef struct {
    Bug *bug;
    const Case *tried;
    Fencing fencing;
    const char *failure; /* a part of what must be reported */
} Plant;

/* Adds tests that every case holds, under both fencings, and that every plant is caught. */
void add_proofs(TCase *tests, const Plant *plants, int count);

bool is_access(const Access *access, Operation operation, const char *function);

#endif
