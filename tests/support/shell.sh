# Sourced by the test scripts. A test is a function whose name starts with test_.
# shellcheck shell=bash
set -u
export LANG=C.UTF-8
unset LC_ALL NO_COLOR TMUX
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

# Retries a command until it succeeds. Only a hang comes near the deadline.
eventually() {
    local deadline=$((SECONDS + ${DEADLINE:-90}))
    until "$@"; do
        ((SECONDS < deadline)) || fail "never came true: $*"
        sleep 0.02
    done
}

# expect STATUS ARG...: runs wsviz, leaving its output in the files out and err.
expect() {
    local wanted=$1 status=0
    shift
    "$WSVIZ" "$@" >out 2>err || status=$?
    [ "$status" = "$wanted" ] || fail "wsviz $*: status $status, not $wanted: $(cat err)"
}

has() {
    grep -qF -- "$2" "$1" || fail "no '$2' in: $(cat "$1")"
}

# json FILTER: must be true of the file out.
json() {
    jq -e "$1" out >/dev/null || fail "not $1: $(head -20 out)"
}

is_gone() {
    ! ps -o stat= -p "$1" | grep -qv Z
}

run_tests() {
    local passed=0 failed=0 name
    for name in $(compgen -A function "test_${ONLY:-}"); do
        mkdir "$scratch/$name"
        if (cd "$scratch/$name" && "$name"); then
            passed=$((passed + 1))
        else
            failed=$((failed + 1))
            echo "FAILED: $name"
        fi
    done
    echo "$passed passed, $failed failed"
    [ "$failed" = 0 ] && [ "$passed" != 0 ]
}
