# Sourced by the scripts that build wsviz in other ways, after shell.sh.
# shellcheck shell=bash

# builds CONFIGURE-ARG...: builds the tarball here, with warnings as errors, and makes that the wsviz
# under test.
builds() {
    mkdir source
    tar -xzf "$TARBALL" -C source --strip-components 1 || fail "this needs the tarball"
    { source/configure --quiet --enable-werror "$@" && make -s -k -j"$(nproc)"; } >log 2>&1 ||
        fail "it does not build: $(grep -v '^  CC ' log | tail -30)"
    export WSVIZ=$PWD/wsviz
}

the_library_passes() {
    { make -s -j"$(nproc)" tests/library && tests/library; } >log 2>&1 || fail "$(tail -30 log)"
}

# passes SCRIPT [TEST...]: those tests of a script, or else all of them.
passes() {
    local script=$1 name
    shift
    for name in "${@:-}"; do
        ONLY=$name "$SOURCE/tests/$script" >log 2>&1 || fail "$script: $(tail -30 log)"
    done
}

the_default_run_works() {
    expect 0 run
    has out 5000000050000000
}
