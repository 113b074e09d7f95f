#!/usr/bin/env bash
# Watching a program that uses libwsviz, and programs that use nothing.
# shellcheck source=tests/support/tmux.sh
. "$(dirname "$0")/../support/tmux.sh"
# shellcheck source=tests/support/programs.sh
. "$(dirname "$0")/../support/programs.sh"

own=$scratch/own
"$CC" -O2 -I"$SOURCE/src/runtime" "$SOURCE/tests/adapters/own.c" -o "$own" \
    "$(dirname "$WSVIZ")/libwsviz.a" -pthread || exit
ulimit -c 0

test_its_output_and_status_are_its_own() {
    expect 42 run -- "$own" fails
    [ "$(cat out)" = $'started\n610' ] || fail "$(cat out)"
    has err finished
    has err "the program exited with status 42"
    has err "tasks         987"
    [ "$(echo typed | "$WSVIZ" run -- cat 2>/dev/null)" = typed ] || fail "it has no input"
    watched 0 -- "$own"
    has err 610
    json '.tasks == 987 and .workers == 3 and .runtime == "libwsviz" and .exit_status == 0'
    has_no_ghost
    every_view_works
}

test_bad_programs_and_options() {
    expect 127 run -- ./missing
    has err "cannot start ./missing"
    touch plain
    expect 126 run -- ./plain
    expect 2 watch
    expect 2 run -t 5 -- true
    expect 2 run fib -- true
    expect 2 compare --vary seed=1,2 -- true
    expect 2 run ./plain
    has err "wsviz run -- ./plain"
}

test_paced_repeats() {
    watched 0 --clock paced -- "$own" default
    json '.workers == 6 and .work == 987 and (.notes[0] | contains("one unit")) and .findings == []'
    some "$WSVIZ" export run.wst --format csv >first
    watched 0 --clock paced -- "$own" default
    "$WSVIZ" export run.wst --format csv | cmp - first || fail "the runs differ"
    watched 0 --clock paced -w 4 -- "$own" default
    json '.workers == 4'
    watched 0 --clock paced -- "$own" costs
    json '.work == 1973000 and .notes == []'
}

test_jobs_in_turn_are_serial() {
    local clock
    for clock in paced real; do
        watched 0 --clock "$clock" -- "$own" turns 20
        json '.tasks == 20 and .span == .work and .findings[0].id == "serial"'
    done
}

# Pushes that share an old time would all be merged before the steals among them.
test_a_loop_of_forks_is_timed() {
    watched 0 -w 1 -- "$own" loop 50000
    has err 50000
    has_no_ghost
    awk -F, '$4 == "push" && ++sharing[$2] > 128 { exit 1 } END { if (NR < 50000) exit 1 }' events.csv ||
        fail "too many share a time"
}

# The second pool takes over the first one's rings.
test_steals_are_merged_after_a_shared_pool() {
    watched 0 -- "$own" mixed 29
    json '.status == "ok" and .tasks == 832042 and .pushes == .pops + .steals'
}

test_spilled_forks_are_true_events() {
    local clock workers
    for clock in paced real; do
        for workers in 1 3; do
            watched 0 --clock "$clock" -w "$workers" -- "$own" window 9000
            has err 9000
            json '.tasks == 9001 and .pushes == 9000'
            has_no_ghost
        done
    done
}

# The numbers are those of WS_STEAL, WS_FIFO and WS_STATIC.
test_jobs_taken_out_of_turn_are_true_events() {
    local scheduler workers
    for scheduler in 0 1 3; do
        for workers in 1 2 5; do
            watched 0 --clock paced -w "$workers" -- "$own" chain "$scheduler"
            has err 40
            json '.tasks == 40'
            has_no_ghost
        done
    done
}

test_a_failure_that_was_peeked_at_is_not_lost() {
    watched 0 -- "$own" polled 50
    has err 50
    json '.tasks == 50 and all(.findings[]; .id != "lost-failure")'
}

test_paced_refuses_what_it_cannot_repeat() {
    watched 1 --clock paced -- "$own" hang
    json '.status == "failed" and (.error | contains("--clock real"))'
    watched 1 --clock paced -- "$own" pools 2
    json '.error | contains("only one thread")'
}

test_a_crash_is_told_and_recorded() {
    watched 139 -- "$own" crash
    json '(.error | contains("Segmentation")) and (.notes[-1] | contains("was in fib"))'
    expect 0 report run.wst
    has out "Segmentation"
}

test_a_hang_can_be_interrupted() {
    "$WSVIZ" run --json -o run.wst -- "$own" hang >out 2>err &
    eventually test -s run.wst
    kill -TERM $!
    wait $! && fail "it succeeded"
    json '.status == "incomplete" and .exit_status == 143 and (.notes[-1] | contains("was in fib"))'
    json '.elapsed >= .span'
    expect 0 report run.wst
}

test_a_silence_is_told() {
    start 80 24 "wsviz watch -o run.wst -- $own hang"
    sees "No event for [0-9]+ s"
    sees "LIVE +0/s"
    press q y
    ends_tidily_with 143
    expect 0 report --json run.wst
    json '(.notes[0] | contains("No event came in the last")) and .findings[0].id != "too-coarse"'
}

