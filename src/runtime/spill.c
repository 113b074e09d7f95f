/*
 * Forks for a task whose part of the deque has become mostly holes.
 *
 * A slot is used again only once all those above it are free. So a loop that always has a newer
 * fork open when it joins an older one would climb the deque for ever. Once the holes far outnumber
 * its open forks, the task *spills* the rest: each goes in a cell on the heap, and the deque holds
 * only a pointer to that.
 *
 *     [ hole ][ task ][ hole ][ stolen ][ stolen ][ pointer ][ pointer ][        ]
 *     ^ base                  ^ spill             ^ tail                ^ head
 *
 * Nobody needs a pointer's slot after taking it, so the pointers can be slid back down.
 */
#include "runtime/pool.h"

#include <stdlib.h>

enum { SPARE_CELLS = 64 };

/* ---- Cells. A spare one's id is the address of the next ---- */

static Slot *take_spare(Worker *worker) {
    Slot *cell = worker->spare_cells;
    worker->spare_cells = (Slot *)(uintptr_t)cell->id;
    worker->spare_count--;
    return cell;
}

static Slot *cell_new(Worker *worker, const ws_type_ *type, const void *arguments) {
    Slot *cell =
        worker->spare_count ? take_spare(worker) : aligned_alloc(alignof(Slot), sizeof *cell);
    if (!cell)
        fatal("out of memory: there is no room for another fork");
    *cell = (Slot){.state = (uintptr_t)type};
    memcpy(cell->data, arguments, sizeof cell->data);
    return cell;
}

/* The joiner has yet to read its result, so it always stays a while. */
static void cell_retire(Worker *worker, Slot *cell) {
    if (worker->spare_count == SPARE_CELLS)
        free(take_spare(worker));
    cell->id = (uintptr_t)worker->spare_cells;
    worker->spare_cells = cell;
    worker->spare_count++;
}

void spill_destroy(Worker *worker) {
    while (worker->spare_count)
        free(take_spare(worker));
}

/* ---- Forking ---- */

static void set_pointer(Slot *slot, const Slot *cell) {
    WS_STORE_(slot->state, (uintptr_t)cell + CELL_TAG, RELAXED);
}

static Slot *pointed_to(const Slot *slot) {
    return (Slot *)(WS_LOAD_(slot->state, RELAXED) - CELL_TAG);
}

/* Pops the pointers that are still queued, and pushes them again from `spill`. Returns the head. */
static Slot *slide_down(Worker *worker, Slot *spill, Slot *head) {
    Slot *oldest = head;
    while (oldest > spill && deque_pop(&worker->deque, oldest - 1))
        oldest--;
    deque_release(&worker->deque, spill);
    for (; oldest < head; oldest++, spill++) {
        set_pointer(spill, pointed_to(oldest));
        task_push(worker, spill);
    }
    return spill;
}

/* It slides only after as many steals as there are pointers to move, so the cost is spread thin. */
ws_spilled_ ws_fork_spilled_(const ws_type_ *type, Slot *spill, Slot *head) {
    Worker *worker = this_worker;
    Slot *cell = cell_new(worker, type, head->data);
    if (worker->pool->policy.one_queue) {
        task_fork(worker, cell, NULL);
        return (ws_spilled_){cell, head};
    }
    const Slot *tail = worker->deque.slots + deque_ends(&worker->deque).tail;
    if (tail - spill > WS_SPARE_HOLES_ && tail - spill >= head - tail)
        head = slide_down(worker, spill, head);
    set_pointer(head, cell);
    task_fork(worker, cell, head);
    return (ws_spilled_){cell, head + 1};
}

/* ---- Joining ---- */

/* Pops the newest pointer and runs its task, unless thieves have them all. Returns the head. */
static Slot *run_newest(Worker *worker, Slot *spill, Slot *head) {
    Slot *cell = pointed_to(head - 1);
    if (!task_pop(worker, head - 1, cell)) {
        deque_release(&worker->deque, spill);
        return spill;
    }
    WS_STORE_(cell->state, slot_outcome(cell, task_run(worker, cell, slot_type(cell))), RELAXED);
    return head - 1;
}

/* The joined task may be in a cell, or in a slot from before the spill. Either way, the pointers
 * above it are popped first, as newer tasks are in any join. */
ws_spilled_ ws_join_spilled_(Slot *slot, Slot *queued, Slot *spill, Slot *head, Slot *base) {
    Worker *worker = this_worker;
    const bool is_cell =
        (uintptr_t)slot < (uintptr_t)worker->deque.slots || (uintptr_t)slot > (uintptr_t)spill;
    task_begin_join(worker, slot);
    while (head > spill && !slot_finished(slot))
        head = run_newest(worker, spill, head);
    Slot *const next = base ? base : head;
    Slot *const left =
        task_finish_join(worker, slot->id, slot, is_cell ? NULL : queued, head, next);
    if (is_cell)
        cell_retire(worker, slot);
    return (ws_spilled_){base ? base : is_cell ? queued : left, next};
}
