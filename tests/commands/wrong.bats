#!/usr/bin/env bats
# A driver that reports success and does the wrong thing never gets an `ok` row.
# shellcheck disable=SC2154 # `run` sets $stderr

load common
load faults

# turns_wrong RULES DETAIL COMMAND...: every row is wrong, says DETAIL and has no figures.
turns_wrong() {
    # With no event clock there is none to check, which is most of the time of so small a run.
    faulty 1 "no-profiling; $1" "${@:3}" --samples 4
    same "$(distinct out.csv status)" wrong
    same "$(column out.csv detail | grep -cF -- "$2")" "$(rows out.csv)"
    prints_nothing list median_ns
    prints_nothing list gb_per_s
}

# catches [RULES;] CONDITIONS DETAIL COMMAND...: the command that the conditions pick is dropped,
# is shortened, and stops working part-way through sampling. The short form takes these in turn.
catches() {
    local before=${1%"${1##*;}"} conditions=${1##*;} action
    local actions=(drop shorten "drop from=4")
    exhaustive || actions=("${actions[(BATS_TEST_NUMBER + ++catches_so_far) % 3]}")
    for action in "${actions[@]}"; do
        turns_wrong "$before $action $conditions" "${@:2}"
    done
}

OUTPUT="the output is wrong from offset"
WRITES="on=WriteBuffer size=$BYTES"
READS="on=ReadBuffer size=$BYTES"

@test "memset: both layouts" {
    for variant in blocked interleaved; do
        catches on=Kernel "$OUTPUT" "${MEMSET[@]}" --variant $variant
    done
}

@test "fill: buffers and SVM" {
    catches on=FillBuffer "$OUTPUT" "${FILL[@]}"
    catches on=SVMMemFill "$OUTPUT" "${FILL[@]}" --memory svm-coarse
}

@test "the detail gives the first wrong offset, with expected and found values" {
    turns_wrong "shorten on=FillBuffer" "offset 32768: expected 01 02 03 04, found" "${FILL[@]}"
    contains "$(list detail)" "(the poison: never written)"
    contains "$stderr" "wrong: $(list detail)"
}

@test "square: the kernel, and each command of the round trip" {
    catches on=Kernel "$OUTPUT" "${SQUARE[@]}" --variant device
    catches on=Kernel "$OUTPUT" "${SQUARE[@]}" --variant round-trip
    catches "$WRITES" "is wrong from offset" "${SQUARE[@]}" --variant round-trip
    catches "$READS" "is wrong from offset" "${SQUARE[@]}" --variant round-trip
}

@test "square: the host's variants are unaffected by the driver" {
    faulty 1 "drop on=Kernel" "${SQUARE[@]}" --variant host-serial,host-threads,device --samples 2
    same "$(list status)" "ok ok wrong"
    use_faults crash
    clsweep-square --size 64K --variant host-serial,host-threads --samples 2 -q -o host.csv
    same "$(list status host.csv)" "ok ok"
    [[ ! -s faults/fired ]]
}

@test "stream: read, copy and triad" {
    for variant in read copy triad; do
        catches on=Kernel "$OUTPUT" "${STREAM[@]}" --variant $variant
    done
}

@test "transfer: write, read and their staged forms" {
    for variant in write staged-write; do
        catches "$WRITES" "$OUTPUT" "${TRANSFER[@]}" --variant $variant --memory pageable
    done
    for variant in read staged-read; do
        catches "$READS" "$OUTPUT" "${TRANSFER[@]}" --variant $variant --memory pageable
    done
}

@test "transfer: copy, and each direction of duplex" {
    catches on=CopyBuffer "$OUTPUT" "${TRANSFER[@]}" --variant copy --memory device
    # The first write of this size sets up the other direction.
    for action in drop shorten; do
        turns_wrong "$action from=2 $WRITES" "$OUTPUT" "${TRANSFER[@]}" --variant duplex --memory pinned
    done
    catches "$READS" "$OUTPUT" "${TRANSFER[@]}" --variant duplex --memory pinned
}

@test "transfer: SVM" {
    for variant in write read copy; do
        catches "on=SVMMemcpy size=$BYTES" "$OUTPUT" "${TRANSFER[@]}" --variant $variant --memory svm-coarse
    done
}

@test "transfer: map-read and map-write" {
    for memory in device use-host-ptr; do
        catches "private-copy; on=MapBuffer size=$BYTES" "the mapping" \
            "${TRANSFER[@]}" --variant map-read --memory $memory
        catches "private-copy; on=Unmap size=$BYTES" "$OUTPUT" \
            "${TRANSFER[@]}" --variant map-write --memory $memory
    done
}

@test "hostptr: the copy at creation, the kernel and the map" {
    local result="the mapped result is wrong"
    for variant in create round-trip; do
        catches "private-copy; on=CreateBuffer size=$BYTES" "$result" \
            "${HOSTPTR[@]}" --variant $variant --memory use-host-ptr,copy-host-ptr
    done
    for action in drop shorten; do
        turns_wrong "$action on=Kernel" "$result" "${HOSTPTR[@]}"
        same "$(rows out.csv)" 6
        same "$(grep -c 'host-ptr: gives WRONG data' <<<"$stderr")" 3
        turns_wrong "private-copy; $action on=MapBuffer size=$BYTES" "$result" "${HOSTPTR[@]}"
    done
}

@test "barrier: all four variants" {
    catches on=Kernel "is wrong from offset" "${BARRIER[@]}"
    same "$(rows out.csv)" 4
    turns_wrong "drop on=Kernel" "group sizes" clsweep-barrier --global 2 --local auto
    turns_wrong "private-copy; drop on=MapBuffer size=$BYTES" "$OUTPUT" "${BARRIER[@]}"
}

@test "launch: every launch must have run" {
    for variant in round-trip batched; do
        catches on=Kernel "launches to have run" "${LAUNCH[@]}" --variant $variant
        turns_wrong "drop on=Kernel nth=2" "launches to have run" "${LAUNCH[@]}" --variant $variant
    done
}

@test "hold: a fill that is dropped or shortened holds nothing" {
    for action in drop shorten; do
        turns_wrong "$action on=FillBuffer" "$OUTPUT" "${HOLD[@]}"
        lacks "$stderr" holding
    done
}

@test "hold: a change to the memory gives a second row" {
    faulty 1 "rot=1000 size=$BYTES nth=2" "${HOLD[@]}"
    same "$(list status)" "ok wrong"
    contains "$(list detail)" "on release, $OUTPUT 1000: expected ff 00 00 00, found fe 00 00 00"
    lacks "$stderr" unchanged
}

@test "kernel: against an expected file" {
    echo 'kernel void ones(global uchar *out) { out[get_global_id(0)] = 49; }' >ones.cl
    printf '1%.0s' {1..256} >expected
    local ones=(clsweep-kernel ones.cl --global 256 --local 64 --arg out:uchar:256:@expected)
    "${ones[@]}" --samples 1 -q
    catches on=Kernel "differs from the expected file" "${ones[@]}"
}

@test "kernel: against the first point, which a dropped kernel never becomes" {
    faulty 1 "drop kernel=saxpy" "${SAXPY[@]}" --local 32,64 --samples 2
    same "$(distinct out.csv detail)" "the kernel changed none of its outputs"
    faulty 1 "mark on=ReleaseKernel kernel=saxpy; shorten then kernel=saxpy" \
        "${SAXPY[@]}" --local 32,64 --samples 2
    same "$(list status), $(distinct out.csv failure)" "ok error error,  disputed"
    contains "$(list notes)" unverified
    contains "$(list detail)" "differs from the first point"
}

@test "one flipped bit is found, in the first byte or the last" {
    for at in $(exhaustive && echo 0) $((BYTES - 1)); do
        local here="wrong from offset $at:" in_buffer=$((at + 4096))
        turns_wrong "flip=$at on=FillBuffer" "$here" "${FILL[@]}"
        turns_wrong "flip=$in_buffer on=Kernel" "$here" "${MEMSET[@]}"
        turns_wrong "flip=$in_buffer arg=1 on=Kernel" "$here" "${SQUARE[@]}" --variant device
        turns_wrong "flip=$in_buffer arg=2 on=Kernel" "$here" "${STREAM[@]}" --variant triad
        turns_wrong "flip=$in_buffer arg=2 on=Kernel" "$here" "${BARRIER[@]}"
        turns_wrong "flip=$at on=Kernel" "$here" "${HOSTPTR[@]}"
        turns_wrong "flip=$at $WRITES" "$here" "${TRANSFER[@]}" --variant write --memory pinned
        turns_wrong "flip=$at $READS" "$here" "${TRANSFER[@]}" --variant read --memory pinned
        turns_wrong "flip=$at on=CopyBuffer" "$here" "${TRANSFER[@]}" --variant copy --memory device
    done
}

@test "a write past either end lands in a guard band" {
    local after="the guard band after the output" before="the guard band before the output"
    turns_wrong "flip=$BYTES on=FillBuffer" "$after" "${FILL[@]}"
    turns_wrong "flip=-1 on=FillBuffer" "$before" "${FILL[@]}"
    turns_wrong "flip=-1 on=FillBuffer" "the untouched part before" "${FILL[@]}" --offset 64
    turns_wrong "flip=$((BYTES + 4096)) on=Kernel" "$after" "${MEMSET[@]}"
    turns_wrong "flip=4095 on=Kernel" "$before" "${MEMSET[@]}"
    turns_wrong "flip=$BYTES $WRITES" "$after" "${TRANSFER[@]}" --variant write --memory pageable
    turns_wrong "flip=$BYTES $READS" "$after" "${TRANSFER[@]}" --variant read --memory pageable
    turns_wrong "flip=$BYTES on=Copy" "$after" "${TRANSFER[@]}" --variant copy --memory device
}

@test "a driver that stops part-way through the sweep cannot pass on earlier answers" {
    # The three points share one buffer, and its right answer.
    for calls in Kernel Kernel,Write Kernel,Read Kernel,Write,Read; do
        faulty 1 "mark on=ReleaseKernel kernel=clsweep_store; drop then on=$calls" \
            "${MEMSET[@]}" --variant blocked --local 16,32 --samples 2
        same "$(list status)" "ok wrong wrong"
    done
}

@test "a wrong point does not spoil the next" {
    faulty 1 "drop on=FillBuffer size=4096" clsweep-fill --size 4K,8K --pattern-bytes 4 --samples 2
    same "$(list status)" "wrong ok"
}

@test "the command of a wrong row shows the same fault again" {
    faulty 1 "shorten kernel=clsweep_store" clsweep-memset "${SHAPE[@]}" --variant blocked \
        --data random --value 9 --samples 2
    mv out.csv first.csv
    faulty 1 "shorten kernel=clsweep_store" bash -c "$(list command first.csv)"' "$@"' -
    same "$(list detail)" "$(list detail first.csv)"
}

@test "with a private copy and no fault, everything passes and nothing is zero-copy" {
    faulty 0 private-copy "${HOSTPTR[@]}" --offset 1 --samples 2
    same "$(grep -c 'host-ptr: works; copied' <<<"$stderr")" 3
    prints_no zero-copy list notes
    faulty 0 private-copy "${BARRIER[@]}" --samples 2
    same "$(list status)" "ok ok ok ok"
    faulty 0 private-copy "${TRANSFER[@]}" --samples 2 \
        --memory device,pageable,pinned,use-host-ptr,alloc-host-ptr,copy-host-ptr
    prints_no zero-copy list notes
    mlr --icsv --ocsv filter "\$status == \"ok\" && \$gb_per_s > 0" out.csv >moved.csv
    same "$(distinct moved.csv variant)" \
        "copy duplex map-read map-write read staged-read staged-write write"
}

@test "hostptr never takes an unrelated error for a lack of support" {
    for rule in "fail=-6 on=CreateBuffer size=$BYTES" "fail on=Kernel" "fail=-11 on=Build"; do
        faulty 1 "$rule" "${HOSTPTR[@]}" --variant create --samples 1
        same "$(list status)" "error error error"
        same "$(grep -c 'host-ptr: could not be tested' <<<"$stderr")" 3
        lacks "$stderr" support
        prints_no support list detail
    done
}
