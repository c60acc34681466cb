#!/usr/bin/env bats
# Options that all benchmarks share, and what happens to mistakes in them.

load common

SHAPE=(--variant blocked --size 64K --width 1 --unroll 4 --data constant --samples 3 -q)
POINT=("${SHAPE[@]}" --local 64)

# refused MESSAGE PROGRAM ARGUMENT...
refused() {
    local message=$1
    shift
    run -2 "$@"
    contains "$output" "$message"
}

@test "a bad size names the option and what it takes" {
    for size in 0 -5 12abc 99999999999999999999 99999999999G 1.1K '' 8..4; do
        refused "--size takes sizes in whole bytes above 0" clsweep-fill --size "$size"
    done
}

@test "other bad values name their option" {
    refused "--local takes auto, all or" clsweep-memset --local x
    refused "--memory takes any of: device pageable" clsweep-fill --memory ram
    refused "--variant takes any of: blocked interleaved" clsweep-memset --variant fast
    refused "--samples takes a whole number from 1" clsweep-fill --samples 0
    refused "--timeout takes a number of seconds above 0" clsweep-fill --timeout 0
    refused "--format takes table, csv, csv-semicolon or jsonl" clsweep-fill --format xml
    refused "--value takes 32-bit numbers" clsweep-memset --value 4294967296
    refused "--columns takes" clsweep-fill --columns speed
    refused "--size needs a value" clsweep-fill --size
    refused "--quick takes no value" clsweep-fill --quick=yes
    refused "need -o FILE" clsweep-fill --resume
    refused "unexpected argument '64M'" clsweep-fill 64M
    refused "no benchmark 'flil'" clsweep run flil
}

@test "a mistyped or abbreviated option gets a suggestion" {
    refused "unknown option --locla. Did you mean --local LIST?" clsweep-memset --locla 4
    refused "unknown option --siz. Did you mean --size LIST?" clsweep-memset --siz=4K
    refused "unknown option --unroll" clsweep-fill --unroll 4
}

@test "no driver exits 3 and says what to install" {
    mkdir empty
    OCL_ICD_VENDORS=$PWD/empty run -3 clsweep run
    contains "$output" "pocl-opencl-icd"
    OCL_ICD_VENDORS=$PWD/empty run -3 clsweep devices
}

@test "host variants need no driver" {
    mkdir empty
    OCL_ICD_VENDORS=$PWD/empty clsweep-square --variant host-serial --size 4K -q >out.csv
    same "$(mlr --icsv --ojson cut -o -f status,device_type,device_index out.csv | tr -d ' \n')" \
        '[{"status":"ok","device_type":"host","device_index":""}]'
}

@test "a device is chosen by index, type or part of a name" {
    index=$(clsweep devices -d portable --columns device_index --no-header)
    for which in "$index" 'PORTABLE computing' "$index,portable"; do
        same "$(clsweep-memset "${POINT[@]}" -d "$which" --columns device_index --no-header)" "$index"
    done
    contains "$(clsweep-memset "${POINT[@]}" -d cpu --dry-run --columns platform)" Portable
    run -3 clsweep-memset -d nonesuch
    contains "$output" "no device matches 'nonesuch'"
    contains "$output" "Portable Computing Language"
}

@test "devices has the limits that matter to a sweep" {
    clsweep devices -d portable >devices.csv
    limit=$(column devices.csv max_local_size)
    clsweep-memset "${SHAPE[@]}" --size 1M --local all --dry-run >points.csv
    same "$(column points.csv local_size | tail -n 1)" "$limit"
    run -4 clsweep-memset "${SHAPE[@]}" --local $((limit * 2))
    contains "$output" "above the device's limit of $limit"
    run -4 clsweep-fill --pattern-bytes 4 --size "$(column devices.csv max_buffer_bytes)"
    contains "$output" "the device's largest is"
}

@test "a point beyond the host's memory is skipped with the figures" {
    run -4 clsweep-square --variant host-serial --size 900T -q
    contains "$output" "needs 1.758 PiB of host memory"
}

@test "a skipped row has a reason and no timings, and leaves exit status 0" {
    clsweep-memset "${SHAPE[@]}" --local 64,48 >out.csv
    same "$(column out.csv status | paste -sd' ')" "ok skipped"
    same "$(tail -n 1 out.csv | cut -d, -f 15-30)" ",,,,,,,,,,,,,,,"
    same "$(column out.csv detail | tail -n 1)" "global size 4096 does not divide by local size 48"
}

@test "lists split on white space, and options add up" {
    same "$(clsweep-memset "${SHAPE[@]}" --local "$(seq 32 32 64)" --local 128 --columns local_size \
        --no-header | paste -sd' ')" "32 64 128"
}

@test "--columns trims standard output and not the file" {
    same "$(clsweep-memset "${POINT[@]}" --value 7 --columns value,bytes -o out.csv)" $'value,bytes\n7,65536'
    same "$(column out.csv params)" value=7
}

@test "csv-semicolon has a byte-order mark and decimal commas" {
    clsweep-memset "${POINT[@]}" --format csv-semicolon --columns variant,gb_per_s >out.csv
    same "$(head -n 1 out.csv)" $'\xef\xbb\xbfvariant;gb_per_s'
    [[ $(tail -n 1 out.csv) =~ ^blocked\;[0-9]+,[0-9]+$ ]]
}

@test "a terminal gets a table, progress and a summary, which fit 80 columns" {
    local sweep="clsweep-memset --variant blocked --size 64K --width 1 --unroll 4 --local 16..128"
    script -qec "stty cols 80; $sweep" /dev/null | sed $'s/.*\e\\[K//; s/\r//g' >narrow
    contains "$(cat narrow)" "blocked     64 KiB     16       4      1"
    (($(wc -L <narrow) <= 80))
    script -qec "stty cols 120; $sweep" /dev/null >screen
    contains "$(cat screen)" "blocked     64 KiB       4096     16       4      1"
    contains "$(cat screen)" " s left"
    contains "$(cat screen)" "Stores of a constant: "
}

@test "--dry-run lists the points and writes no file" {
    clsweep-fill --size 1M,2M --pattern-bytes 4 --dry-run -o out.csv >points.csv
    same "$(column points.csv bytes | paste -sd' ')" "1048576 2097152"
    [[ ! -e out.csv ]]
}

@test "a sweep past the limit is refused at once" {
    refused "The limit is 100000000" clsweep-fill --size 1..1G+1
    refused "more than" clsweep-memset --size 1..1T+1 --local 1..1T+1 --unroll 1..1T+1
}

@test "memory stays flat over a hundred times the points" {
    peak_kib() {
        ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=0:thread_local_quarantine_size_kb=0 env time -f %M -o peak \
            clsweep-square --variant host-serial --size "4..$((4 * $1))+4" \
            --samples 1 -q -o "$1.csv" >/dev/null
        cat peak
    }
    points=$(exhaustive && echo 500 || echo 150)
    few=$(peak_kib "$points")
    many=$(peak_kib "${points}00")
    same "$(rows "$points.csv") $(rows "${points}00.csv") $(distinct "${points}00.csv" status)" "$points ${points}00 ok"
    ((many < few + 2048))
}

@test "--in-process gives the same rows" {
    same "$(clsweep-memset "${POINT[@]}" --in-process --columns status,samples --no-header)" ok,3
}
