#!/usr/bin/env bats
# The event clock is believed only when it keeps time, and doubtful figures say so.
# unit/timekeeping_test.c tries the judge on busy hosts. Here, imitated time keeps the host quiet.
# shellcheck disable=SC2154 # `run` sets $stderr

load common
load faults

KERNELS=on=NDRange
TRANSFERS=on=Buffer

# clocks_are "FILL_CLOCK MEMSET_CLOCK" RULES: a transfer and a kernel, in one worker.
clocks_are() {
    faulty 0 "$2; slowdown=20" clsweep run fill memset --variant fill,blocked "${SHAPE[@]}" --data constant \
        --pattern-bytes 4 --samples 3
    mlr --icsv --ocsv sort -f benchmark out.csv >sorted.csv
    same "$(list clock sorted.csv)" "$1"
    # shellcheck disable=SC2016 # Miller's fields
    same "$(mlr --icsv --onidx put -q 'print ($notes =~ "bad-event-clock") == true &&
        $median_ns == $wall_ns && is_empty($queued_ns) ? "host" : $clock . "?"' sorted.csv |
        paste -sd' ')" "${1//event/event?}"
    if [[ $1 == *host* ]]; then
        contains "$stderr" "bad-event-clock: the driver's event times are wrong"
    else
        lacks "$stderr" bad-event-clock
    fi
}

each_kind_is_caught() {
    clocks_are "event host" "$1 $KERNELS"
    clocks_are "host event" "$1 $TRANSFERS"
}

@test "a refused profiling queue" {
    clocks_are "host host" no-profiling
}

@test "missing stamps" {
    each_kind_is_caught no-stamps
}

@test "fake stamps: 0 1 2 3, all zero, and standing still" {
    clocks_are "host host" fake-stamps
    clocks_are "host host" fake-stamps=0
    clocks_are "host host" fake-stamps=123456789
}

@test "stamps out of order, always or only after the check" {
    clocks_are "host host" swap-stamps
    clocks_are "host event" "swap-stamps on=FillBuffer"
}

@test "a clock that runs too fast" {
    each_kind_is_caught scale-clock=2
    clocks_are "host host" scale-duration=2
}

@test "a clock that runs too slowly" {
    each_kind_is_caught scale-clock=0.95
    clocks_are "host host" scale-clock=0.0238
    clocks_are "host host" scale-duration=0.5
}

@test "host delays do not hide a clock that runs too fast" {
    clocks_are "host host" "scale-duration=2; skip=3 on=WaitForEvents"
}

@test "a late host gets a healthy clock neither accused nor tried with long commands" {
    clocks_are "event event" "skip=15 on=WaitForEvents"
    clocks_are "event event" "skip=250 on=WaitForEvents every=3; watchdog=400"
}

# Fills that take the host over 2 ms, so that any shorter event time is plausible.
SLOW="skip=2 on=FillBuffer"

@test "steady, long samples carry no doubt but their size" {
    faulty 0 "$SLOW; lasts=500000 on=Fill" "${FILL[@]}" --samples 8
    same "$(list median_ns) $(list gb_per_s) $(list notes)" "500000 0.1311 cache-sized"
    contains "$stderr" "1 cache-sized: the data may fit in a cache. For the memory's speed, use --size large."
}

@test "noisy" {
    faulty 0 "$SLOW; lasts=500000 on=Fill; lasts=900000 on=Fill every=2" "${FILL[@]}" --samples 8
    same "$(list notes)" "cache-sized noisy"
    contains "$stderr" "raise --sample-time"
}

@test "too-short" {
    faulty 0 "$SLOW; lasts=19000 on=Fill" "${FILL[@]}" --samples 8
    same "$(list notes)" "cache-sized too-short"
    contains "$stderr" "use a larger --size"
}

@test "drift is told in either direction, and a small change is not" {
    for change in "1000000 ran 50% slower" "250000 ran 100% faster" "550000 "; do
        faulty 0 "$SLOW; lasts=500000 on=Fill; mark on=Fill size=8192; lasts=${change%% *} then on=Fill" \
            clsweep-fill --size 4K..16K --pattern-bytes 4 --samples 6
        same "$(rows out.csv) $(grep -o 'ran .*er at' <<<"$stderr" | sed 's/ at//')" "3 ${change#* }"
    done
}

@test "drift is judged on a point that no cache speeds up, where there is one" {
    faulty 0 "skip=2 on=NDRange; mark on=ReleaseKernel kernel=clsweep_barrier; \
        mark on=NDRange kernel=clsweep_store; lasts=500000 then on=NDRange" \
        clsweep run memset barrier --variant blocked,all-return,none-return,no-barrier \
        --size 64K --global 4096 --local 64 --width 1 --data constant --samples 6
    same "$(list notes)" "cache-sized   "
    same "$(grep -c '^2 mark' faults/fired)" 4
}
