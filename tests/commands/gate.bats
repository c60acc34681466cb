#!/usr/bin/env bats
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr
# compare --fail-slower, --strict, --known and --junit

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

@test "a fall from 95, 100 and 105 to 67, 70 and 73 trips it" {
    side old.csv "$STEADY" rate=95/100/105
    side new.csv "$STEADY" rate=67/70/73
    run -1 clsweep compare old.csv new.csv --fail-slower 10
    contains "$output" "local=128: slower, at 0.70x"
}

@test "a missing point is counted, and trips only a strict gate" {
    side old.csv "$STEADY" "$STEADY"
    echo "local_size=64;$STEADY" | results >new.csv
    run --separate-stderr -0 clsweep compare old.csv new.csv --fail-slower 10
    contains "$stderr" "not compared: 1 point of the 2"
    run -1 clsweep compare old.csv new.csv --fail-slower 10 --strict
    contains "$output" "256 MiB local=128: was ok, now missing"
    run -0 clsweep compare new.csv old.csv --fail-slower 10 --strict
}

@test "a point that the device can no longer run trips it, unless that is known" {
    side old.csv "$STEADY" "$STEADY"
    side new.csv "$STEADY" "status=skipped;detail=too wide" run_id=later
    run -1 clsweep compare old.csv new.csv --fail-slower 10
    contains "$output" "local=128: was ok, now skipped: too wide"
    cat old.csv new.csv >both.csv
    run -1 clsweep compare old.csv both.csv --fail-slower 10
    run -0 clsweep compare new.csv old.csv --strict
    run -0 clsweep compare old.csv new.csv --known new.csv
    side wrong.csv "$STEADY" status=wrong
    run -1 clsweep compare old.csv wrong.csv --known new.csv
}

# runs RATES...: a run of one point for each argument, the last being the newest.
runs() {
    local number=0 rates
    for rates; do
        echo "rate=$rates;run_id=run-$((++number))"
    done | results >new.csv
}

@test "earlier runs in a file hide nothing that the newest shows" {
    runs 100/101/102 && mv new.csv old.csv
    while read -r status rates; do
        # shellcheck disable=SC2086 # a word for each run
        runs $rates
        run "-$status" clsweep compare old.csv new.csv --fail-slower 10
    done <<'CASES'
1 100/101/102 0.66/0.67/0.68
1 100/101/102/100/101/102/100/101/102/100/101/102 80/81/82
1 70/71/72 0.66/0.67/0.68
1 100/101/102 0.67
1 100 101 102 50 51 52
1 100 101 0.67
1 50 51 52
0 100 101 102
0 100 99 102 101 100 98
0 50/51/52/50/51/52/50/51/52 100/101/102
CASES
    runs 100/101/102 50/51/52
    run -1 clsweep compare old.csv new.csv --fail-slower 10
    contains "$output" "slower, at 0.50x (0.49 to 0.52), going by its newest rows"
}

@test "one disturbed repeat at the end of a loop does not trip it, where the baseline has such too" {
    loop() { for run in 1 2 3; do printf "local_size=%s;rate=%s;run_id=$run\n" 64 "${!run}" 128 $((100 + run)); done | results; }
    loop 100 101 102 >steady.csv
    loop 100 101 70 >late.csv
    loop 100 101 102 | sed '/,128,/d' >old.csv
    printf 'local_size=128;rate=100/70/101\n' | results >>old.csv
    run -0 clsweep compare old.csv late.csv --fail-slower 10
    run -1 clsweep compare steady.csv late.csv --fail-slower 10
}

@test "where most points are inconclusive, the last line is no clean pass" {
    side old.csv "$STEADY" "$STEADY"
    side new.csv rate=50/101/200 rate=50/101/200
    run -0 clsweep compare old.csv new.csv --fail-slower 10
    contains "${lines[-1]}" "the gate cannot tell: 2 of 2 points are inconclusive"
    lacks "$output" passes
}

@test "an inconclusive point is counted, and trips only a strict gate" {
    side old.csv "$STEADY" "$STEADY"
    side new.csv "$STEADY" rate=50/51/101
    run -0 clsweep compare old.csv new.csv --fail-slower 10
    contains "$output" "inconclusive: 1 point, 1 with a slower median. About 6 repeats"
    run --separate-stderr -1 clsweep compare old.csv new.csv --strict --format table
    contains "$output" "local=128"
    contains "$stderr" "slower by more than 5%, 0 newly failing, 0 missing, 1 inconclusive"
}

@test "a point that failed in the file of --known is reported, and passes" {
    side old.csv "$STEADY" "$STEADY"
    side known.csv "$STEADY" status=wrong host=elsewhere
    for now in status=crash "$HALF" status=skipped; do
        side new.csv "$STEADY" "$now"
        run -0 clsweep compare old.csv new.csv --fail-slower 10 --strict --known known.csv
        contains "$output" "local=128: known: "
    done
    side new.csv status=crash status=crash
    run -1 clsweep compare old.csv new.csv --fail-slower 10 --known known.csv
    contains "$output" "1 newly failing"
    run -2 clsweep compare old.csv new.csv --fail-slower 10 --known absent.csv
}

