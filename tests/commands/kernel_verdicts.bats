#!/usr/bin/env bats
# clsweep-kernel never crowns a wrong point, and never accuses a right one.
# shellcheck disable=SC2016 # Miller reads the dollars

load common
load faults

INTS=(--arg in:int:256 --arg out:int:256)

# sweep KERNEL OPTION...
sweep() {
    clsweep-kernel "$ROOT/tests/data/users.cl" --local 4 --samples 2 -q --kernel "$@"
}

# shifted FROM TO FACTOR OPTION...
shifted() {
    sweep shifted --arg in:float:256 --arg out:float:256 --arg "int:$1" --arg "int:$2" --arg "float:$3" "${@:4}"
}

winner() {
    clsweep best "$1" --columns "$2" --no-header 2>/dev/null
}

# Runs the command of each failed row of out.csv alone.
failures_fail_again() {
    mlr --icsv --onidx filter '$status != "ok"' 'then' cut -f command out.csv >commands
    [[ -s commands ]]
    while read -r command; do
        run -1 --separate-stderr bash -c "$command --samples 1 -q --columns status --no-header"
        same "$output" wrong
    done <commands
}

@test "a point that leaves unwritten what another writes cannot win, in either order" {
    echo 'kernel void k(global const int *a, global int *b) {
        for (int j = 0; j < PER; j++) b[get_global_id(0) * PER + j] = ~a[get_global_id(0) * PER + j]; }' >k.cl
    local per=(clsweep-kernel k.cl --global 32 --local 4 "${INTS[@]}" --samples 2 -q)
    run -1 "${per[@]}" -D PER=8,1 -o forward.csv
    same "$(list status forward.csv) $(winner forward.csv PER)" "ok wrong 8"
    run -1 "${per[@]}" -D PER=1,8 -o out.csv
    same "$(list status) $(winner out.csv PER)" "ok ok wrong 8"
    contains "$(list detail)" "(element 32): expected"
    contains "$(list detail)" "found nothing written"
    failures_fail_again

    "${per[@]}" -D PER=1 -o resumed.csv
    run -1 "${per[@]}" -D PER=1,8 -o resumed.csv --resume
    same "$(list status resumed.csv) $(winner resumed.csv PER)" "ok ok wrong 8"
}

@test "so it is for an inout buffer, where a value may also stay as it was by chance" {
    run -1 sweep doubled --problem N=1 --global 1024,2048,4096 --arg inout:uchar:4096 -o out.csv
    same "$(list status) $(winner out.csv global)" "ok ok wrong ok wrong 4096"
    failures_fail_again
}

@test "when each point leaves out what another writes, none wins" {
    run -1 sweep invert --problem N=1 --global 8,16 --global-offset '{N}' "${INTS[@]}" -o nested.csv
    same "$(winner nested.csv global)" 16
    run -1 sweep invert --problem N=1 --global 16 --local 8 --global-offset '{local_x}' "${INTS[@]}" -o out.csv
    same "$(list status)" "ok wrong wrong"
    run -4 clsweep best out.csv
    failures_fail_again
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

@test "a sum is checked by its total, and a kernel may add to what an output held" {
    local total=(accumulate --problem N=1 --arg in:int:256:count)
    sweep "${total[@]}" --global 256 --arg sum:int:8:32640
    run -1 sweep "${total[@]}" --global 256,128 --arg sum:int:8 -o out.csv
    contains "$(list detail)" "the total of sum:int:8 differs from the first point"
    contains "$(list detail)" "expected 32640, found 8128"
    sweep "${total[@]}" --global 256 --arg out:int:2 --samples 5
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
    faulty 1 "drop-group kernel=invert nth=9" "${kernel[@]}" --kernel invert "${INTS[@]}" --verify all
    # Even a change that is within the tolerance must be seen to happen.
    faulty 1 "drop kernel=saxpy nth=9" "${SAXPY[@]}" --local 64 --samples 12 --tolerance 10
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

@test "rows of schema 1 resume under the options that made them, and under no others" {
    local old=(clsweep-kernel "$ROOT/tests/data/release-0.1.0/saxpy.cl" --global 16384 --local 64 --arg float:2
        --arg in:float:16384 --arg inout:float:16384 --samples 2 -q)
    # That release's `source` was the same with a tolerance as without.
    "${old[@]}" | mlr --csv put '$schema = 1; $command .= " --tolerance 0.5"' >old.csv
    contains "$(list params old.csv)" source=a3c492c9f69b
    run -0 "${old[@]}" -o old.csv --resume --dry-run --no-header --tolerance 0.5
    is_empty "$output"
    for other in 0 0.25; do
        run -0 "${old[@]}" -o old.csv --resume --dry-run --no-header --tolerance $other
        contains "$output" saxpy
    done
}
