#!/usr/bin/env bats
# Every failure that is seen becomes a row, and no point is blamed for what befell another.
# shellcheck disable=SC2154 # `run` sets $stderr

load common
load faults

THREE_FILLS=(clsweep-fill --size "20K,24K,28K" --pattern-bytes 4 --samples 2)

@test "a failure in the drift check is a row" {
    # The first point is steady, and its buffer is made a second time only for the drift check.
    local again="lasts=200000 on=FillBuffer; skip=1 on=FillBuffer; mark on=CreateBuffer size=28672 nth=2"
    faulty 1 "$again; drop then on=FillBuffer" "${THREE_FILLS[@]}"
    same "$(list status) $(list bytes)" "ok ok ok wrong 20480 24576 28672 20480"
    contains "$(list detail)" "when run again at the end of the sweep, the output is wrong"
    faulty 1 "$again; crash then on=FillBuffer" "${THREE_FILLS[@]}"
    same "$(list status)" "ok ok ok crash"
}

@test "a crash while --resume recovers a reference is a row" {
    "${SAXPY[@]}" --local 64 --samples 1 -q -o out.csv
    use_faults "no-profiling; crash kernel=saxpy on=Enqueue nth=1"
    run -1 "${SAXPY[@]}" --local 64,32 --samples 1 -q -o out.csv --resume
    all_fired
    same "$(list status) $(list local_size)" "ok crash ok 64 64 32"
}

@test "after a bad command, a driver that does nothing for the rest of the process costs one row" {
    faulty 1 "no-profiling; drop on=FillBuffer size=24576; drop then here on=FillBuffer" "${THREE_FILLS[@]}"
    same "$(list status)" "ok wrong ok"
}

@test "a scheduler's SIGTERM is no crash, although it reaches the worker first" {
    use_faults "no-profiling; delay=100 on=FillBuffer size=24576"
    start "${THREE_FILLS[@]}" --samples 1000 -o out.csv
    eventually has_fired delay
    local worker fired
    worker=$(process_of delay) fired=$(wc -l <faults/fired)
    kill -TERM "$worker"
    went_on() { (($(wc -l <faults/fired) > fired + 1)) || has_ended "$worker"; }
    eventually went_on
    kill -TERM "$started"
    ends_with 143
    same "$(list status)" ok
    has_ended "$worker"
}

@test "--resume runs the points that were skipped when the device was given up" {
    local fills=(clsweep-fill --size "4K..20K+4K" --pattern-bytes 4 --samples 1 -q)
    "${fills[@]}" -o all.csv
    # shellcheck disable=SC2016
    mlr --csv put '$status = NR <= 3 ? "timeout" : "skipped";
        $detail = NR <= 3 ? "hung" : "the device was given up after three timeouts in a row"' all.csv >out.csv
    use_faults "mark on=FillBuffer"
    run -1 "${fills[@]}" -o out.csv --resume
    all_fired
    same "$(list status)" "timeout timeout timeout skipped skipped ok ok"
    run -1 "${fills[@]}" -o out.csv --resume
    same "$(rows out.csv)" 7
}

@test "--resume goes by a point's last row, also when that failed" {
    "${FILL[@]}" --samples 1 -q -o out.csv
    use_faults "drop on=FillBuffer"
    run -1 "${FILL[@]}" --samples 1 -q -o out.csv
    all_fired
    use_faults ""
    run -1 "${FILL[@]}" --samples 1 -q -o out.csv --resume
    "${FILL[@]}" --samples 1 -q -o out.csv --retry-failed
    "${FILL[@]}" --samples 1 -q -o out.csv --resume
    same "$(list status)" "ok wrong ok"
}

@test "a resumed run's closing answer includes the rows that were there" {
    "${FILL[@]}" --samples 1 -q -o out.csv
    run -0 --separate-stderr "${FILL[@]}" --samples 1 -o out.csv --resume
    contains "$stderr" "GB/s at 64 KiB with a 4-byte pattern"
}
