#!/usr/bin/env bash
# Where -o puts a recording or an export, and what becomes of the file that was there.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
export TMPDIR=$scratch/temporary
mkdir -m 1777 "$TMPDIR"
chmod a+rx "$scratch"

# holds FILE FILTER: it is a recording, and this is true of its report.
holds() {
    expect 0 report "$1" --json
    json "$2"
}

only_these() {
    [ "$(echo ./*.wst)" = "$*" ] || fail "there are $(echo ./*.wst)"
}

has_grown() {
    [ -e "$1" ] && [ "$(wc -c <"$1")" -gt 100000 ]
}

# Permissions mean nothing to root.
become_a_user() {
    [ "$(id -u)" = 0 ] || return 0
    cp "$WSVIZ" viewer
    printf '#!/bin/sh\nexec setpriv --reuid 65534 --regid 65534 --clear-groups ./viewer "$@"\n' >as-user
    chmod a+rx . viewer as-user
    WSVIZ=./as-user
}

test_a_run_with_no_event_replaces_nothing() {
    echo precious >run.wst
    expect 127 run -o run.wst -- ./misspelt
    expect 127 run -o run.wst -- env ./misspelt
    has err "run.wst is left as it was"
    has run.wst precious
    only_these ./run.wst
    : >run.wst
    expect 0 run -o run.wst -- true
    holds run.wst '.events == 0'
}

test_a_failed_write_replaces_nothing() {
    expect 0 run -n 1M -o whole.wst
    echo precious | tee run.wst >run.csv
    ulimit -f 100
    expect 1 run fib -n 70 -t 5 -o run.wst
    has err "cannot write run.wst: File too large; what was recorded is in run.partial-1.wst"
    has run.wst precious
    holds run.partial-1.wst '.status == "incomplete"'
    expect 1 export whole.wst --format csv -o run.csv
    expect 1 export whole.wst --format csv -o new.csv
    has run.csv precious
    [ "$(echo ./*.csv)" = ./run.csv ] || fail "a broken export was left"
    (ulimit -f 0 && "$WSVIZ" run -n 1M -o run.wst 2>&1) | cat >err
    has err "cannot write run.wst"
    only_these ./run.partial-1.wst ./run.wst ./whole.wst
}

test_a_kill_leaves_the_old_and_the_new() {
    expect 0 run -n 1000 -o run.wst
    "$WSVIZ" run fib -n 70 -t 5 -o run.wst >/dev/null &
    trap 'kill $! 2>/dev/null' EXIT
    eventually has_grown run.partial-1.wst
    kill -KILL $!
    wait $! 2>/dev/null
    holds run.wst '.status == "ok"'
    has err "is in run.partial-1.wst"
    holds run.partial-1.wst '.status == "incomplete" and .events >= 65536'
    expect 0 run -n 1000 -o run.wst
    holds run.wst '.status == "ok"'
    [ ! -s err ] || fail "an older draft was named: $(cat err)"
}

test_a_kill_before_any_event_leaves_a_recording() {
    mkfifo input
    "$WSVIZ" run -o run.wst -- cat <input &
    exec 3>input
    eventually "$WSVIZ" report run.wst >out 2>err
    kill -KILL $!
    wait $! 2>/dev/null
    holds run.wst '.status == "incomplete" and .events == 0'
}

test_of_two_runs_the_last_to_end_has_the_file() {
    local first
    for first in run.wst run.partial-1.wst; do
        "$WSVIZ" run fib -n 70 -t 5 -o run.wst >/dev/null &
        trap 'kill $! 2>/dev/null' EXIT
        eventually has_grown $first
        expect 0 run -n 1000 -o run.wst
        holds run.wst '.status == "ok"'
        kill -TERM $!
        wait $!
        holds run.wst '.status == "incomplete" and .events >= 65536'
        only_these ./run.wst
    done
}

test_links_and_permissions_stay() {
    mkdir folder
    ln -s real.wst folder/near
    ln -s folder/near link
    expect 0 run -n 1000 -w 1 -o link
    chmod 640 folder/real.wst
    expect 0 run -n 1000 -w 3 -o link
    holds folder/real.wst '.workers == 3'
    [[ -L link && -L folder/near && $(stat -c %a folder/real.wst) = 640 ]] || fail "$(ls -lR)"
    expect 0 run -n 1000 -o /dev/null
    [ -c /dev/null ] || fail "/dev/null was replaced"
    ln -s loop loop
    expect 1 run -n 1000 -o loop
}

test_a_folder_or_a_file_that_cannot_be_written() {
    mkdir locked
    seq 100000 >locked/run.wst
    echo precious >read-only
    chmod 666 locked/run.wst
    chmod 444 read-only
    chmod 555 locked
    trap 'chmod 755 locked' EXIT
    become_a_user
    chmod 777 .
    expect 1 run -n 1000 -o read-only
    has read-only precious
    expect 1 run -n 1000 -o locked/new.wst
    expect 0 run -n 1000 -o locked/run.wst
    holds locked/run.wst '.status == "ok"'
    [ -z "$(ls "$TMPDIR")" ] || fail "a draft was left"
}

test_standard_output_takes_a_recording() {
    local name
    for name in - /dev/stdout /dev/fd/1; do
        "$WSVIZ" run -n 1000 -o $name --json 2>out | cat >piped.wst
        json '.status == "ok"'
        holds piped.wst '.status == "ok"'
        "$WSVIZ" run -o $name -- echo hello >run.wst 2>printed || fail "$(cat printed)"
        has printed hello
        holds run.wst '.exit_status == 0'
    done
    "$WSVIZ" run -o /dev/stderr -- sh -c 'echo hello >&2' 2>run.wst >printed || fail "$(cat printed)"
    has printed hello
    holds run.wst '.exit_status == 0'
    "$WSVIZ" run -n 1000 -o - >both 2>&1 && fail "the report went into the recording"
    has both "both go there"
    "$WSVIZ" run -n 1000 -o - >&- 2>err && fail "the recording went nowhere"
    has err "cannot write -"
}

test_closed_streams_do_no_harm() {
    local closed
    cat >look <<'END'
for n in 0 1 2; do [ -e /proc/$$/fd/$n ] && open="$open $n"; done
echo "open:$open" >"$1"
echo a
echo b >&2
exit 0
END
    for closed in '<&-' '>&-' '2>&-' '<&- >&- 2>&-'; do
        rm -f run.wst
        eval "sh -c \"\$(cat look)\" sh alone $closed" >/dev/null 2>&1
        eval "\"\$WSVIZ\" run -o run.wst -- sh -c \"\$(cat look)\" sh watched $closed" >/dev/null 2>&1 || fail "$closed"
        cmp alone watched || fail "$closed: $(cat alone watched)"
        holds run.wst '.status == "ok"'
        eval "\"\$WSVIZ\" run -n 1000 -o run.wst $closed" >/dev/null 2>&1
        holds run.wst '.status == "ok" and .events > 0'
    done
}

run_tests
