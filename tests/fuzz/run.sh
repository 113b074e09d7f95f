#!/usr/bin/env bash
# Builds the reader's fuzz target with clang, and runs it for FUZZ_SECONDS. Finds stay in fuzz/.
set -eu
mkdir -p fuzz/corpus
cd fuzz
# shellcheck disable=SC2086
clang -std=c11 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all $FUZZ_FLAGS \
    "$SOURCE"/tests/fuzz/reader.c "$SOURCE"/src/{base,probe,trace,model,report,ui/*,lessons}/*.c $FUZZ_LIBS -o reader

seed=0
for run in "-n 8000" "-n 5M -w 2 --fail-at 7" "-n 8000 -w 3 --scheduler shared" "search -n 9000" \
    "batch -n 9 --scheduler fifo --clock real"; do
    # shellcheck disable=SC2086
    "$WSVIZ" $run -o seed.wst >/dev/null || true
    seed=$((seed + 1))
    UNWRAP=seed.wst ./reader >"corpus/seed-$seed"
done
./reader -max_total_time="${FUZZ_SECONDS:-300}" -timeout=10 -rss_limit_mb=3000 -len_control=0 corpus
