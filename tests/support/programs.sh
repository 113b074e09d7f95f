# Sourced by the scripts that watch real programs, after shell.sh.
# shellcheck shell=bash

# watched STATUS ARG...: a recorded run. Its report is in `out`, and all that it printed in `err`.
watched() {
    local status=$1
    shift
    rm -f run.wst
    expect "$status" run --json -o run.wst "$@"
}

# Every task that was queued was also taken, and every one that began has ended.
has_no_ghost() {
    json '.status == "ok" and .pushes == .pops + .steals'
    "$WSVIZ" export run.wst --format csv >events.csv || fail "it cannot be exported"
    awk -F, '$4 == "submit" || $4 == "push" { live[$5] = 1 }
        $4 == "end" || ($4 == "cancel" && $0 !~ /,asked,/) { delete live[$5] }
        END { for (task in live) exit 1 }' events.csv || fail "a task is left over"
}

every_view_works() {
    local view place
    for view in deques timeline tree steals report; do
        for place in 0 40% 100%; do
            "$WSVIZ" frame run.wst --view "$view" --at "$place" >picture || fail "no $view at $place"
            [ -s picture ] || fail "$view is blank at $place"
        done
    done
    "$WSVIZ" export run.wst --format perfetto >slices || fail "it cannot be exported"
    json '[.traceEvents[].ph] | (map(select(. == "B")) | length) == (map(select(. == "E")) | length)' slices
}
