#!/usr/bin/env bash
# Which of a run's processes is followed, and which can reach the viewer at all.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

own=$scratch/own
"$CC" -O2 -I"$SOURCE/src/runtime" "$SOURCE/tests/adapters/own.c" -o "$own" \
    "$(dirname "$WSVIZ")/libwsviz.a" -pthread || exit

test_a_launcher_may_close_descriptors() {
    cp "$own" second
    expect 0 run --json -- python3 -c "
import subprocess
subprocess.run(['$own'], check=True)
subprocess.run(['./second', 'plain', '20'], check=True)"
    has err 6765
    json '.tasks == 987 and (.notes[0] | contains("those of own"))'
    json '.notes[1] | startswith("second used libwsviz, untraced")'
}

test_one_of_many_at_once_is_followed() {
    expect 0 run --json -- python3 -c "
import subprocess
for child in [subprocess.Popen(['$own']) for _ in range(12)]:
    assert child.wait() == 0"
    [ "$(grep -c 610 err)" = 12 ] || fail "$(cat err)"
    json '.status == "ok" and .tasks == 987 and (.notes[1] | contains("untraced"))'
}

# Its parent has ended, as a daemon's has.
test_an_orphan_is_still_a_descendant() {
    mkfifo go over
    expect 0 run --json -- python3 -c "
import subprocess
subprocess.run('(read _ <go; $own; echo >over) &', shell=True)
open('go', 'w').close()
open('over').read()"
    json '.tasks == 987'
}

test_a_stranger_with_the_variable_is_refused() {
    mkfifo over
    # shellcheck disable=SC2016
    "$WSVIZ" run --json -- sh -c 'echo "$WSVIZ_CHANNEL" >new; mv new variable; cat over' >out &
    eventually test -e variable
    WSVIZ_CHANNEL=$(cat variable) "$own" >printed 2>&1
    : >over
    wait $! || fail "the run failed"
    has printed 610
    json '.tasks == 0 and (.notes | length) == 1 and (.notes[0] | contains("no task"))'
}

test_a_script_needs_no_first_line() {
    echo "$own \"\$@\"" >script
    chmod +x script
    expect 0 run --json -- ./script plain 20
    has err 6765
    json '.tasks > 987'
    PATH=$PWD:$PATH expect 0 run -- script
    has out 610
}

run_tests
