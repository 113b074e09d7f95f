#!/usr/bin/env bash
# A watched program's signals and output, whatever becomes of the viewer.
# shellcheck source=tests/support/tmux.sh
. "$(dirname "$0")/../support/tmux.sh"

# On SIGTERM it starts a checkpoint, which lasts until there is a file called `enough`.
cat >"$scratch/saves" <<'END'
trap 'touch saving; until [ -e enough ]; do sleep 0.02; done; echo saved; exit 5' TERM
trap 'touch asked' USR1
echo $$ >new
mv new pid
while :; do sleep 0.02; done
END

start_saving() {
    "$WSVIZ" run --json -- sh "$scratch/saves" >out 2>err &
    viewer=$!
    eventually test -e pid
    kill -TERM "$viewer"
    eventually grep -q "interrupt again" err
    eventually test -e saving
}

test_a_program_has_as_long_as_it_needs() {
    start_saving
    sleep 3.5
    touch enough
    wait "$viewer"
    has err saved
    json '.exit_status == 5'
}

test_a_later_signal_forces_it() {
    start_saving
    kill -TERM "$viewer"
    wait "$viewer"
    json '.exit_status == 137'
    is_gone "$(cat pid)" || fail "it is still running"
}

test_other_signals_are_passed_on() {
    touch enough
    "$WSVIZ" run --json -- sh "$scratch/saves" >out 2>err &
    eventually test -e pid
    eventually catches_usr1 $!
    kill -USR1 $!
    eventually test -e asked
    kill -TERM $!
    wait $!
    json '.exit_status == 5'
}

catches_usr1() {
    (("0x$(ps -o caught= -p "$1" | tr -d ' ')" >> ($(kill -l USR1) - 1) & 1))
}

test_the_dashboard_waits_for_a_checkpoint() {
    start 80 24 "wsviz watch -- sh $scratch/saves"
    eventually test -e pid
    press q y
    eventually test -e saving
    sees "waiting for the program"
    touch enough
    ends_tidily_with 5
    sees "^saved"
}

test_output_outlives_the_viewer() {
    cat >writes <<'END'
echo before
until [ -e killed ]; do sleep 0.02; done
seq 100000 >&2 && echo after && touch wrote
END
    start 80 24 "wsviz watch -- sh writes 2>errors"
    sees "^ before"
    kill -KILL "$(viewer_pid)"
    eventually test -e status
    touch killed
    eventually test -e wrote
    sees "after"
    sees "before"
    eventually is_restored
    seq 100000 >wanted
    eventually cmp -s errors wanted
}

test_its_terminal_has_a_size() {
    start 100 30 "wsviz watch -- sh -c 'stty size <&2'"
    sees "^ 30 100"
}

run_tests
