#!/usr/bin/env bash
# The OpenMP adapters: libgomp's on a program built by gcc, and libomp's on one built by clang.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
# shellcheck source=tests/support/programs.sh
. "$(dirname "$0")/../support/programs.sh"

on_libgomp=$scratch/gcc
on_libomp=$scratch/clang
programs=("$on_libgomp" "$on_libomp")
"${OPENMP_GCC:-gcc}" -O2 -g -fopenmp "$SOURCE/tests/adapters/tasks.c" -o "$on_libgomp" || exit
"${OPENMP_CLANG:-clang}" -O2 -g -fopenmp "$SOURCE/tests/adapters/tasks.c" -o "$on_libomp" || exit
export OMP_CANCELLATION=true OMP_MAX_ACTIVE_LEVELS=2
ulimit -c 0

test_counts_are_exact() {
    local program case workers
    for program in "${programs[@]}"; do
        for case in "fib 16" "untied 9" "flat 3000" "chains 500" "fans 30" "cancelled 500" \
            "loop 8" "loop 700" "deep 300"; do
            for workers in 1 2 5; do
                # shellcheck disable=SC2086
                watched 0 -w "$workers" -- "$program" $case
                (json ".tasks == $(tail -1 err)" && has_no_ghost) || fail "$program $case, $workers workers"
            done
            every_view_works
        done
    done
}

# With more teams, or teams that are not kept, libomp 14 itself crashes now and then.
test_nested_regions() {
    local program workers
    for program in "${programs[@]}"; do
        for workers in 1 2; do
            KMP_HOT_TEAMS_MAX_LEVEL=2 watched 0 -w "$workers" -- "$program" nested 4
            json ".tasks == $(tail -1 err)"
            has_no_ghost
        done
        every_view_works
    done
}

test_a_thread_that_is_never_robbed_pops_all() {
    watched 0 -w 2 -- "$on_libomp" unrobbed 22
    json ".tasks == $(tail -1 err) and .pushes == .tasks and .steals <= 2"
    has_no_ghost
}

test_a_full_deque_runs_tasks_at_once() {
    for _ in {1..10}; do
        watched 0 -w 2 -- "$on_libomp" flat 5000
        json '.peak_depth >= 256 and .peak_depth <= 258 and .pushes < .tasks and .workers == 2'
    done
}

# Every 41st task is a writer, which follows all those before it.
test_no_task_is_shown_ahead_of_its_predecessors() {
    local program
    for program in "${programs[@]}"; do
        watched 0 -w 3 -- "$program" fans 2000
        has_no_ghost
        awk -F, '/,fans / && $4 == "end" { ended++ }
            /,fans / && $4 == "begin" { early += begun % 41 == 0 && ended != begun; begun++ }
            END { exit early || begun != 82000 }' events.csv || fail "$program: a writer began early"
    done
}

test_a_wait_for_dependences_is_a_join() {
    local program
    for program in "${programs[@]}"; do
        watched 0 -w 1 -- "$program" awaits 25
        has_no_ghost
        [ "$(grep -c ,join, events.csv) $(grep -c ,joined, events.csv)" = "25 25" ] || fail "$program"
    done
}

test_tasks_are_named() {
    local program line
    line=$(grep -n 'task shared(first)' "$SOURCE/tests/adapters/tasks.c" | cut -d: -f1)
    for program in "${programs[@]}"; do
        watched 0 -w 2 -- "$program" fib 10
        has_no_ghost
        has events.csv "fib (tasks.c:$line)"
        watched 0 -w 2 -- "$program" loop 100
        has_no_ghost
        [ "$(grep -c ',begin,.*,loop (tasks.c:' events.csv)" -ge 100 ] || fail "a taskloop has no name"
        json '.span > 0'
        strip -g "$program" -o bare
        watched 0 -w 2 -- ./bare flat 10
        has_no_ghost
        has events.csv ",flat,"
    done
}

