#!/usr/bin/env bats
# clsweep-kernel never crowns a wrong point, and never accuses a right one.
# shellcheck disable=SC2016,SC2154 # Miller reads the dollars, and `run` sets $stderr

load common
load faults

INTS=(--arg in:int:256 --arg out:int:256)

# sweep KERNEL OPTION...
sweep() {
    clsweep-kernel "$ROOT/tests/data/users.cl" --local 4 --samples 2 -q --kernel "$@"
}

# shifted FROM TO FACTOR OPTION...
shifted() {
    sweep shifted --arg in:float:256 --arg out:float:256 --arg "int:$1" --arg "int:$2" --arg "float:$3" "${@:4}"
}

winner() {
    clsweep best "$1" --columns "$2" --no-header 2>/dev/null
}

# Runs the command of each failed row of out.csv alone.
failures_fail_again() {
    mlr --icsv --onidx filter '$status != "ok"' 'then' cut -f command out.csv >commands
    [[ -s commands ]]
    while read -r command; do
        run -1 --separate-stderr bash -c "$command --samples 1 -q --columns status --no-header"
        same "$output" wrong
    done <commands
}

# mutant BODY PARAMETERS OPTION...: a kernel of 64 work-items, in which i is the global ID.
mutant() {
    echo "kernel void k($2) { const int i = get_global_id(0); $1 }" >k.cl
    clsweep-kernel k.cl --global 64 --samples 3 -q "${@:3}"
}

@test "without a reference, the first point must be with the majority" {
    local odd=('out[i] = get_local_size(0) == 32 ? 0 : in[i];' 'global int *in, global int *out' "${INTS[@]}")
    run -1 mutant "${odd[@]}" --local 1,32,2 -o out.csv
    same "$(list status)" "ok wrong ok"
    failures_fail_again
    rm out.csv
    run -1 clsweep-kernel k.cl --global 64 "${INTS[@]}" --samples 1 --local 32,1,2 -o out.csv
    same "$(list status), $(list failure)" "ok error error error,  disputed disputed disputed"
    contains "$output" $'The first answer: 1 of 3 points (local=32)\n    Another answer: 2 of 3 points (local=1; local=2)'
    failures_fail_again
    mutant "${odd[@]}" --local 32 -o out.csv --resume
    run -4 clsweep best out.csv
    # Another order settles it.
    run -1 mutant "${odd[@]}" --local 1,2,32 -o out.csv --retry-failed --label other
    [[ $(clsweep best out.csv --where label=other --columns local --no-header) == [12] ]]
    run -1 clsweep-kernel k.cl --global 64 "${INTS[@]}" --samples 1 --local 32,1,2 --search --seed 3 -o search.csv
    lacks "$output" "Winner"
    same "$(column search.csv local_size | head -n 1) $(distinct search.csv failure)" "32  disputed"
}

@test "a search does not make a majority by keeping to the first point's neighbours" {
    echo 'kernel void k(global int *out, int u) { *out = u == 32; }' >k.cl
    POCL_WORK_GROUP_SPECIALIZATION=0 run -1 clsweep-kernel k.cl --global 1 --round-up --local 1..60+1 --arg out:int:1 \
        --arg 'int:{local_x <= 20 ? 32 : 0}' --samples 1 --search --max-points "$(exhaustive && echo 40 || echo 24)" -q -o out.csv
    run -4 clsweep best out.csv
}

@test "a point that leaves unwritten what another writes cannot win, in any order or role" {
    run -1 sweep invert --problem N=1 "${INTS[@]}" --global 256,128 -o tie.csv
    contains "$(list detail tie.csv)" "found nothing written"
    run -4 clsweep best tie.csv
    run -1 sweep doubled --problem N=1 --global 4096,1024,4096 --arg inout:uchar:4096 -o out.csv
    same "$(list failure)" " unwritten "
    failures_fail_again
    # Not even most of the points can outvote one that writes more.
    run -1 sweep doubled --problem N=1 --global 1024,4096,1024 --arg inout:uchar:4096 -o more.csv
    run -4 clsweep best more.csv
}

@test "a border that every point leaves is noted, and so is an output of NaNs" {
    sweep invert --global 248 --local 8 --global-offset 4 "${INTS[@]}" -o out.csv
    same "$(list status) $(column out.csv notes | grep -c partial)" "ok ok 2"
    run -0 sweep invert --global 256 "${INTS[@]}" --columns notes
    lacks "$output" partial
    run -0 shifted 0 0 nan --global 256 --columns notes
    contains "$output" all-nan
}

@test "a value that equals the poison counts as written" {
    run -0 sweep invert --global 256 --arg in:int:256:0x84848484 --arg out:int:256 --columns notes
    lacks "$output" partial
}

