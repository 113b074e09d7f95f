/*
 * A worker's deque: lock-free, after Arora, Blumofe and Plaxton.
 *
 *     slots:  [ stolen ][ stolen ][ task ][ hole ][ task ][        ]
 *                                  ^ tail                  ^ head
 *
 * The owner pushes and pops at the head. Thieves take from the tail, by a compare-and-swap on one
 * word that holds its index and a stamp. Tasks live in the slots, so slots never move: the deque
 * reserves addresses for its largest size and grows into them. A stolen task keeps its slot until
 * it is joined, and then the owner moves the tail back down; the stamp tells thieves that it did.
 * A slot that is kept after its task was popped is a hole, which thieves skip.
 *
 * The owner's fast path is one store of the head and one comparison with a guard (ws_try_push_ and
 * ws_try_pop_ in wsviz-inline.h). A push at or above `limit`, or a pop below `floor`, takes the
 * slow path instead. The floor is never below the tail, so a fast pop cannot take a stolen task.
 *
 * The owner and a thief could both go for the last task:
 *
 *     owner                           thief
 *     (A) store head                  (A) load tail
 *     (A) load tail                   (A) load head
 *     (B) if they meet, swap tail     (B) swap tail
 *
 * (A) is sequentially consistent, so at least one of them sees the other, and then (B) lets only
 * one win: the owner's swap changes only the stamp, which is enough to fail the thief's. But that
 * is a fence in every pop, and steals are rare. So where the system can fence other threads, a
 * deque is *closed* most of the time: nobody steals, and its owner does not fence. A thief opens
 * it, with no help from the owner:
 *
 *     (C) set ASKED in the tail word, and raise the floor so that pops take the slow path
 *     (D) fence every thread: a pop under way has now shown its head, or will see those
 *     (E) set OPEN, and steal as above
 *
 * After QUIET_POPS pops with no steal, the owner closes it again.
 *
 * (F) Stores of the head release the slots below it, and a thief's load of the head acquires them.
 */
#pragma once

#include "runtime/slot.h"

#include <stdalign.h>

enum { DEQUE_MAX_SLOTS = 1 << 24, DEQUE_FEWEST_SLOTS = 1 << 14, SPARSE = 8, BURST_SECONDS = 1 };

typedef struct {
    ws_end_ end;
    Slot *slots;
    bool closable; /* platform_fence_all works */
    /* The owner's alone. */
    uint32_t usable, reserved; /* slots that can be written now; and ever */
    uint32_t kept;             /* slots that are not given back */
    uint64_t trimmed_at;       /* when some last were, or 0 */
    uint32_t quiet_pops, quiet_tail;
    alignas(64) uint64_t tail;
} Deque;

typedef enum {
    FOUND_NOTHING,
    FOUND_TASK,
    FOUND_RIVAL /* another thread changed the tail while this one was opening the deque */
} Found;

/* What a thief saw at the tail. It may be trusted only once deque_claim has succeeded. */
typedef struct {
    Found found;
    Slot *slot;
    uintptr_t state;
    uint64_t tail;
} Peek;

typedef struct {
    uint32_t head, tail; /* as indices */
    uint64_t stamp;
} Ends;

/* Reserves addresses for `slots`, a power of two. Destroy it even if this fails. */
bool deque_init(Deque *deque, uint32_t slots, bool closable);
void deque_destroy(Deque *deque);

/* ---- For the owner ---- */

/* Publishes the slot at the head. True if deque_subscribe was called since it last said so. */
bool deque_push(Deque *deque, Slot *slot);

/* Makes sure that the slot at the head can be written. False if the deque cannot grow. */
bool deque_grow(Deque *deque);

/* Takes back the newest task, in `slot`, and leaves the head there even if it was stolen.
 * False if it was. */
bool deque_pop(Deque *deque, Slot *slot);

/* Takes back every slot from `head` up. None may hold a task, or be in use by a thief. */
void deque_release(Deque *deque, Slot *head);

/* Lets pops take the fast path, unless the deque is open. True if it lowered the floor. */
bool deque_lower_floor(Deque *deque);

/* ---- For anyone ---- */

static inline Slot *deque_head(Deque *deque) {
    return WS_LOAD_(deque->end.head, RELAXED);
}

/* Sends the next pop down the slow path. */
void deque_raise_floor(Deque *deque);

/* Sends the next push down the slow path, where it wakes the sleeper that called this. */
void deque_subscribe(Deque *deque);

/* A steal is these two: a look at the tail, and a claim that fails if the tail has moved since. */
Peek deque_peek(Deque *deque);
bool deque_claim(Deque *deque, const Peek *peek);

/* These two are estimates, unless the deque is at rest. */
size_t deque_depth(Deque *deque);
Ends deque_ends(Deque *deque);

/* ---- Giving memory back, for the owner. Skip this on a first reading ---- */

/* Whether less than one part in SPARSE is in use. The floor stays at least that high, so the fast
 * path need not ask. */
static inline bool deque_has_surplus(const Deque *deque) {
    return deque->usable > deque->kept && deque->end.head < deque->slots + deque->usable / SPARSE;
}

/* Gives back memory from above the head, where slots are then blank. If that is needed again within
 * BURST_SECONDS, it is kept from then on, until deque_forget_bursts. */
void deque_trim(Deque *deque);
void deque_forget_bursts(Deque *deque);
