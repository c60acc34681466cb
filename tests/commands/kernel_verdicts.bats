#!/usr/bin/env bats
# clsweep-kernel never crowns a wrong point, and never accuses a right one.
# shellcheck disable=SC2016 # Miller reads the dollars

load common
load faults
load kernels

@test "without a reference, the first point must be with the majority" {
    local odd=('out[i] = get_local_size(0) == 32 ? 0 : in[i];' 'global int *in, global int *out' "${INTS[@]}")
    run -1 mutant "${odd[@]}" --local 1,32,2 -o out.csv
    same "$(list status)" "ok wrong ok"
    failures_fail_again
    rm out.csv
    run -1 clsweep-kernel k.cl --global 64 "${INTS[@]}" --samples 1 --local 32,1,2 -o out.csv
    same "$(list status), $(list failure)" "ok error error error,  disputed disputed disputed"
    contains "$output" $'The first answer: 1 of 3 points (local=32)\n    Another answer: 2 of 3 points (local=1; local=2)'
    failures_fail_again
    run -0 clsweep reproduce out.csv --dir repro
    contains "$output" "It came again here"
    lacks "$output" occasional
    mutant "${odd[@]}" --local 32 -o out.csv --resume
    run -4 clsweep best out.csv
    # Another order settles it.
    run -1 mutant "${odd[@]}" --local 1,2,32 -o out.csv --retry-failed --label other
    [[ $(clsweep best out.csv --where label=other --columns local --no-header) == [12] ]]
    run -1 clsweep-kernel k.cl --global 64 "${INTS[@]}" --samples 1 --local 32,1,2 --search --seed 3 -o search.csv
    lacks "$output" "Winner"
    same "$(column search.csv local_size | head -n 1) $(distinct search.csv failure)" "32  disputed"
}

@test "a point that leaves unwritten what another writes cannot win, in any order or role" {
    run -1 sweep invert --problem N=1 "${INTS[@]}" --global 256,128 -o tie.csv
    contains "$(list detail tie.csv)" "found nothing written"
    run -4 clsweep best tie.csv
    run -1 sweep doubled --problem N=1 --global 4096,1024,4096 --arg inout:uchar:4096 -o out.csv
    same "$(list failure)" " unwritten "
    failures_fail_again
    # Not even most of the points can outvote one that writes more.
    run -1 sweep doubled --problem N=1 --global 1024,4096,1024 --arg inout:uchar:4096 -o more.csv
    run -4 clsweep best more.csv
}

@test "a border that every point leaves is noted, and so is an output of NaNs" {
    sweep invert --global 248 --local 8 --global-offset 4 "${INTS[@]}" -o out.csv
    same "$(list status) $(column out.csv notes | grep -c partial)" "ok ok 2"
    run -0 sweep invert --global 256 "${INTS[@]}" --columns notes
    lacks "$output" partial
    run -0 shifted 0 0 nan --global 256 --columns notes
    contains "$output" all-nan
}

@test "a value that equals the poison counts as written" {
    run -0 sweep invert --global 256 --arg in:int:256:0x84848484 --arg out:int:256 --columns notes
    lacks "$output" partial
}

@test "bytes beyond an input that change the output make a point wrong" {
    run -1 shifted 1 0 1 --global 256
    contains "$output" "reads past the end of in:float:256 (argument 1)"
    run -1 shifted -1 0 0 --global 256 # even when multiplied by 0
    contains "$output" "reads before the start of in:float:256"
}

@test "the fourth lane of a 3-vector does not count" {
    sweep triples --problem N=1 --global 4,8 --arg out:int3:8
    sweep triples --global 4 --arg out:int:32:0,1,2,9,1,1,2,9,2,1,2,9,3,1,2,9,4,1,2,9,5,1,2,9,6,1,2,9,7,1,2,9
    run -1 sweep triples --global 4 --arg out:int3:8:0,1,2
    contains "$output" "(element 4): expected 0, found 1"
}

