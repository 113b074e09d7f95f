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
#include "runtime/join.h"
#include "runtime/task.h"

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

/* Pops the pointers that are still queued, and pushes them again from `spill`. Returns the head. */
static Slot *slide_down(Worker *worker, Slot *spill, Slot *head) {
    Slot *oldest = head;
    while (oldest > spill && deque_pop(&worker->deque, oldest - 1))
        oldest--;
    deque_release(&worker->deque, spill);
    for (; oldest < head; oldest++, spill++) {
        Slot *cell = slot_target(oldest);
        slot_point(spill, cell, SPILL_TAG);
        worker->pool->scheduler->push(worker, cell, spill);
    }
    return spill;
}

/* It slides only after as many steals as there are pointers to move, so the cost is spread thin. */
ws_spilled_ ws_fork_spilled_(const ws_type_ *type, Slot *spill, Slot *head) {
    Worker *worker = this_worker;
    Slot *cell = cell_new(worker, type, head->data);
    const Slot *tail = worker->deque.slots + deque_ends(&worker->deque).tail;
    if (tail - spill > WS_SPARE_HOLES_ && tail - spill >= head - tail)
        head = slide_down(worker, spill, head);
    slot_point(head, cell, SPILL_TAG);
    join_fork(worker, cell, head);
    return (ws_spilled_){cell, head + 1};
}

/* ---- Joining ---- */

/* Pops the newest pointer and runs its task, unless thieves have them all. Returns the head. */
static Slot *run_newest(Worker *worker, Slot *spill, Slot *head) {
    Slot *cell = slot_target(head - 1);
    if (!watched_pop(&worker->watch, &worker->deque, head - 1)) {
        deque_release(&worker->deque, spill);
        return spill;
    }
    watch_pop(&worker->watch, cell, PLACE_HEAD);
    WS_STORE_(cell->state, slot_outcome(cell, task_run(worker, cell, slot_type(cell))), RELAXED);
    return head - 1;
}

/* The joined task may be in a cell, or in a slot from before the spill. Either way, the pointers
 * above it are popped first, as newer tasks are in any join. */
ws_spilled_ ws_join_spilled_(Slot *slot, Slot *queued, Slot *spill, Slot *head, Slot *base) {
    Worker *worker = this_worker;
    const bool is_cell =
        (uintptr_t)slot < (uintptr_t)worker->deque.slots || (uintptr_t)slot > (uintptr_t)spill;
    watch_join(&worker->watch, slot);
    while (head > spill && !slot_finished(slot))
        head = run_newest(worker, spill, head);
    Slot *const next = base ? base : head;
    Slot *const left = join_finish(worker, slot, is_cell ? NULL : queued, head, next);
    if (is_cell)
        cell_retire(worker, slot);
    return (ws_spilled_){base ? base : is_cell ? queued : left, next};
}
