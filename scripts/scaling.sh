#!/usr/bin/env bash
# Prints how the harness's time and memory grow with the points of a sweep, and with one point's
# buffers. Arguments, such as -d gpu, go to clsweep, which must be on PATH.
set -euo pipefail

# cost TITLE COMMAND...
cost() {
    local title=$1
    shift
    env time -f "$(printf '%-34s' "$title") %e s, peak %M KiB" "$@" -q >/dev/null
}

for points in 1000 10000 100000; do
    cost "$points points" clsweep fill --size 4K --pattern-bytes 4 --value "1..$points+1" --samples 1 "$@"
done
for size in 4K 1G; do
    cost "memset of $size" clsweep memset --variant blocked --size "$size" --width 4 --unroll 1 \
        --local auto --data random --samples 1 "$@"
    cost "pageable write of $size" clsweep transfer --variant write --memory pageable --size "$size" --samples 1 "$@"
done
