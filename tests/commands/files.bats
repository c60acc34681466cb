#!/usr/bin/env bats
# Result files stay whole and complete, whatever happens to the run.
# shellcheck disable=SC2154 # `run` sets $stderr

load common
load faults

THREE=(clsweep-fill --size 4K..16K --pattern-bytes 4 --samples 2)
# Points that are skipped, so that rows come as fast as they can be written.
many() {
    clsweep-fill --size "1..$1+1" --pattern-bytes 3 --no-lock -q "${@:2}"
}

@test "parallel writers leave one header and whole rows" {
    local writers=()
    for label in a b c d; do
        many 2000 --label $label -o out.csv >/dev/null &
        writers+=($!)
    done
    for writer in "${writers[@]}"; do
        ends_with 4 "$writer"
    done
    same "$(rows out.csv) $(grep -c '^benchmark,' out.csv)" "8000 1"
    same "$(distinct out.csv label)" "a b c d"
}

@test "a full disk leaves no torn row and exits 3" {
    on_small_disk() { ulimit -f 8 && many 100 -o out.csv >/dev/null; }
    run -3 on_small_disk
    contains "$output" "cannot write out.csv: File too large"
    (($(rows out.csv) > 0))
    same "$(tail -c 1 out.csv | wc -l) $(column out.csv command | tail -c 18)" "1 --pattern-bytes 3"
    run -4 many 100 -o out.csv --resume
    same "$(rows out.csv)" 100
    run -3 many 1 -o /dev/full
    contains "$output" "No space left on device"
}

@test "a file with another header is refused and untouched" {
    printf 'a,b\n1,2' | tee foreign.csv >copy.csv
    for option in -o --raw; do
        run -3 "${THREE[@]}" $option foreign.csv
        contains "$output" "has another header"
        cmp foreign.csv copy.csv
    done
}

@test "Ctrl-C and kills keep finished rows and leave no process, and --resume completes them" {
    for signal in INT TERM HUP KILL; do
        rm -f out.csv
        use_faults "hang on=Fill size=16384 nth=1"
        start env --default-signal "${THREE[@]}" -o out.csv
        eventually has_fired hang
        same "$(list status)" "ok ok" # already, while the run goes on
        kill -$signal "$started"
        ends_with $((128 + $(kill -l $signal)))
        eventually has_ended "$(process_of hang)"
        same "$(list status)" "ok ok"
        "${THREE[@]}" -o out.csv --resume -q
        same "$(list bytes) $(list status)" "4096 8192 16384 ok ok ok"
    done
}

@test "a closed pipe or a full standard output still finishes FILE" {
    many 3000 -o out.csv 2>stderr | head -1 >/dev/null
    same "${PIPESTATUS[0]} $(rows out.csv) $(cat stderr)" "4 3000 "
    into_full() { "${THREE[@]}" -o second.csv >/dev/full; }
    run -3 into_full
    contains "$output" "cannot write standard output"
    same "$(list status second.csv)" "ok ok ok"
}

@test "a closed pipe ends a sweep that has no FILE" {
    many 50000000 | head -1 >/dev/null
    same "${PIPESTATUS[0]}" 3
}

@test "with standard error closed, no message lands among the results" {
    use_faults "print=chatter on=CreateContext"
    "${THREE[@]}" -o out.csv >stdout.csv 2>&- <&-
    all_fired
    same "$(rows out.csv)" 3
    cmp out.csv stdout.csv
}

@test "--resume keeps a failure, and --retry-failed runs only that point" {
    faulty 1 "crash on=Fill size=8192 nth=1" "${THREE[@]}"
    run -1 "${THREE[@]}" -o out.csv --resume
    same "$(list status)" "ok crash ok"
    run -0 "${THREE[@]}" -o out.csv --retry-failed
    run -0 "${THREE[@]}" -o out.csv --resume
    contains "$output" "3 were there already"
    same "$(list bytes) $(list status)" "4096 8192 16384 8192 ok crash ok ok"
}

@test "--dry-run lists what --resume and --retry-failed would run" {
    faulty 1 "crash on=Fill size=8192 nth=1" "${THREE[@]}" --size 6
    left() { "${THREE[@]}" --size 6 -o out.csv --dry-run -q --columns bytes,repeat --no-header "$@" | paste -sd' '; }
    prints_nothing left --resume
    same "$(left --retry-failed)" 8192,1
    same "$(left --resume --repeat 2)" "4096,2 8192,2 16384,2 6,2"
}

@test "--resume tells labels, repeats and drivers apart" {
    "${THREE[@]}" -o out.csv --resume -q
    "${THREE[@]}" -o out.csv --resume -q --label other
    "${THREE[@]}" -o out.csv --resume -q --repeat 2
    same "$(list repeat)" "1 1 1 1 1 1 2 2 2"
    use_faults driver-version=99
    "${THREE[@]}" -o out.csv --resume -q
    all_fired
    same "$(rows out.csv)" 12
}

@test "--repeat runs each pass in a new process and a new order" {
    faulty 0 "mark on=CreateContext" "${THREE[@]}" --size 32K..512K --repeat 3
    same "$(cut -d' ' -f4 faults/fired | sort -u | wc -l)" 3
    column out.csv bytes | xargs -n 8 >orders
    same "$(sort -u orders | wc -l)" 3
    same "$(column out.csv bytes | sort | uniq -c | awk '{ print $1 }' | uniq)" 3
}

