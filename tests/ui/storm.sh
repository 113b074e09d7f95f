#!/usr/bin/env bash
# A seeded storm of keys, clicks and resizes. It finds most when wsviz is built with sanitizers.
# shellcheck source=tests/support/tmux.sh
. "$(dirname "$0")/../support/tmux.sh"

keys=(Space Right Right Left Up Down Down Enter Enter Enter Home End NPage PPage Tab BTab Escape BSpace F5
    1 2 3 4 5 0 % n N m M f F i I . ',' g + - a v z Z ']' '[' p x b e c d d R R o O r w W t T : '?' y é)

gust() {
    local i words=() buttons=(0 0 0 32 64 65) ends=(M M m) clicks=
    for ((i = 0; i < 12; i++)); do
        words+=("${keys[RANDOM % ${#keys[@]}]}")
    done
    for ((i = 0; i < 3; i++)); do
        clicks+=$'\e'"[<${buttons[RANDOM % 6]};$((RANDOM % columns + 1));$((RANDOM % rows + 1))${ends[RANDOM % 3]}"
    done
    if ((RANDOM % 3 == 0)); then
        columns=$((RANDOM % 2 ? RANDOM % 200 + 1 : RANDOM % 20 + 1))
        rows=$((RANDOM % 2 ? RANDOM % 60 + 1 : RANDOM % 8 + 1))
    fi
    mux send-keys -- "${words[@]}" \; send-keys -l "$clicks" \; resize-window -x "$columns" -y "$rows"
}

# Any key but q leaves it running. A click on q ends it early, which is no fault.
has_quit() {
    test -e status || { press Escape q y && sleep 0.1 && false; }
}

# storm SEED TEXT ARGUMENTS: TEXT is on its first screen.
storm() {
    local columns=80 rows=24 round
    RANDOM=$1
    start 80 24 "TERM=xterm-256color wsviz $3 2>errors"
    sees "$2"
    for ((round = 0; round < 12; round++)); do
        gust
        sleep 0.03
    done
    eventually has_quit
    [[ $(cat status) = [013] && ! -s errors ]] || fail "seed $1, wsviz $3: status $(cat status): $(head -40 errors)"
}

seeds=$(seq "${WSVIZ_SEEDS:-1}")

test_the_dashboard() {
    local seed run
    "$WSVIZ" run -n 99999 -w 3 -o run.wst >/dev/null || fail "it cannot record"
    for seed in $seeds; do
        for run in "-n 7999 -t 999 -w 3" "-n 1M -w 40" "fib -n 15 -t 2 -w 2 --ascii" "batch --scheduler shared" \
            "search -n 99999 --clock real" "-n 7999 -w 3 --scheduler shared" "open run.wst" "watch -- seq 300"; do
            storm "$((seed * 1000 + ${#run}))" quit "$run"
        done
        storm "$seed" quit "compare -n 99999 --vary workers=1,2,9"
    done
}

test_the_lessons() {
    local seed lesson number=0
    for seed in $seeds; do
        for lesson in $(lesson_names); do
            storm "$((++number))" "$lesson 1/" "lesson $lesson"
        done
    done
}

run_tests
