#!/usr/bin/env bats
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr
# compare --fail-slower

load common
load rows

# side FILE FIRST SECOND [NAME=VALUE...]: two points.
side() {
    printf 'local_size=64;%s\nlocal_size=128;%s\n' "$2" "$3" | results "${@:4}" >"$1"
}

setup_file() {
    export STEADY=rate=100/101/102 HALF=rate=50/51/52
}

@test "equal runs pass" {
    side old.csv "$STEADY" "$STEADY"
    side new.csv "$STEADY" rate=99/101/103 "driver=Test 2.0"
    run -0 clsweep compare old.csv new.csv --fail-slower 5
    contains "$output" "the gate passes: 0 of 2 points"
}

@test "a slower point trips it, also when the best is unchanged" {
    side old.csv "$STEADY" "$STEADY"
    side new.csv "$STEADY" "$HALF"
    run --separate-stderr -1 clsweep compare old.csv new.csv --fail-slower 10 --format table
    contains "$stderr" "local=128: slower, at 0.50x"
    contains "$output" "local=128"
    lacks "$output" "local=64"
    run -0 clsweep compare old.csv new.csv --fail-slower 150
    run -0 clsweep compare new.csv old.csv --fail-slower 10
}

@test "a point that was ok and now fails trips it; one that always failed does not" {
    side old.csv "$STEADY" "$STEADY"
    side new.csv "$STEADY" status=crash
    run -1 clsweep compare old.csv new.csv --fail-slower 10
    contains "$output" "was ok, now crash"
    run -0 clsweep compare new.csv new.csv --fail-slower 10
}

@test "a point that is now skipped is remarked on" {
    side old.csv "$STEADY" "$STEADY"
    side new.csv "$STEADY" status=skipped
    run -0 clsweep compare old.csv new.csv --fail-slower 10
    contains "$output" "not compared: 1 point"
}

@test "a point that may be slower, but is too unsteady to tell, is remarked on" {
    side old.csv "$STEADY" "$STEADY"
    side new.csv "$STEADY" rate=50/51/101
    run -0 clsweep compare old.csv new.csv --fail-slower 10
    contains "$output" "inconclusive: 1 point with a slower median"
}

@test "a slowdown among unsteady points still trips it, with a remark on the machine" {
    three() { printf 'local_size=%s\n' "64;$2" "128;$2" "256;$3" | results >"$1"; }
    three quiet.csv "$STEADY" "$STEADY"
    three quiet-slow.csv "$STEADY" "$HALF"
    three busy.csv rate=90/100/117 "$STEADY"
    three busy-slow.csv rate=90/100/108 "$HALF"
    three one-noisy.csv "$STEADY" rate=40/50/52

    run -1 clsweep compare quiet.csv busy-slow.csv --fail-slower 10
    contains "$output" "repeats differ by 20%, so other work"
    run -1 clsweep compare busy.csv quiet-slow.csv --fail-slower 10
    contains "$output" "repeats differ by 30% in the baseline"
    for other in quiet-slow.csv one-noisy.csv; do
        run -1 clsweep compare quiet.csv "$other" --fail-slower 10
        lacks "$output" "other work"
    done
    run -0 clsweep compare quiet.csv busy.csv --fail-slower 10
    lacks "$output" "other work"
}

@test "it trips when nothing matches" {
    side old.csv "$STEADY" "$STEADY"
    side new.csv "$STEADY" "$STEADY" bytes=1000000
    head -1 old.csv >empty.csv
    for other in new.csv empty.csv; do
        run -1 clsweep compare old.csv "$other" --fail-slower 10
        contains "$output" "no points match"
    done
}

@test "under three repeats a side it exits 2 and says to use --repeat" {
    side old.csv "$STEADY" "$STEADY"
    side new.csv rate=50/51 rate=50/51
    run -2 clsweep compare old.csv new.csv --fail-slower 10
    contains "$output" "--repeat 3"
}

# machine FILE GPU CPU [NAME=VALUE...]: two devices and host code. An empty GPU leaves it out.
machine() {
    {
        [[ -z $2 ]] || echo "$2"
        echo "device=CPU;device_type=cpu;device_index=1;$3"
        echo "device=CPU;device_type=host;device_index=;variant=host-serial;$STEADY"
    } | results "${@:4}" >"$1"
}

@test "each device is set against itself, also on a new host" {
    machine old.csv "$STEADY" rate=10/10/10
    machine new.csv "$STEADY" rate=10/10/10 host=beta
    machine slow.csv "$STEADY" rate=5/5/5
    run -0 clsweep compare old.csv new.csv --fail-slower 10
    run -0 clsweep compare new.csv old.csv --fail-slower 10 --baseline old.csv
    run -1 clsweep compare old.csv slow.csv --fail-slower 10
    run -1 clsweep compare old.csv slow.csv --fail-slower 10 --by file
}

@test "a device that the new driver renames is still itself" {
    machine old.csv "$STEADY" rate=10/10/10
    machine new.csv "$HALF" rate=10/10/10 "device=Renamed GPU"
    run -1 clsweep compare old.csv new.csv --fail-slower 10
    contains "$output" "1 of 3 points slower"
}

@test "a device that has gone trips it, and a new one does not" {
    machine old.csv "$STEADY" rate=10/10/10
    machine new.csv "" rate=10/10/10
    run -1 clsweep compare old.csv new.csv --fail-slower 10
    contains "$output" "Test GPU old.csv is in the baseline only"
    run -0 clsweep compare new.csv old.csv --fail-slower 10
}

@test "a file with no rows trips the gate, also when the other has two cards" {
    printf 'device_index=%s\n' 0 1 | results "$STEADY" >old.csv
    head -n 1 old.csv >new.csv
    run -1 clsweep compare old.csv new.csv --fail-slower 5
    contains "$output" "new.csv has no rows"
    echo "label=other;$STEADY" | results >new.csv
    run -1 clsweep compare old.csv new.csv --fail-slower 5 --where label!=other
}

# dated BEFORE AFTER: one file, with the later and slower run on top.
dated() {
    printf '%s\n' "label=after;started=$2;$HALF" "label=before;started=$1;$STEADY" | results >both.csv
}

@test "the earlier run is the baseline however its date is spelled, or the gate asks" {
    for dates in "30.11.2026 23:00|01.12.2026 08:00" "30/11/26 9:00|30/11/26 10:00" \
        "11/30/2026 9:00|12/13/2026 8:00" "3/4/2026 11:00 AM|3/4/2026 1:00 PM" \
        "2026/3/4 12:10 AM|2026/3/4 1:00 AM"; do
        dated "${dates%|*}" "${dates#*|}"
        run -1 clsweep compare both.csv --fail-slower 5
    done
    dated "3/4/2026 9:00" "4/3/2026 9:00"
    run -2 clsweep compare both.csv --fail-slower 5
    contains "$output" "Choose with --baseline"
    run -1 clsweep compare both.csv --fail-slower 5 --baseline before
}

@test "a baseline that is the newer run is remarked on" {
    side before.csv "$STEADY" "$STEADY"
    side after.csv "$HALF" "$HALF" started=2026-01-01T00:00:00Z
    run -0 clsweep compare after.csv before.csv --fail-slower 5
    contains "$output" "was measured after"
}
