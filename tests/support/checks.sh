#!/usr/bin/env bash
# The checks that the other scripts rely on can fail.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/shell.sh"
support=$(cd "$(dirname "$0")" && pwd)

# verdict WORDS BODY: what a script says of a test that has this body.
verdict() {
    bash -c ". '$support/shell.sh'; test_it() { $2; true; }; ONLY= run_tests" >said 2>&1
    has said "$1"
}

test_json_needs_one_true_value() {
    verdict "1 passed" "echo 1 >out; json '. == 1'"
    verdict "1 failed" ": >out; json '. == 1'"
    verdict "1 failed" "echo 2 1 >out; json '. == 1'"
    verdict "1 failed" "echo 1 >out; json ."
    verdict "1 failed" "echo [] >out; json '.[] == 1'"
    verdict "1 failed" "echo [2,1] >out; json '.[] == 1'"
}

test_nothing_is_no_evidence() {
    verdict "1 passed" "echo a >out; lacks out b; some cat out"
    verdict "1 failed" "echo b >out; lacks out b"
    verdict "1 failed" ": >out; lacks out b"
    verdict "1 failed" "echo a >out; lacks out '('"
    verdict "1 failed" "some true"
    verdict "1 failed" "is_gone ''"
}

test_no_failure_is_lost() {
    verdict "1 failed" "fail lost | cat"
    verdict "1 failed" "echo \$(fail lost)"
    verdict "1 failed" "misspelt_check"
}

run_tests
