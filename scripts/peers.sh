#!/usr/bin/env bash
# Runs clsweep's default suite in turn with its peers on one device, and prints the ratios.
#
#   scripts/peers.sh gpu|cpu FOLDER
#
# FOLDER gets suite.csv and each peer's output. clsweep must be on PATH. The peers are clpeak 2.1.2
# or later, the CUDA runtime and cuBLAS (given nvcc and a GPU) and, given cc, a bare launch loop
# and a probe of a CPU's stores. A missing one is left out.
# It measures the first device of the type, so on a machine with several GPUs show it only one.
set -euo pipefail
export LC_ALL=C

type=${1:?usage: peers.sh gpu|cpu FOLDER}
out=${2:?usage: peers.sh gpu|cpu FOLDER}
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$out"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

field() { clsweep devices -d "$type" --columns "$1" --no-header | awk 'NR == 1 {gsub(/"/, ""); print}'; }
device=$(field device_index)
platform=$(field platform)

# seconds LOG COMMAND...: runs it with empty compiler caches, and prints how long it took.
seconds() {
    local log=$1 cache start
    shift
    cache=$(mktemp -d -p "$work")
    start=$(date +%s.%N)
    CUDA_CACHE_PATH=$cache POCL_CACHE_DIR=$cache "$@" >"$log" 2>&1 || echo "$1 failed: see $log" >&2
    awk -v start="$start" -v end="$(date +%s.%N)" 'BEGIN {printf "%.2f", end - start}'
}

# best BENCHMARK VARIANT [MEMORY]: the highest GB/s at the largest size. Patterns are regexes.
best() {
    awk -F, -v b="$1" -v v="^($2)$" -v m="${3:-.}" '
        $1 == b && $2 ~ v && $11 ~ m && $14 == "ok" && ($4 > size || ($4 == size && $15 > rate)) {
            size = $4; rate = $15
        }
        END {print rate}' "$out/suite.csv"
}

# by_store BENCHMARK VARIANT 1|0: the highest GB/s beyond the caches, with non-temporal stores or without.
by_store() {
    awk -F, -v b="$1" -v v="$2" -v wanted="$3" '
        $1 == b && $2 == v && !/cache-sized/ && (/store=non-temporal/ ? 1 : 0) == wanted {print $15}' \
        "$out/suite.csv" | highest
}

ratio() {
    [[ -z $2 || -z $3 ]] || awk -v name="$1" -v a="$2" -v b="$3" \
        'BEGIN {printf "%-52s %10.2f %10.2f %7.3f\n", name, a, b, a / b}'
}

# The bus is shared with the rest of the machine, so both sides get their best size from 64 MiB up.
pinned() {
    awk -F, -v v="^($1)$" '$1 == "transfer" && $2 ~ v && $11 == "pinned" && $4 >= 2^26 {print $15}' \
        "$out/suite.csv" | highest
}

cuda() { awk -F, -v name="$1" '$1 == name {print $2}' "$out/cuda.csv" | highest; }
# clpeak_best TEST [FILE]: its best figure, over all vector widths.
clpeak_best() { sed -n "s/.*,\"$1\",.*,\"ok\",\([0-9.]*\),.*/\1/p" "${2:-$out/clpeak.csv}" | highest; }
# peak BENCHMARK VARIANT: our best figure, in whatever unit.
peak() {
    clsweep best "$out/suite.csv" --where "benchmark=$1" --where "variant=$2" --columns figure --no-header \
        2>/dev/null | highest
}
# line FILE NAME: that figure of the summary.
line() { clsweep summary "$out/$1.csv" --format csv | awk -F, -v name="$2" '$2 == name {print $3; exit}'; }
highest() { sort -n | tail -n 1; }
median() { sort -n | awk '{all[NR] = $1} END {print all[int((NR + 1) / 2)]}'; }

rm -f "$out/suite.csv" "$out/quick.csv"
suite_s=$(seconds "$out/suite.log" clsweep run -d "$device" --format table -o "$out/suite.csv")
quick_s=$(seconds "$out/quick.log" clsweep run -d "$device" --format table -o "$out/quick.csv" --quick)

: >"$out/cuda.csv"
if [[ $type == gpu ]] && command -v nvcc >/dev/null; then
    nvcc -O2 -o "$work/cuda_baseline" "$here/peers/cuda_baseline.cu" -lcublas
    "$work/cuda_baseline" >"$out/cuda.csv"
fi

clpeak_s=''
: >"$out/clpeak.csv"
: >"$out/clpeak-reads"
: >"$out/our-reads"
if clpeak --help 2>&1 | grep -qF -- --image-memory-bandwidth; then
    # clpeak numbers platforms its own way.
    p=$(clpeak --opencl --list-devices | grep -F ": $platform" | awk -F'[ :]' '/^Platform/ {print $2; exit}')
    clpeak=(clpeak --opencl --cl-platform "$p" --cl-device 0 --use-event-timer)
    clpeak_s=$(seconds "$out/clpeak.log" "${clpeak[@]}" --csv-file "$out/clpeak.csv")
    # A host's other tenants move its memory's speed, so take turns and keep the medians.
    for _ in 1 2 3; do
        "${clpeak[@]}" --global-memory-bandwidth --csv-file "$work/turn.csv" >/dev/null
        clpeak_best global_memory_bandwidth "$work/turn.csv" >>"$out/clpeak-reads"
        clsweep stream -d "$device" -q --variant read --columns gb_per_s --no-header |
            highest >>"$out/our-reads"
    done
