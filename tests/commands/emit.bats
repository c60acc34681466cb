#!/usr/bin/env bats
# --emit-c prints a program that passes on a correct driver, and on no other.
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr; Miller reads the dollars

load common
load faults
load programs

OUTPUT="the output is wrong from offset"
FEW=(--global 64 --local 16)

# emit COMMAND...: its program builds, and passes.
emit() {
    echo "$*"
    "$@" --samples 2 --emit-c >program.c
    compile program.c
    passes
    [[ $1 == clsweep-kernel ]] || is_short program.c
}

# notices CALL COMMAND...: that, and it fails when those commands do nothing.
notices() {
    emit "${@:2}"
    fails_under "drop on=$1" FAILED
}

@test "each benchmark's program passes, and fails when its work is dropped" {
    notices Kernel "${MEMSET[@]}" --variant blocked
    notices FillBuffer "${FILL[@]}" --offset 4
    notices Kernel "${STREAM[@]}" --variant read
    notices Kernel "${SQUARE[@]}" --variant round-trip
    notices "WriteBuffer size=$BYTES" "${TRANSFER[@]}" --variant duplex --memory pinned
    notices Kernel "${HOSTPTR[@]}" --variant round-trip --memory alloc-host-ptr
    notices Kernel clsweep-barrier --variant none-return --global 64 --local auto
    notices Kernel "${LAUNCH[@]}" --variant batched
    notices Kernel clsweep-compute --variant fp32 --width 2 --unroll 3 --steps 50 "${FEW[@]}"
    notices Kernel clsweep-latency --size 6K
    notices Kernel clsweep-cache --size 8K --layout interleaved --width 2 --unroll 32 "${FEW[@]}"
    notices Kernel clsweep-localmem --variant read --width 2 --unroll 32 --stride 3 "${FEW[@]}"
    notices Kernel clsweep-atomic --variant spread --unroll 4 "${FEW[@]}"
    notices Kernel clsweep-image --variant read --size 64K --layout interleaved --unroll 4 --local 16
    notices FillBuffer "${HOLD[@]}"
    notices Kernel "${SAXPY[@]}" --local 64
}

# every_variant LEAST COMMAND...: one point of each variant, kind of memory and offset, of which there
# are at least so many.
every_variant() {
    exhaustive || skip "the default run has one case for each benchmark"
    "${@:2}" --dry-run -q | mlr --icsv --onidx filter '$detail == "" && $variant !=~ "^host"' \
        'then' head -n 1 -g benchmark,variant,memory,offset_bytes 'then' cut -f command >commands
    same "$(($(wc -l <commands) >= $1))" 1
    while read -ra command; do
        emit "${command[@]}" </dev/null
    done <commands
}

@test "every variant's program passes: the default points" {
    every_variant 24 clsweep run compute latency cache localmem atomic image barrier launch hostptr
}

@test "every variant's program passes: commands, on every kind of memory" {
    every_variant 100 clsweep run fill transfer --memory all --size 64K --offset 0,1 --pattern-bytes 1
}

@test "every variant's program passes: kernels, on every kind of memory" {
    every_variant 44 clsweep run memset stream square --memory all "${SHAPE[@]}"
}

@test "long and odd shapes pass too, and Clang has no warning" {
    exhaustive || skip "each compiles a long kernel"
    export PROGRAM_CC=clang
    local store=(clsweep-memset --variant interleaved --data random --width 2 --global 64 --local 16)
    notices Kernel "${store[@]}" --unroll 1023
    notices Kernel "${store[@]}" --unroll 2055
    notices Kernel "${store[@]}" --unroll 23 --max-unroll 5 --store non-temporal
    notices Kernel clsweep-square --variant device --size 32368 --layout blocked --width 4 --unroll 3 --local 16
    notices Kernel clsweep-stream --variant read --layout interleaved --width 2 --unroll 70 "${FEW[@]}"
    for layout in blocked interleaved; do
        for variant in read write; do
            notices Kernel clsweep-image --variant $variant --size 1M --layout $layout --width 4 --unroll 8 --local 16
        done
    done
    notices Kernel clsweep-compute --variant fp64 --width 16 --unroll 32 --steps 9 "${FEW[@]}"
    notices "ReadBuffer size=1048576" clsweep-transfer --variant staged-read --size 9999999 --memory pageable
    notices "WriteBuffer size=1048576" clsweep-transfer --variant staged-write --size 9999999 --memory pageable
    notices FillBuffer clsweep-fill --size 1025M --pattern-bytes 16
    notices Kernel "${SAXPY[@]}" --local 64
}

