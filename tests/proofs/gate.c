/*
 * The gate of the proofs. As under the paced clock, one thread runs at a time. But here each shared
 * access is a turn, and where the paced gate picks one thread to go next, this one tries them all.
 *
 * Threads are coroutines, so the whole state is the world and a few stacks. The search saves it,
 * gives one thread a turn, searches on from there, and puts it back for the next thread. A state
 * that it has met before has the same futures, so it is searched only once.
 */
#undef _FORTIFY_SOURCE /* NOLINT: it forbids a jump to another stack */

#include "proofs/model.h"
#include "runtime/worker.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 16, SCRUBBED_BYTES = 1024 };

/* A thread that waits for its turn. This is on its own stack, below all that it still needs. */
typedef struct {
    jmp_buf registers;
    const char *function; /* NULL if it has ended the run */
    const Permits *needs; /* it cannot go on while this is zero */
    size_t choices;
} Pause;

typedef struct {
    unsigned char *start;
    size_t size;
} Span;

/* The state is the world, `paused`, and the live part of each stack. */
enum { SPANS = 2 + MAX_THREADS };

typedef struct {
    uint64_t hash;
    double interleavings; /* from there to the end */
} Known;

static struct {
    alignas(LINE_BYTES) unsigned char stacks[MAX_THREADS][STACK_BYTES];
    Pause *paused[MAX_THREADS];
    jmp_buf search;
    unsigned running, choice;
    Known *known;
    size_t states, capacity;
} gate;

/* ---- Turns ---- */

__attribute__((noinline)) static void wait_for_turn(const char *function, const Permits *needs,
                                                    unsigned choices) {
    Pause pause = {.function = function, .needs = needs, .choices = choices};
    Worker *volatile self = this_worker;
    gate.paused[gate.running] = &pause;
    if (!_setjmp(pause.registers))
        _longjmp(gate.search, 1);
    this_worker = self; /* NOLINT(clang-analyzer-core.StackAddressEscape): not used until reset */
}

/* The frame of wait_for_turn may reach a little below its Pause. */
static Span live_stack(unsigned thread) {
    unsigned char *start = (unsigned char *)gate.paused[thread] - LINE_BYTES;
    return (Span){start, (size_t)(gate.stacks[thread] + STACK_BYTES - start)};
}

__attribute__((noinline)) static void give_turn(unsigned thread, unsigned choice) {
    /* What dead frames left behind would make equal states look different. */
    memset(live_stack(thread).start - SCRUBBED_BYTES, 0, SCRUBBED_BYTES);
    gate.running = thread;
    gate.choice = choice;
    if (!_setjmp(gate.search))
        _longjmp(gate.paused[thread]->registers, 1);
}

static void thread_main(void) {
    world_run_thread(gate.running);
    wait_for_turn(gate.running == 0 ? NULL : "its end", NULL, 0);
}

/* Runs a thread up to its first pause. */
static void start_thread(unsigned thread) {
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = gate.stacks[thread], .ss_size = STACK_BYTES};
    makecontext(&context, thread_main, 0);
    gate.running = thread;
    if (!_setjmp(gate.search))
        setcontext(&context);
}

uint64_t model_access(const Access *access) {
    if (access->operation == ACCESS_FENCE_ALL) /* here every store is seen at once */
        return 0;
    wait_for_turn(access->function, NULL, 1);
    return world_apply(access);
}

void model_take(Permits *permits) {
    wait_for_turn(permits == &world.unlocked ? "the lock" : "a semaphore", permits, 1);
    --*permits;
}

/* It takes no turn: giving later would only keep a waiter waiting, which is tried anyway. */
void model_give(Permits *permits) {
    ++*permits;
}

unsigned model_choose(unsigned bound) {
    wait_for_turn("a choice", NULL, bound);
    return gate.choice;
}

void model_may_stop(void) {
    wait_for_turn(NULL, NULL, 0);
}

void model_fail(const char *failure) {
    trial.failure = failure;
    _longjmp(gate.search, 1);
}

/* ---- States ---- */

