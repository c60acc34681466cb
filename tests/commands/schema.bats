#!/usr/bin/env bats
# What a release wrote and offered keeps working. Release 0.1.0 wrote tests/data/schema-1.csv and
# the CSV files in tests/data/release-0.1.0. Never edit those.
# shellcheck disable=SC2016,SC2154 # the dollars are Miller's, and `run` sets $stderr

load common
load faults

RELEASED=$ROOT/tests/data/release-0.1.0
OLD_COLUMNS=$(head -n 1 "$RELEASED/results.csv")
NEW_COLUMNS=figure,unit,operations,model,device_part,compute_units,clock_mhz,memory_bytes,cache_bytes,host_threads
ADD=(clsweep-square --variant host-serial --size 4K --samples 1 -q)

cells() {
    mlr --csv --infer-none head -n "$(rows "$2")" 'then' cut -o -f "$OLD_COLUMNS" "$1"
}

# upgraded FILE OLD ADDED: FILE has one header, the cells of OLD, and that many more rows.
upgraded() {
    same "$(grep '^benchmark,' "$1")" "$OLD_COLUMNS,$NEW_COLUMNS"
    same "$(cells "$1" "$2")" "$(cells "$2" "$2")"
    same "$(rows "$1")" $(($(rows "$2") + $3))
}

count_rows() {
    clsweep merge "$1" | rows /dev/stdin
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

@test "new files have the columns of schema 1, then those of schema 2" {
    "${ADD[@]}" >new.csv
    same "$(head -n 1 new.csv) $(distinct new.csv schema)" "$OLD_COLUMNS,$NEW_COLUMNS 2"
}

@test "the reference results are read, and have no failed row" {
    clsweep merge "$ROOT"/results/*.csv >merged.csv
    same "$(distinct merged.csv status)" "ok skipped"
}

@test "released files are upgraded and grow, and keep their mode and their links" {
    mkdir kept
    install -m 640 "$RELEASED"/{results,raw}.csv kept
    ln -s kept/*.csv .
    run -0 --separate-stderr "${ADD[@]}" -o results.csv --raw raw.csv
    is_empty "$stderr"
    upgraded kept/results.csv "$RELEASED/results.csv" 1
    same "$(column results.csv figure | head -1)" "$(column results.csv gb_per_s | head -1)"
    head -n -1 kept/raw.csv | cmp - "$RELEASED/raw.csv"
    same "$(stat -c %a kept/* | xargs) $(readlink results.csv raw.csv | xargs)" "640 640 kept/results.csv kept/raw.csv"
}

@test "a released command runs the same point, and --resume knows its row" {
    cp "$RELEASED/saxpy.cl" .
    local point=benchmark,variant,bytes,global_size,local_size,unroll,vector_width,pattern_bytes,offset_bytes,memory,data,params,bytes_moved
    points() { mlr --icsv --ocsv cut -o -f $point "$1" | sed 's/source=[0-9a-f]*//'; }
    mlr --csv --infer-none filter '$status == "ok"' 'then' \
        head -n "$(exhaustive && echo 99 || echo 1)" -g benchmark "$RELEASED/results.csv" >chosen.csv
    same "$(distinct chosen.csv benchmark)" "barrier fill hold hostptr kernel launch memset square stream transfer"
    mapfile -t commands < <(column chosen.csv command)
    for command in "${commands[@]}"; do
        [[ $command == clsweep-hold* ]] && command+=" --seconds 0.001" || command+=" --samples 1"
        eval "$command -q -o again.csv" </dev/null
    done
    same "$(points again.csv)" "$(points chosen.csv)"

    # As if the release had run on this machine.
    local machine=device_index,device,device_bus,driver
    mlr --csv --infer-none cut -f $machine again.csv | paste -d, <(seq 0 ${#commands[@]}) - >machine.csv
    mlr --csv --infer-none cat -N 0 'then' join -j 0 -f machine.csv --lp here_ --rp '' 'then' \
        put 'for (name in splitax("'$machine'", ",")) { $[name] = $["here_" . name] }' 'then' \
        cut -o -f "$OLD_COLUMNS" chosen.csv | tee before.csv >resumed.csv
    for command in "${commands[@]}"; do
        [[ $command == clsweep-hold* ]] || eval "$command -q --resume -o resumed.csv"
    done
    upgraded resumed.csv before.csv 0
    same "$(rows resumed.csv)" ${#commands[@]}
}

@test "files of both schemas, joined with cat, are read and upgraded" {
    "${ADD[@]}" >new.csv
    cat "$RELEASED/results.csv" new.csv >a.csv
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

@test "an upgrade that is killed leaves the file as it was, and the next one finishes" {
    { head -n 1 "$RELEASED/results.csv" && yes "$(sed -n 2p "$RELEASED/results.csv")" | head -n 50000; } | tee old.csv >out.csv
    start "${ADD[@]}" -o out.csv
    until compgen -G 'out.csv.part-*'; do kill -0 "$started"; done
    kill -KILL "$started"
    ends_with 137
    cmp out.csv old.csv
    "${ADD[@]}" -o out.csv
    same "$(wc -l <out.csv)" 50002
    cut -d, -f 1-48 out.csv | head -n -1 | tail -n +2 | uniq >kept
    contains "$(cat kept)" "$(sed -n 2p old.csv)"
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

@test "a file that a released program is still writing loses none of its rows" {
    cp "$RELEASED/results.csv" out.csv
    # shellcheck disable=SC2094 # descriptor 8 stands for that program
    {
        run -0 "${ADD[@]}" -o out.csv 8>&-
        sed -n 2p "$RELEASED/results.csv" >&8
    } 8>>out.csv
    contains "$output" "another program is writing to it"
    same "$(count_rows out.csv)" $(($(rows "$RELEASED/results.csv") + 2))
    "${ADD[@]}" -o out.csv
    upgraded out.csv "$RELEASED/results.csv" 3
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
