// OpenMP's tasking constructs in C++. It runs the case that is named, or else lists the cases.
#include <atomic>
#include <cstdio>
#include <cstring>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

std::atomic<long> tasks, checksum, copies, alive;
bool has_count = true;

// Every task calls it once.
void ran(long value) {
    tasks++;
    checksum += value;
}

// It knows its own address, so it can tell when it was moved as mere bytes.
struct Counted {
    const Counted *self = this;
    long value;

    explicit Counted(long start) : value(start) {
        alive++;
    }
    Counted(const Counted &other) : value(other.get()) {
        alive++;
        copies++;
    }
    ~Counted() {
        alive -= self == this;
    }
    long get() const {
        return self == this ? value : -1000000;
    }
};

// More tasks than either runtime will queue.
void copied_objects() {
    Counted object(0);
    std::string text = "short";
    for (int i = 0; i < 400; i++) {
        object.value = i;
        text += 'x';
#pragma omp task firstprivate(object, text) if (i % 7) final(i % 5 == 0)
        ran(object.get() + text.size());
    }
}

void copied_into_chunks() {
    Counted object(3);
    for (int chunks : {1, 6, 300}) {
        for (bool deferred : {false, true}) {
#pragma omp taskloop firstprivate(object) grainsize(1) if (deferred)
            for (int i = 0; i < chunks; i++)
                ran(object.get() * i);
        }
    }
}

// How many are copied and run is up to the schedule. None may be destroyed twice.
void copied_and_cancelled() {
    Counted object(0);
    has_count = false;
#pragma omp taskgroup
    for (int i = 0; i < 100; i++) {
#pragma omp task firstprivate(object)
        {
            checksum += object.get();
#pragma omp cancel taskgroup if (i == 20)
        }
    }
    copies = 0;
}

// All but the first wait in a chain, so that they are queued when it cancels them.
void copied_chain_cancelled() {
    Counted object(1);
#pragma omp parallel num_threads(1)
#pragma omp taskgroup
    for (int i = 0; i < 10; i++) {
#pragma omp task firstprivate(object) depend(inout : has_count)
        {
            ran(object.get());
#pragma omp cancel taskgroup if (i == 0)
        }
    }
}

struct Spawning {
    Spawning() = default;
    Spawning(const Spawning &other) : generation(other.generation + 1) {
        const long value = generation;
#pragma omp task
        ran(100 * value);
#ifndef __clang__ // libomp would wait for the very task that is being made.
#pragma omp taskwait
#endif
    }
    long generation = 0;
};

void copying_makes_a_task() {
    Spawning object;
    for (int i = 0; i < 10; i++) {
#pragma omp task firstprivate(object) if (i % 3)
        ran(object.generation);
    }
#pragma omp taskloop firstprivate(object) grainsize(1)
    for (int i = 0; i < 4; i++)
        ran(object.generation);
}

template <typename Function> void spawn(Function function) {
#pragma omp task firstprivate(function)
    ran(function());
}

template <int N> long fib() {
    long first = 0;
    spawn([&first] { return first = fib<N - 1>(); });
    const long second = fib<N - 2>();
#pragma omp taskwait
    return first + second;
}

template <> long fib<1>() {
    return 1;
}

template <> long fib<0>() {
    return 0;
}

void lambdas_and_templates() {
    const auto shared = std::make_shared<Counted>(7);
    const auto spawn_two = [shared](long factor) {
        spawn([shared, factor] { return shared->get() * factor; });
        spawn([factor] { return factor; });
    };
    for (long i = 0; i < 10; i++)
        spawn_two(i);
    std::printf("%ld\n", fib<10>());
}

void iterator_loops() {
    std::vector<long> values(30);
    std::iota(values.begin(), values.end(), 1);
#pragma omp taskloop grainsize(1) shared(values)
    for (auto each = values.begin(); each < values.end(); each += 2)
        ran(*each *= 3);
#pragma omp taskloop grainsize(1) shared(values)
    for (long &each : values)
        ran(++each);
    std::printf("%ld\n", std::accumulate(values.begin(), values.end(), 0L));
}

struct Tally {
    std::vector<long> bins = std::vector<long>(3);

    void merge(const Tally &other) {
        for (int i = 0; i < 3; i++)
            bins[i] += other.bins[i];
    }
};

#pragma omp declare reduction(merge:Tally : omp_out.merge(omp_in)) initializer(omp_priv = Tally())

void declared_reduction() {
    Tally tally;
#pragma omp taskgroup task_reduction(merge : tally)
    for (int i = 0; i < 30; i++) {
#pragma omp task in_reduction(merge : tally)
        {
            ran(0);
            tally.bins[i % 3] += i;
        }
    }
#pragma omp taskloop reduction(merge : tally) grainsize(1)
    for (int i = 0; i < 20; i++) {
        ran(0);
        tally.bins[i % 3] += 1000;
    }
    std::printf("%ld %ld %ld\n", tally.bins[0], tally.bins[1], tally.bins[2]);
}

void exceptions() {
    for (int i = 0; i < 12; i++) {
#pragma omp task if (i % 3)
        {
            try {
                const Counted unwound(i);
                spawn([i] { return i; });
                throw std::runtime_error(std::string(i, 'x'));
            } catch (const std::exception &error) {
#pragma omp taskwait
                ran(std::strlen(error.what()));
            }
        }
    }
}

const struct {
    const char *name;
    void (*run)();
} cases[] = {
    {"copied_objects", copied_objects},
    {"copied_into_chunks", copied_into_chunks},
    {"copied_and_cancelled", copied_and_cancelled},
    {"copied_chain_cancelled", copied_chain_cancelled},
    {"copying_makes_a_task", copying_makes_a_task},
    {"lambdas_and_templates", lambdas_and_templates},
    {"iterator_loops", iterator_loops},
    {"declared_reduction", declared_reduction},
    {"exceptions", exceptions},
};

void run_case(void (*run)()) {
#pragma omp parallel
#pragma omp single
    run();
    std::printf("checksum %ld, %ld copies, %ld alive\n", checksum.load(), copies.load(),
                alive.load());
    std::printf("tasks %s\n", has_count ? std::to_string(tasks.load()).c_str() : "?");
}

} // namespace

int main(int argc, char **argv) {
    for (const auto &each : cases) {
        if (argc == 1) {
            std::puts(each.name);
        } else if (std::strcmp(argv[1], each.name) == 0) {
            run_case(each.run);
            return 0;
        }
    }
    return argc == 1 ? 0 : 2;
}
