#!/usr/bin/env bash
# The known right answers. Those that take long run only in a soak.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

# gives FILTER ARG...: under the real clock.
gives() {
    local filter=$1
    shift
    expect 0 run --json "$@"
    json ".status == \"ok\" and .pushes == .pops + .steals and $filter"
}

both_give() {
    gives "$@" --clock real
    gives "$@" --clock paced
}

test_sum() {
    both_give '.result == "5000000050000000" and .tasks == 131072' --order one
    both_give '.result == "500000500000" and .tasks == 1024' -n 1M --order serial
    both_give '.result == "0" and .tasks == 1' -n 0
    gives '.result == "5000000050000000" and .tasks == 32227841' -t 10
}

test_fib() {
    both_give '.result == "6765" and .pushes == 10945' fib -n 20 -t 1
    both_give '.result == "0"' fib -n 0 -t 0
    gives '.result == "9227465" and .pushes == 14930351' fib -n 35 -t 1
}

test_queens() {
    both_give '.result == "92" and .tasks == 2057' queens -n 8 -t 0
    both_give '.result == "14200"' queens -n 12
}

test_sort() {
    local size
    for size in 0 1 2 1000 100k; do
        both_give '.result == "sorted"' sort -n $size -t 3
    done
}

test_uts() {
    both_give '.result == "3987" and .tasks == 3987' uts --tree tiny
    both_give '.result == "63914" and .tasks == 63914' uts
    gives '.result == "4130071" and .tasks == 4130071' uts --tree T1
    gives '.result == "4112897" and .tasks == 4112897' uts --tree t3
    [ -z "${WSVIZ_SEEDS:-}" ] || gives '.result == "111345631" and .tasks == 111345631' uts --tree T3L
}

test_search_cancels_the_rest() {
    both_give '.result == "7700000" and .tasks <= .pushes' search -n 10M -w 1
    both_give '.result == "7700000"' search -n 10M -w 5
    json '.tasks < .pushes'
}

test_every_scheduler_runs_a_batch() {
    local scheduler
    for scheduler in steal fifo shared static; do
        both_give '.tasks == 48 and .pushes == 48' batch --scheduler $scheduler --costs skewed -w 5
        both_give '.tasks == 4' batch --scheduler $scheduler --costs 8,1,1,1 -w 3
        both_give '.tasks == 20000' batch --scheduler $scheduler -n 20k -w 7
    done
    json '.steals == 0'
}

paced_time() {
    gives true batch --clock paced "$@"
    json '.elapsed > 0'
    jq .elapsed out
}

test_stealing_suits_uneven_work() {
    local static steal
    static=$(paced_time --costs skewed --scheduler static) steal=$(paced_time --costs skewed)
    ((2 * static >= 3 * steal)) || fail "skewed: static $static, steal $steal"
    static=$(paced_time --scheduler static) steal=$(paced_time)
    ((10 * steal <= 11 * static && 10 * static <= 11 * steal)) || fail "even: $static, $steal"
}

test_a_failure_is_the_runs() {
    local clock
    for clock in real paced; do
        expect 1 run --json -n 1M --fail-at 123456 --clock $clock
        json '.status == "failed" and .result == null and (.error | contains("123456"))'
    done
}

test_a_shared_pool_deadlocks() {
    local clock
    for clock in real paced; do
        expect 3 run -n 8000 -w 3 --scheduler shared --clock $clock
        has out "0..8,000 waits for 0..4,000"
        expect 3 run --scheduler shared --clock $clock --no-trace --json
        json '.status == "deadlock" and (.error | contains("waits for"))'
    done
    both_give '.result == "32004000"' -n 8000 -w 8 --scheduler shared
}

test_running_out_is_a_clear_failure() {
    ulimit -v 600000
    expect 1 run -w 200
    has out "cannot start the thread"
    expect 1 run sort -n 1G
    has out "out of memory"
}

run_tests