test_tasks_of_cplusplus_are_named() {
    cat >names.cc <<'END'
#include <string>
namespace app {
__attribute__((noinline)) void work(std::string &text) {
#pragma omp task shared(text) depend(inout : text) if (0)
    text += "x";
#pragma omp taskwait
}
}
int main() {
    std::string text;
    app::work(text);
}
END
    "$CXX" -O2 -fopenmp names.cc -o names || fail "it does not compile"
    watched 0 -- ./names
    has_no_ghost
    has events.csv ",app::work,"
}

test_libgomp_has_one_queue_and_no_steals() {
    watched 0 -w 3 -- "$on_libgomp" flat 5000
    json '.runtime == "OpenMP on libgomp" and .steals == 0 and .notes == []'
    has_no_ghost
    ! some grep -E ',(push|pop),' events.csv | grep -qv ',shared,' || fail "it has a deque"
    # With nobody to take them, one thread queues 65, and runs the rest at once.
    watched 0 -w 1 -- "$on_libgomp" flat 5000
    json '.tasks == 5000 and .pushes == 65 and .peak_depth == 65'
}

test_libgomp_queues_a_task_when_its_last_predecessor_ends() {
    watched 0 -w 1 -- "$on_libgomp" fans 1
    has_no_ghost
    json '.pushes == 41 and .peak_depth == 40'
    [ "$(grep ,fans events.csv | cut -d, -f4 | uniq | head -7 | xargs)" = "submit push submit pop begin end push" ] ||
        fail "$(cat events.csv)"
}

test_span() {
    local program
    for program in "${programs[@]}"; do
        watched 0 -w 2 -- "$program" fib 20
        json '.span > 0 and .span < .work'
        watched 0 -w 2 -- "$program" serial 40
        json '.findings[0].id == "serial"'
        watched 0 -w 2 -- "$program" chains 50
        json '.span == null and .pushes > 0'
    done
}

test_a_crash_keeps_the_recording() {
    local program
    for program in "${programs[@]}"; do
        watched 139 -w 2 -- "$program" crash 10
        json '.status == "failed" and (.notes | tostring | contains("At the end"))'
        every_view_works
    done
}

test_paced_is_refused() {
    local program
    for program in "${programs[@]}"; do
        watched 2 --clock paced -- "$program" fib 5
        json '.error | contains("--clock real")'
    done
}

test_a_small_stack_is_enough() {
    local program
    for program in "${programs[@]}"; do
        OMP_STACKSIZE=64K watched 0 -w 4 -- "$program" fib 15
        json ".tasks == $(tail -1 err)"
    done
}

# ---- What libomp does outside its deques ----

# unusual CASE THREADS: a case of unusual.c, on libomp.
unusual() {
    [ -e unusual ] || "${OPENMP_CLANG:-clang}" -O2 -g -fopenmp -pthread \
        "$SOURCE/tests/adapters/unusual.c" -o unusual || fail "it does not compile"
    watched 0 -w "$2" -- ./unusual "$1"
    has_no_ghost
}

test_a_task_with_a_priority_is_never_shown_stolen_from_elsewhere() {
    OMP_MAX_TASK_PRIORITY=9 unusual priorities 2
    json '.tasks == 40'
    if nm -D "$(ldd unusual | awk '/libomp/ { print $3 }')" | grep -q __kmpc_sections_init; then
        json '.steals == 0 and (.notes | tostring | contains("OMP_MAX_TASK_PRIORITY"))'
    else
        json '.pushes >= 40 and .notes == []'
    fi
    every_view_works
}

test_hidden_helpers_are_no_workers() {
    unusual targets 2
    json '.workers == 2 and .steals == 0 and (.notes | tostring | contains("hidden threads"))'
    every_view_works
}

test_a_thread_that_fulfils_an_event_is_no_worker() {
    unusual fulfilment 2
    json '.workers == 2 and .tasks == 2'
}

test_a_hard_pause_is_told() {
    unusual pause 2
    json '.tasks == 40 and (.notes | tostring | contains("hard pause"))'
    unusual priorities 2
    json '.notes == []'
}

run_tests