@test "each kind of fault makes a program fail" {
    emit clsweep-fill --size 4100 --offset 2 --pattern-bytes 2
    fails_under "fail on=Fill" "error -5 from clEnqueueFillBuffer"
    fails_under "fail=-38 on=ReleaseMemObject" "error -38 from clReleaseMemObject"
    fails_under "spoil on=WaitForEvents" "error -5"
    fails_under "room=1024" clCreateBuffer
    fails_under "crash on=Fill" Device
    fails_under "exit=7 on=Fill" Device
    fails_under "drop on=Read" "$OUTPUT"
    fails_under "drop on=Write from=2" "$OUTPUT"
    fails_under "shorten on=Fill" "$OUTPUT"
    fails_under "whole-words" "$OUTPUT 0: expected 01, found a5"
    fails_under "flip=4099 on=Fill" "$OUTPUT 4099: expected 02, found 03"
    fails_under "flip=4100 on=Fill" "$OUTPUT 4100"
    fails_under "flip=-1 on=Fill" "$OUTPUT -1"
    fails_under "rot=5000" "$OUTPUT 902"
    emit "${MEMSET[@]}" --variant blocked
    fails_under "abort on=Kernel" "from clWaitForEvents"
    fails_under "drop-group" "$OUTPUT 32768"
    fails_under "fail=-11 on=Build" "error -11 from clBuildProgram"
    emit "${LAUNCH[@]}" --variant batched
    fails_under "repeat on=Kernel nth=5" "the count of launches is wrong"
    emit "${TRANSFER[@]}" --variant map-read --memory device
    fails_under "private-copy; drop on=MapBuffer" "the mapping is wrong"
    emit "${TRANSFER[@]}" --variant map-write --memory use-host-ptr
    fails_under "private-copy; shorten on=Unmap" "$OUTPUT 32768"
}

@test "whichever call fails, the program fails, and when none does it releases everything" {
    emit "${SQUARE[@]}" --variant round-trip
    use_faults "mark"
    ./program
    prints_nothing awk '{ sum[$1] += $2 } END { for (kind in sum) if (sum[kind]) print kind }' faults/ledger
    local calls
    calls=$(wc -l <faults/fired)
    ((calls > 50))
    for nth in $(seq "$calls" -"$(exhaustive && echo 1 || echo 23)" 1); do
        fails_under "fail nth=$nth" FAILED
    done
}

@test "the program gives the row's figure, by the row's clock" {
    emit "${FILL[@]}"
    use_faults "lasts=1024 on=Fill"
    contains "$(./program)" "64.000 GB/s, the median of 2 runs by the event clock"
    unset OPENCL_LAYERS
    emit "${LAUNCH[@]}" --variant batched
    contains "$output" " ns, the median of 2 runs by the host's clock"
    # A mapping may move nothing, so it gets no bandwidth.
    emit "${TRANSFER[@]}" --variant map-read --memory device
    contains "$output" " ns, "
}

@test "the program takes part of a device's name" {
    emit "${FILL[@]}"
    passes pthread
    run -2 ./program nonesuch
    contains "$output" 'No device has "nonesuch" in its name'
}

@test "--emit-c runs nothing, and takes just one point" {
    use_faults "crash on=Create,Enqueue,Build"
    "${MEMSET[@]}" --variant blocked --emit-c >program.c
    [[ ! -s faults/fired ]]
    prints_no testhost cat program.c
    run -2 --separate-stderr "${MEMSET[@]}" --emit-c
    contains "$stderr" "clsweep-memset --variant blocked --size 64K"
    is_empty "$output"
    run -4 clsweep-square --variant host-serial --size 4K --emit-c
    contains "$output" "host-serial makes no OpenCL calls"
    run -2 "${FILL[@]}" --row rows.csv
}

@test "a GPU's longest programs fit 200 lines" {
    printf 'status,device,device_type,platform,compute_units\nok,H100,gpu,NVIDIA CUDA,132\n' >gpu.csv
    for variant in fp16 int8 matrix-int8 matrix; do
        clsweep-compute --variant $variant --width 16 --unroll 32 --local 256 --row gpu.csv --emit-c >program.c
        contains "$(cat program.c)" __asm__
        is_short program.c
    done
    contains "$(cat program.c)" "rebuild_for_hopper(&program"
    compile program.c
}

