#!/usr/bin/env bash
# wsviz as distributions build it, with link-time optimisation, and as the newest compilers do.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
# shellcheck source=tests/support/builds.sh
. "$(dirname "$0")/../support/builds.sh"

# works CONFIGURE-ARG...
works() {
    builds "$@"
    passes runtime/installed.sh the_example_links only_the_api the_adapters_export it_needs_only_libc
    the_default_run_works
    passes adapters/own.sh its_output_and_status paced_repeats
    passes adapters/openmp.sh tasks_are_named
}

# newest COMPILER: conda-forge's, on this system's libraries.
newest() {
    micromamba create -q -y -p "$PWD/conda" -c conda-forge "$1" >&2 || fail "there is no $1"
    local triplet
    triplet=$(gcc -print-multiarch)
    works CC="$PWD/conda/bin/$1 --sysroot=/ -B/usr/lib/$triplet" \
        CPPFLAGS="-idirafter /usr/include/$triplet" LDFLAGS="-Wl,-rpath-link,/usr/lib/$triplet"
}

# What Debian and Fedora ask for, together.
test_the_flags_of_distributions() {
    works CC=gcc CPPFLAGS="-Wdate-time -D_FORTIFY_SOURCE=3" LDFLAGS="-Wl,-z,relro,-z,now,--as-needed" \
        CFLAGS="-O2 -g -flto=auto -ffat-lto-objects -fexceptions -fstack-protector-strong \
-fstack-clash-protection -Wformat -Werror=format-security"
    CK_RUN_SUITE=pitfalls the_library_passes # these tests wrap some of its functions
}

test_gcc_with_lto() {
    works CC=gcc CFLAGS="-O2 -flto"
}

test_clang_with_lto() {
    works CC=clang CFLAGS="-O2 -flto"
}

test_the_newest_gcc() {
    newest gcc
}

test_the_newest_clang() {
    newest clang
}

run_tests
