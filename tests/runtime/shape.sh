#!/usr/bin/env bash
# The runtime can be read one file after another.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

test_no_files_call_each_other_in_a_circle() {
    nm -A -g "$(dirname "$WSVIZ")/libruntime.a" | awk '
        { split($1, place, ":") }
        $(NF - 1) == "U" { users[$NF] = users[$NF] " " place[2]; next }
        { home[$NF] = place[2] }
        END { for (name in home) for (i = split(users[name], user, " "); i; i--) print home[name], user[i] }' >calls
    grep -q 'sleep.o .*steal.o' calls || fail "no calls were found"
    tsort calls >/dev/null || fail "those do"
}

test_the_algorithm_knows_only_hooks() {
    local files=("$SOURCE"/src/runtime/*.[ch])
    grep -l watch_ "${files[@]}" | grep -q join.c || fail "no hooks were found"
    ! grep -niE 'tracer|\bgate|\bprobe|stepped_|steer' "${files[@]}" || fail "those lines name what is behind them"
}

run_tests
