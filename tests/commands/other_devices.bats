#!/usr/bin/env bats
# Devices that are unlike PoCL's, and that are not to be accused of anything for it.
# shellcheck disable=SC2030,SC2031,SC2154 # each test has its own variables, and `run` sets $stderr

load common
load faults

@test "only a CPU times pageable transfers by events" {
    faulty 0 "mark on=CreateContext" "${TRANSFER[@]}" --variant write --memory pageable --samples 2
    same "$(list clock)" event
    faulty 0 device-type=4 "${TRANSFER[@]}" --variant write --memory pageable,pinned --samples 2
    same "$(list clock)" "host event"
}

@test "a device that reports no memory is measured all the same" {
    for rules in memory=0 "memory=0; max-buffer=0"; do
        faulty 0 "no-profiling; $rules" clsweep-fill --size 64K,large --pattern-bytes 4 --samples 1
        same "$(list status) $(list memory_bytes | tr -d ' ')" "ok ok "
    done
}

@test "a small point runs on a nearly full device, by the host's clock" {
    faulty 0 room=100000 clsweep-fill --size 4K,8K --pattern-bytes 4 --samples 2
    same "$(list status) $(list clock)" "ok ok host host"
    prints_no bad-event-clock list notes
    same "$(grep -c "too little free memory" <<<"$stderr")" 1
}

@test "the built-in kernels need no 64-bit integers" {
    faulty 0 "no-profiling; embedded" clsweep-square --variant device --size 4004 --width 4 --unroll 1 \
        --layout blocked --local 64 --samples 1
    same "$(list status)" ok
    faulty 0 "no-profiling; embedded" "${LAUNCH[@]}" --variant round-trip --samples 1
    same "$(list status)" ok
    if exhaustive; then
        faulty 0 "no-profiling; embedded" clsweep run --quick --samples 1
    fi
}

@test "guard bands keep an alignment of more than a page" {
    faulty 0 "no-profiling; alignment=65536" "${SAXPY[@]}" --local 64 --samples 1
    same "$(list status)" ok
    faulty 1 "no-profiling; alignment=65536; flip=-65536 on=FillBuffer" "${FILL[@]}" --samples 1
    contains "$(list detail)" "the guard band before the output is wrong from offset 0"
}

@test "AMD: the bus, the board's name, the cache and the free memory" {
    faulty 0 "no-profiling; device-type=4; device-name=gfx942; amd=$((200 << 20))" \
        clsweep-fill -d radeon --size 160M,256M --pattern-bytes 128 --samples 1
    same "$(distinct out.csv device_bus)" pci-0000:c3:02.1
    same "$(distinct out.csv device)/$(distinct out.csv model)" "gfx942/Radeon Imitation"
    same "$(list status)" "ok skipped"
    contains "$(list notes)" cache-sized
    contains "$(list detail)" "needs 256 MiB of device memory, and 200 MiB is free"
}

@test "a processor that its driver calls just pthread has the host's name for it as its model" {
    faulty 0 "no-profiling; device-name=pthread" "${FILL[@]}" --samples 1
    same "$(list device)/$(list model)" "pthread/$(list cpu)"
}

@test "two tiles with one name and bus are two devices" {
    local -x POCL_DEVICES="pthread pthread"
    faulty 0 "no-profiling; pci-bus=7" "${FILL[@]}" --samples 1 -d 0
    "${FILL[@]}" --samples 1 -o out.csv --resume -q
    same "$(distinct out.csv device_bus) $(list device_part)" "pci-0000:07:00.0 0 1"
    same "$(clsweep best out.csv --columns device_part --no-header | xargs)" "0 1"
}

@test "a row says how many processors its run was allowed" {
    taskset -c "$(taskset -pc $$ | grep -oE '[0-9]+$')" \
        clsweep-square --variant host-threads --size 4K --samples 1 -q -o out.csv
    same "$(list host_threads)" 1
}

@test "hold takes the first GPU" {
    local -x POCL_DEVICES="pthread pthread pthread"
    faulty 0 "no-profiling; device-type=4" "${HOLD[@]}"
    same "$(list device_index)" 0
    faulty 0 "no-profiling; device-type=4 device=1; device-type=4 device=2" "${HOLD[@]}"
    same "$(list device_index)" 1
}
