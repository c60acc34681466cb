#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # the dollars in filters are Miller's; `run` sets $stderr
# clsweep ab. The fault layer fixes the event times, so no test depends on the machine's speed.

load common
load faults
load rows

POINTS=(fill --size "$BYTES" --pattern-bytes "4,8" --samples 3)

# ab STATUS RULES_OF_A RULES_OF_B ARGUMENT...: runs into out.csv, and requires that exit status.
ab() {
    use_faults "$2"
    run --separate-stderr "-$1" clsweep ab --b "CLSWEEP_FAULTS=$3" -o out.csv "${@:4}"
}

@test "equal sides take turns and are the same, whatever a driver prints or calls its device" {
    ab 0 'lasts=1000 on=Fill' 'lasts=1000 on=Fill; device-name=Renamed; print=hello on=Fill' --strict -- "${POINTS[@]}"
    same "$(pick group,baseline,pattern_bytes,verdict <<<"$output")" "a,a,4, b,a,4,same a,a,8, b,a,8,same"
    contains "$stderr" hello
    same "$(distinct out.csv label) $(distinct out.csv repeat) $(rows out.csv)" "a b 1 2 3 12"
    # Each row is next to its partner.
    same "$(mlr --icsv --ocsv cut -f repeat,pattern_bytes out.csv | uniq | wc -l)" 7
    same "$(column out.csv run_id | sort -u | wc -l)" 1
}

@test "a slower side trips the gate, and compare says the same of the rows" {
    ab 1 'lasts=1000 on=Fill' 'lasts=1300 on=Fill' --fail-slower 5 --junit gate.xml -- "${POINTS[@]}"
    same "$(pick ratio,verdict '$group == "b"' <<<"$output")" "0.7692,slower 0.7692,slower"
    same "$(grep -c '<failure' gate.xml)" 2
    local printed=$output
    run --separate-stderr -1 clsweep compare out.csv --fail-slower 5
    same "$output" "$printed"
}

@test "only undecided points are measured again, up to the budget" {
    # The copy lies right at the threshold, which no number of repeats can settle.
    ab 1 'lasts=1000 on=Fill,Copy' 'lasts=1000 on=Fill; lasts=1050 on=Copy' --max-repeats 4 --strict -- \
        run fill transfer --variant fill,copy --size "$BYTES" --memory device --pattern-bytes 4 --samples 3
    same "$(pick variant,repeats,verdict '$group == "b"' <<<"$output")" "fill,3,same copy,4,inconclusive"
    contains "$stderr" "going on to 4 repeats with 1 undecided point"
}

@test "a crash on one side is a row, and the first repeats outlast --max-time" {
    ab 1 'lasts=1000 on=Fill' 'lasts=1050 on=Fill; crash on=Fill size=8192' --fail-slower 5 --max-time 0 -- \
        fill --size 8K,16K --pattern-bytes 4 --samples 3
    same "$(pick label,status '$bytes == 8192' <out.csv)" "a,ok b,crash"
    same "$(pick repeats,verdict '$bytes == 16384' <<<"$output")" "3, 3,inconclusive"
    contains "$stderr" "was ok, now crash: "
}

@test "a side with no device is an error" {
    mkdir none
    run -3 clsweep ab --b OCL_ICD_VENDORS=none -- "${POINTS[@]}"
    contains "$output" "side b: no OpenCL device"
    run -3 clsweep ab --a OCL_ICD_VENDORS=none --b X=1 -- "${POINTS[@]}"
    contains "$output" "side a: no OpenCL device"
}

@test "mistakes are refused before anything runs" {
    refused() {
        run -2 clsweep ab "${@:2}"
        contains "$output" "$1"
    }
    refused "--b NAME=VALUE" -- fill
    refused "an option that runs nothing" --b X=1 -- fill --emit-c
    refused "NAME=VALUE" --b new -- fill
    refused "after --" --b X=1 fill
    refused "'hold' is no benchmark" --b X=1 -- hold
    refused "-o needs a file" --b X=1 -o - -- fill
    refused "labels a and b" --b X=1 -- fill --label mine
    refused "both sides must measure the same points" --b X=1 -- memset --search
    refused "each side compiles in its own turn" --b X=1 -- memset --build-jobs 2
    refused "a process of its own" --b X=1 -- fill --in-process
}

@test "a failed row makes the exit status 1 without the gate too" {
    ab 1 'lasts=1000 on=Fill' 'drop on=Fill' -- "${POINTS[@]}"
    contains "$stderr" "b: 2 of 2 points failed"
}
