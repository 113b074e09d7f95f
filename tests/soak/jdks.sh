#!/usr/bin/env bash
# The Java adapter on conda-forge's other JDKs: two that it supports, and one that it must name.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
command -v micromamba >/dev/null || fail "this needs micromamba"

jdk() {
    micromamba create -q -y -p "$scratch/jdk$1" -c conda-forge "openjdk=$1" >&2 || exit
    echo "$scratch/jdk$1/lib/jvm"
}

test_newer_ones_work() {
    local version
    for version in 21 25; do
        JAVA_HOME=$(jdk "$version") "$SOURCE/tests/adapters/java.sh" || fail "JDK $version"
    done
}

test_an_older_one_is_named() {
    expect 0 run -- "$(jdk 11)/bin/java" "$SOURCE/tests/adapters/Pools.java" classic 10000
    has out 50005000
    has err "Java 11 is not supported"
}

run_tests
