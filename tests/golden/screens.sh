#!/usr/bin/env bash
# Whole screens and whole runs, against the copies that are kept here. After a change that is meant,
# run this with RENEW=1 and read the difference. A paced run's events must never change.
# shellcheck source=tests/support/tmux.sh
. "$(dirname "$0")/../support/tmux.sh"

# is_as_kept NAME: compares the file `seen` with the kept copy.
is_as_kept() {
    local kept=$SOURCE/tests/golden/$1.txt
    [ -s seen ] || fail "nothing was seen"
    [ -z "${RENEW:-}" ] || cp seen "$kept"
    diff -u "$kept" seen >&2 || fail "$1 has changed"
}

runs=("-n 2M" "-n 1M --scheduler fifo --seed 3" "-n 8000 -w 3 --scheduler shared" "-n 1M --scheduler static"
    "-n 1M --fail-at 5000" "-n 1M --order one" "-n 100k --order serial" "fib -n 24 -w 64" "queens -n 9" "sort -n 50k"
    "uts --tree tiny" "search -n 3M" "search -n 3M --scheduler shared -w 20" "batch" "batch -n 20k -w 3"
    "batch --scheduler fifo --costs skewed" "batch --scheduler static --costs 8,1,1,1" "batch --scheduler shared"
    "-n 7999 -t 999 -w 3 --steer 6:W2:W0,8:in,30:W1" "batch -n 9 -w 3 --steer 2:in --scheduler fifo")

# record ARGUMENTS: a paced run, in run.wst. Some of them fail or deadlock.
record() {
    rm -f run.wst
    # shellcheck disable=SC2086
    "$WSVIZ" run --clock paced -o run.wst $1 >/dev/null 2>&1
}

test_events() {
    local run
    for run in "${runs[@]}"; do
        record "$run"
        expect 0 export run.wst --format csv
        echo "$(cksum <out) $run"
    done >seen
    is_as_kept events
}

# frames TITLE FILE PLACE GEOMETRY VIEW...
frames() {
    local view
    for view in "${@:5}"; do
        echo "== $1: $view at $3, $4"
        "$WSVIZ" frame "$2" --view "$view" --at "$3" --geometry "$4" || fail "no $view of $1"
    done
}

test_views() {
    local all=(deques timeline tree steals report) run
    {
        record "-n 60k -w 4"
        frames sum run.wst 40% 80x24 "${all[@]}"
        frames sum run.wst 100% 160x48 "${all[@]}"
        frames sum run.wst 200 40x12 deques
        for run in "${runs[@]:2:1}" "${runs[@]:4:1}" "${runs[@]:7:1}" "${runs[@]:11:1}" "${runs[@]:16:1}"; do
            record "$run"
            frames "$run" run.wst 30% 80x24 deques
            frames "$run" run.wst 100% 100x30 deques report
        done
        record "${runs[18]}"
        frames inside run.wst 33 100x30 deques
        frames real "$SOURCE/tests/recordings/real.wst" 60% 100x30 "${all[@]}"
        frames java "$SOURCE/tests/recordings/java.wst" 100% 100x30 deques timeline steals report
    } >seen
    is_as_kept views
}

test_lessons() {
    local name
    for name in forkjoin steal join race threshold uneven deadlock order span failure; do
        "$WSVIZ" lesson "$name" || fail "no lesson $name"
    done >seen
    is_as_kept lessons
}

test_comparisons() {
    {
        "$WSVIZ" compare -n 1M --vary threshold=1k,100k,500k
        "$WSVIZ" compare batch --costs skewed --vary scheduler=static,steal --csv
    } >seen
    is_as_kept comparisons
}

# shot TITLE PATTERN KEY...: presses the keys, and prints the screen once it shows the pattern.
shot() {
    (($# < 3)) || press "${@:3}"
    sees "$2"
    echo "== $1"
    settled
}

test_overlays() {
    record "-n 60k -w 4"
    start 100 30 "wsviz open run.wst --at 60"
    {
        shot paused PAUSED
        shot help "next steal.*previous|previous.*steal" '?'
        shot menu workload Escape o
        shot "go to" "40%" Escape : 4 0 %
        shot code "add_up" Escape c
        start 100 30 "wsviz open run.wst --at 6"
        sees PAUSED
        shot selected "W1  .*rob" Down Down
        shot victim "is to rob" R
        start 100 30 "wsviz lesson"
        shot lessons forkjoin
    } >seen
    is_as_kept overlays
}

run_tests