@test "a failure that is known of one device excuses no other device of that file" {
    side old.csv "$STEADY" "$STEADY"
    side new.csv "$STEADY" status=crash
    side other.csv "$STEADY" status=crash device=Other
    cat old.csv other.csv >both.csv
    run -0 clsweep compare old.csv new.csv --known other.csv
    run -1 clsweep compare old.csv new.csv --known both.csv
}

# cases FILE: what a JUnit reader finds, as "KIND NAME: MESSAGE" for each case and then the counts.
cases() {
    /usr/bin/python3 - "$1" <<'PYTHON'
import sys
from junitparser import JUnitXml
xml = JUnitXml.fromfile(sys.argv[1])
for suite in xml:
    for case in suite:
        for result in case.result or [None]:
            print(type(result).__name__ if result else "Passed", f"{case.name}:",
                  result.message if result else case.system_out)
assert "skipped" not in xml._elem.attrib, "Jenkins' xUnit schema refuses that"
print(xml.tests, xml.failures, xml.errors, sum(suite.skipped for suite in xml))
PYTHON
}

@test "--junit has a case for each point, and a failure for each that trips the gate" {
    printf 'local_size=%s\n' {1,2,4,8}";$STEADY" | results >old.csv
    printf 'local_size=%s\n' "1;$STEADY" "2;$HALF" "4;status=error;detail=no <luck>" "16;$STEADY" | results >new.csv
    run -1 clsweep compare old.csv new.csv --fail-slower 10 --junit gate.xml
    same "$(cases gate.xml | sed 's/memset blocked, 256 MiB //')" "Passed local=1: same, at 1.00x (0.98 to 1.02)
Failure local=2: slower, at 0.50x (0.49 to 0.52)
Failure local=4: was ok, now error: no <luck>
Skipped local=8: was ok, now missing
Skipped local=16: the baseline has no figure for it
5 2 0 2"
    run -1 clsweep compare old.csv new.csv --fail-slower 10 --junit gate.xml --strict --known new.csv
    contains "$(cases gate.xml)" "local=4: known: was ok, now error"
    contains "$(cases gate.xml)" "Failure memset blocked, 256 MiB local=8"
}

@test "--junit keeps a driver's text as text" {
    local odd=$'a<b>&"c\x01]]>\xef\xbf\xbf'
    side old.csv "$STEADY" "$STEADY"
    side plain.csv "$STEADY" "status=error;detail=ODD" label=ODD
    local rows
    rows=$(<plain.csv)
    printf '%s\n' "${rows//ODD/"\"${odd//\"/\"\"}\""}" >new.csv
    run -1 clsweep compare old.csv new.csv --junit gate.xml
    contains "$(cases gate.xml)" 'now error: a<b>&"c\x01'
}

@test "--junit tells of a gate that could not compare, and replaces no input" {
    side old.csv "$STEADY" "$STEADY"
    side once.csv rate=100 rate=100
    head -n 1 old.csv >empty.csv
    run -1 clsweep compare old.csv empty.csv --junit gate.xml
    contains "$(cases gate.xml)" "Failure points can be compared: the gate trips: no points match"
    run -2 clsweep compare old.csv once.csv --junit gate.xml
    contains "$(cases gate.xml)" "Error points can be compared: the gate needs 3 repeats"
    run -2 clsweep compare old.csv once.csv --junit ./old.csv
    same "$(rows old.csv)" 6
    run -3 clsweep compare old.csv old.csv --junit old.csv/gate.xml
}

@test "slower host code beside a device is a sign of the machine, and alone trips it" {
    local host="device=CPU;device_type=host;device_index=;variant=host-serial"
    printf '%s\n' "$STEADY" "$host;$STEADY" | results >old.csv
    printf '%s\n' "$STEADY" "$host;$HALF" | results >new.csv
    printf '%s\n' "$STEADY" "$host;status=wrong" | results >wrong.csv
    echo "$STEADY" | results >no-host.csv
    run -0 clsweep compare old.csv new.csv --fail-slower 10 --strict
    contains "$output" "a sign that the machine changed"
    run -0 clsweep compare old.csv new.csv --fail-slower 10 --by file
    run -1 clsweep compare old.csv new.csv --fail-slower 10 --where device_type=host
    run -1 clsweep compare old.csv wrong.csv --fail-slower 10
    run -0 clsweep compare old.csv no-host.csv --fail-slower 10
    contains "$output" "not compared: 1 point"
    run -1 clsweep compare old.csv no-host.csv --fail-slower 10 --strict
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
