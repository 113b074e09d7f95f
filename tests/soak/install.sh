#!/usr/bin/env bash
# Installs as an ordinary user, from the tarball and from a clone, and runs with the source gone.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
chmod a+rx "$scratch"

as_user() {
    if [ "$(id -u)" = 0 ]; then
        chown -R nobody .
        setpriv --reuid nobody --regid nogroup --clear-groups env HOME="$PWD" "$@"
    else
        "$@"
    fi
}

# In a folder that has the source in `source`.
installs_and_runs() {
    cp "$SOURCE"/tests/adapters/{own.c,tasks.c,Pools.java} .
    as_user bash -e >log 2>&1 <<'END' || fail "$(tail -20 log)"
prefix=$PWD/prefix
(cd source && { [ -f configure ] || autoreconf -i; } && ./configure --prefix="$prefix" && make -j2 && make install)
mv source hidden
export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig
wsviz | grep 5000000050000000
wsviz lesson race | grep "W1 STEALS the task"
gcc own.c $(pkg-config --cflags --libs wsviz) -Wl,-rpath,"$prefix/lib" -o own
wsviz run --json -- ./own | jq '.tasks == 987' | grep true
gcc -fopenmp tasks.c -o tasks
wsviz run --json -- ./tasks flat 500 | jq '.tasks == 500' | grep true
wsviz run --json -- java Pools.java action 8 | jq '.tasks == 511' | grep true
test -s "$prefix/share/man/man1/wsviz.1"
mv hidden source
make -C source uninstall
[ -z "$(find "$prefix" ! -type d -o -name 'wsviz*')" ]
END
}

test_from_the_tarball() {
    mkdir source
    tar -xzf "$TARBALL" -C source --strip-components 1
    installs_and_runs
}

test_from_a_clone() {
    git clone -q "$SOURCE" source
    installs_and_runs
    as_user make -s -C source -j2 check >log 2>&1 || fail "$(tail -40 log)"
    [ -z "$(as_user git -C source status --short)" ] || fail "building leaves files that git does not ignore"
}

run_tests
