#!/usr/bin/env bats
# Every sample is checked whole.
# shellcheck disable=SC2154 # `run` sets $stderr

load common
load faults

STORE=("${MEMSET[@]}" --variant blocked)

# Large enough for the digest.
MUCH=524288
LARGE=(--size "$MUCH" --width 1 --unroll 4 --local 64)
LARGE_STORE=(clsweep-memset "${LARGE[@]}" --data constant --variant blocked)

@test "one damaged bit in any one sample is found, in every benchmark" {
    local command length rest start run place
    RANDOM=${CLSWEEP_TEST_SEED:-1}
    while IFS='|' read -r command length rest; do
        eval "set -- $rest"
        # A kernel's argument begins with its guard band.
        [[ $command == *arg=* ]] && start=4096 || start=0
        for _ in $(seq "$(exhaustive && echo 8 || echo 1)"); do
            run=$((RANDOM % 6 + 2)) place=$(((RANDOM * 32768 + RANDOM) % length))
            faulty 1 "no-profiling; flip=$((start + place)) $command nth=$run" "$@" --samples 6
            same "$(list status) $(list failure)" "wrong mismatch"
            contains "$(list detail)" "is wrong from offset $place:"
        done
    done <<END
kernel=clsweep_store arg=0|$MUCH|"\${LARGE_STORE[@]}"
on=FillBuffer|524290|clsweep-fill --size 524290 --offset 2 --pattern-bytes 2
on=SVMMemFill|$MUCH|clsweep-fill --size $MUCH --pattern-bytes 4 --memory svm-coarse
kernel=clsweep_square arg=1|$MUCH|clsweep-square "\${LARGE[@]}" --layout blocked --variant device
kernel=clsweep_stream arg=1|$((MUCH / 4))|clsweep-stream "\${LARGE[@]}" --layout blocked --variant read
kernel=clsweep_stream arg=2|$BYTES|"\${STREAM[@]}" --variant triad
on=WriteBuffer size=$MUCH|$MUCH|clsweep-transfer --size $MUCH --variant write --memory pinned
on=ReadBuffer size=$MUCH|$MUCH|clsweep-transfer --size $MUCH --variant read --memory pageable
on=CopyBuffer|$MUCH|clsweep-transfer --size $MUCH --variant copy --memory device
kernel=clsweep_invert|$BYTES|"\${HOSTPTR[@]}" --variant create --memory copy-host-ptr
kernel=clsweep_barrier arg=2|$BYTES|"\${BARRIER[@]}" --variant none-return
kernel=clsweep_compute arg=1|128|clsweep-compute --quick --steps 9 --global 32 --variant fp32 --width 16 --local 32
kernel=clsweep_cache arg=1|64|clsweep-cache --quick --size 48K --global 16
kernel=clsweep_localmem arg=0|128|clsweep-localmem --quick --global 32 --variant read
kernel=clsweep_atomic arg=0|256|clsweep-atomic --quick --global 64 --variant spread
kernel=clsweep_latency arg=1|4|clsweep-latency --size 6K
kernel=clsweep_image arg=2|1024|clsweep-image --quick --size 64K --variant read
END
}

@test "after the first run, a large output is read back only if its digest differs" {
    faulty 0 "no-profiling; mark on=ReadBuffer size=$MUCH" "${LARGE_STORE[@]}" --samples 20
    same "$(grep -c mark faults/fired)" 1
    faulty 0 "no-profiling; mark on=ReadBuffer size=$MUCH" "${LARGE_STORE[@]}" --repeat 2 -q
    same "$(grep -c mark faults/fired)" 2
    faulty 0 "no-profiling; mark on=ReadBuffer size=$MUCH" "${LARGE_STORE[@]}" --samples 5 --verify ALL
    (($(grep -c mark faults/fired) >= 6))
    run -2 "${STORE[@]}" --verify some
    contains "$output" "--verify takes digest or all"
}

@test "a work-group that is missing from one sample of 200 is found, and so is a stray write" {
    faulty 1 "no-profiling; drop-group kernel=clsweep_store nth=120" "${LARGE_STORE[@]}" --samples 200
    same "$(list failure) $(list samples)" "unwritten 120"
    contains "$(list detail)" "in run 120, the output is wrong from offset 262144: "
    contains "$(list detail)" "1024 bytes are wrong, the last at offset 263167, and all still hold the poison"
    faulty 1 "no-profiling; flip=$((MUCH + 8191)) kernel=clsweep_store nth=4" "${LARGE_STORE[@]}" --samples 9
    same "$(list failure)" out-of-bounds
}

@test "the host checks every run where the digest does not build, or is wrong from the start" {
    for fault in "fail=-11 on=BuildProgram from=2" "drop kernel=clsweep_digest" "drop kernel=clsweep_poison"; do
        faulty 0 "no-profiling; $fault" "${LARGE_STORE[@]}" --samples 3
        faulty 1 "no-profiling; $fault; flip=9000 kernel=clsweep_store nth=3" "${LARGE_STORE[@]}" --samples 3
        contains "$(list detail)" "in run 3, the output is wrong from offset 4904"
    done
}

