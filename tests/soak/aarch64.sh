#!/usr/bin/env bash
# The library's tests on aarch64. It needs Debian's gcc-aarch64-linux-gnu and qemu-user.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

# Check for that processor, unpacked here: the system's own lists are left alone.
fetch_check() {
    mkdir -p lists/partial
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::lists="$PWD/lists"
        -o Dir::Cache="$PWD" -o Dir::State::status=/dev/null -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" download check libsubunit-dev || fail "Check cannot be fetched"
    local package
    for package in *.deb; do dpkg -x "$package" root; done
}

test_the_library() {
    fetch_check
    aarch64-linux-gnu-gcc -std=c11 -D_GNU_SOURCE -O2 -g -Wall -Werror -pthread -static -o library \
        -I"$SOURCE/src" -I"$SOURCE/src/runtime" -I"$SOURCE/tests" -Iroot/usr/include \
        "$SOURCE"/src/{base/platform.c,probe/*.c,runtime/*.c,runtime/*/*.c} "$SOURCE"/tests/{library.c,support/suite.c,runtime/*.c} \
        -Wl,--wrap=wake_joiner,--wrap=job_count_finished \
        -Lroot/usr/lib/aarch64-linux-gnu -lcheck -lsubunit -lm || fail "it does not build"
    CK_TIMEOUT_MULTIPLIER=10 qemu-aarch64 ./library || fail "it does not pass"
}

run_tests
