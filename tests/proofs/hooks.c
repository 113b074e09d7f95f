/* The system, as the runtime sees it in a proof. All of its state is in `world`. */
#include "proofs/hooks.h"

#include "runtime/jobs/pool.h"
#include "runtime/steal.h"

enum { RESERVED_LINES = 8 }; /* all that a deque really gets, whatever it asks for */

Trial trial;
World world;

void world_reset(void) {
    memset(&world, 0, sizeof world);
    world.thread_count = 1;
    world.unlocked = 1;
}

/* ---- Memory. It is never used twice, so an access that comes too late or too soon is seen ---- */

/* HEAP_LINES or more, for a place outside the heap. */
static size_t line_of(const void *place) {
    return ((uintptr_t)place - (uintptr_t)world.heap) / LINE_BYTES;
}

static size_t lines_for(size_t size) {
    return (size + LINE_BYTES - 1) / LINE_BYTES;
}

static void *new_block(size_t lines) {
    const size_t first = world.lines_used;
    world.lines_used += lines;
    PROVE(world.lines_used <= HEAP_LINES);
    world.block_lines[first] = (uint8_t)lines;
    return world.heap[first];
}

void *hook_reserve(void) {
    return new_block(RESERVED_LINES);
}

int hook_permit(void *block, size_t size) {
    PROVE(lines_for(size) <= world.block_lines[line_of(block)]);
    memset(&world.usable[line_of(block)], true, lines_for(size));
    return 0;
}

void *hook_allocate(size_t size) {
    void *block = new_block(lines_for(size));
    hook_permit(block, size);
    return block;
}

void hook_free(void *block) {
    if (!block)
        return;
    const size_t line = line_of(block);
    PROVE(world.usable[line]);
    memset(&world.usable[line], false, world.block_lines[line]);
    memset(block, 0, (size_t)world.block_lines[line] * LINE_BYTES);
}

/* ---- Accesses ---- */

static uint64_t value_at(const void *place, size_t size) {
    return size == 1   ? *(const uint8_t *)place
           : size == 2 ? *(const uint16_t *)place
           : size == 4 ? *(const uint32_t *)place
                       : *(const uint64_t *)place;
}

static void set_value_at(void *place, size_t size, uint64_t value) {
    if (size == 1)
        *(uint8_t *)place = (uint8_t)value;
    else if (size == 2)
        *(uint16_t *)place = (uint16_t)value;
    else if (size == 4)
        *(uint32_t *)place = (uint32_t)value;
    else
        *(uint64_t *)place = value;
}

uint64_t world_peek(const Access *access) {
    const size_t line = line_of(access->place);
    PROVE(line >= HEAP_LINES || world.usable[line]);
    return value_at(access->place, access->size);
}

uint64_t world_apply(const Access *access) {
    const Operation operation = access->operation;
    const uint64_t found = world_peek(access);
    const bool only_looks = operation == ACCESS_LOAD || operation == ACCESS_READ ||
                            (operation == ACCESS_SWAP && found != access->expected);
    if (!only_looks)
        set_value_at(access->place, access->size,
                     access->value + (operation == ACCESS_ADD ? found : 0));
    return found;
}

uint64_t hook_access(Operation operation, void *place, size_t size, uint64_t value, int order,
                     const char *function) {
    Access access = {place, size, value, 0, function, operation, order};
    if (trial.bug && !trial.bug(&access))
        return 0;
    const bool on_own_stack = place && line_of(place) >= HEAP_LINES;
    const uint64_t found = on_own_stack ? world_apply(&access) : model_access(&access);
    if (operation != ACCESS_ADD)
        return found;
    return (found + value) & (UINT64_MAX >> (64 - 8 * size));
}

bool hook_swap(void *place, size_t size, void *expected, uint64_t value, int order,
               const char *function) {
    Access access = {place, size, value, value_at(expected, size), function, ACCESS_SWAP, order};
    if (trial.bug && !trial.bug(&access))
        return true;
    const uint64_t found = model_access(&access);
    if (access.operation != ACCESS_SWAP || found == access.expected)
        return true;
    set_value_at(expected, size, found);
    return false;
}

/* ---- Threads ---- */

/* Only the thread outside the pool has a semaphore outside the heap. */
Permits *hook_permits(sem_t *semaphore) {
    return line_of(semaphore) < HEAP_LINES ? (Permits *)(void *)semaphore : &world.outsider;
}

int hook_start(pthread_t *handle, void *(*body)(void *), void *argument) {
    const size_t index = world.thread_count++;
    PROVE(index < MAX_THREADS);
    *handle = (pthread_t)index;
    world.threads[index].body = body;
    world.threads[index].argument = argument;
    model_give(&world.threads[index].started);
    return 0;
}

void world_run_thread(unsigned index) {
    this_worker = NULL;
    if (index == 0) {
        trial.program();
        for (unsigned unused = world.thread_count; unused < MAX_THREADS; unused++)
            model_give(&world.threads[unused].started);
        return;
    }
    model_take(&world.threads[index].started);
    if (world.threads[index].body)
        world.threads[index].body(world.threads[index].argument);
    model_give(&world.threads[index].finished);
}

/* In place of jobs/signals.c, whose signal stack would be most of every state. */
int signals_start_worker(Worker *worker, void *(*start)(void *)) {
    return pthread_create(&worker->handle, NULL, start, worker);
}

void signals_work(Worker *worker) {
    work_until(worker, NULL);
}
