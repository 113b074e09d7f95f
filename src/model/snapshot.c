/* A snapshot is the facts as they lie in memory, then each list's tasks from the oldest, then the
 * finished ones. Loading links the tasks anew, so no link is ever taken on trust. */
#include "model/snapshot.h"

#include <stdlib.h>

enum { MEANING = 6 }; /* raise it whenever the fold works out anything differently */

uint64_t snapshot_version(void) {
    return (uint64_t)MEANING << 48 | (uint64_t)(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) << 47 |
           (uint64_t)sizeof(Facts) << 28 | sizeof(WorkerFacts) << 12 | offsetof(Task, older);
}

size_t snapshot_size(const State *state) {
    return sizeof(Facts) + state->facts.workers * sizeof(WorkerFacts) +
           state->tasks.count * offsetof(Task, older);
}

static void save_list(const TaskList *list, Bytes *bytes) {
    for (const Task *task = list->oldest; task; task = task->newer)
        bytes_add(bytes, task, offsetof(Task, older));
}

void snapshot_save(const State *state, Bytes *bytes) {
    bytes->size = 0;
    bytes_add(bytes, &state->facts, sizeof(Facts));
    for (unsigned w = 0; w < state->facts.workers; w++)
        bytes_add(bytes, &state->workers[w].facts, sizeof(WorkerFacts));
    for (size_t i = 0; i < AT_DEQUE; i++)
        save_list(&state->places.lists[i], bytes);
    for (unsigned w = 0; w < state->facts.workers; w++) {
        save_list(&state->workers[w].deque, bytes);
        save_list(&state->workers[w].stack, bytes);
    }
    const Task **finished = tasks_finished(&state->tasks);
    for (const Task **task = finished; *task; task++)
        bytes_add(bytes, *task, offsetof(Task, older));
    free(finished);
}

/* A byte from a file may be neither false nor true. This mends each of a list that ends in NULL. */
static void make_flags(bool *const *flags) {
    for (; *flags; flags++)
        **flags = *(const unsigned char *)*flags;
}

static bool load_task(State *state, Reader *reader) {
    Task saved;
    read_into(reader, &saved, offsetof(Task, older));
    make_flags((bool *[]){&saved.begun, &saved.stolen, &saved.cancelled, &saved.detached,
                          &saved.uncounted, &saved.joined_early, NULL});
    const int lowest = saved.location == AT_DEQUE || saved.location == AT_STACK ? 0 : OUTSIDE;
    if (saved.location >= AT_COUNT || saved.ending >= END_COUNT || saved.worker < lowest ||
        saved.worker >= (int)state->facts.workers)
        return false;
    Task *task = tasks_add(&state->tasks, saved.id);
    if (!task)
        return false;
    saved.same_bucket = task->same_bucket;
    *task = saved;
    if (task->location != AT_FINISHED)
        places_add(&state->places, state_list_of(state, task), task, task->location, task->worker);
    return true;
}

static bool is_sound(const Facts *facts) {
    const Summary *summary = &facts->summary;
    const Steal *steal = &summary->steals.last;
    return facts->workers <= MAX_WORKERS && summary->samples <= DEPTH_SAMPLES &&
           summary->sample_shift < 64 && summary->steals.mark_shift < 64 &&
           (!steal->position ||
            ((unsigned)steal->thief < facts->workers && (unsigned)steal->victim < facts->workers));
}

bool snapshot_load(State *state, const Bytes *bytes) {
    Reader reader = reader_of(bytes);
    Facts facts;
    read_into(&reader, &facts, sizeof facts);
    make_flags((bool *[]){&facts.foreign, &facts.times.paced, &facts.span.orphans,
                          &facts.span.unknown, NULL});
    facts.span.log = NULL;
    bool sound = is_sound(&facts);
    state_free(state);
    state_init(state, sound ? facts.workers : 0, CLOCK_REAL);
    for (unsigned w = 0; w < state->facts.workers; w++) {
        WorkerFacts *worker = &state->workers[w].facts;
        read_into(&reader, worker, sizeof *worker);
        make_flags((bool *[]){&worker->times.awake, &worker->summary.ended_leaf,
                              &worker->stuck.is_stuck, NULL});
    }
    while (sound && reader.at != reader.end)
        sound = load_task(state, &reader);
    if (sound && !reader.failed) {
        state->facts = facts;
        return true;
    }
    state_free(state);
    state_init(state, 0, CLOCK_REAL);
    return false;
}
