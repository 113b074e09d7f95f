#!/usr/bin/env bash
# The limits, locales and terminals that the viewer may be started with.
# shellcheck source=tests/support/tmux.sh
. "$(dirname "$0")/../support/tmux.sh"

test_many_open_descriptors() {
    if ! ulimit -n 2048; then
        echo "skipped: no more than $(ulimit -n) descriptors are allowed"
        return
    fi
    start 80 24 "for ((n = 3; n < 1900; n++)); do ((n == 255)) || eval \"exec \$n</dev/null\"; done
        wsviz fib -n 60 -t 30 --clock real"
    sees "steals"
    press Space
    sees "PAUSED"
    press q
    ends_tidily_with 0
}

runs_under_the_limit() {
    expect 0 run -n 1M --json
    json '.status == "ok" and .tasks > 0'
    expect 153 run -- sh -c 'ulimit -c 0; exec head -c 200000 /dev/zero >large'
    [ "$(wc -c <large)" = 102400 ] || fail "the limit was lost"
}

test_a_soft_limit_on_files() {
    ulimit -S -f 100
    runs_under_the_limit
    # shellcheck disable=SC2016
    expect 0 run -- sh -c 'cat /proc/$PPID/maps >maps'
    lacks maps SYSV
}

segment_is_gone() {
    awk -v id="$1" '$2 == id { exit 1 }' /proc/sysvipc/shm
}

test_a_hard_limit_on_files() {
    ulimit -f 100
    runs_under_the_limit
    # shellcheck disable=SC2016
    expect 137 run -- sh -c 'grep SYSV /proc/$PPID/maps >maps; kill -KILL $PPID' 2>/dev/null
    has maps SYSV
    eventually segment_is_gone "$(awk '{ print $5 }' maps)"
}

test_a_limit_on_files_loses_no_output() {
    start 80 24 "(ulimit -f 10; wsviz watch -- sh -c 'seq 20000 >&2; : >finished') 2> >(cat >errors)"
    eventually test -e finished
    sees "exited with status 0"
    press q
    ends_tidily_with 0
    seq 20000 >wanted
    eventually cmp -s errors wanted
}

test_a_terminal_with_direct_colour() {
    tic -x -o . - <<'END' || fail "tic refuses it"
direct|direct colour,
    RGB, colors#0x1000000, pairs#0x10000, ccc@, initc@,
    setaf=\E[38;2;%p1%{65536}%/%d;%p1%{256}%/%{255}%&%d;%p1%{255}%&%dm,
    setab=\E[48;2;%p1%{65536}%/%d;%p1%{256}%/%{255}%&%d;%p1%{255}%&%dm,
    use=xterm-256color,
END
    start 80 24 "TERMINFO=$PWD TERM=direct wsviz --paused"
    sees "PAUSED"
    press n
    sees "stolen 50M"
    mux capture-pane -p -e >shown
    has shown "38;2;128;128;128m"
    has shown "8;2;255;95;95m"
    lacks shown '8;2;0;0;'
}

test_a_locale_without_utf8_gets_ascii() {
    export LC_ALL=C
    expect 0 -n 1M -o run.wst
    local command
    for command in "frame run.wst" "report run.wst" "compare -n 1M --vary workers=1,2" --help \
        lesson "lesson race" "lesson forkjoin"; do
        # shellcheck disable=SC2086
        expect 0 $command
        lacks out '[\x80-\xff]'
    done
    expect 2 é
    lacks err '[\x80-\xff]'
}

run_tests