@test "bytes beyond an input that change the output make a point wrong" {
    run -1 shifted 1 0 1 --global 256
    contains "$output" "reads past the end of in:float:256 (argument 1)"
    run -1 shifted -1 0 0 --global 256 # even when multiplied by 0
    contains "$output" "reads before the start of in:float:256"
}

@test "the fourth lane of a 3-vector does not count" {
    sweep triples --problem N=1 --global 4,8 --arg out:int3:8
    sweep triples --global 4 --arg out:int:32:0,1,2,9,1,1,2,9,2,1,2,9,3,1,2,9,4,1,2,9,5,1,2,9,6,1,2,9,7,1,2,9
    run -1 sweep triples --global 4 --arg out:int3:8:0,1,2
    contains "$output" "(element 4): expected 0, found 1"
}

@test "a sum is checked by its total, and an output is nothing to add to" {
    local total=(accumulate --problem N=1 --arg in:int:256:count)
    sweep "${total[@]}" --global 256 --arg sum:int:8:32640
    run -1 sweep "${total[@]}" --global 256,128 --arg sum:int:8 -o out.csv
    contains "$(list detail)" "the total of sum:int:8 differs from the first point"
    contains "$(list detail)" "expected 32640, found 8128"
    run -1 sweep "${total[@]}" --global 256 --arg out:int:2
    contains "$output" "reads out:int:2 before anything is written there"
}

@test "the reference is right, whatever ran first, and a failed one is not replaced" {
    local against=(--problem N=1 "${INTS[@]}" --reference invert --reference-local 4)
    run -1 sweep invert --global 256,128 "${against[@]}" --reference-global 128 -o out.csv
    same "$(list variant), $(list status)" "reference invert invert, ok wrong ok"
    contains "$(list detail)" "differs from the reference (global=128 local=4 kernel=invert)"
    failures_fail_again
    run -1 sweep invert --global 256 "${against[@]}" --reference-global 260 -o broken.csv
    same "$(list status broken.csv)" "wrong error"
    contains "$(column broken.csv detail | tail -n 1)" "in the reference (invert): the guard band after"
}

@test "every sample must do its work, for each kind of output" {
    local kernel=(clsweep-kernel "$ROOT/tests/data/users.cl" --global 256 --local 4 --samples 12 -q)
    for fault in drop shorten; do
        faulty 1 "$fault kernel=invert nth=9" "${kernel[@]}" --kernel invert "${INTS[@]}"
        faulty 1 "$fault kernel=doubled nth=9" "${kernel[@]}" --kernel doubled --arg inout:uchar:256:3
        faulty 1 "$fault kernel=accumulate nth=9" "${kernel[@]}" --kernel accumulate --arg in:int:256 --arg sum:int:2
        faulty 1 "$fault kernel=invert nth=9" "${kernel[@]}" --kernel invert --arg in:int:256 --arg scratch:int:256
        same "$(list status)" wrong
    done
    faulty 1 "drop-group kernel=invert nth=9" "${kernel[@]}" --kernel invert "${INTS[@]}"
    # Outputs of this size are digested on the device.
    faulty 1 "flip=131075 arg=1 kernel=invert every=14" "${kernel[@]}" --kernel invert --global 64K --only \
        --arg in:int:64K --arg out:int:64K --samples 30
    contains "$(list detail)" "in run 13, out:int:64K differs from the first point"
}

@test "--resume drops rows whose expected file, tolerance or bytes have changed" {
    local again=(invert --global 4 --arg in:int:4:@ones --arg out:int:4:@expected -o out.csv --resume)
    printf '\377%.0s' {1..16} >ones
    head -c 16 /dev/zero >expected
    sweep "${again[@]}"
    sweep "${again[@]}"
    sweep "${again[@]}" --tolerance 0.1
    sweep "${again[@]}" --bytes-moved 1K
    sweep "${again[@]}" --bytes-moved 1024
    same "$(list status)" "ok ok ok"
    printf '%16s' '' >expected
    run -1 sweep "${again[@]}"
}

@test "rows of earlier releases are the same points, and run again" {
    local old=(clsweep-kernel "$ROOT/tests/data/release-0.1.0/saxpy.cl" --global 16384 --local 64 --arg float:2
        --arg in:float:16384 --arg inout:float:16384 --samples 2 -q)
    "${old[@]}" -o new.csv
    contains "$(list params new.csv)" source=a3c492c9f69b
    prints_nothing "${old[@]}" -o new.csv --resume --dry-run --no-header
    mlr --csv put '$schema = 2' new.csv >old.csv
    run -0 "${old[@]}" -o old.csv --resume --dry-run --no-header
    contains "$output" saxpy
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
    lacks "$(list notes)" partial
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
