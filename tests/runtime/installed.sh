#!/usr/bin/env bash
# libwsviz as its users get it.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"

build=$(dirname "$WSVIZ")
make -s -C "$build" install DESTDIR="$scratch/root" >/dev/null || exit
lib=$(dirname "$(find "$scratch/root" -name libwsviz.a)")
export PKG_CONFIG_PATH=$lib/pkgconfig PKG_CONFIG_SYSROOT_DIR=$scratch/root LD_LIBRARY_PATH=$lib
export PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1

# example FILE COMPILER FLAG...: builds and runs the manual's example.
example() {
    sed -n '/^\.EX/,/^\.EE/{/^\.E/d;s/\\-/-/g;s/\\e/\\/g;p}' "$SOURCE/man/wsviz.3" >"$1"
    # shellcheck disable=SC2046
    "${@:2}" -O2 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror "$1" -o example \
        $(pkg-config --cflags --libs --static wsviz) || fail "it does not build"
    [ "$(./example)" = 49995000 ] || fail "it does not work"
}

test_the_example_links_to_the_shared_library() {
    example example.c "$CC" -std=c11
    readelf -d example >needs
    has needs libwsviz.so.0
}

test_the_example_links_statically() {
    example example.c "$CC" -static
}

test_the_example_is_cpp_too() {
    example example.cc "$CXX" -std=c++11
    example example.cc "$CXX" -std=c++20
}

test_only_the_api_is_exported() {
    { nm -D --defined-only "$lib/libwsviz.so" && nm -g --defined-only "$lib/libwsviz.a"; } >symbols
    has symbols ws_pool_create
    awk 'NF == 3 { print $3 }' symbols | while read -r symbol; do
        grep -qw "$symbol" "$SOURCE"/src/runtime/wsviz*.h || fail "$symbol is exported"
    done
}

test_the_adapters_export_only_their_entry_points() {
    local module
    for module in "$lib"/wsviz/*.so; do
        nm -D --defined-only "$module" | awk '{ print $3 }' >symbols
        grep -qE '^(GOMP_task|ompt_start_tool|Agent_OnLoad)$' symbols || fail "$module has no entry point"
        ! grep -vE '^(GOMP_|ompt_start_tool$|Agent_On|Java_|JLI_Launch$|__asan_default_options$)' symbols ||
            fail "$module exports those"
    done
}

test_it_needs_only_libc() {
    readelf -d "$lib/libwsviz.so" | grep NEEDED >needs
    ! grep -vE 'libc\.so|libpthread\.so|ld-linux' needs || fail "it needs more"
}

test_the_manual_names_all_of_the_api() {
    grep -ohE '\b(ws|WS)_[A-Za-z_]*[A-Za-z]\(' "$SOURCE/src/runtime/wsviz.h" | tr -d '(' >names
    has names ws_fork
    while read -r name; do has "$SOURCE/man/wsviz.3" "$name"; done <names
}

test_the_whole_suite_passes_with_membarrier_refused() {
    "$build/tests/no-membarrier" "$build/tests/library" >log || fail "$(cat log)"
    "$build/tests/no-membarrier" "$WSVIZ" run uts -w 4 >log || fail "$(cat log)"
}

# offers WORD... : what bash would offer for the last of them.
offers() {
    COMP_WORDS=(wsviz "$@")
    COMP_CWORD=$#
    _wsviz
    echo "${COMPREPLY[*]}"
}

test_bash_completes_from_the_tables() {
    # shellcheck disable=SC1090
    . "$(find "$scratch/root" -path '*/completions/wsviz')"
    [ "$(offers q)|$(offers le)|$(offers lesson ra)|$(offers run --sch)" = "queens|lesson|race|--scheduler" ] ||
        fail "commands, workloads or options"
    [ "$(offers --clock '')|$(offers frame x --view = t)" = "paced real|timeline tree" ] || fail "values"
    [ "$(offers report x --cl)|$(offers run -- ls --cl)" = "|" ] || fail "options that do not apply"
}

run_tests
