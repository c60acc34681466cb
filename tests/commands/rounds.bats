#!/usr/bin/env bats
# Under --repeat, a processor's points are sampled in rounds.
# shellcheck disable=SC2154 # `start` sets $started

load common
load faults

TWO=(clsweep-fill --size "4K,8K" --pattern-bytes 4)
THREE=(clsweep-fill --size 4K..16K --pattern-bytes 4)
# Without a test of the event clock, which each new worker would repeat.
MARKS="no-profiling; mark on=Fill size=4096; mark on=Fill size=8192"

# How often the run went from one marked point to another, plus one, in its first worker.
stretches() {
    awk '$2 == "mark" { first = first ? first : $4; if ($4 == first) print $1 }' faults/fired | uniq | wc -l
}

@test "each point is visited three times or more, however slow, and gets one row a repeat" {
    faulty 0 "$MARKS" "${TWO[@]}" --repeat 2 -q
    (($(stretches) >= 6))
    same "$(list repeat) $(distinct out.csv status)" "1 1 2 2 ok"
    # In one process, the supervisor has the clock that the layer sets, and both repeats count.
    faulty 0 "$MARKS; skip=250 on=Fill" "${TWO[@]}" --repeat 2 -q --in-process
    (($(stretches) >= 11)) # the second repeat may begin with the point that ended the first
    same "$(list repeat) $(distinct out.csv status)" "1 1 2 2 ok"
}

@test "a single run, a given sampling and a GPU take each point in one stretch" {
    for options in "" "--repeat 2 --samples 8" "--repeat 2 --sample-time 0.01" "--repeat 2 --quick"; do
        # shellcheck disable=SC2086 # the options are several words
        faulty 0 "$MARKS" "${TWO[@]}" -q $options
        same "$(stretches)" 2
    done
    faulty 0 "$MARKS; device-type=4" "${TWO[@]}" -q --repeat 2
    same "$(distinct out.csv device_type) $(stretches)" "gpu 2"
}

@test "a row's figures are of all its rounds, and --raw has those samples" {
    for mode in --no-lock --in-process; do
        rm -f raw.csv
        faulty 0 "skip=2 on=Fill; lasts=100000 on=Fill; mark on=Fill size=8192; lasts=200000 then on=Fill" \
            "${TWO[@]}" --repeat 2 -q --raw raw.csv $mode
        same "$(list min_ns)" "100000 200000 200000 200000"
        same "$(distinct out.csv p95_ns)" 200000
        same "$(rows raw.csv)" "$(mlr --icsv --onidx stats1 -a sum -f samples out.csv)"
    done
}

@test "a failure in an early round is that point's row, in its place, and is not tried again" {
    for fault in crash:crash fail=-5:error hang:timeout; do
        faulty 1 "no-profiling; ${fault%:*} on=Fill size=8192 nth=1" "${THREE[@]}" --repeat 2 --timeout "$PATIENCE"
        same "$(list status)" "ok ${fault#*:} ok ok ok ok"
    done
}

@test "the last round still checks every byte" {
    faulty 1 "no-profiling; drop on=Fill size=8192" "${TWO[@]}" --repeat 2
    same "$(mlr --icsv --onidx sort -n bytes 'then' cut -f status out.csv | paste -sd' ')" "ok ok wrong wrong"
}

@test "a device that always hangs still costs three timeouts" {
    faulty 1 "hang on=Fill" clsweep-fill --size 4K..32K --pattern-bytes 4 --repeat 2 --timeout "$PATIENCE"
    same "$(list status)" "timeout timeout timeout skipped skipped skipped skipped skipped"
    same "$(wc -l <faults/fired)" 3
}

@test "resumed points sit the rounds out" {
    clsweep-fill --size 4K --pattern-bytes 4 --repeat 2 -q -o out.csv
    use_faults "$MARKS"
    "${TWO[@]}" --repeat 2 -q -o out.csv --resume
    same "$(list bytes) $(awk '$2 == "mark" { print $1 }' faults/fired | uniq)" "4096 4096 8192 8192 3"
}

@test "a sweep too long for one batch has each point once a repeat" {
    clsweep-fill --size 1..600+1 --pattern-bytes 128 --repeat 2 -q -o out.csv
    same "$(mlr --icsv --onidx count-distinct -f bytes,repeat 'then' count out.csv) $(rows out.csv)" "1200 1200"
    same "$(column out.csv status | grep -c ok)" 8
}
