#!/usr/bin/env bash
# Which folder of src may include which. The table in src/README.md is the rule.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/support/shell.sh"

# The folders that one may include, by way of each other too.
reach() {
    local next
    echo "$1"
    next=$(awk -F' *[|] *' -v row="\`$1/\`" '$2 == row { print $4 }' "$SOURCE/src/README.md")
    case $next in
    "") fail "src/README.md has no row for $1" ;;
    any) ls "$SOURCE/src" ;;
    nothing | *.h*) ;;
    *) reach "$next" ;;
    esac
}

# trespasses FOLDER PATH: the includes under PATH that FOLDER may not have.
trespasses() {
    reach "$1" | sed 's|.*|"&/|' >allowed
    case $1 in workloads | runtime | cli) printf '%s\n' '"wsviz' '<wsviz' >>allowed ;; esac
    grep -rE '^#include ("|<wsviz)' "$2" | grep -vFf allowed
}

test_each_folder_includes_only_those_below_it() {
    local path folder
    for path in "$SOURCE"/src/*/ "$SOURCE"/src/ui/*; do
        folder=${path#"$SOURCE/src/"}
        [ "$folder" != ui/ ] || continue # each of its parts has a row
        ! trespasses "${folder%/}" "$path" || fail "those are out of bounds"
    done
}

test_a_trespass_is_seen() {
    trespasses model "$SOURCE/src/report" >found
    has found '"report/format.h"'
    trespasses workloads "$SOURCE/src/runtime" >found
    has found '"runtime/worker.h"'
    trespasses ui/views "$SOURCE/src/ui/app" >found
    has found '"ui/app/controls.h"'
    trespasses ui/app "$SOURCE/src/lessons" >found
    has found '"lessons/course.h"'
}

run_tests
