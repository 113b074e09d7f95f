#!/usr/bin/env bash
# Every option that --help lists, at zero, negative, huge and misspelt.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

"$WSVIZ" run -n 9999 --clock paced -o "$scratch/run.wst" >/dev/null || exit
odd=(0 -1 1e30 18446744073709551615 99999999999999999999999 1.5 1O '' x "$(printf 'y%.0s' {1..9000})")

# It works, and each workload checks its own result; or it is refused in one line.
works_or_is_refused() {
    local status=0
    "$WSVIZ" "$@" >out 2>err || status=$?
    case $status in
    0) [ ! -s err ] || fail "wsviz ${*:1:6}: $(cat err)" ;;
    1 | 2) [[ $(cat out err | wc -l) = 1 && $(wc -c <err) -lt 500 ]] || grep -q "as --fail-at asked" out ||
        fail "wsviz ${*:1:6}: $(cat out err)" ;;
    *) fail "wsviz ${*:1:6}: status $status" ;;
    esac
}

# A small command that takes the option.
command_for() {
    case $1 in
    --tree) echo uts ;;
    --costs) echo batch -n 1 ;;
    --at | --view | --geometry) echo frame ../run.wst ;;
    --format) echo export ../run.wst ;;
    --vary) echo compare -n 99 ;;
    *) echo sum -n 99 ;;
    esac
}

test_each_value() {
    local option value count=0
    for option in $("$WSVIZ" --help | sed -n 's/^  .\{4\}\(--[a-z-]*\) [A-Z].*/\1/p'); do
        for value in "${odd[@]}"; do
            # shellcheck disable=SC2046
            works_or_is_refused $(command_for "$option") "$option" "$value"
        done
        count=$((count + 1))
    done
    ((count > 15)) || fail "only $count options"
    for value in "${odd[@]}"; do
        works_or_is_refused compare -n 99 --vary "threshold=$value"
        works_or_is_refused compare -n 99 --vary "workers=1,$value"
        works_or_is_refused -n 99 --steer "$value:W1,$value:$value"
        works_or_is_refused frame ../run.wst --geometry "${value}x$value"
        works_or_is_refused "$value"
        works_or_is_refused lesson "$value"
        works_or_is_refused open "$value.wst"
    done
}

test_each_workload_at_its_edges() {
    local workload size threshold
    for workload in sum fib queens sort search; do
        for size in 0 1 2 7; do
            for threshold in 0 1 9223372036854775807; do
                expect 0 "$workload" -n "$size" -t "$threshold"
            done
        done
        expect 2 "$workload" -n 1e18
        has err "at most"
    done
    expect 0 batch -n 0
    expect 2 batch -n 1e18
}

test_each_misspelt_option_gets_a_suggestion() {
    local option
    for option in $("$WSVIZ" --help | some grep -o -- '--[a-z][a-z-]*' | sort -u); do
        expect 2 "${option}z"
        has err "did you mean --"
    done
}

run_tests