@test "a sum is checked by its total, and an output is nothing to add to" {
    local total=(accumulate --problem N=1 --arg in:int:256:count)
    sweep "${total[@]}" --global 256 --arg sum:int:8:32640
    run -1 sweep "${total[@]}" --global 256,128 --arg sum:int:8 -o out.csv
    contains "$(list detail)" "the total of sum:int:8 differs from the first point"
    contains "$(list detail)" "expected 32640, found 8128"
    run -1 sweep "${total[@]}" --global 256 --arg out:int:2
    contains "$output" "reads out:int:2 before anything is written there"
}

@test "the reference is right, whatever ran first, and a failed one is not replaced" {
    local against=(--problem N=1 "${INTS[@]}" --reference invert --reference-local 4)
    run -1 sweep invert --global 256,128 "${against[@]}" --reference-global 128 -o out.csv
    same "$(list variant), $(list status)" "reference invert invert, ok wrong ok"
    contains "$(list detail)" "differs from the reference (global=128 local=4 kernel=invert)"
    failures_fail_again
    run -1 sweep invert --global 256 "${against[@]}" --reference-global 260 -o broken.csv
    same "$(list status broken.csv)" "wrong error"
    contains "$(column broken.csv detail | tail -n 1)" "in the reference (invert): the guard band after"
}

@test "every sample must do its work, for each kind of output" {
    local kernel=(clsweep-kernel "$ROOT/tests/data/users.cl" --global 256 --local 4 --samples 12 -q)
    for fault in drop shorten; do
        faulty 1 "$fault kernel=invert nth=9" "${kernel[@]}" --kernel invert "${INTS[@]}"
        faulty 1 "$fault kernel=doubled nth=9" "${kernel[@]}" --kernel doubled --arg inout:uchar:256:3
        faulty 1 "$fault kernel=accumulate nth=9" "${kernel[@]}" --kernel accumulate --arg in:int:256 --arg sum:int:2
        faulty 1 "$fault kernel=invert nth=9" "${kernel[@]}" --kernel invert --arg in:int:256 --arg scratch:int:256
        same "$(list status)" wrong
    done
    faulty 1 "drop-group kernel=invert nth=9" "${kernel[@]}" --kernel invert "${INTS[@]}"
    # Outputs of this size are digested on the device.
    faulty 1 "flip=131075 arg=1 kernel=invert every=14" "${kernel[@]}" --kernel invert --global 64K --only \
        --arg in:int:64K --arg out:int:64K --samples 30
    contains "$(list detail)" "in run 13, out:int:64K differs from the first point"
}

@test "--resume drops rows whose expected file, tolerance or bytes have changed" {
    local again=(invert --global 4 --arg in:int:4:@ones --arg out:int:4:@expected -o out.csv --resume)
    printf '\377%.0s' {1..16} >ones
    head -c 16 /dev/zero >expected
    sweep "${again[@]}"
    sweep "${again[@]}"
    sweep "${again[@]}" --tolerance 0.1
    sweep "${again[@]}" --bytes-moved 1K
    sweep "${again[@]}" --bytes-moved 1024
    same "$(list status)" "ok ok ok"
    printf '%16s' '' >expected
    run -1 sweep "${again[@]}"
}

@test "rows of earlier releases are the same points, and run again" {
    local old=(clsweep-kernel "$ROOT/tests/data/release-0.1.0/saxpy.cl" --global 16384 --local 64 --arg float:2
        --arg in:float:16384 --arg inout:float:16384 --samples 2 -q)
    "${old[@]}" -o new.csv
    contains "$(list params new.csv)" source=a3c492c9f69b
    prints_nothing "${old[@]}" -o new.csv --resume --dry-run --no-header
    mlr --csv put '$schema = 2' new.csv >old.csv
    run -0 "${old[@]}" -o old.csv --resume --dry-run --no-header
    contains "$output" saxpy
}
