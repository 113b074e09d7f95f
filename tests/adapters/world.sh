#!/usr/bin/env bash
# OpenMP programs that are linked, loaded or checked in unusual ways. Each must do what it does
# alone. If it cannot be watched, a note must say why.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
# shellcheck source=tests/support/programs.sh
. "$(dirname "$0")/../support/programs.sh"

# sum() makes 100 tasks. It is right only if all its OpenMP calls go to one runtime.
cat >"$scratch/sum.c" <<'END'
#include <omp.h>
#include <stdio.h>
int sum(void) {
    int parts[100], total = 0;
#pragma omp parallel num_threads(3)
    {
#pragma omp single
        for (int i = 0; i < 100; i++)
#pragma omp task
            parts[i] = i * omp_get_num_threads();
#pragma omp barrier
    }
    for (int i = 0; i < 100; i++)
        total += parts[i];
    return total;
}
#ifdef EARLY
__attribute__((constructor)) static void early(void) { printf("%d\n", sum()); }
#endif
int main(void) { return printf("%d\n", sum()) < 0; }
END
cat >"$scratch/load.py" <<'END'
import ctypes, sys
mode = lambda name: ctypes.RTLD_GLOBAL if "global" in name else ctypes.RTLD_LOCAL
libraries = [ctypes.CDLL("./" + name, mode(name)) for name in sys.argv[1:]]
print(*[library.sum() for library in libraries * 2])
END
libgomp=$(gcc -print-file-name=libgomp.so.1)

# build COMPILER OUTPUT ARG...
build() {
    "$1" -O2 -g -fopenmp "$scratch/sum.c" -o "$2" "${@:3}" 2>built || fail "$(cat built)"
}

# is_unchanged COMMAND...: it prints the same alone and watched. The report is in `out`.
is_unchanged() {
    "$@" >alone 2>&1 || fail "it fails even alone: $(cat alone)"
    has alone 14850
    watched 0 -- "$@"
    diff alone err >&2 || fail "it prints something else when watched"
}

has_note() {
    json "any(.notes[]; contains(\"$1\"))"
}

# A library with a libgomp of its own under another name, as Python's wheels have.
build_with_copy() {
    sed 's/libgomp\.so\.1/libgomp.so.2/' "$libgomp" >libgomp.so.2
    gcc -O2 -fopenmp -fPIC -c "$scratch/sum.c" || fail "it does not compile"
    gcc -shared sum.o ./libgomp.so.2 -Wl,-rpath,"$PWD" -o "$@" || fail "it does not link"
}

test_an_rpath_is_kept() {
    cp "$libgomp" .
    build gcc sum -Wl,--disable-new-dtags,-rpath,"$PWD"
    is_unchanged ./sum
    json '.tasks == 100 and .notes == []'
}

test_a_runtime_may_come_through_dlopen() {
    local compiler
    for compiler in gcc clang; do
        build "$compiler" sum.so -shared -fPIC
        is_unchanged python3 "$scratch/load.py" sum.so
        json '.tasks == 200'
        has_no_ghost
        has events.csv "sum (sum.c:"
    done
}

# The thread that loads it holds the loader's lock until the others are done.
test_a_constructor_may_make_tasks() {
    build gcc early.so -shared -fPIC -DEARLY
    build_with_copy copy.so
    is_unchanged timeout 60 python3 -u "$scratch/load.py" early.so
    json '.tasks == 300'
    is_unchanged timeout 60 python3 -u "$scratch/load.py" copy.so early.so
    json '.tasks == 500'
}

test_each_library_keeps_its_own_libgomp() {
    build gcc usual.so -shared -fPIC
    build gcc global.so -shared -fPIC
    build_with_copy copy.so
    local order
    for order in "usual.so copy.so" "copy.so usual.so" "global.so copy.so" "copy.so global.so"; do
        # shellcheck disable=SC2086
        is_unchanged python3 "$scratch/load.py" $order
        json '.tasks == 400'
        has_no_ghost
    done
}

test_a_second_kind_of_runtime_is_named() {
    build gcc gcc.so -shared -fPIC
    build clang clang.so -shared -fPIC
    is_unchanged python3 "$scratch/load.py" gcc.so clang.so
    json '.tasks == 200 and .runtime == "OpenMP on libgomp"'
    has_note "used OpenMP, untraced"
    is_unchanged python3 "$scratch/load.py" clang.so gcc.so
    json '.tasks == 200 and .runtime == "OpenMP"'
    has_note "used OpenMP on libgomp, untraced"
}

