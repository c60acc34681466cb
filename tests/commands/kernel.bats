#!/usr/bin/env bats
# clsweep-kernel on a healthy driver.

load common

BUFFERS=(--arg in:int:256 --arg out:int:256)

# with_body BODY: writes k.cl around it.
with_body() {
    printf 'kernel void k(global const int *in, global int *out) {\n    const size_t i = get_global_id(0);\n    %s\n}\n' "$1" >k.cl
}

sweep() {
    clsweep-kernel k.cl --global 256 --samples 2 -q "$@"
}

@test "the 2-D example gives one picture at every shape and TILE" {
    clsweep-kernel "$ROOT/examples/blur.cl" --global 64x64 --local auto,16x16,32x2 -D TILE=8,32 \
        --arg in:float:4K --arg out:float:4K --arg int:64 --samples 2 >out.csv 2>summary
    same "$(rows out.csv) $(distinct out.csv status) $(distinct out.csv variant)" "6 ok blur"
    same "$(column out.csv notes | grep -n unverified | cut -d: -f1)" 1
    [[ $(column out.csv params | tail -n 1) =~ ^"global=64x64 local=32x2 TILE=32 source="[0-9a-f]+$ ]]
    same "$(tail -n 1 out.csv | cut -d, -f 4-6,29)" 16384,4096,64,32768
    contains "$(cat summary)" "blur: "
}

@test "inout buffers are restored between samples" {
    printf '\1\0\0\0\2\0\0\0' >in.bin
    printf '\2\0\0\0\4\0\0\0' >expected.bin
    echo 'kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }' >k.cl
    clsweep-kernel k.cl --global 2 --local 1 --arg inout:int:2:@in.bin:@expected.bin --samples 5 -q >out.csv
    same "$(column out.csv status)" ok
    prints_no unverified column out.csv notes
    run -1 clsweep-kernel k.cl --global 2 --local 1 --arg inout:int:2:@in.bin:@in.bin -q
    contains "$output" "differs from the expected file at offset 0 (element 0): expected 1, found 2"
}

@test "--local all covers the shapes in one, two and three dimensions" {
    with_body 'out[i] = in[i];'
    shapes() { clsweep-kernel k.cl "${BUFFERS[@]}" --global "$1" --local all --dry-run -q --columns local --no-header | xargs; }
    same "$(shapes 12)" "1 2 4"
    same "$(shapes 4x2)" "1x1 1x2 2x1 2x2 4x1 4x2"
    same "$(shapes 2x3x2)" "1x1x1 1x1x2 2x1x1 2x1x2"
}

@test "a work-group size that changes the answer is wrong" {
    with_body 'out[i] = in[get_local_size(0) == 8 ? 0 : i];'
    run -1 sweep "${BUFFERS[@]}" --local 4,8,16 -o out.csv
    same "$(column out.csv status | xargs)" "ok wrong ok"
    contains "$(column out.csv detail)" "differs from the first point (global=256 local=4 "
}

@test "--tolerance lets floats differ, and no more than it says" {
    echo 'kernel void k(global float *out) { out[get_global_id(0)] = 100 + 0.01f * get_local_size(0); }' >k.cl
    run -1 sweep --arg out:float:256 --local 1,2
    run -1 sweep --arg out:float:256 --local 1,2 --tolerance 0.00009
    run -0 sweep --arg out:float:256 --local 1,2 --tolerance 0.00011
}

@test "a write past the end, and a kernel that writes nothing, are wrong" {
    with_body 'out[i + 1] = in[i];'
    run -1 sweep "${BUFFERS[@]}" --local 4
    contains "$output" "the guard band after out:int:256"
    with_body ''
    run -1 sweep "${BUFFERS[@]}" --local 4
    contains "$output" "changed none of its outputs"
}

@test "a build error shows the log once, with the user's line numbers" {
    with_body 'out[i] = nonesuch;'
    clsweep-kernel k.cl --global 256 --local 4,8 -D A=1 "${BUFFERS[@]}" -q >out.csv 2>log || (($? == 1))
    same "$(distinct out.csv status) $(grep -c 'The build failed' log)" "error 1"
    [[ $(cat log) =~ k.cl:3:14:.*nonesuch ]]
    contains "$(column out.csv detail)" "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE"
}

@test "arguments that do not match are explained" {
    with_body 'out[i] = in[i];'
    run -1 sweep --local 4 --arg in:int:256
    contains "$output" "k(global int* in, global int* out) takes 2 arguments, and --arg gives 1"
    run -1 sweep --local 4 --arg in:float:256 --arg out:int:256
    contains "$output" "--arg in:float:256 does not match argument 1"
    run -1 sweep --local 4 --arg in:int:256 --arg int:3
    contains "$output" "--arg int:3 does not match argument 2"
    run -1 sweep --local 4 --kernel other
    contains "$output" "there is no kernel 'other'; the program has: k"
}

