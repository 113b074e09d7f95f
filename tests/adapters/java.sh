#!/usr/bin/env bash
# The Java adapter, on the JDK in JAVA_HOME.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
# shellcheck source=tests/support/programs.sh
. "$(dirname "$0")/../support/programs.sh"

java=$JAVA_HOME/bin/java
"$JAVA_HOME/bin/javac" -d "$scratch" "$SOURCE"/tests/adapters/*.java || exit

# prints RESULT CLASS ARG...: the JVM checks the wrapped classes, and each call from the hooks.
prints() {
    local result=$1
    shift
    watched 0 -- "$java" -Xverify:all -Xcheck:jni -cp "$scratch" "$@"
    [ "$(grep -v '^Picked up' err)" = "$result" ] || fail "$*: $(head -5 err)"
}

# pools MODE N RESULT
pools() {
    prints "$3" Pools "$1" "$2"
}

# cancels HOW COUNT: that many tasks in events.csv left their queues in that way.
cancels() {
    [ "$(grep -c ",cancel,.*,$1," events.csv)" = "$2" ] || fail "not $2 $1: $(cat events.csv)"
}

# The program has its result a moment before the last task's end is told.
is_tidy() {
    json '.status == "ok" and .pushes == .pops + .steals'
    "$WSVIZ" export run.wst --format csv >events.csv
}

test_the_classic_sum() {
    pools classic 100000000 5000000050000000
    json '.tasks == 262143 and .pushes == 262142 and .span > 0 and (.runtime | startswith("Java"))'
    is_tidy
    has events.csv ",Pools\$Sum,"
    local middle
    middle=$(awk -F, '$4 == "pop" && $9 == "middle" && $1 > 200 { print $1; exit }' events.csv)
    expect 0 frame run.wst --at "$middle" --geometry 100x40
    has out "from the middle of its deque"
    grep -A1 -B1 "popped   " out | grep -c 'Pools.Sum' | grep -qx '[23]' || fail "$(cat out)"
}

test_join_then_compute_is_serial() {
    pools serial 20000000 200000010000000
    json '.findings[0].id == "serial"'
    pools one 20000000 200000010000000
    json '.findings[0].id != "serial"'
}

test_actions_and_unforking() {
    pools action 8 8
    json '.tasks == 511'
    has_no_ghost
    every_view_works
    pools unfork 100000 5000050000
    is_tidy
    has events.csv taken-back
}

# Each has two that are polled and then run, as direct calls, and one that is never run.
test_a_polled_task_leaves_its_queue() {
    local mode
    for mode in local any submission; do
        prints 2 Removals "$mode"
        has_no_ghost
        cancels taken-back 3
        json '.tasks == 3 and .steals == 0'
    done
    prints 5 Removals drain
    has_no_ghost
    cancels taken-back 5
    json '.tasks == 1 and .steals == 3'
}

test_a_task_that_the_pool_runs_is_not_polled() {
    prints 2 Removals quiesce
    has_no_ghost
    cancels taken-back 0
}

only_discards() {
    json '.status == "ok" and .pushes == 3 and .pops + .steals == 0'
    "$WSVIZ" export run.wst --format csv >events.csv
    cancels discarded "$1"
}

test_discarded_tasks_are_neither_popped_nor_stolen() {
    prints 0 Removals shutdown
    only_discards 5
    json '.tasks == 1'
    cancels asked 1
    every_view_works
    prints 1 Removals dying
    only_discards 3
}

test_streams_futures_and_executors() {
    pools stream 1000000 1000001000000
    json '.tasks > 2 and .span == null'
    is_tidy
    every_view_works
    pools future 7 42
    json '.tasks == 2'
    pools executor 1000 499500
    json '.tasks == 1000 and .pushes == 0'
}

test_only_an_unseen_failure_is_lost() {
    pools lost 1 1
    json '.findings[] | select(.id == "lost-failure") | .text | contains("IllegalStateException: too deep")'
    pools caught 0 -1
    json '[.findings[].id] | index("lost-failure") == null'
}

test_names_outside_the_bmp() {
    prints true Names
    is_tidy
    has events.csv ",Names\$𝒮um,"
    json '.findings[] | select(.id == "lost-failure") | .text | contains("é€😀 a\ufffdb \ufffd!")'
}

test_many_pools() {
    pools pools 300 600
    json '.tasks == 2100 and .workers < 100'
    has_no_ghost
}

test_no_task_and_paced() {
    pools none 0 0
    json '.notes[0] | contains("no task")'
    watched 2 --clock paced -- "$java" -cp "$scratch" Pools none 0
    json '.error | contains("--clock real")'
}

run_tests
