#!/usr/bin/env bash
# The manual and the README, against the program. ui/terminal/keys.c does the same for the keys.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

sed 's/\\-/-/g' "$SOURCE/man/wsviz.1" >"$scratch/manual"

test_it_has_every_option_and_no_other() {
    "$WSVIZ" --help | sed -n '/^Options/,/^$/p' | cut -c1-24 | some grep -o -- '--[a-z-]*' | sort >real
    sed -n '/^.SH OPTIONS/,/^.SH CLOCKS/{/^.TP/{n;p}}' ../manual | grep -o -- '--[a-z-]*' | sort >told
    diff real told || fail "the options differ"
}

test_it_has_every_workload_and_lesson() {
    local name
    for name in $("$WSVIZ" --help | some sed -n '/^Workloads/,/^$/s/^  \([a-z]*\).*/\1/p') $(lesson_names); do
        grep -A1 '^.TP' ../manual | grep -qw "$name" || fail "it lacks $name"
    done
}

# Off a terminal, the dashboard is a report. Words in capitals stand for the reader's own.
test_every_command_runs_as_written() {
    ln -s "$SOURCE/tests" tests
    {
        sed -n 's|^\./bootstrap run|wsviz|; /^wsviz\( [-a-z].*\)\?\( *#.*\)\?$/{/ is \| to \| has /!p}' "$SOURCE/README.md"
        grep -o "\`wsviz [^\`]*\`" "$SOURCE/README.md" | tr -d '`'
        sed -n '/^.EX/,/^.EE/{/^wsviz/p}' ../manual
    } | sed 's/ *#.*//' | grep -v '[A-Z][A-Z]' >commands
    (($(wc -l <commands) > 15)) || fail "only: $(cat commands)"
    local command status
    while read -r command; do
        [[ $command != *" java "* ]] || [ -x "$JAVA_HOME/bin/java" ] || continue
        status=0
        PATH="$(dirname "$WSVIZ"):$JAVA_HOME/bin:$PATH" bash -c "$command" >out 2>err </dev/null || status=$?
        [[ $status = 0 || ($status = 3 && $command = *shared*) ]] || fail "$command: $(cat err)"
    done <commands
}

test_the_readme_links_lead_somewhere() {
    local link
    for link in $(some grep -o ']([^)]*)' "$SOURCE/README.md" | tr -d ']()'); do
        [ -s "$SOURCE/$link" ] || fail "there is no $link"
    done
}

run_tests
