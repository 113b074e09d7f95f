# Sourced by the test scripts. A test is a function whose name starts with test_.
# shellcheck shell=bash
set -u
export LANG=C.UTF-8
unset LC_ALL NO_COLOR TMUX
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The file fails the test even from a pipeline or a $(...), whose status nobody reads.
fail() {
    echo "$*" >&2
    : >"$scratch/failed"
    exit 1
}

command_not_found_handle() {
    fail "there is no command $1"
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

# lacks FILE PATTERN: the file has text, and no line of its bytes matches this Perl pattern.
lacks() {
    [ -s "$1" ] || fail "$1 is empty"
    LC_ALL=C grep -aP -- "$2" "$1" >&2
    [ $? = 1 ] || fail "$1 must not match $2"
}

# some COMMAND...: runs a command that must succeed and print something, such as a list to loop over.
some() {
    local printed
    printed=$("$@") || fail "it failed: $*"
    [ -n "$printed" ] || fail "it printed nothing: $*"
    echo "$printed"
}

# json FILTER [FILE]: must be true of the file, by default out, which must hold just one value.
json() {
    local file=${2:-out}
    [ "$(jq "[$1] == [true]" "$file")" = true ] || fail "not $1: $(head -20 "$file")"
}

lesson_names() {
    some "$WSVIZ" lesson | cut -d' ' -f1
}

is_gone() {
    [[ $1 =~ ^[0-9]+$ ]] || fail "'$1' is no process id"
    ! ps -o stat= -p "$1" | grep -qv Z
}

run_tests() {
    local passed=0 failed=0 name
    for name in $(compgen -A function "test_${ONLY:-}"); do
        mkdir "$scratch/$name"
        rm -f "$scratch/failed"
        if (cd "$scratch/$name" && "$name") && [ ! -e "$scratch/failed" ]; then
            passed=$((passed + 1))
        else
            failed=$((failed + 1))
            echo "FAILED: $name"
        fi
    done
    echo "$passed passed, $failed failed"
    [ "$failed" = 0 ] && [ "$passed" != 0 ]
}
