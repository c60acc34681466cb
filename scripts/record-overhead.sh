#!/usr/bin/env bash
# What `clsweep record` adds to a loop of small launches when it only times them: the median of
# PAIRS runs with and without it, in turns, and the application's peak memory.
#
#   scripts/record-overhead.sh [PAIRS]
#
# It needs the tests' build, and GNU time.
set -euo pipefail
build=${CLSWEEP_BUILD:-$(realpath "$(dirname "$0")/../build-test")}
pairs=${1:-15}
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT

# loop LAUNCHES [PREFIX...]: prints the loop's seconds and the peak KiB.
loop() {
    LAUNCHES=$1 "${@:2}" /usr/bin/time -f '%M KiB' "$build/tests/awkward" loop 2>&1 >/dev/null |
        cut -d' ' -f1 | paste -sd' '
}

median() {
    sort -g "$1" | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'
}

record=("$build/bin/clsweep" record -q --)
loop 100 >/dev/null
for ((i = 0; i < pairs; i++)); do
    loop 100000 >>bare
    loop 100000 "${record[@]}" >>recorded
done
awk -v bare="$(median bare)" -v recorded="$(median recorded)" 'BEGIN {
    printf "100,000 launches: %.3f s bare, %.3f s recorded, %+.1f%%\n", bare, recorded, 100 * (recorded / bare - 1) }'
for launches in 10000 1000000; do
    echo "$launches launches: $(loop $launches | cut -d' ' -f2) KiB bare," \
        "$(loop $launches "${record[@]}" | cut -d' ' -f2) KiB recorded"
done