@test "another vendor's matrix kernel passes once plain arithmetic stands in for its instruction" {
    printf 'status,device,device_type,platform,compute_units\nok,gfx1100,gpu,AMD,1\n' >gpu.csv
    clsweep-compute --variant matrix-int8 --global 64 --local 32 --steps 21 --row gpu.csv --emit-c >program.c
    is_short program.c
    sed -i 's/define MULTIPLY_ADD(tile) 0/define MULTIPLY_ADD(tile) tile + 16 * (char)a.s3 * (char)b.s2/' program.c
    compile program.c
    passes
}

@test "a user's kernel is held against its reference, within the tolerance" {
    cat >scale.cl <<'END'
#include "factor.h"
#include "factor.h"
kernel void plain(global const float *in, global float *out) { out[get_global_id(0)] = in[get_global_id(0)] * FACTOR; }
kernel void rough(global const float *in, global float *out) { out[get_global_id(0)] = in[get_global_id(0)] * FACTOR + OFF; }
END
    printf '#pragma once\nconstant float FACTOR = 3; // "quoted" \\ ??=\n' >factor.h
    local scale=(clsweep-kernel scale.cl --kernel rough --reference plain --global 256 --local 64
        --arg in:float:256:random=-9..9 --arg out:float:256 --tolerance 1e-3)
    "${scale[@]}" -D OFF=0.5f --emit-c >off.c
    "${scale[@]}" -D OFF=1e-4f --emit-c >program.c
    rm scale.cl factor.h
    compile program.c
    passes
    fails_under "drop on=Kernel" "changed none of its outputs"
    compile off.c
    run -1 ./program
    contains "$output" "out:float:256 is wrong from offset 0: expected"
}

@test "a user's data is generated where it can be, and else goes into a file beside the program" {
    echo 'kernel void copy(global const T *in, global T *out) { out[get_global_id(0)] = in[get_global_id(0)]; }' >copy.cl
    local kinds=(ushort:random=3..900)
    ! exhaustive || kinds+=({char,long,float,double}:{random,count,"1,2,3",random=-5..100} ulong:random=0..0xffffffffffffffff)
    for kind in "${kinds[@]}"; do
        local copy=(clsweep-kernel copy.cl -D "T=${kind%:*}" --global 300 --local 10 --arg "in:${kind%:*}:300:${kind#*:}")
        rm -rf saved beside && mkdir beside
        "${copy[@]}" --arg "out:${kind%:*}:300" --samples 1 --save-outputs saved -q >/dev/null
        "${copy[@]}" --arg out:@"$(echo saved/*.npy)" --emit-c --data-folder beside >program.c
        compile program.c
        passes "" beside
    done
    same "$(find beside -name 'data-*.bin' | wc -l)" 1
    run -2 ./program
    contains "$output" "Cannot read ./data-"
}

@test "a user's sums, halves, images and structs" {
    exhaustive || skip "each compiles a kernel"
    cat >kinds.cl <<'END'
typedef struct { int by; float unused; } amount;
kernel void kinds(read_only image2d_t picture, sampler_t how, amount s, global int *total, global half *halves,
                  global float3 *triples, local int *room, write_only image2d_t copy) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const float4 pixel = read_imagef(picture, how, at);
    room[get_local_id(0)] = s.by;
    total[at.y * 16 + at.x] = room[get_local_id(0)];
    vstore_half(pixel.x, at.y * 16 + at.x, halves);
    triples[at.y * 16 + at.x] += pixel.xyz;
    write_imagef(copy, at, pixel);
}
END
    emit clsweep-kernel kinds.cl --global 16x16 --local 4x1 --arg in:image:float4:16x16:1.5 --arg sampler \
        --arg struct:int:2,float:0 --arg sum:int:256:512 --arg out:half:256:1.5 --arg inout:float3:256:1:2.5 \
        --arg local:int:group --arg out:image:float4:16x16:1.5
    fails_under "flip=0 arg=3 on=Kernel" "the total of sum:int:256:512 is wrong: expected 512, found 513"
    fails_under "flip=3 arg=4 on=Kernel" "from offset 2: expected 1.5, found 1.75"
    fails_under "flip=16 arg=5 on=Kernel" "from offset 16: expected 2.5"
}
