#!/usr/bin/env bats
# Every timed sample is shown to have done its work, not only the last.
# shellcheck disable=SC2154 # `run` sets $stderr

load common
load faults

STORE=("${MEMSET[@]}" --variant blocked)

@test "a dropped launch is found although the last sample is right" {
    faulty 1 "no-profiling; drop kernel=clsweep_store nth=3" "${STORE[@]}" --samples 20
    same "$(list status)" wrong
    contains "$(list detail)" "in run 3, but not in the next, the output is wrong from offset 65520"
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

@test "a dropped poisoning cannot hide a dropped kernel" {
    faulty 1 "no-profiling; drop on=WriteBuffer size=32 nth=4; drop kernel=clsweep_store nth=4" \
        "${STORE[@]}" --samples 12
    contains "$(list detail)" "in run 4, but not in the next, the mark after the output is wrong"
}

@test "a launch too many cannot make up for one too few" {
    faulty 1 "no-profiling; drop on=Kernel nth=2; repeat on=Kernel nth=4" \
        "${LAUNCH[@]}" --variant round-trip --samples 6
    contains "$(list detail)" "but in other runs than their own"
}

@test "--verify all finds one work-group missing from one sample of 200" {
    faulty 1 "no-profiling; drop-group kernel=clsweep_store nth=120" "${STORE[@]}" --samples 200 --verify all
    contains "$(list detail)" "from offset 32768: "
    contains "$(list detail)" "1024 bytes are wrong, the last at offset 33791, and all still hold the poison"
    faulty 0 no-profiling "${STORE[@]}" --samples 20 --verify ALL
    same "$(list status) $(list samples)" "ok 20"
    run -2 "${STORE[@]}" --verify some
    contains "$output" "--verify takes spot or all"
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