test_gcc_code_on_libomp_is_counted_once() {
    build clang found
    gcc -O2 -g -fopenmp -c "$scratch/sum.c" || fail "it does not compile"
    gcc sum.o "$(ldd found | awk '/libomp/ { print $3 }')" -o sum || fail "it does not link"
    is_unchanged ./sum
    json '.tasks == 100 and .runtime == "OpenMP"'
    has_no_ghost
    has events.csv "sum (sum.c:"
}

test_address_sanitizer_starts() {
    local compiler
    for compiler in gcc clang; do
        build "$compiler" sum -fsanitize=address
        ASAN_OPTIONS=detect_leaks=0 is_unchanged setarch -R ./sum
        json '.tasks == 100'
    done
    build gcc sum -fsanitize=address
    is_unchanged setarch -R env ASAN_OPTIONS=detect_leaks=0 ./sum
}

# Without Archer, it would take the runtime's own ordering for races. With tasks, Archer 14 itself
# does now and then.
test_thread_sanitizer_keeps_archer() {
    sed '/omp task/d' "$scratch/sum.c" | clang -fopenmp -fsanitize=thread -x c - -o sum || fail "it does not compile"
    local archer
    archer=$(dirname "$(readlink -f "$(ldd sum | awk '/libomp/ { print $3 }')")")
    export ARCHER_OPTIONS=verbose=1 TSAN_OPTIONS=ignore_noninstrumented_modules=1
    LD_LIBRARY_PATH=$archer is_unchanged setarch -R ./sum
    has err "Archer detected"
    has_note ThreadSanitizer
}

test_a_tool_of_the_users_own_still_runs() {
    cat >tool.c <<'END'
#include <omp-tools.h>
#include <stdio.h>
static int start(ompt_function_lookup_t lookup, int device, ompt_data_t *data) { return puts("started"); }
static void end(ompt_data_t *data) { puts("ended"); }
ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
    static ompt_start_tool_result_t tool = {start, end};
    return &tool;
}
END
    clang -shared -fPIC tool.c -o tool.so || fail "it does not compile"
    build clang sum
    OMP_TOOL_LIBRARIES=$PWD/tool.so is_unchanged ./sum
    has err started
    has_note "only one OMPT tool"
    build clang sum tool.c
    is_unchanged ./sum
    has err started
    has_note "only one OMPT tool"
}

# install_in FOLDER: a wsviz of that path, for the rest of the test.
install_in() {
    mkdir -p "$1"
    cp -r "$WSVIZ" "$(dirname "$WSVIZ")/adapters" "$1"
    WSVIZ=$PWD/$1/wsviz
}

test_any_install_path_works() {
    install_in "a=b:c d"
    local compiler
    for compiler in gcc clang; do
        build "$compiler" sum
        is_unchanged ./sum
        json '.tasks == 100'
    done
    # shellcheck disable=SC2016
    expect 0 run -- sh -c 'rm "${LD_PRELOAD%/*}"' # the link to that folder
}

test_the_reason_for_seeing_nothing_is_given() {
    build gcc sum -static
    is_unchanged ./sum
    has_note "runtime is linked statically"
    build clang sum
    OMP_TOOL=disabled is_unchanged ./sum
    has_note OMP_TOOL=disabled
    local compiler
    for compiler in gcc clang; do
        sed '/omp task/d' "$scratch/sum.c" >loops.c
        "$compiler" -fopenmp loops.c -o loops || fail "it does not compile"
        is_unchanged ./loops
        json '.tasks == 0 and .workers == 3 and (.notes | length) == 1'
        has_note "met no task"
        sed '/pragma/d; s/i \* omp_get_num_threads()/3 * i * omp_get_num_threads()/' loops.c >none.c
        "$compiler" -fopenmp none.c -o none || fail "it does not compile"
        is_unchanged ./none
        has_note "opened no parallel region"
    done
    install_in partial
    rm partial/adapters/openmp.so
    is_unchanged ./sum
    has_note libomp-dev
}

# The first shows its loops until the second makes a task.
test_a_process_with_tasks_displaces_one_with_loops() {
    sed '/omp task/d' "$scratch/sum.c" >loops.c
    gcc -fopenmp loops.c -o loops || fail "it does not compile"
    local compiler
    for compiler in gcc clang; do
        build "$compiler" sum
        is_unchanged sh -c './loops; ./loops; ./sum; ./loops'
        json '.tasks == 100 and .workers == 3 and .notes == ["The tasks are those of sum, which the program started."]'
        has_no_ghost
        every_view_works
    done
}

run_tests
