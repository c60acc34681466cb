#!/usr/bin/env bash
# Fuzzes the readers of users' text and files with libFuzzer, AddressSanitizer and UBSan. Needs
# clang. Usage: scripts/fuzz.sh [SECONDS [TARGET...]], where a TARGET is reader (of CSV), expression,
# npy or case. Each gets SECONDS. The corpus and any crashing input stay in build-fuzz/.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(reader expression npy case)

for target in "${targets[@]}"; do
    case $target in
    reader) sources=(common/{cli,record,formats}/*.c -lcsv -ljansson) ;;
    expression) sources=(common/expression/expression.c) ;;
    npy) sources=(case/{npy,types}.c) ;;
    case) sources=(case/*.c common/{expression,record}/*.c -ljansson) ;;
    *) echo "there is no target '$target'" >&2 && exit 2 ;;
    esac
    mkdir -p "build-fuzz/$target-corpus"
    clang -std=c11 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
        -D_GNU_SOURCE -DCLSWEEP_VERSION='"fuzz"' -DCL_TARGET_OPENCL_VERSION=300 -Icommon -I. \
        "tests/fuzz/${target}_fuzz.c" common/base/[!w]*.c common/os/posix_*.c "${sources[@]}" -lm -o "build-fuzz/$target"
    "build-fuzz/$target" -max_total_time="$seconds" -max_len=4096 -timeout=5 -print_final_stats=1 \
        -artifact_prefix=build-fuzz/ "build-fuzz/$target-corpus" "tests/fuzz/seeds/$target"
done