@test "mistakes on the command line exit 2" {
    with_body 'out[i] = in[i];'
    printf abc >short.bin
    for bad in in:int in:quad:4 in:int:0 uchar:256 int:1.5 in:int:4:@missing in:int:4:@short.bin; do
        run -2 sweep --arg "$bad"
        contains "$output" "--arg $bad: "
    done
    run -2 sweep --local 4x4x4x4
    run -2 sweep -D 1=2
    run -2 clsweep-kernel missing.cl --global 4
    run -2 clsweep-kernel k.cl
    contains "$output" "--global is needed"
    echo '/* kernel void no(); */ __kernel void second(void) {}' >>k.cl
    run -2 sweep
    contains "$output" "k.cl has k, second"
}

@test "shapes that the kernel cannot take are skipped" {
    echo 'kernel __attribute__((reqd_work_group_size(N, 1, 1))) void k(global int *out, local int *t) { out[get_global_id(0)] = 1; }' >k.cl
    sweep --arg out:int:256 --arg local:int:group -D N=4..8 --local 4,8,7,2x2 >out.csv
    same "$(column out.csv status | xargs)" "ok skipped skipped skipped skipped ok skipped skipped"
}

@test "a row's command reruns it, whatever is in the file's name" {
    with_body 'out[i] = in[i] + N;'
    mv k.cl "it's a \$kernel.cl"
    clsweep-kernel "it's a \$kernel.cl" --global 256 --local 4 -D 'N=(1<<2)' "${BUFFERS[@]}" \
        --build-options '-w -cl-mad-enable' --bytes-moved 1K --samples 1 -q >out.csv
    contains "$(column out.csv params)" "N=%281%3C%3C2%29"
    same "$(bash -c "$(column out.csv command) -q" | cut -d, -f 1-14,29)" "$(cut -d, -f 1-14,29 out.csv)"
}

@test "a resumed sweep is held against the same first point" {
    with_body 'out[i] = FAST ? 0 : in[i];'
    sweep "${BUFFERS[@]}" --local 4,8 -D FAST=0 -o out.csv
    run -1 sweep "${BUFFERS[@]}" --local 4 -D FAST=1,0 -o out.csv --resume --local 8 --require 'local_x + 4 * FAST < 12'
    same "$(column out.csv status | xargs)" "ok ok wrong"
    # Alone it has nothing to be held against, and that does not clear it.
    sweep "${BUFFERS[@]}" --local 4 -D FAST=1 -o out.csv --retry-failed
    run -4 clsweep best out.csv --where FAST=1
}

@test "included files are found, also under a space, and are part of the source" {
    mkdir -p "my kernels/sub"
    printf '#include "sub/a.h"\nkernel void k(global int *out) { *out = V; }\n' >"my kernels/k.cl"
    printf '#pragma once\n#  include "b.h"\n' >"my kernels/sub/a.h"
    for value in 1 1 2; do
        printf '#include "a.h"\n#define V %s\n' $value >"my kernels/sub/b.h"
        clsweep-kernel "my kernels/k.cl" --global 1 --local 1 --arg out:int:1 -q -o out.csv --resume
    done
    same "$(column out.csv status | xargs)" "ok ok"
    same "$(clsweep best out.csv --columns source --no-header | sort -u | wc -l)" 2
}

@test "a COUNT of global follows the global size, and a fixed one is remarked on" {
    with_body 'out[i] = in[i];'
    run -0 clsweep-kernel k.cl --global 64,256 --local 4,8 --arg in:int:global --arg out:int:global \
        --samples 2 -o out.csv
    same "$(column out.csv bytes_moved | xargs)" "512 512 2048 2048"
    lacks "$output" "counts the same bytes"
    run -0 clsweep-kernel k.cl --global 64,256 --local 4 "${BUFFERS[@]}" --samples 2 -o fixed.csv
    contains "$output" "counts the same bytes"
    lacks "$output" "--size"
    same "$(clsweep best fixed.csv --columns global --no-header | xargs)" "64 256"
}

@test "a scratch buffer may differ between shapes, and is still guarded" {
    with_body 'out[get_group_id(0) + PAST] = 1;'
    run -1 sweep --arg in:int:256 --arg scratch:int:64 --local 4,8 -D PAST=0,64 -o out.csv
    same "$(column out.csv status | xargs)" "ok ok wrong wrong"
    same "$(column out.csv notes | grep -c unverified)" 2
}

@test "likely slips are refused or remarked on" {
    with_body 'out[i] = in[i];'
    run -2 sweep --local 16,16
    contains "$output" "x between its dimensions"
    run -2 sweep -D MODE=0..3
    contains "$output" "0..3+1 to count"
    run -2 sweep --arg in:int:256 out:int:256
    contains "$output" "its own --arg"
    run -2 sweep --arg float4:1,2,3
    contains "$output" "must be one value, or all 4"
    run -1 clsweep-kernel k.cl --global 256 --local 4 --arg in:int:256 --arg out:int:128 -D TIEL=1
    contains "$output" "Is out:int:128 large enough for 256 work-items?"
    contains "$output" "Is -D TIEL misspelt?"
}
