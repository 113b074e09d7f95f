#!/usr/bin/env bash
# The OpenMP adapters on conda-forge's newest gcc and clang, each with its own runtime.
# shellcheck source=tests/support/shell.sh
. "$(dirname "$0")/../support/shell.sh"
command -v micromamba >/dev/null || fail "this needs micromamba"

# Apart, since each has a libgomp.so.1, and clang's is a link to libomp.
micromamba create -q -y -p "$scratch/gcc" -c conda-forge gcc gxx gfortran >&2 || exit
micromamba create -q -y -p "$scratch/llvm" -c conda-forge clang clangxx llvm-openmp >&2 || exit
export OPENMP_GCC=$scratch/gcc/bin/gcc OPENMP_CLANG=$scratch/llvm/bin/clang
export OPENMP_CC="$OPENMP_GCC $OPENMP_CLANG" OPENMP_FC=$scratch/gcc/bin/gfortran
export OPENMP_CXX="$scratch/gcc/bin/g++ $scratch/llvm/bin/clang++"

test_answers_are_the_same() {
    WSVIZ_SEEDS=3 "$SOURCE/tests/adapters/differential.sh"
}

test_events_are_true() {
    "$SOURCE/tests/adapters/openmp.sh"
}

run_tests