fi

# Launch times wander from process to process, so take turns and keep the medians.
: >"$work/ours"
: >"$work/bare"
if cc -O2 -o "$work/bare_launch" "$here/peers/bare_launch.c" -lOpenCL; then
    for _ in 1 2 3 4 5; do
        "$work/bare_launch" "$type" | paste -sd' ' >>"$work/bare"
        clsweep launch -d "$device" -q --variant round-trip --global 1 --local auto --samples 20001 \
            --columns median_ns --no-header >>"$work/ours"
    done
fi

# Likewise for a CPU's stores: each turn gives the best shape of each side.
if [[ $type == cpu ]] && cc -O2 -o "$work/store_probe" "$here/peers/store_probe.c" -lOpenCL; then
    bytes=$(field large_bytes)
    ours=(-d "$device" -q --size "$bytes" --samples 7 --columns gb_per_s --no-header)
    for _ in 1 2 3; do
        "$work/store_probe" "$bytes" >"$out/store-probe.csv"
        for kernel in set square; do
            grep "^$kernel," "$out/store-probe.csv" | cut -d, -f2 | highest >>"$work/probe-$kernel"
        done
        clsweep memset --variant blocked "${ours[@]}" | highest >>"$work/our-set"
        clsweep square --variant device "${ours[@]}" | highest >>"$work/our-square"
    done
fi

printf '%s, %s\n' "$(field device)" "$(field driver)"
printf '%s ok rows of %s in %s s; --quick in %s s\n\n' "$(awk -F, '$14 == "ok"' "$out/suite.csv" | wc -l)" \
    "$(($(wc -l <"$out/suite.csv") - 1))" "$suite_s" "$quick_s"
printf '%-52s %10s %10s %7s\n' 'GFLOP/s or GOP/s' ours other ratio
ratio "fp32 / clpeak's" "$(peak compute fp32)" "$(clpeak_best single_precision_compute)"
ratio "fp64 / clpeak's" "$(peak compute fp64)" "$(clpeak_best double_precision_compute)"
ratio "int32 / clpeak's" "$(peak compute int32)" "$(clpeak_best integer_compute)"
for variant in fp16 int8; do
    ratio "$variant / our fp32" "$(peak compute $variant)" "$(peak compute fp32)"
done
for variant in matrix matrix-bf16 matrix-tf32 matrix-int8; do
    ratio "$variant / cuBLAS's" "$(peak compute $variant)" "$(cuda $variant)"
done
for variant in matrix-int8 matrix-fp8; do
    ratio "$variant / our matrix" "$(peak compute $variant)" "$(peak compute matrix)"
done
printf '\n%-52s %10s %10s %7s\n' 'GB/s, unless it says otherwise' ours other ratio
for name in memory-read memory-write memory-copy; do
    ratio "$name: --quick / the whole suite" "$(line quick $name)" "$(line suite $name)"
done
ratio "memory-read: --quick / clpeak's" "$(line quick memory-read)" "$(median <"$out/clpeak-reads")"
ratio "local memory read / clpeak's" "$(peak localmem read)" "$(clpeak_best local_memory_bandwidth)"
ratio "image read / clpeak's" "$(peak image read)" "$(clpeak_best image_memory_bandwidth)"
ratio 'memset / cudaMemsetAsync' "$(best memset '.*')" "$(cuda memset)"
ratio 'square / CUDA device copy' "$(best square device)" "$(cuda copy)"
ratio 'stream copy / CUDA device copy' "$(best stream copy)" "$(cuda copy)"
ratio 'transfer copy / CUDA device copy' "$(best transfer copy)" "$(cuda copy)"
ratio "stream read / clpeak's best global bandwidth" "$(median <"$out/our-reads")" "$(median <"$out/clpeak-reads")"
ratio "pinned write / CUDA's" "$(pinned write)" "$(cuda write)"
ratio "pinned read / CUDA's" "$(pinned read)" "$(cuda read)"
if [[ $type == gpu ]]; then
    ratio 'staged write / pageable write' "$(best transfer staged-write)" "$(best transfer write pageable)"
    ratio 'staged read / pageable read' "$(best transfer staged-read)" "$(best transfer read pageable)"
    ratio 'duplex / one direction' "$(pinned duplex)" "$(pinned 'write|read')"
else
    if [[ -f $work/our-set ]]; then
        ratio "memset / the probe's best" "$(median <"$work/our-set")" "$(median <"$work/probe-set")"
        ratio "square / the probe's best" "$(median <"$work/our-square")" "$(median <"$work/probe-square")"
    fi
    ratio 'device square / host threads' "$(best square device)" "$(best square host-threads)"
    for kind in 'memset blocked' 'square device' 'stream copy' 'stream triad'; do
        read -ra words <<<"$kind"
        ratio "$kind: non-temporal / plain stores" "$(by_store "${words[@]}" 1)" "$(by_store "${words[@]}" 0)"
    done
fi
ratio "seconds: --quick / all of clpeak's tests" "$quick_s" "$clpeak_s"
ratio 'ns: launch / bare loop with profiling' "$(median <"$work/ours")" "$(cut -d' ' -f1 "$work/bare" | median)"
ratio 'ns: launch / bare loop without profiling' "$(median <"$work/ours")" "$(cut -d' ' -f2 "$work/bare" | median)"
