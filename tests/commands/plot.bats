#!/usr/bin/env bats
# shellcheck disable=SC2016 # dollars and backquotes are meant to stay as they are

load common
load rows

# The text that an SVG shows, a line for each piece.
words() {
    sed -n 's/.*<text>\(<tspan[^>]*>\)\?\([^<]*\)<.*/\2/p' "$1"
}

@test "a run gets every kind of picture, with units" {
    suite 100 1073741824 >gpu.csv
    suite 1 268435456 device=Small host=beta >cpu.csv
    clsweep plot gpu.csv cpu.csv --dir new/folder >list.csv
    same "$(column list.csv file | sort)" "$(find new/folder -type f | sort)"
    cd new/folder
    same "$(echo small-*)" "small-fill-patterns.svg small-memset-blocked-constant-heat.svg \
small-square-break-even.svg small-transfer-sizes.svg"
    for picture in devices.svg *-heat.svg *-patterns.svg *-sizes.svg; do
        contains "$(words "$picture")" "bandwidth (GB/s"
    done
    contains "$(words devices.svg)" "Small"
    contains "$(words test-gpu-fill-patterns.svg)" "best kernel: 4000 GB/s"
    contains "$(words test-gpu-transfer-sizes.svg)" "write pinned"
}

@test "the break-even size is where the device starts to win for good" {
    suite 100 1073741824 >gpu.csv
    suite 1 268435456 device=Small host=beta >cpu.csv
    clsweep plot gpu.csv cpu.csv
    contains "$(words test-gpu-square-break-even.svg)" \
        "The kernel alone beats the host from 64 KiB. With transfers it beats the host from 4 MiB."
    contains "$(words small-square-break-even.svg)" "With transfers it does not break even."
}

@test "the heat map names its best and its failed cells" {
    printf 'global_size=%s;local_size=%s;%s\n' 1024 0 rate=12 1024 64 rate=25 2048 0 status=crash \
        2048 64 status=skipped | results >a.csv
    clsweep plot a.csv
    run -0 words test-gpu-memset-blocked-constant-heat.svg
    contains "$output" "Best (framed): 25.0 GB/s at global=1024 local=64. Cross: failed."
    for word in crash skipped auto "2 Ki" 12.0; do
        grep -qx "$word" <<<"$output"
    done
}

@test "a kernel's shapes of equal size get cells of their own" {
    printf 'params=global=64x64 local=%s;median_ns=%s\n' 16x16 2000 32x8 3000 |
        results benchmark=kernel variant=blur global_size=4096 local_size=256 data= bytes= >a.csv
    clsweep plot a.csv
    same "$(words test-gpu-kernel-blur-heat.svg | grep -cx '16x16\|32x8\|2.00\|3.00\|time (µs)')" 5
}

