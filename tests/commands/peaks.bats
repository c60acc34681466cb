#!/usr/bin/env bats
# compute, latency, cache, localmem, atomic and image: what they count, and what they notice.
# shellcheck disable=SC2154 # `run` sets $output

load common
load faults

# The shapes of the quick suite, so that PoCL has these kernels built.
COMPUTE=(clsweep-compute --quick --steps 9)
LATENCY=(clsweep-latency --size 6K)
CACHE=(clsweep-cache --quick --size 48K --global 16)
LOCALMEM=(clsweep-localmem --quick --global 32)
ATOMIC=(clsweep-atomic --quick --global 64)
IMAGE=(clsweep-image --quick --size 64K)

# measures "BYTES_MOVED,OPERATIONS,UNIT..." COMMAND...: every row is ok and counts this much.
measures() {
    "${@:2}" --samples 3 -q >out.csv
    same "$(distinct out.csv status)" ok
    same "$(mlr --icsv --onidx --ofs , cut -o -f bytes_moved,operations,unit out.csv | xargs)" "$1"
    # shellcheck disable=SC2016
    prints_nothing mlr --icsv --onidx filter '
        count = is_empty($operations) ? $bytes_moved : $operations;
        abs($figure / ($unit == "ns" ? $median_ns / count : count / $median_ns) - 1) > 0.001' out.csv
}

# misses KERNEL COMMAND...: a kernel that never runs is wrong, as is one that stops running.
misses() {
    for from in 1 3; do
        faulty 1 "no-profiling; drop on=Kernel kernel=clsweep_$1 from=$from" "${@:2}" --samples 4
        same "$(distinct out.csv status) $(distinct out.csv figure)" "wrong "
        contains "$(list detail)" "the output is wrong from offset"
    done
}

# skips REASON COMMAND...
skips() {
    run -4 "${@:2}" -q
    contains "$output" "$1"
}

@test "compute counts two operations for each lane's multiply-add" {
    measures ",$((32 * 16 * 12 * 9 * 4)),GFLOP/s ,$((32 * 8 * 12 * 9 * 4)),GFLOP/s ,$((32 * 16 * 8 * 9 * 4)),GOP/s" \
        "${COMPUTE[@]}" --global 32 --variant fp32,fp64,int32
}

@test "compute: a dropped kernel" {
    for variant in fp32 fp64 int32; do
        misses compute "${COMPUTE[@]}" --global 32 --variant $variant
    done
}

@test "compute: a missing feature is a skipped row that names it" {
    skips cl_khr_integer_dot_product "${COMPUTE[@]}" --variant int8
    skips "no matrix instruction" "${COMPUTE[@]}" --variant matrix
    skips "above the limit of 32 chains" "${COMPUTE[@]}" --variant fp32 --unroll 33
    skips "vector width 3" "${COMPUTE[@]}" --variant fp32 --width 3
}

@test "compute: PTX is used from the compute capability that has it, and mma only in whole warps" {
    use_faults nvidia=75
    contains "$("${COMPUTE[@]}" --variant int8 --emit-source)" "#define PTX 1"
    skips "no matrix instruction" "${COMPUTE[@]}" --variant matrix --local 32
    use_faults nvidia=80
    contains "$("${COMPUTE[@]}" --variant matrix --local 32 --emit-source)" mma.sync
    skips "a local size that divides by 32" "${COMPUTE[@]}" --variant matrix --local auto,16,48
    all_fired
}

@test "compute: an AMD device whose compiler lacks a built-in skips that point" {
    faulty 4 "device-name=gfx1100" "${COMPUTE[@]}" --variant int8,matrix --local 32
    same "$(list status): $(distinct out.csv detail)" \
        "skipped skipped: the device's compiler has no built-in for the instruction"
}

@test "compute: only Hopper gets wgmma, on enough tiles and in whole groups of four warps" {
    use_faults "nvidia=90; device-type=4"
    clsweep-compute --quick --variant matrix-bf16 --local 64,128,1024 --dry-run -q >out.csv
    same "$(list unroll)" "4 16 4"
    contains "$("${COMPUTE[@]}" --variant matrix-bf16 --emit-source)" 'define WGMMA "m64n128k16.f32.bf16.bf16 {%1,'
    prints_no "define WGMMA" "${COMPUTE[@]}" --variant matrix --unroll 16 --local 64 --emit-source
    prints_no "define WGMMA" "${COMPUTE[@]}" --variant matrix --unroll 8 --emit-source
    all_fired
    use_faults "nvidia=120; device-type=4"
    prints_no "define WGMMA" "${COMPUTE[@]}" --variant matrix --unroll 16 --emit-source
    all_fired
}

@test "compute: nothing in the suite follows the matrix points, which unsettle a card's clock" {
    use_faults "nvidia=90; device-type=4"
    clsweep run --dry-run -q >out.csv
    same "$(column out.csv variant | sed -n '/^matrix/,$s/-.*//; /^matrix/,$p' | sort -u)" matrix
    all_fired
}

