#!/usr/bin/env bats
# The mistakes that people make in kernels and in their checks.
# shellcheck disable=SC2154 # `run` sets $stderr

load common
load faults
load kernels

@test "a search does not make a majority by keeping to the first point's neighbours" {
    echo 'kernel void k(global int *out, int u) { *out = u == 32; }' >k.cl
    POCL_WORK_GROUP_SPECIALIZATION=0 run -1 clsweep-kernel k.cl --global 1 --round-up --local 1..60+1 --arg out:int:1 \
        --arg 'int:{local_x <= 20 ? 32 : 0}' --samples 1 --search --max-points "$(exhaustive && echo 40 || echo 24)" -q -o out.csv
    run -4 clsweep best out.csv
}

# scaled FACTOR OPTION...: `shifted` with a factor that follows M, against itself with the first M.
scaled() {
    shifted 0 0 "$1" --global 256 --reference shifted --columns status,failure --no-header "${@:2}"
}

@test "the tolerance follows the output's own scale" {
    run -1 scaled '{M}e-6' -D M=2,0 --tolerance 1e-4
    same "$(xargs <<<"$output")" "ok, ok, wrong,mismatch"
    run -0 scaled '1.0000{M}e30' -D M=0,5 --tolerance 1e-4
    # Among values of 1000, one that should be 0 may be 0.05, and the median is not the mean.
    local four=(shifted --global 4 --arg 'in:float:4:0.05,1000,3000,1e9' --arg 'out:float:4:0,1000,3000,1e9'
        --arg int:0 --arg int:0 --arg float:1)
    run -0 sweep "${four[@]}" --tolerance 2e-5
    run -1 sweep "${four[@]}" --tolerance 1e-5
    run -0 sweep "${four[@]}" --tolerance 1e-5 --abs-tolerance 0.03
}

@test "no point is ok where the check cannot fail" {
    run -1 sweep shifted --global 256 --arg in:float:256:random=1..1.01 --arg out:float:256 --arg int:0 --arg int:0 \
        --arg float:1 --tolerance 0.02 -o out.csv
    same "$(list status) $(list failure)" "error untestable"
    contains "$(list detail)" "such as random=-1..1, or --tolerance 0.001 or less"
    run -1 shifted 0 0 1 --global 256 --tolerance 1
    contains "$output" "zeros would pass"
    run -1 "${SAXPY[@]/float:2/float:1e-5}" --local 64 --tolerance 1e-4
    contains "$output" "would pass as it was"
    run -0 shifted 0 0 1e-9 --global 256 --abs-tolerance 1e-6
}

@test "--tolerance bits tells -0 from 0, and rounding allows half the digits" {
    local minus=(shifted --global 4 --arg in:float:4:1 --arg out:float:4:0 --arg int:0 --arg int:0 --arg float:-0.0)
    sweep "${minus[@]}"
    run -1 sweep "${minus[@]}" --tolerance bits
    contains "$output" "expected 0, found -0"
    run -1 scaled '1.000{M}' -D M=0,2,3 --tolerance rounding
    same "$(xargs <<<"$output")" "ok, ok, ok, wrong,mismatch"
}

@test "a kernel may not change an input, or read memory that nothing has set" {
    cat >k.cl <<<'#define I get_global_id(0)
        kernel void spoils(global float *x, global float *y) { y[I] = x[I] = floor(x[I] * 99); }
        kernel void blends(global float *x, global float *y) { y[I] = 2 * x[I] + (x[I] > 1) * y[I]; }
        kernel void flags(global float *x, global float *y) { volatile local int flag[2]; y[I] = flag[I % 2] != 0; }'
    run -1 clsweep-kernel k.cl --kernel spoils,blends,flags --global 4K --local 64 --arg in:float:4K --arg out:float:4K -o out.csv
    same "$(distinct out.csv status) $(list failure | cut -d' ' -f1,2)" "wrong input-changed unset"
    contains "$(column out.csv detail | sed -n 2p)" "reads out:float:4K before anything is written there"
    bash -c "$(column out.csv command | head -n 1) --emit-c" >program.c
    cc -o program program.c -lOpenCL
    run -1 ./program
    contains "$output" "in:float:4K is wrong"
}

