#include "runtime/deque.h"

#include "base/platform.h"

#include <sys/mman.h>

/* The tail word, from its low bits up: an index, two flags, and a stamp. */
#define TAIL_ASKED ((uint64_t)DEQUE_MAX_SLOTS)
#define TAIL_OPEN (TAIL_ASKED << 1)
#define TAIL_STAMP (TAIL_ASKED << 2)

#ifndef QUIET_POPS
#define QUIET_POPS 256 /* fenced pops that cost about as much as opening the deque again */
#endif
#ifndef FIRST_SLOTS
#define FIRST_SLOTS 1024
#endif

/* The limit that stops every push. */
enum { SUBSCRIBED = 0 };

static uint32_t index_of(uint64_t tail) {
    return (uint32_t)(tail % TAIL_ASKED);
}

static uint64_t moved(uint64_t tail, uint32_t index) {
    return tail - index_of(tail) + index + TAIL_STAMP;
}

bool deque_init(Deque *deque, uint32_t slots, bool closable) {
    void *space = mmap(NULL, slots * sizeof(Slot), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (space == MAP_FAILED)
        return false;
    deque->slots = deque->end.head = (Slot *)space;
    deque->end.limit = SUBSCRIBED;
    deque->end.floor = UINTPTR_MAX;
    deque->closable = closable;
    deque->usable = deque->quiet_pops = deque->quiet_tail = 0;
    deque->reserved = slots;
    deque->kept = DEQUE_FEWEST_SLOTS;
    deque->trimmed_at = 0;
    deque->tail = closable ? 0 : TAIL_ASKED | TAIL_OPEN;
    return deque_grow(deque);
}

void deque_destroy(Deque *deque) {
    if (deque->slots)
        munmap(deque->slots, deque->reserved * sizeof(Slot));
    deque->slots = NULL;
}

bool deque_grow(Deque *deque) {
    if (deque_head(deque) < deque->slots + deque->usable)
        return true;
    const uint32_t wanted = deque->usable ? 2 * deque->usable : FIRST_SLOTS;
    if (wanted > deque->reserved ||
        mprotect(deque->slots, wanted * sizeof(Slot), PROT_READ | PROT_WRITE) != 0)
        return false;
    platform_expect_much(deque->slots + deque->usable, (wanted - deque->usable) * sizeof(Slot));
    deque->usable = wanted;
    if (wanted <= deque->kept)
        return true;
    if (deque->trimmed_at &&
        platform_nanoseconds() - deque->trimmed_at < BURST_SECONDS * NS_PER_SECOND)
        deque->kept = wanted;
    deque_raise_floor(deque); /* to be lowered again only as far as a surplus would begin */
    return true;
}

static uintptr_t last_slot(const Deque *deque) {
    return (uintptr_t)(deque->slots + deque->usable - 1);
}

bool deque_push(Deque *deque, Slot *slot) {
    if (!deque->closable)
        WS_STORE_(deque->end.head, slot + 1, SEQ_CST); /* see sleep.h */
    else if (ws_try_push_(&deque->end, slot))          /* F */
        return false;
    uintptr_t limit = WS_LOAD_(deque->end.limit, SEQ_CST);
    if ((uintptr_t)slot < limit)
        return false;
    while (!WS_CAS_(deque->end.limit, limit, last_slot(deque)))
        continue;
    return limit == SUBSCRIBED;
}

static void close_when_quiet(Deque *deque, uint64_t tail) {
    if (index_of(tail) != deque->quiet_tail) {
        deque->quiet_tail = index_of(tail);
        deque->quiet_pops = 0;
    }
    if (++deque->quiet_pops >= QUIET_POPS) {
        deque->quiet_pops = 0;
        WS_CAS_(deque->tail, tail, (tail & ~(TAIL_ASKED | TAIL_OPEN)) + TAIL_STAMP);
    }
}

/* Lowers the head. If the tail is past it, brings the tail down too when `force`, else fails. */
static bool retract(Deque *deque, Slot *head, bool force) {
    const uint32_t index = (uint32_t)(head - deque->slots);
    if (deque->closable) {
        WS_STORE_(deque->end.head, head, RELEASE); /* F */
        __atomic_signal_fence(__ATOMIC_SEQ_CST);   /* D */
        const uint64_t seen = WS_LOAD_(deque->tail, RELAXED);
        if (!(seen & TAIL_ASKED) && index_of(seen) <= index)
            return true;
    }

    WS_STORE_(deque->end.head, head, SEQ_CST);      /* A */
    uint64_t tail = WS_LOAD_(deque->tail, SEQ_CST); /* A */
    while (index_of(tail) >= index) {
        if (index_of(tail) > index && !force)
            return false;
        if (WS_CAS_(deque->tail, tail, moved(tail, index))) { /* B */
            tail = moved(tail, index);
            break;
        }
    }
    if (deque->closable)
        close_when_quiet(deque, tail);
    return true;
}

bool deque_pop(Deque *deque, Slot *slot) {
    return retract(deque, slot, false);
}

void deque_release(Deque *deque, Slot *head) {
    retract(deque, head, true);
}

bool deque_lower_floor(Deque *deque) {
    const uint64_t tail = WS_LOAD_(deque->tail, RELAXED);
    const uint32_t surplus = deque->usable > deque->kept ? deque->usable / SPARSE : 0;
    const uintptr_t floor =
        (uintptr_t)(deque->slots + (index_of(tail) > surplus ? index_of(tail) : surplus));
    if (tail & TAIL_ASKED || WS_LOAD_(deque->end.floor, RELAXED) == floor)
        return false;
    WS_STORE_(deque->end.floor, floor, SEQ_CST);
    if (WS_LOAD_(deque->tail, SEQ_CST) & TAIL_ASKED) /* C: that thief's raise may be undone */
        deque_raise_floor(deque);
    return true;
}

void deque_raise_floor(Deque *deque) {
    WS_STORE_(deque->end.floor, UINTPTR_MAX, SEQ_CST);
}

void deque_subscribe(Deque *deque) {
    WS_STORE_(deque->end.limit, (uintptr_t)SUBSCRIBED, SEQ_CST);
}

/* Any thief can finish what another began, so none ever waits. */
static bool open_to_thieves(Deque *deque, uint64_t tail) {
    if (!(tail & TAIL_ASKED) && !WS_CAS_(deque->tail, tail, tail | TAIL_ASKED)) /* C */
        return false;
    tail |= TAIL_ASKED;
    deque_raise_floor(deque);                            /* C */
    platform_fence_all();                                /* D */
    return WS_CAS_(deque->tail, tail, tail | TAIL_OPEN); /* E */
}

Peek deque_peek(Deque *deque) {
    for (;;) {
        Peek peek = {.tail = WS_LOAD_(deque->tail, SEQ_CST)}; /* A */
        peek.slot = deque->slots + index_of(peek.tail);
        if (peek.slot >= WS_LOAD_(deque->end.head, SEQ_CST)) /* A, F */
            return (Peek){FOUND_NOTHING};
        if (!(peek.tail & TAIL_OPEN)) {
            if (!open_to_thieves(deque, peek.tail))
                return (Peek){FOUND_RIVAL};
            continue;
        }
        peek.state = WS_LOAD_(peek.slot->state, RELAXED);
        peek.found = FOUND_TASK;
        if (state_is_task(peek.state))
            return peek;
        deque_claim(deque, &peek); /* a hole is claimed only to get past it */
    }
}

bool deque_claim(Deque *deque, const Peek *peek) {
    uint64_t tail = peek->tail;
    return WS_CAS_(deque->tail, tail, moved(tail, index_of(tail) + 1)); /* B */
}

Ends deque_ends(Deque *deque) {
    const uint64_t tail = WS_LOAD_(deque->tail, RELAXED);
    return (Ends){(uint32_t)(deque_head(deque) - deque->slots), index_of(tail), tail / TAIL_STAMP};
}

size_t deque_depth(Deque *deque) {
    const Ends ends = deque_ends(deque);
    size_t depth = 0;
    for (uint32_t index = ends.tail; index < ends.head; index++)
        depth += state_is_task(WS_LOAD_(deque->slots[index].state, RELAXED));
    return depth;
}

/* ---- Giving memory back ---- */

/* The slots stay readable, since a thief that has yet to lose its claim may look at one. */
void deque_trim(Deque *deque) {
    if (!deque_has_surplus(deque))
        return;
    while (deque_has_surplus(deque))
        deque->usable /= 2;
    platform_give_back(deque->slots + deque->usable,
                       (deque->reserved - deque->usable) * sizeof(Slot));
    deque->trimmed_at = platform_nanoseconds();
    uintptr_t limit = WS_LOAD_(deque->end.limit, SEQ_CST);
    while (limit > last_slot(deque) && !WS_CAS_(deque->end.limit, limit, last_slot(deque)))
        continue;
}

void deque_forget_bursts(Deque *deque) {
    deque->kept = DEQUE_FEWEST_SLOTS;
    deque_trim(deque);
    deque->trimmed_at = 0;
    deque_raise_floor(deque);
}
