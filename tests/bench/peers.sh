# The runtime beside its peers. For run.sh.
# shellcheck shell=bash
here=$SOURCE/tests/bench/peers

# peer NAME COMPILER ARG...: a peer that cannot be built is left out, with a word.
peer() {
    "$2" -O2 harness.o leaves.o "${@:3}" -o "$1" -lnettle -lm -pthread 2>>log || echo "no $1: $(tail -1 log)" >&2
}

build_rayon() {
    mkdir -p crate/.cargo
    printf '%s\n' '[package]' 'name = "peer"' 'version = "0.0.0"' 'edition = "2021"' '[lib]' \
        "path = \"$here/rayon.rs\"" 'crate-type = ["staticlib"]' '[dependencies]' 'rayon = "1"' \
        '[profile.release]' 'lto = true' 'panic = "abort"' >crate/Cargo.toml
    printf '%s\n' '[source.crates-io]' 'replace-with = "debian"' '[source.debian]' \
        'directory = "/usr/share/cargo/registry"' >crate/.cargo/config.toml
    (cd crate && cargo build -q --offline --release) 2>>log
    peer Rayon "$CC" crate/target/release/libpeer.a -ldl
}

build_peers() {
    make -s -C "$(dirname "$WSVIZ")" install DESTDIR="$PWD/root" >/dev/null || exit
    local lib
    lib=$(dirname "$(find "$PWD/root" -name libwsviz.a)")
    "$CC" -O2 -c "$here/harness.c" "$here/leaves.c" || exit
    peer libwsviz "$CC" "$here/wsviz.c" -I"$lib/../include" -L"$lib" -Wl,-rpath,"$lib" -lwsviz
    peer serial "$CC" "$here/openmp.c"
    "$CC" -O2 -fopenmp -c "$here/openmp.c" && peer OpenMP "$CC" openmp.o -l:libomp.so.5
    peer oneTBB "$CXX" "$here/tbb.cc" -ltbb
    build_rayon
    "$JAVA_HOME/bin/javac" -d . "$here/Peer.java" &&
        printf '#!/bin/sh\nexec "%s" -Xss64m Peer "$@"\n' "$JAVA_HOME/bin/java" >Java && chmod +x Java
}

figure() {
    local figure
    figure=$(timeout 40 "./$1" "$2" "$3" 2>/dev/null)
    echo "${figure:--}"
}

# Each row ends with the best peer's figure over libwsviz's.
bench_peers() {
    build_peers
    local peers=(Rayon Java oneTBB OpenMP) case workers name figures
    printf '%-22s' "ms"
    printf '%10s' serial libwsviz "${peers[@]}" "ahead by"
    echo
    for case in ${CASES:-fib sum-one sum-both queens sort T1 T3 forked submitted wake idle}; do
        for workers in 1 2 8; do
            [[ $workers = 2 || ! $case =~ wake|idle ]] || continue
            figures=(- "$(figure libwsviz "$case" "$workers")")
            [ "$workers" != 1 ] || figures[0]=$(figure serial "$case" 1)
            for name in "${peers[@]}"; do
                # With more workers than CPUs, only Rayon is worth the wait.
                [[ $workers = 8 && $name != Rayon ]] && figures+=(-) || figures+=("$(figure "$name" "$case" "$workers")")
            done
            printf '%-22s' "${case/wake/wake (us)}, $workers"
            printf '%10s' "${figures[@]}" "$(printf '%s\n' "${figures[@]:2}" | grep -vx -- - | sort -g |
                awk -v own="${figures[1]}" 'NR == 1 { printf "%.2f", $1 / own }')"
            echo
        done
    done
}
