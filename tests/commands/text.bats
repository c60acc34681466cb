#!/usr/bin/env bats
# Whatever a driver or a user calls things, the CSV and the table stay text.
# shellcheck disable=SC2154 # `run` sets $stderr

load common
load faults

POINT=("${FILL[@]}" --samples 1 -d 0)

# A name as the driver gives it, and as it is to be written.
NAMES=(
    'a,%20"b"%3Bc|a, "b";c'
    'two%0Alines%0D%0A|two lines'
    '%20%20padded%20%20%00%00|padded'
    'nul%00inside|nul inside'
    'Gr%C3%BC%C3%9Fe%20%E6%98%BE|Grüße 显'
    'stray%FFbyte|stray\xffbyte'
    '%1B[2Jescape%07|\x1b[2Jescape\x07'
    "=1+1|'=1+1"
    "@SUM(A1)|'@SUM(A1)"
)

is_harmless() {
    iconv -f UTF-8 -t UTF-8 <<<"$1" >/dev/null
    LC_ALL=C prints_nothing tr -cd '\000-\010\013-\037\177' <<<"$1"
}

@test "hostile device and platform names" {
    for name in "${NAMES[@]}"; do
        local given=${name%|*} written=${name#*|}
        faulty 0 "device-name=$given; platform-name=$given; driver-version=$given" "${POINT[@]}"
        same "$(list device) / $(list platform)" "$written / $written"
        same "$(wc -l <out.csv) $output" "2 $(cat out.csv)"
        is_harmless "$output$stderr"
        run -0 "${POINT[@]}" --format table -o out.csv --resume
        same "$(rows out.csv)" 1
        for command in "${POINT[*]}" "clsweep-devices -d 0"; do
            # shellcheck disable=SC2086 # a command and its arguments
            run -0 $command --format table
            contains "$output" "${written#\'}"
            is_harmless "$output"
        done
    done
}

@test "a very long name is cut between characters" {
    faulty 0 "device-name=$(printf '%%C3%%BC%.0s' {1..400})" "${POINT[@]}"
    is_harmless "$output"
    contains "$(list device)" üüüü
}

@test "hostile labels" {
    for label in 'a,"b"' $'two\nlines' ' padded ' '=cmd()' "'=quoted" $'\e[31m\xff' Grüße; do
        "${POINT[@]}" -q --label "$label" -o out.csv >/dev/null
        run -0 "${POINT[@]}" --label "$label" -o out.csv --resume
        run -0 "${POINT[@]}" -q --label "$label" --format table --columns label,status
        same "${#lines[@]}" 2
        is_harmless "$output"
    done
    same "$(rows out.csv)" 7
    is_harmless "$(cat out.csv)"
    contains "$(list label)" "a,\"b\" two lines  padded  '=cmd()"
}

@test "a driver's printing never reaches standard output" {
    for mode in --quiet --in-process; do
        faulty 0 "print=chatter on=GetPlatformIDs,Fill" "${POINT[@]}" $mode
        same "$output" "$(cat out.csv)"
        contains "$stderr" chatter
    done
    run -0 --separate-stderr clsweep-devices
    lacks "$output" chatter
    contains "$stderr" chatter
}

@test "a German locale changes nothing, even when the driver calls setlocale" {
    localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8"
    local german=(env "LOCPATH=$PWD" LC_ALL=de_DE.UTF-8)
    same "$("${german[@]}" printf %.1f 1)" 1,0
    for mode in --no-lock --in-process; do
        faulty 0 "setlocale on=GetPlatformIDs; skip=2 on=Fill; lasts=1000000 on=Fill" \
            "${german[@]}" clsweep-fill --size 1.5M --pattern-bytes 4 --samples 2 --timeout 60.5 $mode
        same "$(list bytes) $(list gb_per_s)" "1572864 1.5729"
        contains "$stderr" "1.57 GB/s"
        faulty 1 "setlocale on=GetPlatformIDs; mark on=ReleaseKernel kernel=saxpy; shorten then kernel=saxpy" \
            "${german[@]}" "${SAXPY[@]}" --local 32,64 --samples 1 $mode
        [[ $(list detail) =~ "expected "[12]\.[0-9]+", found nothing written" ]]
    done
}
