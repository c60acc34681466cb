#!/usr/bin/env bats
# A GPU whose watchdog stops long commands is reset twice at most.
# shellcheck disable=SC2154 # `run` sets $stderr

load common
load faults

export POCL_WORK_GROUP_SPECIALIZATION=0

GPU="device-type=4; discrete; no-profiling; slowdown=1; watchdog=500"
FIVE=(clsweep-fill --size 4K..64K --pattern-bytes 4 --samples 1)
OWN=(clsweep-kernel "$ROOT/tests/data/moody.cl" --kernel sound --global 1 --round-up --arg out:int:1
    --arg int:0 --arg int:0 --arg int:0 --samples 1)

resets() {
    wc -l <faults/resets
}

forget_resets() {
    rm ./*.reset-*
}

@test "the second reset gives up that device alone, and --resume goes on" {
    export POCL_DEVICES="pthread pthread"
    faulty 1 "$GPU; takes=900 on=Fill size=8192 device=0; takes=900 on=Fill size=32768 device=0" "${FIVE[@]}"
    same "$(list status)" "ok error ok error skipped ok ok ok ok ok"
    same "$(list failure | xargs) $(resets)" "reset reset given-up 2"
    contains "$(list detail)" "a watchdog probably reset the device: a command ran for"
    contains "$(list detail)" "a command ended with CL_OUT_OF_RESOURCES"
    contains "$(list detail)" "given up after two resets"
    forget_resets
    run -1 "${FIVE[@]}" -o out.csv --resume
    same "$(rows out.csv) $(column out.csv status | tail -1)" "11 ok"
}

@test "an immediate refusal is no reset, even after a long compilation, and a processor has none" {
    faulty 1 "$GPU; skip=3000 on=NDRange; fail on=NDRange" "${OWN[@]}" --local 1..4+1 --build-jobs 1
    same "$(list failure)" "call call call call"
    faulty 1 "no-profiling; slowdown=1; watchdog=500; takes=900 on=Fill" "${FIVE[@]}"
    same "$(list failure)" "call call call call call"
}

@test "a driver that ends the process in a long wait has met its watchdog too" {
    faulty 1 "$GPU; mark on=Fill; delay=1200 then here on=WaitForEvents; crash=6 then here on=WaitForEvents" \
        "${FIVE[@]}"
    same "$(list failure)" "reset reset given-up given-up given-up"
    contains "$(list detail)" "the worker was killed by SIGABRT"
}

@test "builders, searches, repeats and ab keep to two resets" {
    for options in "-D K=1..6+1 --local 1 --build-jobs 3" "--local 1..40+1 --search" "--local 1 --repeat 5"; do
        # shellcheck disable=SC2086 # the options are several words
        faulty 1 "$GPU; takes=900 kernel=sound" "${OWN[@]}" $options
        same "$(resets)" 2
        forget_resets
    done
    use_faults "$GPU; takes=900 on=Fill"
    run clsweep ab --b NAME=b -o ab.csv -- fill "${FIVE[@]:1}"
    same "$(resets) $(distinct ab.csv failure)" "2 given-up reset"
}

@test "a third run in a minute waits, and reproduce provokes no reset" {
    use_faults "$GPU; takes=900 on=Fill size=$BYTES"
    run -1 "${FILL[@]}" -o out.csv
    run -1 "${FILL[@]}" -o out.csv
    start clsweep-fill --size 4K --pattern-bytes 4 --samples 1 -o later.csv
    eventually grep -qs "was reset twice in the last minute" stderr
    same "$(rows later.csv)" 0
    forget_resets
    ends_with 0
    run -0 clsweep reproduce out.csv --dir bug --provoke-timeouts
    contains "$(xargs -0 <<<"$output" | tr -s ' \n' ' ')" "neither shrunk nor run, since it resets the device"
    same "$(resets) $(ls bug)" "2 fill-error.c"
}
