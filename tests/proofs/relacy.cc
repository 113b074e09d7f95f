/*
 * The model of weak memory. Each place that the runtime shares gets a twin in Relacy, and each
 * access goes to the twin with the ordering that the source gives it. So a load may see any older
 * value that its ordering allows. Relacy samples the runs, from a fixed seed.
 */
#undef _FORTIFY_SOURCE /* NOLINT: it forbids a jump to another stack */

extern "C" {
#include "proofs/model.h"
#include "support/suite.h"

struct Worker;
extern __thread Worker *this_worker;
}

#include <climits>
#include <cstdio>

#undef fail /* Check's, which breaks the streams */
#include <relacy/relacy.hpp>

namespace {

enum { RUNS = 10000, LONGEST_RUN = 100000, STALL_ODDS = 16, LONGEST_STALL = 100 };

/* The twin holds its value less the place's first, so it starts as zero for every thread. */
struct Twin {
    rl::generic_atomic<uint64_t, true> atomic;
    uint64_t first, latest;
};

/* Relacy replaces `new` but not every `delete`, so these are its own maps, which use neither. */
struct Memory {
    rl::map<const void *, Twin>::type twins;
    rl::map<const void *, rl::var<int>>::type plain;
    rl::map<const Permits *, rl::semaphore<Permits>>::type semaphores;
};

Memory *memory; /* of the run under way */

class Run : public rl::test_suite<Run, MAX_THREADS> {
    Memory fresh;

  public:
    void before() {
        memory = &fresh;
        world_reset();
    }
    static void thread(unsigned index) {
        world_run_thread(index);
    }
    void after() {
        for (auto &entry : fresh.semaphores)
            entry.second.deinit($);
    }
};

/* Relacy's threads are coroutines, which share the thread-local variable. */
class KeepIdentity {
    Worker *self = this_worker;

  public:
    ~KeepIdentity() {
        this_worker = self;
    }
};

rl::memory_order order_of(const Access *access) {
    switch (access->order) {
    case __ATOMIC_RELAXED:
        return rl::mo_relaxed;
    case __ATOMIC_ACQUIRE:
        return rl::mo_acquire;
    case __ATOMIC_RELEASE:
        return rl::mo_release;
    case __ATOMIC_ACQ_REL:
        return rl::mo_acq_rel;
    default:
        return rl::mo_seq_cst;
    }
}

Twin &twin_of(const Access *access) {
    const bool known = memory->twins.count(access->place);
    Twin &twin = memory->twins[access->place];
    if (!known)
        twin.first = twin.latest = world_peek(access);
    const bool no_store_missed_the_hooks = twin.latest == world_peek(access);
    PROVE(no_store_missed_the_hooks);
    return twin;
}

uint64_t access_twin(const Access *access, const rl::debug_info &site) {
    Twin &twin = twin_of(access);
    const rl::memory_order order = order_of(access);
    const uint64_t value = access->value - twin.first;
    uint64_t found = access->expected - twin.first;
    if (access->operation == ACCESS_LOAD)
        found = twin.atomic.load(order, site);
    else if (access->operation == ACCESS_STORE)
        twin.atomic.store(value, order, site);
    else if (access->operation == ACCESS_SWAP)
        twin.atomic.compare_exchange_strong(found, value, order, site);
    else if (access->operation == ACCESS_EXCHANGE)
        found = twin.atomic.exchange(value, order, site);
    else
        found = twin.atomic.fetch_add(access->value, order, site);
    world_apply(access); /* for plain reads under the lock */
    twin.latest = world_peek(access);
    return found + twin.first;
}

/* Left alone, Relacy keeps the threads nearly in step, and most races need one to fall behind. */
void sometimes_stall() {
    if (rl::rand(STALL_ODDS) != 0)
        return;
    for (unsigned steps = rl::rand(LONGEST_STALL); steps > 0; steps--)
        rl::ctx().sched();
}

rl::semaphore<Permits> &semaphore_of(const Permits *permits) {
    if (!memory->semaphores.count(permits))
        memory->semaphores[permits].init(false, *permits, INT_MAX, $);
    return memory->semaphores[permits];
}

} // namespace

uint64_t model_access(const Access *access) {
    KeepIdentity keep;
    const rl::debug_info site(access->function, "", 0);
    sometimes_stall();
    switch (access->operation) {
    case ACCESS_FENCE_ALL:
        rl::systemwide_fence(site);
        return 0;
    case ACCESS_READ:
        memory->plain[access->place](site).load();
        return world_apply(access);
    case ACCESS_WRITE:
        memory->plain[access->place](site).store(0);
        return world_apply(access);
    default:
        return access_twin(access, site);
    }
}

void model_take(Permits *permits) {
    KeepIdentity keep;
    semaphore_of(permits).wait(false, false, $);
    sometimes_stall();
}

void model_give(Permits *permits) {
    KeepIdentity keep;
    semaphore_of(permits).signal($);
}

unsigned model_choose(unsigned bound) {
    return rl::rand(bound);
}

void model_may_stop(void) {}

void model_fail(const char *failure) {
    trial.failure = failure;
    rl::ctx().fail_test(failure, rl::test_result_user_assert_failed, $);
    abort();
}

void model_check(void) {
    rl::ostringstream history;
    rl::test_params params;
    params.iteration_count = (rl::iteration_t)seeds(RUNS);
    params.execution_depth_limit = LONGEST_RUN;
    params.output_stream = params.progress_stream = &history;
    rl::simulate<Run>(params);
    snprintf(trial.effort, sizeof trial.effort, "%llu runs",
             (unsigned long long)params.stop_iteration);
    if (params.test_result == rl::test_result_success)
        return;
    if (!trial.failure)
        trial.failure = params.test_result == rl::test_result_deadlock ? STUCK
                        : params.test_result == rl::test_result_data_race
                            ? RACE
                            : rl::test_result_str(params.test_result);
    if (!trial.bug)
        fputs(history.str().c_str(), stderr);
}
