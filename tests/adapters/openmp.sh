#!/usr/bin/env bash
# The OpenMP adapter, on a program built by gcc and, where there is one, by clang.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
# shellcheck source=tests/support/programs.sh
. "$(dirname "$0")/../support/programs.sh"

programs=()
for compiler in gcc clang; do
    command -v "$compiler" >/dev/null || continue
    programs+=("$scratch/$compiler")
    "$compiler" -O2 -g -fopenmp "$SOURCE/tests/adapters/tasks.c" -o "$scratch/$compiler" || exit
done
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
    watched 0 -w 2 -- "${programs[0]}" unrobbed 22
    json ".tasks == $(tail -1 err) and .pushes == .tasks and .steals <= 2"
    has_no_ghost
}

test_a_full_deque_runs_tasks_at_once() {
    for _ in {1..10}; do
        watched 0 -w 2 -- "${programs[-1]}" flat 5000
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

test_the_swap_is_blamed_for_what_it_lacks() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\ncase $LD_LIBRARY_PATH in *gomp*) exit 1 ;; esac\n' >picky
    chmod +x picky
    watched 1 -- ./picky
    json '.notes[-1] | contains("libgomp")'
    expect 0 run --no-trace -- ./picky
}

test_the_swap_of_libgomp_is_told() {
    watched 0 -w 2 -- "${programs[0]}" fib 10
    json '.notes[0] | contains("swapped")'
    expect 0 frame run.wst --geometry 200x24
    has out "on libomp"
}

test_span() {
    watched 0 -w 2 -- "${programs[-1]}" fib 20
    json '.span > 0 and .span < .work'
    watched 0 -w 2 -- "${programs[-1]}" serial 40
    json '.findings[0].id == "serial"'
    watched 0 -w 2 -- "${programs[-1]}" chains 50
    json '.span == null and .pushes > 0'
}

test_a_crash_keeps_the_recording() {
    watched 139 -w 2 -- "${programs[-1]}" crash 10
    json '.status == "failed" and (.notes | tostring | contains("At the end"))'
    every_view_works
}

test_paced_is_refused() {
    watched 2 --clock paced -- "${programs[0]}" fib 5
    json '.error | contains("--clock real")'
}

run_tests
