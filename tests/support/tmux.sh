# Sourced by the scripts that drive wsviz in a real terminal.
# shellcheck shell=bash
# shellcheck source=tests/support/shell.sh
. "$(dirname "${BASH_SOURCE[0]}")/shell.sh"

mux() {
    tmux -u -f /dev/null -S socket "$@"
}

# start COLUMNS ROWS COMMAND: afterwards the shell leaves `status`, and the terminal's modes
# are in `before` and `after`. In the command, wsviz is the program under test.
start() {
    rm -f status
    trap 'mux kill-server 2>/dev/null' EXIT
    cat >script <<END
trap : INT QUIT
stty -g >before
$3
echo \$? >ended
stty -g >after
mv ended status
exec cat
END
    mux kill-server 2>/dev/null && eventually is_gone "$server"
    PATH="$(dirname "$WSVIZ"):$PATH" mux new-session -d -x "$1" -y "$2" "bash script"
    server=$(mux display -p '#{pid}')
}

screen() {
    mux capture-pane -p
}

shows() {
    screen | grep -qE -- "$1"
}

sees() {
    (eventually shows "$1") || fail "$(screen)"
}

press() {
    mux send-keys "$@"
}

# The screen, once two looks agree: a frame may be caught half written.
settled() {
    local last="" now
    until now=$(screen) && [ "$now" = "$last" ]; do
        last=$now
        sleep 0.05
    done
    echo "$now"
}

looks_like() {
    [ "$(screen)" = "$(cat "$1")" ]
}

viewer_pid() {
    pgrep -P "$(mux display -p '#{pane_pid}')" -x wsviz
}

ends_tidily_with() {
    eventually test -e status
    [ "$(cat status)" = "$1" ] || fail "status $(cat status), not $1"
    cmp -s before after || fail "the terminal's modes were left changed"
    eventually is_restored
}

is_restored() {
    [ "$(mux display -p '#{alternate_on}#{cursor_flag}#{mouse_any_flag}')" = 010 ]
}
