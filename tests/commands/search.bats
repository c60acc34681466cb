#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # the dollars in filters are Miller's; `run` sets $stderr
# --search. The spaces are of local sizes, so that there is one kernel to compile. The fault layer
# gives every launch the same time, so --ops alone sets the figures.

load common
load faults
load rows

STEADY="lasts=1000 kernel=moody; lasts=1000 kernel=sound"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export CLSWEEP_HOST=testhost CLSWEEP_DEVICE=pocl CLSWEEP_LOCK_DIR=$PWD POCL_WORK_GROUP_SPECIALIZATION=0
    use_faults "$STEADY"
}

SEARCH=(clsweep-kernel "$ROOT/tests/data/moody.cl" --kernel moody --reference sound --global 1x1 --round-up
    --arg out:int:1 --build-jobs 1 --search)
WELL=(--arg int:0 --arg int:0 --arg int:999)
# 225 points, with the top at 11x4.
HILL=(--local 1..15+1x1..15+1 --ops
    '1000000 / (1 + 2 * (local_x - 11) * (local_x - 11) + (local_y - 4) * (local_y - 4))')

# tries [FILTER]: the local sizes of the first repeats in out.csv, without the reference.
tries() {
    mlr --icsv --onidx filter '$repeat == 1 && $variant == "moody"' 'then' filter "${1:-true}" \
        'then' put -q 'print sub($params, ".* local=(\S+) .*", "\1")' out.csv
}

@test "it finds the top, confirms it, and prints it ready to paste" {
    run -0 --separate-stderr "${SEARCH[@]}" "${WELL[@]}" "${HILL[@]}" -D K=1 --samples 3 --max-points 40 -o out.csv
    same "$(tries | wc -l) $(tries | sort -u | wc -l)" "40 40"
    contains "$stderr" "after 40 tries:"
    contains "$stderr" "Winner: 1000 GOP/s, 210 times the reference, the median of 10 repeats"$'\n      -D K=1 --global 11x4 --local 11x4 --only\n    Slower: '
    # The leaders take turns.
    same "$(pick repeat '$repeat > 1' <out.csv)" "$(seq 2 10 | sed p | xargs)"
    same "$(clsweep best out.csv --columns local,repeats --no-header)" 11x4,10
    read -ra winner <<<"$(grep -A1 Winner <<<"$stderr" | tail -n 1)"
    same "$(clsweep-kernel "$ROOT/tests/data/moody.cl" --kernel moody --arg out:int:1 "${WELL[@]}" "${winner[@]}" \
        --samples 1 -q --columns local,K,status --no-header)" 11x4,1,ok
}

@test "leaders that tie are indistinguishable, and --repeat gives them more turns" {
    run -0 "${SEARCH[@]}" "${WELL[@]}" --local 1..3+1x1 --ops 'local_x == 2 ? 9000 : 10000' --samples 1 \
        --repeat 12 -o out.csv
    contains "$output" "the median of 12 repeats"
    contains "$output" "Indistinguishable from it: 10.0 GOP/s, 0.0% behind"
    contains "$output" $'Slower: 9.00 GOP/s, 10.0% behind\n      --global 2x1 --local 2x1 --only\n'
}

@test "a point far behind gets three samples, and is still checked" {
    run -1 "${SEARCH[@]}" --arg int:0 --arg int:0 --arg int:12 "${HILL[@]}" --max-points 16 -o out.csv
    prints_nothing tries '$status == "ok" && $samples < 3'
    (($(tries '$samples == 3' | wc -l) >= 5 && $(tries '$samples > 3' | wc -l) >= 1))
    same "$(tries '$status == "wrong"')" "$(tries | grep '^1[2-5]x')"
}

@test "failed points teach it, and never stop it" {
    # Three quarters of the space are wrong.
    run -1 "${SEARCH[@]}" --arg int:0 --arg int:0 --arg int:5 --local 1..16+1x1..16+1 --samples 1 \
        --max-points 30 -o out.csv
    same "$(tries | wc -l)" 30
    (($(tries | head -n 10 | grep -cv '^[1-4]x') >= 5))
    (($(tries | tail -n 15 | grep -cv '^[1-4]x') <= 6))
    contains "$output" Winner
}

@test "it finishes a space with a crashing, a hanging and a wrong configuration" {
    use_faults "hang on=NDRange kernel=moody size=3"
    ASAN_OPTIONS+=:handle_segv=0 run -1 "${SEARCH[@]}" --arg int:2 --arg int:0 --arg int:5 --local 1..5+1x1 \
        --ops '1 << 4 * local_x' --samples 1 --build-jobs 2 --timeout "$PATIENCE" -o out.csv
    same "$(for kind in ok crash timeout wrong; do tries "\$status == \"$kind\"" | sort; done | xargs)" \
        "1x1 4x1 2x1 3x1 5x1"
    contains "$output" $'repeats\n      --global 4x1 --local 4x1 --only\n'
}

