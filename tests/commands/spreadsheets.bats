#!/usr/bin/env bats
# Files that went through a spreadsheet. The calc-*.csv files are what scripts/calc-round-trip.sh
# kept of tests/data/original.csv.
# shellcheck disable=SC2016 # the dollars are Miller's

load common

DATA=$BATS_TEST_DIRNAME/../data

answers() {
    clsweep best - <"$1"
    clsweep compare - <"$1"
    clsweep compare - --points <"$1"
}

same_answers() {
    answers "$DATA/original.csv" >expected
    answers "$1" >found
    diff expected found
}

@test "the original gives the answers that Miller works out" {
    same "$(clsweep best "$DATA/original.csv" --where label=old --by benchmark --columns median_ns --no-header | head -1)" \
        "$(mlr --icsv --onidx filter '$label == "old" && $benchmark == "memset" && $status == "ok"' \
            'then' stats1 -a p50 -f median_ns -g local_size 'then' stats1 -a min -f median_ns_p50 "$DATA/original.csv")"
}

@test "what LibreOffice Calc saved gives the same answers" {
    for name in english german german-semicolon; do
        same_answers "$DATA/calc-$name.csv"
    done
}

@test "sorted rows and reordered, respelled and added columns give the same answers" {
    mlr --csv --ofs tab sort -nr median_ns 'then' sort-within-records 'then' cat -n \
        'then' rename benchmark,BENCHMARK,median_ns,'Median ns' "$DATA/original.csv" >edited.csv
    same_answers edited.csv
}

@test "respelled dates give the same comparison" {
    mlr --csv put '$started = strftime(strptime($started, "%Y-%m-%dT%H:%M:%SZ"), "%d.%m.%Y %H:%M")' \
        "$DATA/original.csv" >edited.csv
    same "$(clsweep compare edited.csv --points)" "$(clsweep compare "$DATA/original.csv" --points)"
}

@test "halves in different dialects, joined with cat, give the same answers" {
    { head -8 "$DATA/original.csv" && sed 2,8d "$DATA/calc-german-semicolon.csv"; } >joined.csv
    same_answers joined.csv
}

@test "every command names the file, line and cause of a torn row" {
    { head -3 "$DATA/original.csv" && echo "memset,blocked,0,4096"; } >torn.csv
    for name in best compare merge plot report; do
        run -2 clsweep "$name" torn.csv
        contains "$output" "torn.csv:4: the row is torn"
    done
}

@test "a column that the answer depends on must be there" {
    mlr --csv cut -x -f local_size "$DATA/original.csv" >a.csv
    run -2 clsweep best a.csv
    contains "$output" "a.csv:1: the header lacks a needed column: local_size"
    mlr --csv cut -x -f cpu "$DATA/original.csv" >b.csv
    run -0 clsweep best b.csv
    for name in best compare merge; do
        run -2 clsweep "$name" b.csv --columns cpu
        contains "$output" "needed column: cpu"
    done
}

@test "input past a limit is refused without being read to its end" {
    truncate -s 5G huge.csv
    run -2 clsweep best huge.csv
    contains "$output" "larger than the limit of 4 GiB"
    run -2 bash -c 'yes | tr -d "\n" | clsweep best -'
    contains "$output" "longer than the limit of 16 MiB"
    run -2 bash -c 'yes | clsweep best -'
    contains "$output" "standard input:1: this is not a clsweep result file"
}