@test "compute: both forms of fp32 are right, and a GPU gets both unless a shape is given" {
    measures ",$((32 * 16 * 12 * 9 * 4)),GFLOP/s ,$((32 * 16 * 12 * 9 * 4)),GFLOP/s" \
        "${COMPUTE[@]}" --global 32 --variant fp32 --form all
    same "$(list params)" "steps=9 steps=9 form=accumulate"
    use_faults device-type=4
    contains "$("${COMPUTE[@]}" --variant fp32 --dry-run -q)" form=accumulate
    prints_no form= "${COMPUTE[@]}" --variant fp32 --unroll 2 --dry-run -q
    all_fired
}

@test "a host that computes with the x87's extra bits expects the same floats" {
    [[ -x $BUILD/tests/run_x87 ]] || skip "only GCC on x86-64 builds it"
    "$BUILD/tests/run_x87" compute --quick --variant fp32,fp64 --form all --global 64 --steps 300 --samples 1 -q -o out.csv
    "$BUILD/tests/run_x87" square stream --quick --size 256K --samples 1 -q -o out.csv
    same "$(distinct out.csv benchmark): $(distinct out.csv status)" "compute square stream: ok"
}

@test "latency gives the time of one load, for any whole number of lines" {
    measures ",1048573,ns ,1048573,ns" "${LATENCY[@]}" --line-bytes 12,3K
    skips "not two or more whole lines" clsweep-latency --size 128,1000
    skips "no whole number of 4-byte words" "${LATENCY[@]}" --line-bytes 6
}

@test "latency: a dropped kernel" {
    misses latency "${LATENCY[@]}"
}

@test "cache counts every vector that it reads" {
    measures "$((16 * 2048 * 64)),,GB/s" "${CACHE[@]}"
    skips "less than the working set" clsweep-cache --quick --size 4M --global 16
    skips "does not divide by the loop's length of 8" "${CACHE[@]}" --unroll 12
    skips "8 parts of whole vectors" clsweep-cache --quick --size 1000
}

@test "cache: a dropped kernel" {
    misses cache "${CACHE[@]}"
}

@test "localmem counts every access, at any stride" {
    measures "$(yes $((32 * 16384 * 64)),,GB/s | head -n 6 | xargs)" "${LOCALMEM[@]}" --stride 1,6,32 \
        --variant read,write --width 16 --local 16
    skips "of local memory, and the device has" "${LOCALMEM[@]}" --variant write --width 16 --local 16 --stride 1024
}

@test "localmem: a dropped kernel" {
    for variant in read write; do
        misses localmem "${LOCALMEM[@]}" --variant $variant --width 16 --local 16
    done
}

@test "atomic counts every add" {
    measures ",65536,GOP/s ,16384,GOP/s ,65536,GOP/s" "${ATOMIC[@]}" --variant spread,contended,local --local 32
    skips "more adds than a 32-bit counter" clsweep-atomic --variant contended --global 1M --unroll 4096
}

@test "atomic: a dropped kernel, and one whose work-items do not all run" {
    for variant in spread contended local; do
        misses atomic "${ATOMIC[@]}" --variant $variant --local 32
    done
    faulty 1 "no-profiling; shorten on=Kernel" "${ATOMIC[@]}" --variant contended --local 32 --samples 1
    same "$(list status)" wrong
}

@test "image counts each pixel once" {
    measures "$((65536 + 256 * 4)),,GB/s 65536,,GB/s" "${IMAGE[@]}" --variant read,write --layout blocked --unroll 16 --local 32
    skips "1, 2 or 4 channels" "${IMAGE[@]}" --width 8
}

@test "image: a dropped kernel" {
    for variant in read write; do
        misses image "${IMAGE[@]}" --variant $variant --layout blocked --unroll 16 --local 32
    done
}

@test "with more work-items than usual, each has less to do" {
    clsweep run compute cache localmem atomic --quick --variant fp32,read,spread --size 16K --global 16M \
        --dry-run -q >out.csv
    same "$(list unroll) $(column out.csv params | tail -n 1)" "8 16 1 12 steps=4"
}

@test "non-temporal stores are extra default rows, and a given shape stays one plain row" {
    for name in memset stream square; do
        contains "$(clsweep $name --dry-run -q)" store=non-temporal
        prints_no store clsweep $name --dry-run -q --width 16
        prints_no store clsweep $name --dry-run -q --store plain
    done
    "${MEMSET[@]}" --variant blocked --store all --samples 1 -q >out.csv
    same "$(list status) /$(list params)" "ok ok / store=non-temporal"
    contains "$(list command)" "--store non-temporal"
    contains "$("${SQUARE[@]}" --variant device --store non-temporal --emit-source)" \
        "vectors) STORE(out[AT(3)], in[AT(3)] * in[AT(3)]);"
    faulty 4 "mark on=BuildProgram nth=2; fail=-46 then on=CreateKernel nth=2" "${MEMSET[@]}" --variant blocked --store non-temporal
    same "$(list status): $(list detail)" "skipped: the device's compiler has no non-temporal stores"
}
