#!/usr/bin/env bash
# Watching an OpenMP program must not change what it does. Each case in constructs/ is run alone
# and watched, as built by each compiler in OPENMP_CC, OPENMP_CXX and OPENMP_FC.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
# shellcheck source=tests/support/programs.sh
. "$(dirname "$0")/../support/programs.sh"

constructs=$SOURCE/tests/adapters/constructs
repeats=${WSVIZ_SEEDS:-1}
thread_counts=(1 4)
((repeats == 1)) || thread_counts=(1 2 3 4)
export OMP_CANCELLATION=true OMP_MAX_ACTIVE_LEVELS=2 OMP_MAX_TASK_PRIORITY=10
ulimit -c 0

# behaves_the_same CASE THREADS. Only a hang comes near the time limit.
behaves_the_same() {
    local name=$1 threads=$2 limit=${DEADLINE:-60} alone=0 status=0 tasks
    OMP_NUM_THREADS=$threads timeout "$limit" ./program "$name" >alone 2>err || alone=$?
    tasks=$(sed -n '$s/^tasks //p' alone)
    if ((alone >= 124)) || [ -z "$tasks" ]; then
        fail "it fails even alone, with status $alone: $(cat err)"
    fi
    rm -f run.wst
    timeout -k 5 "$limit" "$WSVIZ" run -w "$threads" -o run.wst -- ./program "$name" \
        >watched 2>err || status=$?
    [ "$status" = "$alone" ] || fail "status $status, not $alone: $(head -20 err)"
    diff alone watched >&2 || fail "it prints something else when watched"
    "$WSVIZ" report --json run.wst >out 2>err || [ -s out ] || fail "no report: $(cat err)"
    # jq takes longer to start than most cases take to run.
    [ "$tasks" = "?" ] || grep -qx "  \"tasks\": $tasks," out ||
        fail "$tasks tasks ran, but the report has $(jq .tasks out)"
    [ "$alone" != 0 ] || has_no_ghost
}

# every_case_behaves_the_same COMPILER: tries them all, whichever fail.
every_case_behaves_the_same() {
    local names name threads round failed=0
    names=$(./program) || fail "$1: the cases cannot be listed"
    [ -n "$names" ] || fail "$1: there are no cases"
    for name in $names; do
        for threads in "${thread_counts[@]}"; do
            for ((round = 0; round < repeats; round++)); do
                (behaves_the_same "$name" "$threads") && continue
                echo "FAILED: $name, built by $1, with $threads threads" >&2
                failed=1
                break
            done
        done
    done
    return "$failed"
}

# compare COMPILERS ARG...: builds a program from the arguments with each compiler, and tries it.
compare() {
    local compilers=$1 compiler failed=0
    shift
    for compiler in $compilers; do
        if ! command -v "$compiler" >/dev/null; then
            echo "skipped: $compiler is not installed"
        elif ! "$compiler" -O2 -g -w -fopenmp "$@" -o program; then
            echo "FAILED: $compiler does not compile it" >&2
            failed=1
        else
            (every_case_behaves_the_same "$compiler") || failed=1
        fi
    done
    return "$failed"
}

test_c() {
    compare "${OPENMP_CC-gcc clang}" -std=c11 -D_GNU_SOURCE -pthread "$constructs"/*.c -lm
}

test_cplusplus() {
    compare "${OPENMP_CXX-g++ clang++}" -std=c++14 "$constructs/objects.cc"
}

test_fortran() {
    compare "${OPENMP_FC-gfortran}" "$constructs/arrays.f90"
}

run_tests
