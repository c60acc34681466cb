#!/usr/bin/env bats
# The quick suite on imitated GPUs, under a watchdog that is stricter than any real one.
# shellcheck disable=SC2016,SC2154 # the dollars are Miller's, and `run` sets $status

load common
load faults

# PoCL would compile again for each work-group size.
export POCL_WORK_GROUP_SPECIALIZATION=0

LINES=(fp32 int32 memory-read memory-write memory-copy cache local-memory image atomic latency to-device
    from-device launch)

# holds PROFILE [LINE...]: with those lines of the summary beyond the ones that every device has.
holds() {
    local less_memory="; memory=$((96 << 20))"
    ! exhaustive || less_memory=
    use_faults "profile=$1; watchdog=400$less_memory"
    run --separate-stderr clsweep run --quick -d gpu -o out.csv </dev/null
    all_fired
    prints_nothing cat faults/resets
    prints_nothing mlr --icsv --ojsonl filter '$status != "ok" && $failure != "unsupported"' out.csv
    same "exit status $status" "exit status 0"
    clsweep summary out.csv --format csv | mlr --icsv --onidx filter '$figure > 0 && $figure != ""' 'then' cut -f line >lines
    for line in "${LINES[@]}" "${@:2}"; do
        contains " $(xargs <lines) " " $line "
    done
}

@test "Mali under Panfrost" {
    holds mali
    same "$(distinct out.csv local_size | tr ' ' '\n' | sort -n | tail -1)" 128
}

@test "Adreno" {
    exhaustive || skip "slow"
    holds adreno
}

@test "Intel integrated under i915" {
    exhaustive || skip "slow"
    holds intel fp64
}

@test "RDNA3" {
    exhaustive || skip "slow"
    holds rdna3 fp64
}

@test "clvk" {
    exhaustive || skip "slow"
    holds clvk
}

@test "Apple's OpenCL 1.2" {
    exhaustive || skip "slow"
    holds apple
    same "$(distinct out.csv clock | xargs)" host
}

@test "a laptop's card under Windows' watchdog" {
    exhaustive || skip "slow"
    holds windows fp64
}
