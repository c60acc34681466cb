#!/usr/bin/env bats
# What a release wrote and offered keeps working. Release 0.1.0 wrote tests/data/schema-1.csv, and
# each release the CSV files in its folder there. Never edit those.
# shellcheck disable=SC2016,SC2154 # the dollars are Miller's, and `run` sets $stderr

load common
load faults

RELEASES=("$ROOT"/tests/data/release-*)
RELEASED=${RELEASES[0]}
HEADER=$(head -n 1 "$ROOT/tests/data/release-0.2.0/results.csv"),failure,measured_mhz,power_w,temperature_c,link
ADD=(clsweep-square --variant host-serial --size 4K --samples 1 -q)

cells() {
    mlr --csv --infer-none head -n "$(rows "$2")" 'then' cut -o -f "$(head -n 1 "$2")" "$1"
}

# upgraded FILE OLD ADDED: FILE has one header, the cells of OLD, and that many more rows.
upgraded() {
    same "$(grep '^benchmark,' "$1")" "$HEADER"
    same "$(cells "$1" "$2")" "$(cells "$2" "$2")"
    same "$(rows "$1")" $(($(rows "$2") + $3))
}

@test "a schema 1 file is read whole, and its rows get a figure" {
    old=$ROOT/tests/data/schema-1.csv
    clsweep merge "$old" >merged.csv
    upgraded merged.csv "$old" 0
    same "$(distinct merged.csv status)" "crash error ok skipped timeout wrong"
    same "$(mlr --icsv --onidx filter '$status == "ok"' 'then' \
        put '$right = $figure == ($unit == "ns" ? $median_ns : $gb_per_s)' 'then' \
        count-distinct -f unit,right 'then' cut -f unit,right merged.csv | xargs)" "GB/s true ns true"
}

@test "every released column keeps its place, in result files and in the CSVs of best and compare" {
    "${ADD[@]}" >new.csv
    same "$(head -n 1 new.csv) $(distinct new.csv schema)" "$HEADER 3"
    for release in "${RELEASES[@]}"; do
        contains "^$(clsweep best new.csv)" "^$(cat "$release/best-header.csv")"
        contains "^$(clsweep compare new.csv "$release/results.csv" --by file)" "^$(cat "$release/compare-header.csv")"
    done
}