@test "a reference is built without the options that relax arithmetic" {
    local sum=('const float s = big + small; y[i] = small - (s - big);' 'float big, float small, global float *y'
        --local 4 --arg float:1e9 --arg float:3 --arg out:float:64 --reference k --build-options -cl-fast-relaxed-math)
    run -1 mutant "${sum[@]}"
    contains "$output" "expected 3, found 0"
    run -0 mutant "${sum[@]}" --reference-build-options -cl-fast-relaxed-math
}

@test "a struct's padding is not compared, and each of its members is" {
    cat >k.cl <<<'typedef struct { int id; char tag; } item;
        kernel void k(global const item *in, global item *out) { const int i = get_global_id(0), how = get_local_size(0);
            if (how == 1) { out[i] = in[i]; } else { out[i].id = in[i].id; out[i].tag = in[i].tag + (how == 4); } }'
    local items=(clsweep-kernel k.cl --global 8 --arg 'in:struct(int,char):8' --arg 'out:struct(int,char):8' --samples 2 -q)
    run -1 "${items[@]}" --local 1,2,4 -o out.csv
    same "$(list status)" "ok ok wrong"
    contains "$(list detail)" "at offset 4 (element 0)"
    prints_no partial list notes
    for local in 2:0 4:1; do
        "${items[@]}" --local "${local%:*}" --against local=1 --emit-c >program.c
        cc -o program program.c -lOpenCL
        run "-${local#*:}" ./program
    done
}

@test "a macro that the source defines is an error with its line, and a warning is shown once" {
    printf '#ifndef V\n#define V 1\n#endif\n#define W 3\nkernel void k(global int *x) { *x = V; W == 1; }\n' >k.cl
    local k=(clsweep-kernel k.cl --global 1 --local 1 --arg out:int:1:2 -D V=2 --samples 1 -q)
    run -1 "${k[@]}" -D W=1 -o out.csv
    [[ $(list detail) =~ k.cl:4:.*"defines W itself" ]]
    run -1 "${k[@]}" -D W=three
    [[ $output =~ "error: k.cl:4:"[0-9]+": 'W' macro redefined" ]]
    run -0 --separate-stderr "${k[@]}" -D UNUSED=1,2
    [[ $stderr =~ ^"warning: k.cl:5:"[^$'\n']*unused$ ]]
}

@test "a header that -I finds is part of the source" {
    mkdir inc && echo '#include "v.h"' >k.cl
    for value in 1 1 2; do
        echo "kernel void k(global int *x) { *x = $value; }" >inc/v.h
        clsweep-kernel k.cl --kernel k --build-options '-I inc' --global 1 --local 1 --dry-run -q --columns source --no-header
    done >hashes
    same "$(uniq -c hashes | awk '{ print $1 }' | xargs)" "2 1"
}

@test "a short buffer is not blamed for another failure" {
    run -1 clsweep-kernel "$ROOT/tests/data/moody.cl" --kernel moody --global 64 --local 4 --arg out:int:1:7 \
        --arg int:0 --arg int:0 --arg int:4
    lacks "$output" "large enough"
}

@test "events that leave out most of a kernel's time do not win" {
    faulty 0 "slowdown=1; skip=20 kernel=invert size=64; takes=0.003 kernel=invert size=64; takes=5 kernel=invert size=128" \
        sweep invert --problem N=1 --global 64,128 --arg in:int:128 --arg scratch:int:128
    same "$(list clock) $(winner out.csv global)" "host event 128"
    contains "$(column out.csv notes | head -n 1)" bad-event-clock
    (($(column out.csv median_ns | head -n 1) >= 20000000))
}