is_plain_text() {
    iconv -f UTF-8 -t UTF-8 "$1" >/dev/null || fail "$1 is not UTF-8"
    lacks "$1" '[\x00-\x09\x0b-\x1f\x7f]'
}

test_names_stay_text() {
    cp "$own" $'a\e[2J漢'
    watched 7 --clock paced -- ./a*漢 names 6
    is_plain_text out
    local view format
    for view in deques timeline tree steals report; do
        expect 0 frame run.wst --view "$view" --at 60% --geometry 200x40
        is_plain_text out
        has out 漢字
        (($(wc -L <out) <= 200)) || fail "$view is too wide"
    done
    for format in perfetto csv; do
        expect 0 export run.wst --format "$format"
        is_plain_text out
    done
    has out ",\"'="
    expect 0 report run.wst
    is_plain_text out
}

test_names_fit_the_locale() {
    cp "$own" 漢
    watched 7 --clock paced -- ./漢 names 6
    local command
    for command in "report run.wst --json" "export run.wst --format perfetto"; do
        # shellcheck disable=SC2086
        expect 0 $command && mv out utf8 && LC_ALL=C expect 0 $command
        lacks out '[\x80-\xff]'
        has utf8 漢
        cmp <(some jq . utf8) <(some jq . out) || fail "$command has other data"
    done
    LC_ALL=C expect 0 export run.wst --format csv
    has out 漢字
    LC_ALL=C expect 0 report run.wst
    lacks out '[\x80-\xff]'
    expect 0 report run.wst --ascii
    lacks out '[\x80-\xff]'
}

test_a_hard_limit_on_files_leaves_it_traced() {
    ulimit -f 1000
    watched 0 -- sh -c "$own; $own shows"
    json '.tasks == 987'
    has err libc
    lacks err SYSV
}

test_a_deadlock_is_found() {
    watched 7 -- "$own" shared
    json '.status == "deadlock" and .findings[0].id == "deadlock"'
}

test_a_program_with_no_task() {
    watched 0 -- true
    json '.status == "ok" and .tasks == 0 and (.notes[0] | contains("no task"))'
    every_view_works
    expect 0 report run.wst
    has out "no task"
}

test_other_processes_run_untraced() {
    watched 0 -- "$own" forks
    has err "copy 6765"
    json '.tasks == 987 and (.notes[0] | contains("forked copy"))'
    watched 0 -- "$own" spawns
    has err 6765
    json '.tasks == 987 and (.notes[0] | contains("untraced"))'
    watched 0 -- sh -c "$own; exit"
    json '.tasks == 987 and (.notes[0] | contains("which the program started"))'
}

test_no_other_process_has_the_memory() {
    watched 0 -- "$own" shows
    has err libc
    ! grep -q 'memfd\|/dev/shm' err || fail "$(cat err)"
}

test_many_pools() {
    watched 0 -- "$own" pools 1100
    has err 60500
    json '.workers == 2 and .tasks == 97900 and (.notes[0] | contains("several pools"))'
    has_no_ghost
    watched 0 -- "$own" crowd 4
    has err 220
    json '.status == "incomplete" and (.error | contains("more threads"))'
}

test_it_outlives_its_viewer() {
    "$WSVIZ" run -- "$own" plain 36 >out 2>err &
    local viewer=$!
    disown
    eventually grep -q started out
    kill -STOP "$viewer"
    kill -KILL "$viewer"
    eventually grep -q 14930352 out
}

test_the_dashboard_keeps_its_output() {
    start 80 24 "wsviz watch -- sh -c 'cat; $own fails 8' 2>errors"
    sees "^ 21"
    sees "^ finished"
    press End
    sees "exited with status 42"
    press r
    sees "Start the program again"
    press n w
    sees "chooses its own"
    press q
    ends_tidily_with 42
    [ "$(screen | grep -v '^$')" = $'started\n21' ] || fail "$(screen)"
    [ "$(cat errors)" = finished ] || fail "$(cat errors)"
}

test_the_dashboard_asks_before_it_stops_one() {
    start 80 24 "echo piped | wsviz watch -o run.wst -- sh -c 'cat; exec $own hang'"
    sees "^ piped"
    sees "W2"
    local first
    first=$(pgrep -P "$(viewer_pid)")
    press q
    sees "still running"
    press n r y
    eventually is_gone "$first"
    press q y
    ends_tidily_with 143
    start 80 24 "wsviz open run.wst"
    sees "PAUSED"
    press r
    sees "cannot start its program"
}

test_all_output_comes_out() {
    start 80 24 "wsviz watch -- sh -c 'seq 300000 >&2; printf \"\\033[1mlast\\033[0m\" >&2' 2>errors"
    sees "^ last"
    sees "no task"
    press q
    ends_tidily_with 0
    cmp errors <(seq 300000 && printf '\033[1mlast\033[0m') || fail "it differs"
}

test_a_paced_program_can_be_steered() {
    start 80 24 "wsviz watch --clock paced --paused -- $own costs"
    sees "PAUSED"
    press n
    sees "steals 1" # a program has no worker to select until it has started
    press Up Enter
    sees "Each choice starts the program again"
    press y Up Enter
    sees "steered"
}

run_tests