/* Returns their total size. */
static size_t find_spans(Span *spans) {
    spans[0] =
        (Span){(unsigned char *)&world, offsetof(World, heap) + world.lines_used * LINE_BYTES};
    spans[1] = (Span){(unsigned char *)gate.paused, sizeof gate.paused};
    for (unsigned thread = 0; thread < MAX_THREADS; thread++)
        spans[2 + thread] = live_stack(thread);
    size_t size = 0;
    for (unsigned i = 0; i < SPANS; i++)
        size += spans[i].size;
    return size;
}

static uint64_t hash_of(const Span *spans) {
    uint64_t hash = 0;
    for (unsigned i = 0; i < SPANS; i++) {
        for (size_t at = 0; at < spans[i].size; at += sizeof hash) {
            uint64_t word;
            memcpy(&word, spans[i].start + at, sizeof word);
            hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
            hash ^= hash >> 32;
        }
    }
    return hash ? hash : 1;
}

static void save(const Span *spans, unsigned char *copy) {
    for (unsigned i = 0; i < SPANS; copy += spans[i++].size)
        memcpy(copy, spans[i].start, spans[i].size);
}

static void restore(const Span *spans, const unsigned char *copy) {
    const size_t lines_used = world.lines_used;
    for (unsigned i = 0; i < SPANS; copy += spans[i++].size)
        memcpy(spans[i].start, copy, spans[i].size);
    memset(world.heap + world.lines_used, 0, (lines_used - world.lines_used) * LINE_BYTES);
}

/* Where the hash is, or else where it would go. */
static Known *look_up(uint64_t hash) {
    size_t at = hash % gate.capacity;
    while (gate.known[at].hash && gate.known[at].hash != hash)
        at = (at + 1) % gate.capacity;
    return &gate.known[at];
}

static void *must(void *allocated) {
    if (!allocated)
        fatal("out of memory after %zu states", gate.states);
    return allocated;
}

static void grow_table(void) {
    Known *const old = gate.known;
    const size_t old_capacity = gate.capacity;
    gate.capacity = 2 * old_capacity + 1;
    gate.known = must(calloc(gate.capacity, sizeof *old));
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].hash)
            *look_up(old[i].hash) = old[i];
    }
    free(old);
}

/* ---- The search ---- */

static size_t choices_of(unsigned thread) {
    const Pause *pause = gate.paused[thread];
    return pause->needs && !*pause->needs ? 0 : pause->choices;
}

static double search(void);

static double try_every_turn(const Span *spans, size_t size) {
    unsigned char *copy = must(malloc(size));
    save(spans, copy);
    double interleavings = 0;
    bool stuck = true;
    for (unsigned thread = 0; thread < MAX_THREADS && !trial.failure; thread++) {
        for (unsigned choice = 0; choice < choices_of(thread) && !trial.failure; choice++) {
            stuck = false;
            give_turn(thread, choice);
            interleavings += trial.failure ? 0 : search();
            restore(spans, copy);
            if (trial.failure && !trial.bug)
                fprintf(stderr, "after thread %u in %s\n", thread, gate.paused[thread]->function);
        }
    }
    free(copy);
    if (stuck)
        trial.failure = STUCK;
    return interleavings;
}

/* Returns how many interleavings lead from here to the program's end, leaving out any that loop. */
static double search(void) {
    if (!gate.paused[gate.running]->function)
        return 1;
    Span spans[SPANS];
    const size_t size = find_spans(spans);
    const uint64_t hash = hash_of(spans);
    if (gate.states >= gate.capacity / 2)
        grow_table();
    Known *known = look_up(hash);
    if (known->hash)
        return known->interleavings;
    known->hash = hash;
    gate.states++;
    const double interleavings = try_every_turn(spans, size);
    look_up(hash)->interleavings = interleavings;
    return interleavings;
}

void model_check(void) {
    memset(&gate, 0, sizeof gate);
    world_reset();
    for (unsigned thread = 0; thread < MAX_THREADS; thread++)
        start_thread(thread);
    const double interleavings = trial.failure ? 0 : search();
    snprintf(trial.effort, sizeof trial.effort, "%zu states, %.2g interleavings", gate.states,
             interleavings);
    free(gate.known);
}
