#!/usr/bin/env bash
# Fuzzes the CSV reader with libFuzzer, AddressSanitizer and UBSan. Needs clang.
# Usage: scripts/fuzz.sh [SECONDS]. The corpus and any crashing input stay in build-fuzz/.
set -euo pipefail
cd "$(dirname "$0")/.."

mkdir -p build-fuzz/corpus
clang -std=c11 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    -D_GNU_SOURCE -DCLSWEEP_VERSION='"fuzz"' -Icommon \
    tests/fuzz/reader_fuzz.c common/{base,cli,results}/*.c -lcsv -lm -o build-fuzz/reader_fuzz
build-fuzz/reader_fuzz -max_total_time="${1:-600}" -max_len=4096 -timeout=5 -print_final_stats=1 \
    -artifact_prefix=build-fuzz/ build-fuzz/corpus tests/fuzz/seeds
