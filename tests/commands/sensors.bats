#!/usr/bin/env bats
# The sensor columns, and the causes that compare finds in them. unit/machine_test.c has Linux's files.
# shellcheck disable=SC2016,SC2154 # the dollars are Miller's, and `run` sets $stderr

load common
load faults
load rows

sensed() {
    pick measured_mhz,power_w,temperature_c,link <out.csv
}

@test "NVML fills the columns, and a limit that holds the clock down is noted" {
    export LD_LIBRARY_PATH=$BUILD/tests/nvml
    local card="device-type=4; no-profiling; nvidia=90; clock-mhz=1980; skip=300 on=Fill"
    MHZ=1980 REASONS=4 faulty 0 "$card; pci-bus=7" "${FILL[@]}" --samples 2
    same "$(sensed)" "1980,312.50,61,pcie5x16"
    prints_no throttled list notes
    MHZ=1200 REASONS=32 faulty 0 "$card; pci-bus=7" "${FILL[@]}" --samples 2
    same "$(sensed)" "1200,312.50,61,pcie5x16"
    contains "$(list notes)" throttled
    contains "$stderr" "1 throttled: a limit of power or temperature"
    MHZ=1200 REASONS=32 faulty 0 "$card; pci-bus=7" "${FILL[@]}" --samples 1 # one reading may be stale
    prints_no throttled list notes
    MHZ=1200 REASONS=1 faulty 0 "$card; pci-bus=7" "${FILL[@]}" --samples 2
    prints_no throttled list notes
    faulty 0 "$card; pci-bus=251" "${FILL[@]}" --samples 1
    same "$(list status) $(sensed)" "ok ,,,"
}

# card HOST MHZ LINK KERNEL_RATE TRANSFER_RATE [NAME=VALUE...]: writes HOST.csv.
card() {
    printf '%s\n' "figure=$4" "benchmark=transfer;variant=write;memory=pinned;figure=$5" |
        results unit=GB/s "host=$1" "${@:6}" |
        mlr --csv put -s "mhz=$2" -s "link=$3" '$schema = 3; $failure = ""; $measured_mhz = @mhz;
            $power_w = ""; $temperature_c = ""; $link = @link' >"$1.csv"
}

causes() {
    clsweep compare "$@" --format csv | mlr --icsv --onidx --ofs ' ' filter '$cause != ""' 'then' cut -o -f group,benchmark,cause
}

@test "compare and the fleet's table say why a figure is slower" {
    for host in a b c; do
        card $host 1980 pcie5x16 3000 55
    done
    card hot 1200 pcie5x16 2000 55 notes=throttled
    card riser 1980 pcie3x4 2500 3.5
    same "$(causes a.csv hot.csv riser.csv)" "hot memset ran at 1,200 MHz, against 1,980 (throttled)
riser transfer pcie3x4, against pcie5x16"
    run -0 clsweep compare a.csv hot.csv --format table
    contains "$output" "0.67x  ran at 1,200 MHz, against 1,980"
    run -0 clsweep compare ./*.csv --baseline median --format table
    contains "$(grep -m 1 '^riser' <<<"$output")" "pcie3x4, against pcie5x16"
    contains "$(grep -m 1 '^hot' <<<"$output")" "ran at 1,200 MHz, against 1,980"
}

@test "another model's clock, a faster figure and a sensor that is silent are no cause" {
    card a 1980 pcie5x16 3000 55
    card other 1200 pcie5x16 2000 55 device=Other
    card quick 1200 pcie3x4 3100 56
    card silent "" "" 2000 3
    prints_nothing causes a.csv other.csv quick.csv silent.csv
    prints_nothing causes silent.csv a.csv
}