@test "the reference results are read, and have no failed row" {
    clsweep merge "$ROOT"/results/*.csv >merged.csv
    same "$(distinct merged.csv status)" "ok skipped"
}

@test "released files are upgraded and grow, and keep their mode and their links" {
    mkdir kept
    ln -s kept/{results,raw}.csv .
    for release in "${RELEASES[@]}"; do
        install -m 640 "$release"/{results,raw}.csv kept
        run -0 --separate-stderr "${ADD[@]}" -o results.csv --raw raw.csv
        is_empty "$stderr"
        upgraded kept/results.csv "$release/results.csv" 1
        same "$(column results.csv figure | head -1)" "$(column results.csv gb_per_s | head -1)"
        head -n -1 kept/raw.csv | cmp - "$release/raw.csv"
        same "$(stat -c %a kept/* | xargs) $(readlink results.csv raw.csv | xargs)" "640 640 kept/results.csv kept/raw.csv"
        before=$(stat -c %i kept/results.csv)
        "${ADD[@]}" -o results.csv
        same "$(stat -c %i kept/results.csv)" "$before"
    done
}

@test "a file with other line ends or a byte-order mark grows and resumes" {
    "${ADD[@]}" -o clean.csv --raw clean-raw.csv
    for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' ':a;N;$!ba;s/\n/\r/g'; do
        sed "$edit" clean.csv >out.csv
        sed "$edit" clean-raw.csv >raw.csv
        "${ADD[@]}" -o out.csv --raw raw.csv --resume --repeat 2
        head -n 2 out.csv | cmp - clean.csv
        head -n 2 raw.csv | cmp - clean-raw.csv
        same "$(list repeat), $(list repeat raw.csv)" "1 2, 1 2"
    done
}

# runs_again RELEASE BENCHMARKS
runs_again() {
    cp "$1/saxpy.cl" .
    local point=benchmark,variant,bytes,global_size,local_size,unroll,vector_width,pattern_bytes,offset_bytes,memory,data,params,bytes_moved
    points() { mlr --icsv --ocsv cut -o -f $point "$1" | sed 's/source=[0-9a-f]*//'; }
    mlr --csv --infer-none filter '$status == "ok"' 'then' \
        head -n "$(exhaustive && echo 99 || echo 1)" -g benchmark "$1/results.csv" >chosen.csv
    same "$(distinct chosen.csv benchmark)" "$2"
    mapfile -t commands < <(column chosen.csv command)
    for command in "${commands[@]}"; do
        [[ $command == clsweep-hold* ]] && command+=" --seconds 0.001" || command+=" --samples 1"
        eval "$command -q -o again.csv" </dev/null >/dev/null
    done
    same "$(points again.csv)" "$(points chosen.csv)"

    # As if the release had run on this machine.
    local machine=device_index,device,device_bus,driver,label
    mlr --csv --infer-none cut -f $machine again.csv | paste -d, <(seq 0 ${#commands[@]}) - >machine.csv
    mlr --csv --infer-none cat -N 0 'then' join -j 0 -f machine.csv --lp here_ --rp '' 'then' \
        put 'for (name in splitax("'$machine'", ",")) { $[name] = $["here_" . name] }' 'then' \
        cut -o -f "$(head -n 1 chosen.csv)" chosen.csv | tee before.csv >resumed.csv
    for command in "${commands[@]}"; do
        [[ $command == clsweep-hold* ]] || eval "$command --samples 1 -q --resume -o resumed.csv" >/dev/null
    done
    # Only a user's kernel runs again, since the release judged its answer less strictly.
    upgraded resumed.csv before.csv "$(grep -c '^kernel,' before.csv)"
    same "$(column resumed.csv benchmark | tail -n 1)" kernel
}

@test "a command of 0.1.0 runs the same point, and --resume knows its row" {
    runs_again "${RELEASES[0]}" "barrier fill hold hostptr kernel launch memset square stream transfer"
}

@test "a command of 0.2.0 runs the same point, and --resume knows its row" {
    runs_again "${RELEASES[1]}" "atomic compute fill kernel latency launch memset"
}

@test "files of several schemas, joined with cat, are read and upgraded" {
    "${ADD[@]}" >new.csv
    cat "$RELEASED/results.csv" <(head -n 2 "${RELEASES[1]}/results.csv") >a.csv
    cat new.csv "$RELEASED/results.csv" >b.csv
    cat new.csv <(tail -n +2 "$RELEASED/results.csv") >c.csv
    for file in a.csv b.csv c.csv; do
        clsweep merge $file >before.csv
        same "$(rows before.csv)" $(($(rows "$RELEASED/results.csv") + 1))
        "${ADD[@]}" -o $file
        [[ $file != c.csv ]] || clsweep merge c.csv -o c.csv
        upgraded $file before.csv 1
    done
}

@test "an upgrade that runs out of disk leaves the file as it was" {
    cp "$RELEASED/results.csv" out.csv
    on_small_disk() { ulimit -f 8 && "${ADD[@]}" -o out.csv; }
    run -3 on_small_disk
    contains "$output" "cannot add the new columns to out.csv: File too large"
    cat out.csv* | cmp - "$RELEASED/results.csv"
}

@test "an upgrade that is killed at its last step leaves the file as it was, and the next one finishes" {
    cc -shared -fPIC -xc -o killer.so - <<<'int raise(int); int rename(const char *a, const char *b) { return raise(9); }'
    cp "$RELEASED/results.csv" out.csv
    LD_PRELOAD=$PWD/killer.so ASAN_OPTIONS=verify_asan_link_order=0 run -137 "${ADD[@]}" -o out.csv
    upgraded out.csv.part-* "$RELEASED/results.csv" 0
    cmp out.csv "$RELEASED/results.csv"
    "${ADD[@]}" -o out.csv
    upgraded out.csv "$RELEASED/results.csv" 1
}

@test "writers that start together upgrade a file once" {
    cp "$RELEASED/results.csv" out.csv
    local writers=()
    for _ in 1 2 3 4; do
        "${ADD[@]}" --no-lock -o out.csv >/dev/null &
        writers+=($!)
    done
    for writer in "${writers[@]}"; do
        ends_with 0 "$writer"
    done
    upgraded out.csv "$RELEASED/results.csv" 4
}

@test "a file that both releases wrote at once, with a short row below a longer header, is upgraded" {
    cp "${RELEASES[1]}/with-0.1.0.csv" out.csv
    "${ADD[@]}" -o out.csv
    same "$(list schema), $(list bytes)" "1 1 2 1 3, 4096 4096 8192 16384 4096"
}

@test "a released file with a torn row still grows, and is upgraded once that row is gone" {
    head -n 2 "$RELEASED/results.csv" | tee old.csv >out.csv
    printf 'fill,fill,0' >>out.csv
    run -0 "${ADD[@]}" -o out.csv
    contains "$output" "line 3: the row is torn"
    sed -i 3d out.csv
    "${ADD[@]}" -o out.csv
    upgraded out.csv old.csv 2
}

@test "a row with a very long command is written, read and resumed" {
    long=(clsweep-kernel "$ROOT/examples/saxpy.cl" --global 4 --local 1 --arg float:2 --arg in:float:4
        --arg "inout:float:4" --samples 1 -q -o out.csv -D "UNUSED=$(head -c 70000 /dev/zero | tr '\0' x)")
    "${long[@]}" >/dev/null
    "${long[@]}" --resume
    same "$(rows out.csv) $(clsweep best out.csv --columns UNUSED --no-header | wc -c)" "1 70001"
}
