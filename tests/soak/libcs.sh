#!/usr/bin/env bash
# wsviz on the oldest glibc that it supports, and on musl. It needs micromamba and musl-tools.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
# shellcheck source=tests/support/builds.sh
. "$(dirname "$0")/../support/builds.sh"
# shellcheck source=tests/support/programs.sh
. "$(dirname "$0")/../support/programs.sh"
triplet=$(gcc -print-multiarch)

# compiler NAME COMMAND FOR-PROGRAMS: a script that runs the command, and adds those arguments when it
# links a program.
compiler() {
    cat >"$1" <<END
#!/bin/sh
case " \$* " in *" -"[cEr]" "* | *" -shared "*) exec $2 "\$@" ;; esac
exec $2 "\$@" $3
END
    chmod +x "$1"
}

# borrow FOLDER FILE...: links to some of this system's files, without its C library's beside them.
borrow() {
    mkdir -p "$1"
    ln -s "${@:2}" "$1"
}

# openmp_works COMPILER RUNTIME: a program that this system compiles, linked for the other C library.
openmp_works() {
    { "$1" -O2 -g -fopenmp -c "$SOURCE/tests/adapters/tasks.c" && "$CC" tasks.o -pthread "-l:$2" -o tasks; } ||
        fail "there is no program on $2"
    watched 0 -w 3 -- ./tasks loop 100
    json ".tasks == $(tail -1 err)"
    has_no_ghost
    has events.csv ",loop (tasks.c:"
}

# all_works LIBOMP
all_works() {
    the_default_run_works
    openmp_works gcc libgomp.so.1
    openmp_works clang "$1"
    passes adapters/own.sh paced_repeats a_crash_is_told a_deadlock many_pools
    passes ui/terminal.sh it_plays_by_itself the_mouse every_way_out
    the_library_passes
}

# RHEL 8's C library and compiler. Each program names that library's own loader.
test_glibc_2_28() {
    local conda=$PWD/conda old
    micromamba create -q -y -p "$conda" -c conda-forge gcc=8.5 sysroot_linux-64=2.28 ncurses zstd jansson \
        nettle xxhash elfutils libunistring zlib xz llvm-openmp >&2 || fail "there is no glibc 2.28"
    old=$(echo "$conda"/*/sysroot/lib64)
    borrow include /usr/include/check{,_stdint}.h
    compiler cc "$conda/bin/gcc -isystem $conda/include -idirafter $PWD/include -L$conda/lib" \
        "-Wl,--dynamic-linker=$(echo "$old"/ld-linux-*),--disable-new-dtags,-rpath,$old:$conda/lib"
    export CC=$PWD/cc
    PKG_CONFIG_PATH=$conda/lib/pkgconfig builds LDFLAGS=-Wl,-z,defs \
        CHECK_LIBS="/usr/lib/$triplet/libcheck_pic.a /usr/lib/$triplet/libsubunit.a -lm -lrt"
    LD_TRACE_LOADED_OBJECTS=1 ./wsviz >libraries
    has libraries "$old/libc.so.6"
    all_works libomp.so
    passes adapters/launchers.sh
}

# Builds all of wsviz on musl, with Debian's static libraries.
builds_on_musl() {
    borrow include /usr/include/{linux,asm-generic,"$triplet/asm",elfutils,nettle,unistring} \
        /usr/include/{*curses*,unctrl,dwarf,*elf,jansson*,uni{ctype,str,types,width},xxhash,zstd,check*}.h
    borrow lib "/usr/lib/$triplet"/lib{ncursesw,tinfo,zstd,jansson,nettle,xxhash,dw,elf,z,lzma,bz2}.a \
        "/usr/lib/$triplet"/lib{unistring.a,check_pic.a,subunit.a,gomp.so.1,omp.so.5}
    borrow lib "$(readlink -f /lib/ld-musl-*)" # libomp asks for glibc's loader by name
    mv lib/libc.so "lib/$(basename "/usr/lib/$triplet"/ld-linux-*)"
    musl-gcc -D_GNU_SOURCE -O2 -c "$SOURCE/tests/soak/glibc-names.c" || fail "this needs musl-tools"
    # A musl system's own compiler asks for the unwinder's index, but musl-gcc does not.
    compiler cc "musl-gcc -Wl,--eh-frame-hdr -idirafter $PWD/include -L$PWD/lib" \
        "$PWD/glibc-names.o -Wl,--export-dynamic,--allow-shlib-undefined,--disable-new-dtags,-rpath,$PWD/lib"
    export CC=$PWD/cc
    builds VIEWER_CFLAGS=" " CHECK_LIBS="-lcheck_pic -lsubunit" \
        VIEWER_LIBS="-lncursesw -ltinfo -ljansson -lnettle -lxxhash -ldw -lelf -lzstd -lz -llzma -lbz2"
    nm --defined-only -gj glibc-names.o >borrowed
    nm -uj ./*.a >needed
    has needed pthread_create
    ! grep -xFf borrowed needed || fail "wsviz needs those of glibc's functions"
}

test_musl() {
    local on_glibc=$WSVIZ
    builds_on_musl
    all_works libomp.so.5

    echo 'int main(int n, char **a) { return !dlopen(a[1], RTLD_NOW) && puts(dlerror()); }' |
        "$CC" -include dlfcn.h -include stdio.h -x c - -x none -o load
    local module
    for module in "$PWD"/libwsviz.so.* "$PWD"/adapters/*.so; do
        ./load "$module" || fail "$module cannot be loaded"
    done

    "$CC" -static -I"$SOURCE/src/runtime" "$SOURCE/tests/adapters/own.c" libwsviz.a -o own
    WSVIZ=$on_glibc watched 0 -- ./own
    has err 610
    json '.tasks == 0 and (.notes[0] | contains("another C library"))'
}

run_tests
