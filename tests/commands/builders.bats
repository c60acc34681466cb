#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # the dollars in filters are Miller's; `run` sets $stderr
# Compiling ahead. The fault layer makes builds slow, and its log tells who did what in which order.

load common
load faults
load rows

export POCL_WORK_GROUP_SPECIALIZATION=0

SWEEP=(clsweep-kernel "$ROOT/tests/data/moody.cl" --kernel sound --global 1 --local 1 --arg out:int:1
    --arg int:0 --arg int:0 --arg int:0)
FOUR=("${SWEEP[@]}" -D K=1..4+1 --build-jobs 2)
GPU="device-type=4; discrete"

# Whether a process read the time of a command while another was building.
overlaps() {
    awk '$3 == "clBuildProgram" { building[$4] } $3 == "clCreateKernel" { delete building[$4] }
        $3 ~ /Profiling/ { for (other in building) found = 1 }
        END { print found ? "yes" : "no" }' faults/fired
}

five_builds() {
    (($(grep -c clBuildProgram faults/fired) >= 5))
}

contexts() {
    grep -c clCreateContext faults/fired
}

@test "builders pause while a processor is timed, and build_ns is what the build cost" {
    faulty 0 "delay=200 on=BuildProgram; mark on=CreateKernel,Profiling,CreateContext" "${FOUR[@]}" --sample-time 0.05 -q
    same "$(contexts) $(overlaps)" "2 no"
    same "$(list params | grep -o 'K=.' | xargs) $(distinct out.csv status)" "K=1 K=2 K=3 K=4 ok"
    prints_nothing pick status '$build_ns < 200000000' <out.csv
}

@test "beside a GPU they go on, unless the host's clock times the points" {
    # Two builders build two points, and each the test of its clock. The third point is the fifth.
    use_faults "mark on=BuildProgram; hang on=ReleaseKernel kernel=sound nth=2; $GPU"
    start "${FOUR[@]}" --samples 3 -q -o paused.csv
    eventually has_fired hang
    eventually five_builds
    kill "$started"
    ends_with 143
    same "$(list clock paused.csv)" event
    faulty 0 "delay=300 on=BuildProgram; mark on=ReleaseKernel kernel=sound; $GPU; no-stamps" "${FOUR[@]}" --samples 3 -q
    same "$(awk '/clBuildProgram/ { builds++ } /clReleaseKernel/ && ++points == 2 { print builds }' faults/fired)" 4
    same "$(distinct out.csv clock)" host
    prints_nothing pick status '$build_ns < 300000000' <out.csv
}

@test "a builder's crash or hang becomes that point's row" {
    faulty 1 "crash on=BuildProgram nth=1" "${FOUR[@]}" --samples 1
    same "$(column out.csv status | sort | xargs)" "crash ok ok ok"
    contains "$(list detail)" "SIGSEGV (Segmentation fault) while building the kernel"
    faulty 1 "hang on=BuildProgram nth=1; $GPU" "${FOUR[@]}" --samples 1 --timeout "$PATIENCE"
    same "$(column out.csv status | sort | xargs)" "ok ok ok timeout"
    contains "$(list detail)" "while building the kernel"
    has_ended "$(process_of hang)"
}

@test "a failed build shows its log once, and costs only its own points" {
    faulty 1 "$GPU" "${SWEEP[@]}" --global 2 -D out=x,-,y --build-jobs 3 --samples 1
    same "$(list status)" "ok ok error error ok ok"
    same "$(grep -c 'The build failed' <<<"$stderr")" 1
}

@test "a device that refuses a second context is measured without them" {
    faulty 0 "fail on=CreateContext nth=2" "${FOUR[@]}" --samples 1
    same "$(list status)" "ok ok ok ok"
    contains "$stderr" "a builder could not start: clCreateContext failed"
}

@test "they keep no large buffers on a GPU, and leave a large point the device" {
    echo 'kernel void k(global const char *in, global char *out) { *out = *in; }' >k.cl
    faulty 0 "mark on=CreateBuffer size=$(((257 << 20) + 8192)); $GPU; memory=$((16 << 30))" clsweep-kernel k.cl \
        --global 1,2 --local 1 --arg in:char:257M:1 --arg out:char:1:1 --build-jobs 2 --samples 1 -q
    same "$(grep -c ' mark ' faults/fired)" 2
    faulty 0 "mark on=CreateContext; $GPU; memory=$((1 << 30))" "${FOUR[@]}" --samples 1 -q
    same "$(contexts)" 1
}

@test "by default they start only once much compiling is left" {
    faulty 0 "mark on=CreateContext; slowdown=1; takes=300 on=BuildProgram" "${SWEEP[@]}" -D K=1..4+1 --samples 1 -q
    same "$(contexts)" 1
    (($(nproc) > 1)) || skip "one processor"
    use_faults "mark on=CreateContext; takes=60000 on=BuildProgram"
    start "${SWEEP[@]}" -D K=1..99+1 --samples 1 -q
    three_contexts() { (($(contexts) >= 3)); }
    eventually three_contexts
    kill "$started"
    ends_with 143
    has_ended "$(process_of mark)"
}

@test "the suite has none by default" {
    exhaustive || skip "slow"
    use_faults "mark on=CreateContext; takes=60000 on=BuildProgram"
    start clsweep run memset --variant blocked --global 64 --local 4 --width 1 --unroll 1..64+1 --samples 1 -q
    eventually five_builds
    kill "$started"
    ends_with 143
    same "$(contexts)" 1
}
