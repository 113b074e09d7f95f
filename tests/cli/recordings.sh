#!/usr/bin/env bash
# Recordings, through the command line.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

test_a_recording_reports_as_its_run_did() {
    local flag
    for flag in --json --ascii; do
        expect 0 run -n 20M -w 3 -o run.wst $flag
        mv out live
        expect 0 report run.wst $flag
        cmp live out || fail "the reports differ"
    done
    expect 0 open run.wst
    cmp live out || fail "open, off a terminal, is not the report"
}

test_the_command_in_a_recording_repeats_it() {
    expect 0 batch --costs "8, 1k,1" --seed 9 --scheduler fifo -o first.wst
    # shellcheck disable=SC2046
    expect 0 $(sed -n 's/^command *wsviz//p' out) -o second.wst
    expect 0 export first.wst --format csv -o first.csv
    expect 0 export second.wst --format CSV
    cmp first.csv out || fail "one seed gave two runs"
}

test_csv_has_a_row_for_each_event() {
    expect 0 -n 1M -o run.wst --json
    "$WSVIZ" export run.wst --format csv >run.csv
    has run.csv "seq,time,worker,event,task,victim,label"
    has run.csv "1,0,-1,submit,"
    has run.csv ",0..1000000,1000001,ok,500000500000"
    json ".events == $(tail -1 run.csv | cut -d, -f1) and .events == $(($(wc -l <run.csv) - 1))"
    json ".steals == $(grep -cE ',steal,[0-9]+,[0-9]+,[0-9]' run.csv)"
    json ".tasks == $(grep ,begin, run.csv | cut -d, -f5 | sort -u | wc -l)"
}

test_perfetto_has_slices_arrows_and_counters() {
    expect 0 -n 100k -o run.wst --json
    local steals
    steals=$(jq .steals out)
    expect 0 export run.wst --format perfetto
    json '.traceEvents | map(select(.ph == "B" and .args.task)) | length == 255'
    json '.traceEvents | (map(select(.ph == "B")) | length) == (map(select(.ph == "E")) | length)'
    json ".traceEvents | map(select(.flow_in)) | length == $steals"
    json '.traceEvents | map(select(.ph == "C") | .name) | unique | length == 6'
    has out "model time"
}

test_a_frame_is_the_screen_after_that_row() {
    expect 0 -n 1M -o run.wst
    local steal
    steal=$("$WSVIZ" export run.wst --format csv | grep -m1 ,steal, | cut -d, -f1)
    expect 0 frame run.wst --at "$steal"
    has out "stolen 500k"
    [ "$(wc -l <out)" = 24 ] || fail "not 24 rows"
    expect 0 frame run.wst --at $((steal - 1)) --geometry 120X40 --view Deques --ascii
    has out "steal 0"
    lacks out '[\x80-\xff]'
    expect 0 frame run.wst --at 50%
    has out " 50% "
    expect 0 frame run.wst
    has out "result is 500000500000"
    expect 2 frame run.wst --at 1G
    has err "past the end"
    expect 2 frame run.wst --at 3ms
    has err "ticks"
    expect 2 frame run.wst --geometry 0x5
}

test_what_is_no_recording_is_named() {
    echo "hello, this is text" >text
    : >empty
    local file words
    for file in "text:not a wsviz recording" "empty:empty" "missing:No such file" ".:not a regular"; do
        words=${file#*:}
        expect 1 report "${file%%:*}"
        has err "$words"
    done
}

has_grown() {
    [ -e run.wst ] && [ "$(wc -c <run.wst)" -gt 100000 ]
}

test_a_killed_or_interrupted_recorder_leaves_a_recording() {
    local signal
    for signal in KILL TERM; do
        rm -f run.wst
        "$WSVIZ" run fib -n 70 -t 5 -o run.wst >/dev/null &
        eventually has_grown
        kill -$signal $!
        wait $! 2>/dev/null
        expect 0 report run.wst --json
        json '.status == "incomplete" and .events >= 65536'
        expect 0 frame run.wst --at 0
        has out "Incomplete"
        expect 0 frame run.wst
        has out " 0% "
    done
}

test_a_failed_write_is_reported() {
    expect 1 run -n 1M -o /dev/full
    has err "cannot write /dev/full"
    expect 1 run -o nowhere/run.wst
    has err "cannot write nowhere/run.wst"
    expect 0 run -n 1M -o run.wst
    expect 1 export run.wst --format csv -o /dev/full
    has err "cannot write"
    expect 1 export run.wst --format csv -o run.wst
    expect 0 report run.wst
}

test_a_full_disk_leaves_the_whole_chunks() {
    mkfifo pipe
    head -c 150000 pipe >run.wst &
    trap '' PIPE
    expect 1 run fib -n 70 -t 5 -o pipe
    has err "cannot write pipe"
    wait
    expect 0 report run.wst --json
    json '.status == "incomplete" and .events > 0 and .events % 65536 == 0'
}

test_a_failed_start_leaves_a_file_alone() {
    echo precious >run.wst
    expect 2 run -o run.wst -w 0
    expect 2 run -o run.wst --no-trace
    ulimit -v 600000
    expect 1 run -o run.wst -w 200
    has run.wst precious
    expect 1 run -o new.wst -w 200
    [ ! -e new.wst ] || fail "an empty file was left"
}

# Each release must open these, and find in them what the first did. Never make them again.
test_kept_recordings_still_open() {
    local name status events tasks steals digest view kept=$SOURCE/tests/recordings
    while read -r name status events tasks steals digest; do
        expect 0 report "$kept/$name" --json
        json ".status == \"$status\" and .events == $events and .tasks == $tasks and .steals == $steals"
        expect 0 export "$kept/$name" --format csv
        [ "$(cut -d, -f1-7 out | cksum | cut -d' ' -f1)" = "$digest" ] || fail "the events of $name differ"
        for view in deques timeline tree steals report; do
            expect 0 frame "$kept/$name" --view "$view" --at 50%
        done
    done < <(some cat "$kept/contents")
    [ "$(wc -l <"$kept/contents")" = "$(find "$kept" -name '*.wst' | wc -l)" ] || fail "one is not listed"
}

run_tests