@test "one dropped or shortened command among many is found, in every benchmark" {
    local fault rest
    while IFS='|' read -r fault rest; do
        eval "set -- $rest"
        for action in drop shorten; do
            faulty 1 "no-profiling; ${fault/ACTION/$action} nth=6" "$@" --samples 12
            same "$(list status)" wrong
            exhaustive || break
        done
    done <<END
ACTION on=FillBuffer|"\${FILL[@]}"
ACTION on=SVMMemFill|"\${FILL[@]}" --memory svm-coarse
ACTION on=Kernel|"\${SQUARE[@]}" --variant device
ACTION on=WriteBuffer size=$BYTES|"\${SQUARE[@]}" --variant round-trip
ACTION on=Kernel|"\${STREAM[@]}" --variant read
ACTION on=WriteBuffer size=$BYTES|"\${TRANSFER[@]}" --variant write --memory pinned
ACTION on=ReadBuffer size=$BYTES|"\${TRANSFER[@]}" --variant read --memory pinned
ACTION on=ReadBuffer size=$BYTES|"\${TRANSFER[@]}" --variant staged-read --memory pageable
ACTION on=WriteBuffer size=1048576|clsweep-transfer --size 5M --variant staged-write --memory pageable
ACTION on=ReadBuffer size=1048576|clsweep-transfer --size 3M --variant staged-read --memory pageable
ACTION on=CopyBuffer|"\${TRANSFER[@]}" --variant copy --memory device
private-copy; ACTION on=MapBuffer size=$BYTES|"\${TRANSFER[@]}" --variant map-read --memory device
private-copy; ACTION on=Unmap size=$BYTES|"\${TRANSFER[@]}" --variant map-write --memory device
private-copy; ACTION on=CreateBuffer size=$BYTES|"\${HOSTPTR[@]}" --variant create --memory copy-host-ptr
ACTION on=Kernel|"\${HOSTPTR[@]}" --variant round-trip --memory use-host-ptr
ACTION on=Kernel|"\${BARRIER[@]}" --variant all-return
END
}

@test "a dropped poisoning or digest cannot hide a dropped kernel" {
    for lost in "kernel=clsweep_poison nth=4" "kernel=clsweep_digest nth=5"; do
        faulty 1 "no-profiling; drop $lost; drop kernel=clsweep_store nth=4" "${LARGE_STORE[@]}" --samples 12
        contains "$(list detail)" "in run 4, a command that poisons or checks the output was not carried out"
    done
    faulty 1 "no-profiling; mark on=NDRange nth=3; drop then on=WriteBuffer; drop on=NDRange nth=4" "${STORE[@]}" --samples 12
    contains "$(list detail)" "in run 4, the guard band before the output is wrong"
}

@test "a launch too many cannot make up for one too few" {
    faulty 1 "no-profiling; drop on=Kernel nth=2; repeat on=Kernel nth=4" \
        "${LAUNCH[@]}" --variant round-trip --samples 6
    contains "$(list detail)" "but in other runs than their own"
}

@test "samples taken in early rounds are checked too" {
    faulty 1 "no-profiling; drop on=FillBuffer nth=3" "${FILL[@]}" --repeat 2 -q
    same "$(list status)" "wrong ok"
    faulty 1 "no-profiling; drop on=Kernel nth=3" "${LAUNCH[@]}" --variant round-trip --repeat 2 -q
    same "$(list status)" "wrong ok"
}

@test "the default sweeps find a fill that fails off a word's boundary" {
    faulty 1 "no-profiling; max-buffer=1048576; whole-words" clsweep-fill --quick --samples 1
    # shellcheck disable=SC2016
    same "$(mlr --icsv --ocsv --headerless-csv-output filter '$status != "ok"' 'then' \
        cut -o -f status,pattern_bytes,offset_bytes out.csv | xargs)" "wrong,2,0 wrong,2,2 wrong,1,1"
    same "$(clsweep-transfer --dry-run -q --columns variant,bytes,offset_bytes | grep ',1$' | xargs)" \
        "write,4098,1 read,4098,1 map-read,4098,1 map-write,4098,1 copy,4098,1"
    same "$(clsweep-fill --dry-run -q --size 1M --columns offset_bytes --no-header | sort -u)" 0
}

@test "transfers work at an odd offset, and a write before it is seen" {
    faulty 0 "no-profiling; private-copy" clsweep-transfer --size 4099 --offset 3 --samples 2 \
        --memory device,pageable,use-host-ptr
    same "$(distinct out.csv status)" "ok skipped"
    faulty 1 "no-profiling; flip=-1 on=WriteBuffer size=4099" clsweep-transfer --size 4099 --offset 3 \
        --variant write --memory pinned --samples 2
    contains "$(list detail)" "the untouched part before the output is wrong from offset 2"
}

@test "zero-copy is decided without writing to a mapped buffer" {
    faulty 0 "no-profiling; strict-maps" "${TRANSFER[@]}" --variant map-read,map-write --memory device --samples 2
    same "$(grep -c zero-copy out.csv) $(list gb_per_s | tr -d ' ')" "2 "
    faulty 0 "no-profiling; strict-maps" "${HOSTPTR[@]}" --memory use-host-ptr --samples 2
    same "$(grep -c zero-copy out.csv)" 2
    prints_no write-to-mapped-buffer cat faults/ledger
}

@test "a large mapping is zero-copy also where the driver wipes what it may discard" {
    exhaustive || skip "it goes by the clock"
    faulty 0 wiping-maps clsweep-transfer --size 16M --variant map-read --memory device --samples 2
    contains "$(list notes)" zero-copy
}

@test "wrong SVM data names its place in the allocation" {
    faulty 1 "no-profiling; shorten on=SVMMemFill" "${FILL[@]}" --memory svm-coarse --offset 8 --samples 1
    contains "$(list detail)" "Offset 0 is 4104 bytes into the SVM allocation"
}
