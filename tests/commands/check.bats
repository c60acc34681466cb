#!/usr/bin/env bats
# What is done with a recording: `clsweep kernel`, `clsweep check` and `clsweep reproduce`.
# shellcheck disable=SC2016,SC2154 # for Miller; `run` sets $stderr

load common
load faults

AWKWARD=$BUILD/tests/awkward

setup_file() {
    export REC=$BATS_FILE_TMPDIR/rec
    cd "$BATS_FILE_TMPDIR" || return
    clsweep record -q --dir rec -- "$AWKWARD" alias sub-buffers host-flags floats images threads \
        linked binary shared-memory >/dev/null 2>&1
    rm -r headers
}

# record_under RULES ACT...: records into rec, with the fault layer below.
record_under() {
    use_faults "$1"
    clsweep record -q --dir rec -- "$AWKWARD" "${@:2}" >/dev/null || true
    all_fired
    unset OPENCL_LAYERS
}

# verdicts STATUS ARGUMENT...: runs `check` into out.csv.
verdicts() {
    run "-$1" --separate-stderr clsweep check "${@:2}"
    echo "$output" >out.csv
}

# elsewhere CASE: makes it a case from another driver.
elsewhere() {
    sed -i 's/"driver": "/&Another /' "$1"
}

@test "every case runs without the application, and gives what that got" {
    clsweep kernel "$REC" --samples 1 -q -o rows.csv >/dev/null
    same "$(list status rows.csv)" "ok ok ok ok ok ok ok ok ok"
    verdicts 0 "$REC" --no-oclgrind
    same "$(head -1 out.csv)" case,kernel,verdict,detail
    same "$(list verdict)" "same same same same same same same same same skipped"
    same "$(list kernel)" "add add add mirror shift add add add add add"
    contains "$output" "it was not recorded: it takes shared virtual memory"
}

@test "a binary says where it can run" {
    cp -r "$REC" rec
    printf 'no binary' >"rec/$(mlr --ijson --onidx cut -f binary rec/009-add.json)"
    verdicts 0 rec/009-add.json --no-oclgrind
    same "$(list verdict)" skipped
    contains "$output" "runs only with the driver"
    contains "$output" "that was Portable Computing Language"
}

@test "the kernel at fault is named, and not the one that took its output" {
    record_under 'flip=64 arg=2 on=NDRange size=16 nth=1' threads
    verdicts 1 rec
    same "$(list verdict)" "differs same"
    contains "$output" "1 of 256 values of a, by up to 1 (17 for 16 at byte 64); Oclgrind agrees with this device"
    contains "$stderr" "the first at fault is rec/001-add.json"
}

@test "a float's last bit is rounding on another driver only, though it was passed as bytes" {
    record_under 'flip=64 arg=1 on=NDRange' floats
    verdicts 1 rec --no-oclgrind
    contains "$output" "recorded with this very driver"
    elsewhere rec/001-mirror.json
    verdicts 0 rec --no-oclgrind
    same "$(list verdict)" rounding
    contains "$output" "1 of 256 values of to, by up to 2.38e-07"
    # As a byte, this one too is off by only 1.
    rm -r rec
    record_under 'flip=66 arg=1 on=NDRange' floats
    elsewhere rec/001-mirror.json
    verdicts 1 rec --no-oclgrind
    run -1 clsweep kernel rec --samples 1 -q --columns status --no-header
    same "$output" wrong
}

@test "a write outside an image is undefined at its line, and is kept from the device" {
    clsweep record -q --dir rec -- "$AWKWARD" overrun >/dev/null
    use_faults 'crash on=NDRange'
    verdicts 1 rec
    same "$(list verdict)" undefined
    contains "$output" "Invalid write of size 4 at global memory, at line $(grep -n write_imagef "$ROOT/tests/application/awkward.cl" | cut -d: -f1) of"
    prints_nothing cat faults/fired
    run -4 clsweep reproduce rec/001-shift.json --dir repro
    contains "$output" "the fault is the application's"
}

@test "a launch that crashed differs, and so does one that crashes here" {
    record_under 'crash on=NDRange' alias
    verdicts 1 rec --no-oclgrind
    contains "$output" "it runs here, but when it was recorded the application ended during this launch"
    run -2 clsweep reproduce rec/001-add.json --dir repro
    contains "$output" --provoke-timeouts
    use_faults 'crash on=NDRange nth=1'
    verdicts 1 "$REC"/00[13]-add.json --no-oclgrind
    same "$(list verdict)" "differs same"
    contains "$output" "it fails here: its process was killed by SIGSEGV"
}

@test "the program of a recorded launch fails under the fault alone, and has only the data that this needs" {
    cp -r "$REC" rec
    # This kernel does something only where it meets the greatest of the application's values.
    sed -i 's/a\[i\] + GAIN \* b\[i\]/a[i] + (a[i] == 256)/' rec/programs/*/kernel.cl
    use_faults 'drop on=NDRange kernel=add'
    run -0 clsweep reproduce rec/001-add.json --dir repro --trust pocl
    contains "$(tr -s ' \n' ' ' <<<"$output")" "computed from that: 4 B of a."
    same "$(od -An -v -td4 -w4 repro/001-add/a-before.bin | grep -vw 0 | xargs)" 256
    cd repro
    cc -std=c11 -Wall -Werror kernel-add-wrong.c -lOpenCL
    run -1 ./a.out
    unset OPENCL_LAYERS
    run -0 ./a.out
}

@test "bytes that a faulty launch never wrote get their type from the trusted run" {
    record_under 'drop on=NDRange kernel=mirror' floats
    grep -q inout:uchar:1024 rec/001-mirror.json
    use_faults "$CLSWEEP_FAULTS"
    clsweep check rec/001-mirror.json --reduce-to less/case.json --trust oclgrind
    grep -q inout:float:256 less/case.json
    unset OPENCL_LAYERS
    verdicts 0 less --no-oclgrind
}

@test "a failed row of a recording loses its data too, and a report has none unasked" {
    exhaustive || skip "the manual's page runs most of this"
    cp -r "$REC" rec
    faulty 1 'shorten on=NDRange kernel=add' clsweep kernel rec/001-add.json --samples 1
    clsweep report out.csv -o plain.md
    prints_no get_global_id cat plain.md
    run -0 clsweep reproduce out.csv --dir repro --trust pocl
    contains "$(tr -s ' \n' ' ' <<<"$output")" "its buffers hold none of the application's"
    same "$(ls repro/001-add)" $'a-after.bin\ncase.json\nkernel.cl'
}

@test "a wrong row of a recording says where, and quotes none of its data" {
    faulty 1 'shorten on=NDRange kernel=add' clsweep kernel "$REC/001-add.json" --samples 1
    [[ $(list detail) =~ at\ offset\ [0-9]+\ \(element\ [0-9]+\)$ ]]
}

@test "bad input is refused before anything runs" {
    run -2 clsweep check
    mkdir empty
    run -2 clsweep check empty
    contains "$output" "empty has no case"
    echo '{"version": 1, "sauce": 1}' >bad.json
    run -2 clsweep check "$REC" bad.json
    lacks "$output" same
}
