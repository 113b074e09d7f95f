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
    sees "steal [12] "
    press Right l Right
    eventually looks_like first
    press N
    sees "steal 2\b"
    press n
    eventually looks_like first
}

is_asleep() {
    ! some ps -L -o stat= -p "$1" | grep -qv '^S'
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
        press 5
        sees "finding: deadlock"
        press q
        ends_tidily_with 3
    done
}

test_failure_and_cancellation_show() {
    start 80 24 "wsviz -n 2000 -w 1 --fail-at 2000"
    sees "1,001..2,000 failed on W0: cannot add 2000"
    start 80 24 "wsviz search -n 3000 -w 1 --paused"
    sees "PAUSED"
    press f f
    sees "W0 dropped .* which was cancelled"
}

test_a_saved_run_shows_as_it_did_live() {
    echo precious >wsviz-1.wst
    start 100 30 "wsviz --paused -n 20M"
    sees "PAUSED"
    press n n s
    sees "Saved as wsviz-2.wst"
    press Escape
    sees "from the tail of"
    settled >live
    "$WSVIZ" frame wsviz-2.wst --geometry 100x30 --at "$(sed -n 's/.* event \([0-9]*\) .*/\1/p' live)" >framed
    cmp live framed || fail "the frame differs: $(diff live framed)"
    start 100 30 "wsviz open wsviz-2.wst"
    sees "event 0 "
    press n n
    eventually looks_like live
    press w
    sees "7 workers"
    has wsviz-1.wst precious
}

test_quitting_early_keeps_the_recording() {
    start 80 24 "wsviz -o run.wst --paused"
    sees "PAUSED"
    press n
    sees "steals 1"
    press q
    ends_tidily_with 0
    sees "run.wst is incomplete"
    expect 0 frame run.wst --at 70
}

test_stepping_like_a_debugger() {
    start 100 30 "wsviz --paused -n 20M --fail-at 1"
    sees "PAUSED"
    press m
    sees "missed"
    press n e
    sees "(finished|failed).* 0..10,000,000|0..10,000,000 failed"
    press p
    sees "W0 forked 0..10,000,000"
    press x
    sees "stole 0..10,000,000"
    press b
    sees "began 0..10,000,000"
    press .
    sees "forked 0..5,000,000"
    press ']'
    sees "0..5,000,000  in W.'s deque"
    press f
    sees "0..610 failed"
    press : 5 0 % Enter
    sees " 50% "
    press : 1 , 2 3 9 BSpace 4 Enter
    sees "event 1,234 "
    press : 3 m s Enter
    sees "time is in ticks"
    press i
    sees "went to sleep"
    press : 9 Enter v
    sees "REWIND"
    sees "event 0 "
}

# mouse BUTTON COLUMN ROW M|m: a press or drag (M) or a release (m), as terminals send them.
mouse() {
    press -l $'\e'"[<$1;$2;$3$4"
}

click() {
    mouse 0 "$1" "$2" M
    mouse 0 "$1" "$2" m
}

test_the_mouse_scrubs_and_selects() {
    start 80 24 "TERM=xterm-256color wsviz --paused -n 20M"
    sees "PAUSED"
    mouse 0 43 23 M
    sees "100%"
    mouse 32 22 23 M
    sees " 48% "
    mouse 0 22 23 m
    click 4 13
    sees "in W0's deque"
    press Escape
    sees "3 tree"
    click 28 20
    sees "\[3 tree\]"
    click 76 24
    ends_tidily_with 0
    start 80 24 "TERM=xterm-256color wsviz lesson"
    sees "forkjoin"
    click 12 10
    sees "steal 1/"
    click 3 24
    sees "predict"
    mouse 0 40 21 M
    sees "Right!"
    start 80 24 "TERM=xterm-256color wsviz --paused --no-mouse"
    sees "PAUSED"
    [ "$(mux display -p '#{mouse_any_flag}')" = 0 ] || fail "the mouse was taken"
}

test_the_views_share_one_cursor() {
    start 80 24 "NO_COLOR=1 wsviz --paused --ascii -n 8000 -w 3"
    sees "PAUSED"
    press End Tab
    sees "The whole run"
    press z z
    sees "1/4 of the run"
    press 3
    sees "=32,004,000"
    press 4 Home Down Enter
    sees "stole 0..4,000"
    press 5
    sees "running; figures are so far"
    press Tab
    sees "stolen 4.0k"
}

test_a_comparison_opens_and_races() {
    start 80 24 "wsviz compare batch --costs skewed --vary scheduler=static,steal"
    sees "static .* imbalance"
    press r
    sees "scheduler steal"
    press End
    sees "scheduler static +done after 20,0"
    sees "scheduler steal +done after 8,"
    press q
    sees "lower is better"
    press Enter
    sees "batch of 48 .* static"
    press q
    sees "lower is better"
    press q
    ends_tidily_with 0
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
    mux capture-pane -p -e >shown
    lacks shown '[\x80-\xff]|\[(\d+;)*[34][0-8]\b'
}

test_a_terminal_that_cannot_show_it_gets_the_report() {
    local setting
    for setting in TERM=dumb TERM=unheard-of "-u TERM"; do
        start 80 50 "env $setting wsviz -n 1000"
        sees "result +500500"
        sees "so here is plain text"
        ends_tidily_with 0
    done
}

test_a_vt100_works() {
    start 80 24 "LC_ALL=C TERM=vt100 wsviz --paused"
    sees "W5"
    press Right NPage NPage Left
    sees "event 2 "
    press End
    sees "result is 5000000050000000"
    press q
    ends_tidily_with 0
}

test_escape_waits_for_nothing_and_unknown_keys_do_nothing() {
    start 80 24 "ESCDELAY=1000000 wsviz --paused"
    sees "PAUSED"
    settled >first
    press '?'
    sees "Help"
    press Escape
    eventually looks_like first
    press -l $'\e[99;5w\e[1;9q\eOw'
    press Right Left
    press Right
    sees "event 1 "
    press Left
    eventually looks_like first
}

test_a_resize_under_an_overlay_draws_as_a_fresh_start_would() {
    local key
    for key in '?' o; do
        start 100 30 "wsviz --paused"
        sees "PAUSED"
        press "$key"
        sees "Help|Run something"
        settled >first
        start 60 15 "wsviz --paused"
        sees "PAUSED"
        press "$key"
        sees "Help|Run something"
        mux resize-window -x 3 -y 2
        mux resize-window -x 100 -y 30
        eventually looks_like first
    done
}

test_it_can_be_suspended_and_resized_meanwhile() {
    start 100 30 "wsviz --paused"
    sees "PAUSED"
    press n
    sees "steals 1"
    settled >first
    start 80 24 "set -m; wsviz --paused; stty -g >meanwhile; read -r; fg >/dev/null"
    sees "PAUSED"
    press n
    sees "steals 1"
    press C-z
    eventually test -s meanwhile
    eventually is_restored
    cmp -s before meanwhile || fail "the terminal's modes were left changed"
    mux resize-window -x 100 -y 30
    press Enter
    eventually looks_like first
    press n
    sees "steal 2\b"
    press q
    ends_tidily_with 0
}

run_tests
