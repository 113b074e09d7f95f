#!/usr/bin/env bash
# Records the README's pictures from the real dashboard. `make figures` runs it. It needs termtosvg.
set -eu
export LANG=C.UTF-8 TERM=xterm-256color
figures=$SOURCE/man/figures
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# record SECONDS KEYS ARGUMENTS OUTPUT OPTION...: it is killed, so that its last frame is the last.
record() {
    (sleep 1 && printf '%b' "$2" && sleep "$1") |
        termtosvg -g 80x24 -t window_frame -c "timeout --foreground -s KILL $1 $WSVIZ $3" "${@:4}" >/dev/null
}

# still NAME KEYS ARGUMENTS
still() {
    record 3 "$2" "$3" "$scratch/$1" --still-frames
    local frames=("$scratch/$1"/*.svg)
    cp "${frames[-1]}" "$figures/$1.svg"
}

record 14 "" "" "$figures/dashboard.svg" --min-frame-duration 150
still race "       " "lesson race"
still timeline G2 "sort -n 16000 -t 1000 -w 5"
