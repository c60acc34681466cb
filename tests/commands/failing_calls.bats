#!/usr/bin/env bats
# Fails the Nth OpenCL call of a small run, for every N in the exhaustive stage. Otherwise it is
# every 23rd N, from a start that differs from test to test.

load common
load faults

# judge_run EXIT_STATUS: of a run in which one call failed. Its caller tests the result, which turns
# `set -e` off, so each check returns by itself.
judge_run() {
    local call found
    call=$(awk '$2 == "fail" { print $3 }' faults/fired)
    echo "$call failed"
    # shellcheck disable=SC2016
    prints_nothing awk '{ n[$1] += $2 } END { for (k in n) if (n[k]) print k, n[k] }' faults/ledger || return
    if [[ ! -e out.csv ]]; then # the only device could not be listed
        same "$1" 3 && contains "$(<stderr)" "$call failed with CL_OUT_OF_RESOURCES"
        return
    fi
    found=$(mlr --icsv --onidx cut -f status,detail out.csv) || return
    case "$1 $found:$call" in
    "1 error $call failed"* | "1 ok "$'\n'"error on release, $call failed"*) ;;
    # An optional query, a clock that the host's stands in for, and a call that returns nothing.
    "0 ok :clGetDeviceInfo" | "0 ok :clGetKernelArgInfo" | "0 ok :clSVMFree") ;;
    "0 ok :clGetEventProfilingInfo") [[ $(list clock) == event ]] || contains "$(list notes)" bad-event-clock ;;
    # The clock's test does without its buffer, and the row then goes by the host's clock.
    "0 ok :clCreateBuffer") contains "$(<stderr)" "too little free memory to check" && same "$(list clock)" host ;;
    # The digest's kernels, whose work the host then does.
    "0 ok :clBuildProgram") same "$(list bytes)" 262144 ;;
    "0 ok :clGetPlatformInfo") contains "$(<stderr)" "of a platform: $call failed" ;;
    "0 ok :"*) contains "$(<stderr)" "while closing the device, $call failed" ;;
    *) same "exit status $1: $found" "an error row that names $call" ;;
    esac
}

# each_call FIRST STEP RULES COMMAND...: RULES end with the conditions of the failure.
each_call() {
    local n code
    for ((n = $1; ; n += $2)); do
        use_faults "$3 nth=$n"
        rm -f out.csv
        code=0
        "${@:4}" --samples 1 --no-lock -q -o out.csv >/dev/null 2>stderr </dev/null || code=$?
        has_fired fail || break
        judge_run $code >verdict 2>&1 || { echo "call $n: $(cat verdict stderr)" && return 1; }
    done
    same "$code $(list status)" "0 ok"
    ((n > 20))
}

every_call_under() {
    if exhaustive; then
        each_call 1 1 "$@"
    else
        each_call $((BATS_TEST_NUMBER % 23 + 1)) 23 "$@"
    fi
}

# Listing devices and checking clocks are the same for all, and the first two tests cover them.
every_call() {
    every_call_under "no-profiling; max-buffer=1048576; mark on=CreateContext; fail then" "$@"
}

@test "fill, from the first call: listing devices and checking the transfer clock" {
    every_call_under fail "${FILL[@]}"
}

@test "memset, with the check of the kernel clock" {
    every_call_under "max-buffer=1048576; mark on=CreateContext; fail then" "${MEMSET[@]}" --variant blocked
}

@test "memset, with the digest" {
    every_call "${MEMSET[@]/$BYTES/262144}" --variant blocked
}

@test "square" {
    every_call "${SQUARE[@]}" --variant round-trip
}

@test "stream" {
    every_call "${STREAM[@]}" --variant copy
}

@test "transfer" {
    every_call "${TRANSFER[@]}" --variant duplex --memory pinned
}

@test "transfer through an SVM mapping" {
    every_call "${TRANSFER[@]}" --variant map-read --memory svm-coarse
}

@test "hostptr" {
    every_call "${HOSTPTR[@]}" --variant round-trip --memory alloc-host-ptr
}

@test "barrier" {
    every_call "${BARRIER[@]}" --variant some-groups-return
}

@test "launch" {
    every_call "${LAUNCH[@]}" --variant batched
}

@test "hold" {
    every_call "${HOLD[@]}"
}

@test "kernel" {
    every_call "${SAXPY[@]}" --local 64
}

@test "the layer knows every OpenCL call that the programs make" {
    nm -Du "$BUILD"/bin/* | grep -oE '\bcl[A-Z][A-Za-z]+' | sort -u >used
    grep -ohE '\bcl[A-Z][A-Za-z]+' "$ROOT"/tests/layer/calls.{c,def} | sort -u >known
    grep -qx clFinish used
    prints_nothing comm -23 used known
}
