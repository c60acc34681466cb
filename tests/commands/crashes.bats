#!/usr/bin/env bats
# A driver that crashes, exits, hangs or spoils its context costs one row.
# shellcheck disable=SC2154 # `run` sets $stderr

load common
load faults

TWO_POINTS=("${MEMSET[@]}" --variant blocked --local 32 --samples 2)

# Each phase with a call, and rules that strike once there. % stands for the action.
PHASES=(
    "opening the device, in clCreateContext|% on=CreateContext nth=1"
    "checking the event clock, in clEnqueueNDRangeKernel|% on=NDRange kernel=clsweep_spin nth=1"
    "setting up, in clCreateKernel|% on=CreateKernel nth=2"
    "building the kernel, in clBuildProgram|% on=BuildProgram nth=2"
    "warming up, in clEnqueueNDRangeKernel|% on=NDRange kernel=clsweep_store nth=1"
    "sampling, in clEnqueueNDRangeKernel|slowdown=1; takes=5 kernel=clsweep_store; % on=NDRange kernel=clsweep_store nth=2"
    "verifying, in clEnqueueReadBuffer|% on=ReadBuffer size=$BYTES nth=1"
    "releasing resources, in clReleaseKernel|% on=ReleaseKernel kernel=clsweep_store nth=1"
)

