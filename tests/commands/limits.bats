#!/usr/bin/env bats
# Devices with tight limits or an old version, several devices, and very long sweeps.
# shellcheck disable=SC2154 # `run` sets $stderr

load common
load faults

@test "a kernel's own work-group limit skips the points above it, and no others" {
    faulty 0 group-limit=32 "${MEMSET[@]}" --variant blocked --local 32,128,16 --samples 1
    same "$(list status)" "skipped ok skipped ok"
    contains "$(list detail)" "local size 64 is above this kernel's limit of 32"
    faulty 0 group-limit=32 "${SAXPY[@]}" --local 64,32 --samples 1
    same "$(list status)" "skipped ok"
}

@test "a small single-allocation limit skips larger buffers, and hold spans several" {
    faulty 0 max-buffer=1048576 "${FILL[@]}" --size 1M --samples 1
    same "$(list status)" "ok skipped"
    contains "$(list detail)" "the device's largest is 1 MiB"
    faulty 0 "max-buffer=1048576; mark on=FillBuffer" clsweep-hold 4 --seconds 0.001
    same "$(list bytes) $(grep -c mark faults/fired)" "4194304 5"
    contains "$(list notes)" split
    faulty 1 "max-buffer=1048576; drop on=FillBuffer nth=5" clsweep-hold 4 --seconds 0.001
    same "$(list status)" wrong
}

@test "an OpenCL 1.2 platform gets no SVM call" {
    faulty 0 "platform-version=OpenCL%201.2%20old; mark on=SVM,CreateContext" \
        "${FILL[@]}" --memory device,svm-coarse,svm-fine --samples 1
    same "$(list status)" "ok skipped skipped"
    prints_no SVM cat faults/fired
}

@test "-d chooses among several devices, and hold takes the first GPU" {
    export POCL_DEVICES="pthread pthread pthread"
    local rules="device-type=4 device=1; device-name=Big%20Card device=2"
    for choice in "portable|0 1 2" "gpu|1" "cpu|0 2" "big card|2" "2,0|0 2"; do
        faulty 0 "$rules" "${FILL[@]}" --samples 1 -d "${choice%|*}"
        same "$(list device_index)" "${choice#*|}"
    done
    faulty 3 "$rules" "${FILL[@]}" -d 3
    contains "$stderr" "2  cpu  Big Card"
    faulty 0 "$rules" "${HOLD[@]}"
    same "$(list device_index)" 1
}

@test "a device that cannot be described is left out, and the others keep their indices" {
    POCL_DEVICES="pthread pthread" faulty 0 "fail on=GetDeviceInfo nth=1" "${FILL[@]}" --samples 1
    same "$(list device_index)" 1
    contains "$stderr" "could not list a device of Portable Computing Language: clGetDeviceInfo failed"
}

@test "a sweep beyond the limit is refused at once" {
    run -2 clsweep-fill --size 1..100001+1 --offset 1..1000+1 --pattern-bytes 1 -o out.csv
    contains "$output" "The limit is 100000000"
    [[ ! -e out.csv ]]
}

peak_kib() {
    awk '$1 == "VmHWM:" { print $2 }' "/proc/$1/status"
}

@test "memory stays flat over a long sweep" {
    mkfifo stdout
    # A sanitizer would keep freed memory, and the stack of each allocation.
    ASAN_OPTIONS+=:quarantine_size_mb=0:malloc_context_size=0 \
        start clsweep-fill --size 1..50000000+1 --pattern-bytes 3 -q
    {
        head -n 5000 >/dev/null
        early=$(peak_kib "$started")
        head -n 60000 >/dev/null
        late=$(peak_kib "$started")
    } <stdout
    ends_with 3
    echo "from $early KiB to $late KiB"
    ((early > 0 && late - early < 256))
}
