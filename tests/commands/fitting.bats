#!/usr/bin/env bats
# Default points fit the device, and stay the same points.
# shellcheck disable=SC2016,SC2154 # the dollars are Miller's, and `run` sets $status and $stderr

load common
load faults
load rows

# PoCL would compile again for each work-group size.
export POCL_WORK_GROUP_SPECIALIZATION=0

GPU="device-type=4; slowdown=1"
ATOMIC=(clsweep-atomic --variant local --unroll 1 --samples 1 -q)
LARGE_FILL=(clsweep-fill --quick --pattern-bytes 128 --samples 2 -q)

@test "work grows from one group, whatever units are reported, and the command pins it" {
    for units in 1 9999; do
        faulty 0 "$GPU; units=$units; takes=30 kernel=clsweep_atomic;
            takes=90 kernel=clsweep_atomic least=128" "${ATOMIC[@]}" --local 64
        size=$(list global_size)
        ((size == 128 && $(list operations) == size))
        same "$(list params)" "planned-global=$((units * 4096))"
        contains "$(list command)" "--global $size --local 64"
    done
}

@test "a crash while the work grows is a row with the size that crashed" {
    faulty 1 "$GPU; crash on=NDRange kernel=clsweep_atomic" "${ATOMIC[@]}" --local 64
    same "$(pick status,global_size <out.csv)" crash,64
}

@test "on memory of half the speed, a default buffer is half the size and the same point" {
    faulty 0 "device-type=4; slowdown=200" "${LARGE_FILL[@]}" --repeat 3
    same "$(distinct out.csv bytes) $(distinct out.csv params)" "$((8 << 20)) planned-size=$((256 << 20))"
    mv out.csv fast.csv
    faulty 0 "device-type=4; slowdown=400" "${LARGE_FILL[@]}" --repeat 3
    same "$(distinct out.csv bytes)" $((4 << 20))
    run -1 --separate-stderr clsweep compare fast.csv out.csv --fail-slower 5 --format csv
    same "$(pick verdict,ratio '$verdict != ""' <<<"$output" | cut -c1-10)" slower,0.5
    cp fast.csv resumed.csv
    "${LARGE_FILL[@]}" --repeat 3 -o resumed.csv --resume
    cmp fast.csv resumed.csv
}

@test "a size that was given is never changed, unless it is called large" {
    faulty 0 "device-type=4; slowdown=400" "${LARGE_FILL[@]}" --size large
    same "$(list bytes)" $((4 << 20))
    faulty 0 "device-type=4; slowdown=400" "${LARGE_FILL[@]}" --size 8M
    same "$(pick bytes,params <out.csv)" $((8 << 20)),
}

@test "a default local size fits the kernel, and a given one is skipped" {
    faulty 0 "$GPU; group-limit=192; takes=200 kernel=clsweep_atomic" clsweep-atomic --quick --unroll 1 --samples 1 -q
    same "$(distinct out.csv status) $(distinct out.csv local_size)" "ok 128"
    contains "$(list params)" planned-local=1024
    faulty 4 "$GPU; group-limit=192" "${ATOMIC[@]}" --local 256
    contains "$(list detail)" "above this kernel's limit of 192"
}

@test "latency's lap goes by its own kernel's limit" {
    faulty 0 "$GPU; group-limit=32 kernel=clsweep_lap" clsweep-latency --size 4K --samples 1 -q
    same "$(list status)" ok
}

@test "a group of one dimension keeps to the first side's limit" {
    faulty 0 "no-profiling; device-group-limit=2048; sides=1024x1024x64" \
        clsweep-memset --variant blocked --size 64K --width 1 --unroll 4 --data constant --local all,2048 --samples 1 -q
    same "$(pick local_size,status '$local_size > 512' <out.csv)" "1024,ok 2048,skipped"
}

@test "a suite on a GPU compiles ahead in other workers, and measures in one" {
    (($(nproc) > 1)) || skip "one processor"
    faulty 0 "no-profiling; device-type=4; skip=30 on=BuildProgram; mark on=NDRange" \
        clsweep run memset --variant interleaved --size 4K --width 1 --unroll 1..32 --data constant --local 4 --samples 1 -q
    same "$(distinct out.csv status)" ok
    same "$(awk '$2 == "skip" { print $4 }' faults/fired | sort -u | wc -l)" 3
    same "$(awk '$2 == "mark" { print $4 }' faults/fired | sort -u | wc -l)" 1
}

@test "the search for the caches is checked, and is left out of a sweep of given sizes" {
    faulty 1 "no-profiling; drop on=NDRange kernel=clsweep_walk nth=5" \
        clsweep-latency --variant levels --size 64K --samples 1 -q
    same "$(list status)" wrong
    faulty 0 no-profiling clsweep-latency --variant levels --size 64K --samples 1 -q
    contains "$(list params)" found-levels=
    faulty 0 no-profiling clsweep-latency --size 4K --samples 1 -q
    same "$(list variant)" chase
}
