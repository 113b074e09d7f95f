#!/usr/bin/env bash
# Prints the figures of README.md. Name sections to run only those. Linux only; keep the machine quiet.
# shellcheck source=tests/support/tmux.sh
. "$(dirname "$0")/../support/tmux.sh"
# shellcheck source=tests/bench/peers.sh
. "$(dirname "$0")/peers.sh"
cd "$scratch" || exit

median() {
    sort -g | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'
}

row() {
    printf '%-58s %s\n' "$1" "$2"
}

# The median elapsed time that `wsviz run` reports, in ms.
elapsed() {
    for _ in 1 2 3 4 5 6 7; do
        "$WSVIZ" run --json "$@" | jq '.elapsed / 1e4 | round / 100'
    done | median
}

# The median time of the whole process, in ms.
whole() {
    local before
    for _ in 1 2 3 4 5; do
        before=${EPOCHREALTIME/./}
        "$WSVIZ" "$@" >/dev/null
        echo $(((${EPOCHREALTIME/./} - before) / 1000))
    done | median
}

cpu_ns() {
    cut -d' ' -f1 "/proc/$1/schedstat"
}

peak_mb() {
    awk '/VmHWM/ { printf "%.1f MB", $2 / 1024 }' "/proc/$1/status"
}

bench_forks() {
    local run
    for run in "fib -n 35 -t 1" "sum -t 10"; do
        # shellcheck disable=SC2086
        row "$run, untraced, 1 / 2 / 8 workers" \
            "$(elapsed $run --no-trace -w 1) / $(elapsed $run --no-trace -w 2) / $(elapsed $run --no-trace -w 8) ms"
    done
}

bench_runs() {
    row "wsviz run --clock paced, whole process" "$(whole run --clock paced) ms"
    row "wsviz run, whole process" "$(whole run) ms"
}

# recording ARG...
recording() {
    /usr/bin/time -o memory -f %M "$WSVIZ" run --json -o run.wst "$@" >out
    row "sum $*, recorded" "$(jq -r '"\(.events / 1e6 | round) M events in \(.elapsed / 1e8 | round / 10) s"' out)"
    row "  bytes an event" "$(jq "$(wc -c <run.wst) * 1000 / .events | round / 1000" out)"
    row "  peak memory, recording" "$(($(cat memory) / 1024)) MB"
    "$(dirname "$WSVIZ")/tests/seeks" run.wst
}

bench_recordings() {
    recording -t 10
    recording -t 10 -n 1500M
}

bench_screen() {
    start 80 24 wsviz
    sees "W5"
    local viewer began=$SECONDS used
    viewer=$(viewer_pid)
    until shows DONE; do sleep 0.5; done
    used=$(cpu_ns "$viewer")
    row "the default run on screen at 80x24" "$((SECONDS - began)) s"
    row "  the viewer's share of a core" "$(jq -n "$used / 1e5 / $((SECONDS - began)) | round / 100")%"
    row "  its peak memory" "$(peak_mb "$viewer")"
    row "  its output" "$(awk -v s=$((SECONDS - began)) '/wchar/ { printf "%.0f kB/s", $2 / s / 1000 }' "/proc/$viewer/io")"

    press r
    sees "steals 1"
    press Space
    sees PAUSED
    sleep 1
    used=$(cpu_ns "$viewer")
    sleep 5
    row "  its CPU time in 5 s, paused" "$(($(cpu_ns "$viewer") - used)) ns"
}

[ $# -gt 0 ] || set -- forks runs recordings screen
for section; do
    ("bench_$section")
done
