#!/usr/bin/env bash
# The command line, off a terminal.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

test_run_prints_the_report() {
    expect 0 run
    has out 5000000050000000
    has out 262,143
    has out "real (measured time)"
}

test_json_is_one_object() {
    expect 0 run --json --clock paced -n 1M -w 3
    json '.status == "ok" and .result == "500000500000" and .clock == "paced" and .workers == 3'
    json '.tasks == 2047 and .pushes == .pops + .steals and .events > .tasks and .elapsed > 333333'
    json '(.per_worker | length) == 3 and ([.per_worker[].steals] | add) == .steals'
}

test_no_trace_counts_nothing() {
    expect 0 run --json --clock paced -n 1M
    local traced
    traced=$(jq .elapsed out)
    expect 0 run --json --clock paced -n 1M --no-trace
    json ".result == \"500000500000\" and .elapsed == $traced and .tasks == null"
}

test_the_dashboard_off_a_terminal_is_the_report() {
    expect 0 FIB -n20 --Threshold=1
    has out 6765
    has out "paced (model time)"
}

test_the_largest_sum_is_exact() {
    expect 0 run --json --no-trace -n 6,074,000,999 -t 1M
    json '.result == "18446744070963499500"'
}

refuses() {
    local cause=$1
    shift
    expect 2 "$@"
    has err "$cause"
    [ "$(cat out err | wc -l)" = 1 ] || fail "wsviz $*: not just one line"
}

test_bad_usage_gets_one_line() {
    refuses "64 bits" run -n 6074001000
    refuses "from 1 to 256" -w 0
    refuses "from 1 to 256" -w 257
    refuses "negative" -n -5
    refuses "not a number" -t many
    refuses "needs a value" --seed
    refuses "takes no value" --paused=1
    refuses "did you mean --workers" --wrokers 2
    refuses "did you mean paced" --clock pace
    refuses "did you mean sum" smu
    refuses "has no --tree" sum --tree T1
    refuses "has no --size" uts -n 5
    refuses "no leaf holds it" -n 10 --fail-at 11
    refuses "commas separate" batch --costs 1,000,2
    refuses "at least 1" batch --costs 1,0
    refuses "lists 2 jobs" batch --costs 1,2 -n 3
    refuses "did you mean static" --scheduler statik
    refuses "one word too many" sum fib
    refuses "did you mean steal" lesson stael
    refuses "try forkjoin" lesson 7
    refuses "does not go with lesson" lesson race -w 2
    refuses "not like 12:W1" --steer W1
    refuses "past the last, W1" -w 2 --steer 3:W2
    refuses "rob itself" --steer 3:W1:W1
    refuses "out of order" --steer 9:W1,3:W0
    refuses "needs --clock paced" run --steer 3:W1
    refuses "does not go with" --no-trace
    refuses "does not go with" run --paused
    refuses "no workload" $'two\nlines'
}

test_lessons_off_a_terminal_are_a_list_and_handouts() {
    expect 0 lesson
    [ "$(cut -d' ' -f1 out | xargs)" = "forkjoin steal join race threshold uneven deadlock order span failure" ] ||
        fail "$(cat out)"
    expect 0 lesson STEAL --ascii
    has out "stolen 4.0k"
    has out "The answer is 2."
    has out "Try: wsviz"
    lacks out '[\x80-\xff]|.{81}'
}

test_help_and_version() {
    expect 0 --version
    has out "wsviz 0."
    expect 0 --help
    has out "--threshold"
    lacks out '.{81}'
}

test_a_failed_write_is_a_failure() {
    "$WSVIZ" run -n 10 >/dev/full 2>err && fail "it succeeded"
    has err "cannot write"
}

start_long_run() {
    "$WSVIZ" run fib -n 70 --json >out &
    viewer=$!
    eventually pgrep -P "$viewer" >child
}

test_the_run_ends_with_its_viewer() {
    start_long_run
    disown "$viewer"
    kill -KILL "$viewer"
    eventually is_gone "$(cat child)"
}

test_a_killed_run_is_incomplete() {
    start_long_run
    kill -KILL "$(cat child)"
    wait "$viewer" && fail "it succeeded"
    json '.status == "incomplete" and .result == null and (.error | contains("signal"))'
}

run_tests