@test "names stay text, and cannot choose where files go" {
    local name='../`touch x`"'\''$(touch y)_1^2@a%s\n<b>&'
    suite 1 268435456 | mlr --csv put -s name="$name" \
        'if ($device_type == "gpu") { $device = @name } if ($benchmark == "transfer") { $variant = @name[1:14] . "<b>" }' >a.csv
    clsweep plot a.csv --dir out
    same "$(echo *)" "a.csv out"
    for picture in out/*.svg; do
        contains "$(words "$picture")" "$(sed 's/&/\&amp;/; s/</\&lt;/' <<<"${name%>*}")"
        prints_no "<b>" cat "$picture"
    done
}

@test "what gnuplot would pass into an SVG as XML stays text" {
    echo 'rate=10;device=a]]>b&#x3c' | results >a.csv
    clsweep plot a.csv
    contains "$(cat devices.svg)" $'a]]\xe2\x81\xa0>b&amp;\xe2\x81\xa0#x3c'
}

@test "one point is enough for each picture, in both formats" {
    results >a.csv <<'ROWS'
rate=20
benchmark=fill;variant=fill;pattern_bytes=4;rate=10
benchmark=transfer;variant=write;bytes=1000;rate=10
benchmark=square;variant=device;rate=10
ROWS
    same "$(clsweep plot a.csv --no-header | wc -l)" 4
    same "$(clsweep plot a.csv --no-header --png | wc -l)" 4
}

@test "a heat map is drawn when it is too fine for figures, and when every point failed" {
    for local in {1..40}; do
        printf "global_size=%s;local_size=$local;rate=$local\n" {1..40}
    done | results >fine.csv
    printf 'global_size=64;local_size=%s;status=crash\n' 1 2 | results >failed.csv
    for file in fine.csv failed.csv; do
        contains "$(clsweep plot "$file")" heat.svg
    done
}

@test "--png writes PNG files" {
    echo rate=10 | results >a.csv
    same "$(clsweep plot a.csv --png --columns file --no-header)" ./devices.png
    same "$(head -c 4 devices.png | tail -c 3)" PNG
}

@test "without gnuplot it says what to install" {
    echo rate=10 | results >a.csv
    run -3 env PATH="$BUILD/bin" clsweep plot a.csv --dir out
    contains "$output" "Install gnuplot-nox"
    [[ ! -e out ]]
}

@test "with nothing to draw it exits 4" {
    echo status=skipped | results >a.csv
    run -4 clsweep plot a.csv
}

@test "a whole device gets a roofline, and curves over the working set with its cache levels" {
    whole_device 1 >a.csv
    echo 'variant=gemm;params=source=ab problem=N N=64;bytes_moved=100000000' |
        results benchmark=kernel unit=GFLOP/s figure=9000 >kernel.csv
    cat kernel.csv >>a.csv
    clsweep plot a.csv
    run -0 words test-gpu-roofline.svg
    for part in "Below 19.4 operations a byte, fp32" "matrix: 600000 GFLOP/s" "memory-read: 3100 GB/s" \
        "gemm N=64: 9000 GFLOP/s"; do
        contains "$output" "$part"
    done
    for picture in test-gpu-{latency,cache}-sizes.svg; do
        same "$(words "$picture" | grep -cx 'working set\|4 GiB\|256 KiB\|32 MiB')" 4
    done
}

@test "a roofline needs neither a kernel nor a cache" {
    whole_device 1 >a.csv
    clsweep plot a.csv --where benchmark=compute,stream
    contains "$(words test-gpu-roofline.svg)" "memory-read: 3100 GB/s"
}

@test "a benchmark that nothing declares is drawn in its own unit" {
    printf 'bytes=%s;local_size=%s;figure=%s\n' 1024 1 8 2048 1 9 2048 2 5 2048 4 7 >points
    results benchmark=new variant=new data= unit=GOP/s global_size=8 <points >rate.csv
    results benchmark=new variant=new data= unit=ns global_size=8 <points >time.csv
    clsweep plot rate.csv --dir rate
    clsweep plot time.csv --dir time
    for picture in rate/{devices-operation-rate,test-gpu-new-sizes,test-gpu-new-heat}.svg; do
        contains "$(words "$picture")" "operation rate (GOP/s"
    done
    contains "$(words rate/test-gpu-new-heat.svg)" "Best (framed): 9.00 GOP/s at"
    contains "$(words time/test-gpu-new-heat.svg)" "Best (framed): 5.00 ns at"
    contains "$(words time/test-gpu-new-sizes.svg)" "lower is better"
    contains "$(words time/devices-time.svg)" 5.00
}

@test "a tuning shows when its best came, and which parameter matters" {
    {
        echo "params=source=ab problem=N N=8 reference=1;median_ns=8000"
        echo "params=source=ab problem=N N=8 BIG=9 IDLE=9;status=crash"
        for idle in 1 2 3 4; do
            printf "params=source=ab problem=N N=8 BIG=%s IDLE=$idle;median_ns=%s\n" \
                1 4000 2 $((1000 + (idle - 3) * (idle - 3)))
        done
    } | results benchmark=kernel variant=k data= >a.csv
    clsweep plot a.csv
    contains "$(words test-gpu-kernel-k-n-8-tries.svg)" \
        "The best, 1.00 us, came at try 7 of 9. It is 8 times as fast as the reference."
    same "$(words test-gpu-kernel-k-n-8-parameters.svg | grep -x 'BIG\|IDLE\|N\|.*winner.*' | paste -sd/)" \
        "BIG/IDLE/100%; the winner has 2/0%; the winner has 3"
}