@test "a leader that fails when it is measured again does not win" {
    "${SEARCH[@]}" "${WELL[@]}" --local 2..4+1x1 --ops '1 << 4 * local_x' --samples 1 -q -o out.csv
    mlr -I --csv filter '$repeat == 1' out.csv
    use_faults "$STEADY; crash on=NDRange kernel=moody size=4"
    run -1 "${SEARCH[@]}" "${WELL[@]}" --local 2..4+1x1 --ops '1 << 4 * local_x' --samples 1 -o out.csv --resume
    has_fired crash
    contains "$output" $'10 repeats\n      --global 3x1 --local 3x1 --only\n'
}

@test "--resume learns from the file's rows and counts them" {
    local search=("${SEARCH[@]}" "${WELL[@]}" "${HILL[@]}" --samples 3 -o out.csv --resume)
    # Another seed's random start, which the search must go on from.
    "${search[@]}" --max-points 25 --seed 5 -q
    run -0 "${search[@]}" --max-points 34
    same "$(tries | wc -l) $(tries | sort -u | wc -l)" "34 34"
    contains "$output" "after 34 tries:"
    contains "$output" $'repeats\n      --global 11x4 --local 11x4 --only\n'
    cp out.csv before.csv
    run -0 "${search[@]}" --max-points 34
    contains "$output" $'repeats\n      --global 11x4 --local 11x4 --only\n'
    cmp before.csv out.csv
}

@test "the seed sets the first tries, and --max-time ends them" {
    order() {
        rm -f out.csv
        "${SEARCH[@]}" "${WELL[@]}" "${HILL[@]}" --samples 1 -q -o out.csv "$@" >/dev/null && tries
    }
    same "$(order --max-points 4 --seed 3)" "$(order --max-points 4 --seed 3)"
    [[ $(order --max-points 4 --seed 3) != "$(order --max-points 4 --seed 4)" ]]
    same "$(order --max-time 0.000001 | wc -l)" 1
}

@test "each problem has its own search, in any benchmark" {
    run -0 "${SEARCH[@]}" "${WELL[@]}" --problem TOP=1,3 --local 1..9+1x1 --require 'local_x <= TOP + 1' \
        --ops 'local_x == TOP ? 1000000 : 1' --samples 1 --max-points 4 -o out.csv
    contains "$(xargs <<<"$output")" "TOP=1, after 2 tries: Winner"
    contains "$(xargs <<<"$output")" "TOP=3, after 4 tries: Winner"
    same "$(grep -A1 Winner <<<"$output" | grep -o 'local .*' | xargs)" "local 1x1 --only local 3x1 --only"

    local fill=(clsweep-fill --size "4K,8K" --search --max-points 3 --samples 1 -o fill.csv --resume)
    "${fill[@]}" -q
    run -0 "${fill[@]}"
    same "$(pick bytes '$repeat == 1' <fill.csv)" "4096 4096 4096 8192 8192 8192"
    contains "$(grep -A1 Winner <<<"$output" | tail -n 1)" "clsweep-fill --size 8K"
}

@test "a billion combinations may be sparse, and none at all is said clearly" {
    local billion=("${SEARCH[@]}" "${WELL[@]}" --local 1x1 -D A=1..1000+1 -D B=1..1000+1 -D C=1..1000+1)
    "${billion[@]}" --require '(A + 1000 * B) % 100 == 7 && C % 100 == 3' --max-points 1 --samples 1 -q -o out.csv
    same "$(column out.csv params | grep -c ' A=[0-9]*7 .* C=[0-9]*3 ') $(distinct out.csv status)" "1 ok"
    run -4 "${SEARCH[@]}" "${WELL[@]}" "${HILL[@]}" --require 'local_x > 99'
    contains "$output" "none of the 225 combinations meets the restrictions"
    run -4 "${SAXPY[@]}" --local 64 --require 'local_x > 99'
    contains "$output" "no combination meets the restrictions"
    run -2 "${billion[@]}" --dry-run
    contains "$output" "to list them"
    if exhaustive; then
        run -4 "${billion[@]}" --require 'A + B + C < 3'
        contains "$output" "drawn at random from 1000000000, meets the restrictions"
    fi
}

@test "progress shows the best so far" {
    script -qec "$(printf '%q ' "${SEARCH[@]}" "${WELL[@]}" "${HILL[@]}" --samples 1 --max-points 3 -o out.csv)" \
        screen </dev/null >/dev/null
    grep -Eq '\] .*best [0-9.e+]+ GOP/s, kernel: ' screen
}

@test "its options need --search" {
    run -2 clsweep-fill --max-points 5
    contains "$output" "need --search"
    run -2 clsweep-fill --search --max-points 0
    run -2 clsweep-hold --search
    contains "$output" "nothing to tune"
}
