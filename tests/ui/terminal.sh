#!/usr/bin/env bash
# The real program in a real terminal.
# shellcheck source=tests/support/tmux.sh
. "$(dirname "$0")/../support/tmux.sh"

test_it_plays_by_itself_to_the_first_steal() {
    start 80 24 wsviz
    sees "LIVE"
    sees "steals 1"
    press End
    sees "result is 5000000050000000"
    sees "tasks +262,143"
    press Home
    sees "event 0 "
    press q
    ends_tidily_with 0
}

test_back_then_forward_is_the_same_screen() {
    start 120 40 "wsviz --paused"
    sees "PAUSED"
    press n n n
    sees "steal 3 "
    settled >first
    press Left Left h
    sees "steal 2 "
    press Right l Right
    eventually looks_like first
    press N
    sees "steal 2 "
    press n
    eventually looks_like first
}

is_asleep() {
    ! ps -L -o stat= -p "$1" | grep -qv '^S'
}

test_a_pause_holds_the_workers() {
    start 80 24 "wsviz fib -n 60 --speed 1000"
    sees "steals [1-9]"
    press Space
    sees "PAUSED"
    eventually is_asleep "$(pgrep -P "$(viewer_pid)")"
}

test_a_long_real_run_is_followed_and_can_be_rewound() {
    start 80 24 "wsviz fib -n 70 -t 25 --clock real -w 2"
    sees "real +LIVE"
    sees "pops [1-9]"
    press g Right Right
    sees "event 2 "
    press - Space
    sees "REPLAY +1/s"
    press G
    sees "LIVE"
}

test_restarts_change_the_run() {
    start 100 24 "wsviz --paused -w 2"
    sees "2 workers"
    local first
    first=$(pgrep -P "$(viewer_pid)")
    press w
    sees "3 workers"
    eventually is_gone "$first"
    press t
    sees "threshold 2,000"
    press T T W W
    sees "threshold 500 +1 worker"
    press W
    sees "must be from 1 to 256"
    press Right
    sees "event 1 "
    press r
    sees "event 0 "
}

test_help_and_selection() {
    start 80 24 "wsviz --paused"
    sees "PAUSED"
    settled >first
    press '?'
    sees "next, previous steal"
    press Escape
    eventually looks_like first
    press Down Down
    sees "W1 +no task"
}

test_every_way_out_restores_the_terminal() {
    local signal child
    for signal in INT TERM HUP QUIT ABRT; do
        start 80 24 "ulimit -c 0; wsviz"
        sees "W5"
        child=$(pgrep -P "$(viewer_pid)")
        kill -"$signal" "$(viewer_pid)"
        ends_tidily_with $((128 + $(kill -l "$signal")))
        eventually is_gone "$child"
    done
}

test_it_ends_when_the_terminal_goes() {
    start 80 24 "trap '' HUP; wsviz --paused; exit"
    sees "W5"
    local viewer
    viewer=$(viewer_pid)
    mux kill-server
    eventually is_gone "$viewer"
}

test_a_resize_draws_as_a_fresh_start_would() {
    start 80 24 "wsviz --paused"
    sees "W5"
    settled >first
    mux resize-window -x 40 -y 12
    sees "depth pops steals"
    mux resize-window -x 1 -y 1
    mux resize-window -x 80 -y 24
    eventually looks_like first
}

test_a_deadlock_stops_the_dashboard() {
    local clock
    for clock in paced real; do
        start 80 24 "wsviz -n 8000 -w 3 --scheduler shared --clock $clock --speed 1000"
        sees "0..8,000 waits for 0..4,000, on W"
        sees "PAUSED"
        sees "shared queue, oldest first: depth 4"
        press q
        ends_tidily_with 3
    done
}

test_failure_and_cancellation_show() {
    start 80 24 "wsviz -n 2000 -w 1 --fail-at 2000"
    sees "1,001..2,000 failed on W0: cannot add 2000"
    start 80 24 "wsviz search -n 3000 -w 1"
    sees "W0 dropped .* which was cancelled"
}

test_sixty_four_workers_fit() {
    start 80 24 "wsviz -w 64 --paused"
    sees "63z +0 +0 +0"
}

test_without_utf8_or_colour() {
    start 80 24 "LC_ALL=C NO_COLOR=1 wsviz --paused"
    sees "W5"
    press n
    sees "stolen 50M"
    ! mux capture-pane -p -e | LC_ALL=C grep -qP '[\x80-\xff]|\[(\d+;)*[34][0-8]\b' || fail "$(screen)"
}

test_a_dumb_terminal_gets_the_report() {
    start 80 30 "TERM=dumb wsviz -n 1000"
    sees "result +500500"
    ends_tidily_with 0
}

run_tests