@test "--raw has every sample of the rows that are ok" {
    faulty 1 "drop on=Fill size=8192" clsweep-fill --size 4K,8K --pattern-bytes 4 --samples 301 \
        --raw raw.csv
    same "$(rows raw.csv) $(distinct raw.csv bytes)" "301 4096"
    same "$(column raw.csv time_ns | sort -n | sed -n 151p)" "$(column out.csv median_ns | head -1)"
}

@test "{host} is filled in, and cannot leave the folder" {
    CLSWEEP_HOST=a/b,c "${THREE[@]}" -q -o '{host}.csv' --raw '{host}-raw.csv'
    same "$(distinct a_b_c.csv host) $(rows a_b_c-raw.csv)" "a_b_c 6"
}

@test "runs on one device take turns" {
    use_faults "hang on=Fill nth=1"
    "${THREE[@]}" >/dev/null 2>&1 3>&- &
    local first=$!
    eventually has_fired hang
    start "${THREE[@]}" -o out.csv
    eventually grep -qs "waiting for another run" stderr
    "${THREE[@]}" --no-lock -q
    "${HOLD[@]}" -q </dev/null
    same "$(rows out.csv)" 0
    kill -KILL $first
    ends_with 0
    same "$(list status)" "ok ok ok"
}

@test "a last row that a power cut tore is pointed out" {
    "${THREE[@]}" -q | head -c -150 >out.csv
    run -2 "${THREE[@]}" -o out.csv --resume
    contains "$output" "delete that line"
    run -0 "${THREE[@]}" -o out.csv -q
    contains "$output" "does not end with a newline"
    sed -i 4d out.csv
    same "$(list status)" "ok ok ok ok ok"
}

# Starts a sweep into out.csv that has written two rows, and goes on to its third at `go_on`.
start_and_pause() {
    use_faults "hang on=Fill size=16384 nth=1"
    start "${THREE[@]}" --size 32K -o out.csv "$@"
    eventually has_fired hang
}

go_on() {
    kill -KILL "$(process_of hang)"
    ends_with 1
}

@test "rows go on into a file that merge, an editor or a spreadsheet has replaced" {
    for edit in 'clsweep merge out.csv -o out.csv' 'sed -i s/testhost/other/ out.csv' \
        'clsweep merge out.csv --format csv-semicolon >saved && cat saved >out.csv'; do
        rm -f out.csv
        start_and_pause
        eval "$edit"
        go_on
        same "$(clsweep merge out.csv --columns bytes --no-header | xargs)" "4096 8192 16384 32768"
    done
}

@test "a file that is moved away during a run is begun again" {
    start_and_pause
    mv out.csv first.csv
    go_on
    same "$(list bytes first.csv), $(list bytes)" "4096 8192, 16384 32768"
}

@test "no row is lost to merges that replace the file all through a run" {
    many 1 -o out.csv >/dev/null || true
    start many 3000 -o out.csv
    until has_ended "$started"; do
        clsweep merge out.csv -o out.csv
    done
    ends_with 4
    same "$(rows out.csv)" 3001
}

@test "-o on a FIFO waits for its reader, and stops when that has gone" {
    mkfifo pipe
    start many 3 -o pipe
    sleep 1
    timeout 60 cat pipe >out.csv
    ends_with 4
    same "$(list bytes)" "1 2 3"
    start many 5000 -o pipe
    head -n 1 pipe
    ends_with 3
    contains "$(cat stderr)" "cannot write pipe: Broken pipe"
    run -2 many 3 -o pipe --resume
}

@test "a full disk leaves every row with all its samples, and no samples without a row" {
    with_little_room() { ulimit -f "$1" && "${THREE[@]}" --samples "$2" -o out.csv --raw raw.csv -q >/dev/null; }
    "${THREE[@]}" -q # so that the driver has nothing to write
    for case in "40 300 raw" "2 2 out"; do
        read -r kib samples full <<<"$case"
        rm -f out.csv raw.csv
        run -3 with_little_room "$kib" "$samples"
        contains "$output" "cannot write $full.csv"
        "${THREE[@]}" --samples "$samples" -o out.csv --raw raw.csv -q --resume
        same "$(rows out.csv) $(rows raw.csv)" "3 $((3 * samples))"
    done
}

@test "a name that promises another format gets CSV and a warning" {
    for name in a.json a.JSONL a.xlsx; do
        run -4 many 1 -o $name
        contains "$output" "$name gets CSV, whatever its name"
        same "$(rows $name)" 1
    done
    run -0 clsweep merge a.json -o b.json
    contains "$output" "b.json gets CSV"
    run -0 clsweep merge a.json --format jsonl -o b.jsonl
    is_empty "$output"
}

@test "scratch files go to TMPDIR" {
    mkdir scratch
    use_faults "hang on=NDRange"
    TMPDIR=$PWD/scratch start "${SAXPY[@]}"
    eventually has_fired hang
    open=$(readlink "/proc/$started"/fd/*)
    kill -KILL "$started"
    contains "$open" "$PWD/scratch/"
    prints_nothing ls scratch
}

@test "two runs that resume one file at once write each row once" {
    for locking in --label= --no-lock; do
        rm -f out.csv
        start_and_pause --resume $locking
        "${THREE[@]}" --size 32K -o ./out.csv --resume $locking >/dev/null 2>second 3>&- &
        local second=$!
        eventually grep -qs "waiting for another run" second
        go_on
        ends_with 1 $second
        same "$(list bytes)" "4096 8192 16384 32768"
    done
}
