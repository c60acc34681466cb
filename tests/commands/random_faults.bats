#!/usr/bin/env bats
# Commands are dropped, cut short and repeated at random, in every benchmark. A row is never ok
# once one of its timed commands has done too little.
# shellcheck disable=SC2154 # `run` sets $status

load common
load faults

# under_chance "[RULES;] CONDITIONS" COMMAND...: the conditions pick the timed commands of the one
# point. Any write or read of the harness may be lost as well, which must not hide anything.
under_chance() {
    local before=${1%"${1##*;}"} timed=${1##*;} seeds=1 seed caught=0 rules
    if exhaustive; then seeds=20; fi
    for ((seed = 1; seed <= seeds || caught == 0; seed++)); do
        rules="drop $timed one-in=24 seed=$seed; shorten $timed one-in=24 seed=1$seed"
        rules+="; repeat $timed one-in=6 seed=2$seed; drop on=WriteBuffer,ReadBuffer one-in=200 seed=3$seed"
        use_faults "$rules; $before no-profiling"
        rm -f out.csv
        run "${@:2}" --samples 12 -q -o out.csv </dev/null
        echo "under '$rules': ${*:2}"
        if grep -q '^[12] ' faults/fired; then
            same "$status $(list status)" "1 wrong"
            caught=$((caught + 1))
        elif ! grep -q '^[34] ' faults/fired; then
            same "$status $(list status)" "0 ok"
        fi
        ((seed < 100))
    done
}

@test "fill and transfer" {
    under_chance on=FillBuffer "${FILL[@]}"
    under_chance on=CopyBuffer "${TRANSFER[@]}" --variant copy --memory device
    for variant in write staged-write read staged-read duplex; do
        under_chance "on=WriteBuffer,ReadBuffer size=$BYTES" "${TRANSFER[@]}" --variant $variant --memory pageable
    done
    under_chance "private-copy; on=MapBuffer size=$BYTES" "${TRANSFER[@]}" --variant map-read --memory device
    under_chance "private-copy; on=Unmap size=$BYTES from=2" "${TRANSFER[@]}" --variant map-write --memory device
}

@test "memset, stream and square" {
    under_chance on=NDRange "${MEMSET[@]}" --variant interleaved
    for variant in read copy triad; do
        under_chance on=NDRange "${STREAM[@]}" --variant $variant
    done
    under_chance on=NDRange "${SQUARE[@]}" --variant device
    under_chance "on=WriteBuffer,ReadBuffer size=$BYTES" "${SQUARE[@]}" --variant round-trip
}

@test "hostptr, barrier, launch and a user's kernel" {
    under_chance on=NDRange "${HOSTPTR[@]}" --variant round-trip --memory copy-host-ptr
    under_chance on=NDRange "${BARRIER[@]}" --variant some-groups-return
    under_chance on=NDRange "${LAUNCH[@]}" --variant round-trip
    under_chance on=NDRange "${SAXPY[@]}" --local 64
}

@test "compute, latency, cache, localmem, atomic and image" {
    under_chance on=NDRange clsweep-compute --quick --steps 9 --global 32 --variant fp32
    under_chance "on=NDRange kernel=clsweep_latency" clsweep-latency --size 6K
    under_chance on=NDRange clsweep-cache --quick --size 48K --global 16
    under_chance on=NDRange clsweep-localmem --quick --global 32
    under_chance on=NDRange clsweep-atomic --quick --global 64
    under_chance on=NDRange clsweep-image --quick --size 64K
}
