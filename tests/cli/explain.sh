#!/usr/bin/env bash
# Findings and comparisons.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

# finds IDS ARG...: paced, with 6 workers.
finds() {
    "$WSVIZ" "${@:2}" --json >out
    json "[.findings[].id] == [$1]"
}

test_each_finding_has_its_run() {
    finds ''
    json '.work == 100000001 and .span == 763 and .elapsed >= .bound'
    finds '"too-fine"' -n 100000 -t 1
    finds '"too-coarse"' -t 60000000
    has out "0..50,000,000, took 50,000,001 ticks"
    finds '"serial"' --order serial
    finds '"imbalance"' batch --costs skewed --scheduler static
    finds '' batch --costs skewed
    finds '' batch --scheduler static
    finds '"too-coarse"' sort
    has out "a lower threshold will not help"
    finds '"deadlock"' -n 8000 --scheduler shared
    json '.peak_depth > 0 and has("bound") and has("result")'
    expect 0 run --json -n 1M -w 256
    json '.findings[-1].id == "oversubscribed"'
}

test_thresholds_make_a_u() {
    expect 0 compare -n 1M --vary "Threshold=4, 1k,1M" --json
    json '.vary == "threshold" and [.variants[].threshold] == [4, 1000, 1000000]'
    json '.variants | .[1].elapsed < .[0].elapsed and .[1].elapsed < .[2].elapsed'
    json '[.variants[].finding] == ["too-fine", "", "too-coarse"]'
}

test_speedup_stays_within_its_bound() {
    expect 0 compare -n 1M --vary workers=1,4,64 --json
    json '.variants | all(.speedup <= .bound) and .[1].speedup > 3.5'
}

test_wasted_work_is_no_speedup() {
    expect 0 compare search -n 1M --vary workers=1,3 --json
    json '.variants[1] | .work > 2 * .serial and .speedup < 1.1'
}

test_a_deadlock_is_a_row() {
    expect 0 compare -n 8000 -w 3 --vary scheduler=shared,steal --csv
    has out "scheduler,status,elapsed,speedup"
    has out "shared,deadlock,,,"
    has out "steal,ok,"
    expect 0 compare -n 8000 -w 3 --vary scheduler=shared,steal
    has out "model time"
}

test_the_real_clock_is_against_serial_code() {
    local workload
    for workload in "sum -n 1M" "fib -n 25" "queens -n 8" "sort -n 9k" "uts" "search -n 1M" "batch"; do
        # shellcheck disable=SC2086
        expect 0 compare $workload --vary workers=1,2 --clock real --json
        json '.clock == "real" and (.variants | all(.status == "ok" and .elapsed > 0 and .serial > 0))'
    done
}

test_bad_comparisons_are_refused() {
    local words
    for words in "threshold=1,000:commas separate" "treshold=1:did you mean" "workers=:needs values" \
        "workers=1,0:from 1 to 256" "clock=real:can vary" "size=1,,2:not a number"; do
        expect 2 compare --vary "${words%:*}"
        has err "${words#*:}"
    done
    expect 2 compare
    expect 2 compare --vary seed=1,2 -o file
    expect 2 compare --vary seed=1,2 --vary workers=1,2
    expect 2 compare fib --vary order=one
}

test_every_view_is_a_frame() {
    expect 0 -n 8000 -w 3 -o run.wst
    local words
    for words in "timeline:searching" "tree:=32,004,000" "steals:hit rate" "report:parallelism"; do
        expect 0 frame run.wst --view "${words%:*}" --ascii
        has out "${words#*:}"
    done
}

run_tests