# strikes ACTION STATUS DETAIL PHASE_ENTRY [OPTION...]
strikes() {
    local rules=${4#*|} library=
    [[ $1 != crash ]] || library=", at an address in libfault_layer.so"
    faulty 1 "${rules/\%/$1}" "${TWO_POINTS[@]}" "${@:5}"
    same "$(list status)" "$2 ok"
    same "$(column out.csv detail | head -1)" "the worker $3 while ${4%|*}$library"
    has_ended "$(process_of "${1%=*}")"
}

@test "a crash in any phase names the signal, the phase, the call and the library" {
    for phase in "${PHASES[@]}"; do
        strikes crash crash "was killed by SIGSEGV (Segmentation fault)" "$phase"
    done
}

# The crash above has shown that each phase is named, so two do for the other endings.
SOME_PHASES=("${PHASES[0]}" "${PHASES[5]}")
! exhaustive || SOME_PHASES=("${PHASES[@]}")

@test "an exit in any phase is a crash, even with status 0" {
    for phase in "${SOME_PHASES[@]}"; do
        strikes exit=0 crash "exited with status 0" "$phase"
    done
}

@test "a hang in any phase is a timeout" {
    for phase in "${SOME_PHASES[@]}"; do
        strikes hang timeout "made no progress for $PATIENCE.0 s" "$phase" --timeout "$PATIENCE"
    done
}

@test "a worker that is killed or stopped while holding gives a second row" {
    for ending in "KILL crash" "STOP timeout"; do
        use_faults "mark on=CreateContext"
        rm -f out.csv stderr
        start clsweep-hold --size 64K --timeout "$PATIENCE" -o out.csv
        eventually grep -qs holding stderr
        kill "-${ending% *}" "$(process_of mark)"
        [[ $ending == KILL* ]] || { time_out "$(process_of mark)" && kill -TERM "$started"; }
        ends_with 1
        same "$(list status)" "ok ${ending#* }"
        contains "$(list detail)" "while holding memory"
    done
}

@test "trouble in closing the device is told, and costs no row" {
    faulty 0 "crash on=ReleaseContext" "${FILL[@]}" --samples 1
    contains "$stderr" "the worker was killed by SIGSEGV (Segmentation fault) while closing, in clReleaseContext, at an"
    faulty 0 "hang on=ReleaseContext" "${FILL[@]}" --samples 1 --timeout "$PATIENCE"
    contains "$stderr" "the worker stopped answering while closing"
    has_ended "$(process_of hang)"
    faulty 0 "fail on=ReleaseContext" "${FILL[@]}" --samples 1
    contains "$stderr" "clReleaseContext failed with CL_OUT_OF_RESOURCES"
}

@test "an unusable context is left behind, also under --in-process" {
    faulty 1 "spoil on=NDRange kernel=clsweep_store nth=1" "${TWO_POINTS[@]}"
    same "$(list status)" "error ok"
    contains "$(list detail)" "clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES (-5)"
    faulty 1 "mark on=CreateContext; fail on=NDRange kernel=clsweep_store nth=1" \
        "${TWO_POINTS[@]}" --in-process
    same "$(list status) $(grep -c mark faults/fired)" "error ok 2"
}

@test "a command that fails after it was accepted is an error" {
    faulty 1 "abort kernel=clsweep_store nth=1" "${TWO_POINTS[@]}"
    same "$(list status)" "error ok"
    contains "$(list detail)" "a command ended with CL_OUT_OF_RESOURCES"
}

@test "three timeouts in a row give up that device alone" {
    POCL_DEVICES="pthread pthread" faulty 1 "hang on=FillBuffer device=0" \
        "${FILL[@]}" --size 4K..32K --samples 1 --timeout "$PATIENCE"
    same "$(list status)" "timeout timeout timeout skipped skipped ok ok ok ok ok"
    contains "$(list detail)" "given up after three timeouts in a row"
}

@test "timeouts that are not in a row give up nothing" {
    faulty 1 "hang on=Fill size=4096; hang on=Fill size=8192; hang on=Fill size=32768" \
        clsweep-fill --pattern-bytes 4 --size 4K..64K --samples 1 --timeout "$PATIENCE"
    same "$(list status)" "timeout timeout ok timeout ok"
}

@test "a point that makes progress may outlast the timeout" {
    exhaustive || skip "it waits for real; unit/link_test.c does not"
    faulty 0 "delay=500 on=FillBuffer" "${FILL[@]}" --samples 12 --timeout 5
}

@test "a crash or a hang while devices are listed is explained" {
    faulty 3 "crash on=GetDeviceIDs" "${FILL[@]}"
    contains "$stderr" "driver crashed while devices were being listed: the worker was killed by SIGSEGV"
    contains "$stderr" "(Segmentation fault), in clGetDeviceIDs, at an address in libfault_layer.so."
    contains "$stderr" "The last platform reached was Portable Computing Language."
    contains "$stderr" OCL_ICD_VENDORS
    faulty 3 "hang on=GetPlatformIDs" "${FILL[@]}" --timeout "$PATIENCE"
    contains "$stderr" "driver hung while devices were being listed"
    has_ended "$(process_of hang)"
    use_faults "exit=0 on=GetDeviceInfo"
    run -3 --separate-stderr clsweep-devices
    all_fired
    contains "$stderr" "exited with status 0"
    is_empty "$output"
}

@test "a user's kernel that crashes or never ends costs one row, and the reference survives" {
    cat >risky.cl <<'END'
kernel void risky(global volatile int *out) {
    out[get_global_id(0)] = MODE == 4 ? 8 : 7;
    if (MODE == 1) {
        out[get_global_id(0) + (1UL << 58)] = 0;
    }
    while (MODE == 2 && out[get_global_id(0)] == 7) {
    }
}
END
    use_faults "no-profiling; mark on=NDRange kernel=risky"
    ASAN_OPTIONS+=:handle_segv=0 start clsweep-kernel risky.cl --global 64 --local 8 -D MODE=0,1,2,3,4 --arg out:int:64 \
        --samples 1 --build-jobs 1 -o out.csv
    # The second worker gets the endless kernel.
    launchers() { awk '$1 == 2 { print $4 }' faults/fired | uniq; }
    has_launched() { (($(launchers | wc -l) == 2)); }
    eventually has_launched
    time_out "$(launchers | tail -1)"
    ends_with 1
    same "$(list status)" "ok crash timeout ok wrong"
    same "$(column out.csv notes | grep -c unverified)" 1
    contains "$(list detail)" "differs from the first point"
}

@test "a failed build shows its whole log once, and the sweep goes on" {
    for line in {1..300}; do
        echo "#warning line $line of a log that is far longer than one message"
    done >long.cl
    printf 'kernel void k(global int *out) {\n *out = VALUE; }\n' >>long.cl
    run -1 --separate-stderr clsweep-kernel long.cl --global 2 --local 1,2 -D VALUE=missing,1 \
        --arg out:int:1 --samples 1 -o out.csv
    same "$(column out.csv status | sort | paste -sd' ')" "error error ok ok"
    same "$(grep -c 'The build failed' <<<"$stderr")" 1
    same "$(grep 'far longer than one message$' <<<"$stderr" | sort -u | wc -l)" 300
    contains "$(list detail)" "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE"
    contains "$(list detail)" ":302:"
}
