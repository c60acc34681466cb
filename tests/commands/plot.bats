#!/usr/bin/env bats
# shellcheck disable=SC2016 # dollars and backquotes are meant to stay as they are

load common
load rows

# The text that an SVG shows, a line for each piece.
words() {
    sed -n 's/.*<text>\(<tspan[^>]*>\)\?\([^<]*\)<.*/\2/p' "$1"
}

@test "devices are drawn together, the card first, and --all adds the rest" {
    suite 100 1073741824 >gpu.csv
    suite 1 268435456 device=Small host=beta >cpu.csv
    clsweep plot gpu.csv cpu.csv --dir new/folder >list.csv
    same "$(column list.csv file | sort)" "$(find new/folder -type f | sort)"
    same "$(column list.csv file | sed 's|.*/||' | xargs)" "summary.svg transfer-sizes.svg \
square-break-even.svg fill-patterns.svg memset-blocked-constant-heat.svg"
    for picture in new/folder/*; do
        same "$(words "$picture" | grep -x 'Test GPU\|Small' | xargs)" "Test GPU Small"
    done
    for picture in new/folder/*-{heat,patterns,sizes}.svg; do
        contains "$(words "$picture")" "bandwidth (GB/s)"
    done
    contains "$(words new/folder/fill-patterns.svg)" "best kernel, 4000 GB/s"
    contains "$(words new/folder/transfer-sizes.svg)" "write pinned"
    # The break-even size is where the device starts to win for good.
    run -0 words new/folder/square-break-even.svg
    contains "${lines[*]}" "Test GPU The kernel alone beats the host from 64 KiB. With transfers it beats the host from 4 MiB."
    contains "${lines[*]}" "With transfers it does not break even."

    clsweep plot gpu.csv cpu.csv --all --where benchmark=fill,launch
    same "$(echo ./*.svg)" "./devices.svg ./fill-patterns.svg ./small-fill-patterns.svg \
./small-summary.svg ./summary.svg ./test-gpu-fill-patterns.svg ./test-gpu-summary.svg"
}

@test "the card has every figure of the summary, a noisy one's range, and the failures" {
    whole_device 1 >a.csv
    whole_device 0.5 device=Half | mlr --csv put '
        if ($variant == "fp32") { $notes = "noisy"; $min_ns = 800000; $p95_ns = 1250000 }
        if ($variant == "fp64") { $status = "crash" }' >b.csv
    echo rate=1 | results benchmark=new device=Lineless >c.csv
    clsweep plot a.csv b.csv c.csv --where 'benchmark!=cache'
    words summary.svg >card
    prints_no Lineless cat card
    clsweep summary a.csv --where 'benchmark!=cache' --columns line --no-header >names
    same "$(grep -cxFf names card)" "$(wc -l <names)"
    run -0 paste -sd/ card
    for part in "/60000 GFLOP/s/B/30000 GFLOP/s (24000 to 37500)/" "/30000 GFLOP/s/B/failed: crash/" \
        "/17.0 us/B/34.0 us" "/256 KiB (20.0 ns), 32 MiB (140 ns)/" "132 compute units" "points failed."; do
        contains "$output" "$part"
    done
}

@test "at most 15 are drawn by default, and it says how many more there are" {
    printf 'variant=v%s;local_size=1\nvariant=v%s;local_size=2\n' {10..25}{,} |
        results global_size=8 rate=10 >a.csv
    run -0 clsweep plot a.csv
    contains "$output" "--all draws 3 more."
    same "$(find . -name '*.svg' | wc -l)" 15
}

@test "a fleet gets no more pictures than twelve hosts, of its worst and a typical one" {
    for host in {1..200}; do
        echo "host=n$host;rate=$((host == 150 ? 5 : 100 + host))"
    done | results >a.csv
    run -0 clsweep plot a.csv --all --show-hosts
    contains "$output" "194 more devices have no pictures of their own"
    same "$(find . -name '*.svg' | wc -l)" 8
    run -0 words summary.svg
    same "$(grep -c ' GB/s$' <<<"$output")" 12
    # 200 and 201 are either side of the median.
    [[ $(grep ' GB/s$' <<<"$output" | sed -n '1p; 2p; $p' | xargs) == "5.00 GB/s 101 GB/s 20"[01]" GB/s" ]]
}

@test "a curve of very many sizes stays small, and keeps a dip of one size" {
    echo rate=1 | results benchmark=new | mlr --csv repeat -n 3000 'then' cat -n 'then' put '
        $bytes = 4096 * $n; $gb_per_s = $n == 2345 ? 0.01 : 100; $bytes_moved = ""; unset $n' >a.csv
    clsweep plot a.csv
    (($(wc -c <new-sizes.svg) < 40000))
    words new-sizes.svg | grep -qx 0.01 # the axis reaches down to it
}

@test "the heat map names its best and its failed cells" {
    printf 'global_size=%s;local_size=%s;%s\n' 1024 0 rate=12 1024 64 rate=25 2048 0 status=crash \
        2048 64 status=skipped | results >a.csv
    clsweep plot a.csv
    run -0 words memset-blocked-constant-heat.svg
    contains "$output" "Best (framed): 25.0 GB/s at global=1024 local=64. Cross: failed."
    for word in crash skipped auto "2 Ki" 12.0; do
        grep -qx "$word" <<<"$output"
    done
}

@test "a kernel's shapes of equal size get cells of their own" {
    printf 'params=global=64x64 local=%s;median_ns=%s\n' 16x16 2000 32x8 3000 |
        results benchmark=kernel variant=blur global_size=4096 local_size=256 data= bytes= >a.csv
    clsweep plot a.csv
    same "$(words kernel-blur-heat.svg | grep -cx '16x16\|32x8\|2.00\|3.00\|time (µs)')" 5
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
    same "$(clsweep plot a.csv --no-header --all | wc -l)" 5
    same "$(clsweep plot a.csv --no-header --all --png | wc -l)" 5
}

@test "a heat map is drawn when it is too fine for figures, and when every point failed" {
    for local in {1..40}; do
        printf "global_size=%s;local_size=$local;rate=$local\n" {1..40}
    done | results >fine.csv
    printf 'global_size=64;local_size=%s;status=crash\n' 1 2 | results >failed.csv
    for file in fine.csv failed.csv; do
        contains "$(clsweep plot "$file" --dir "${file%.csv}")" heat.svg
    done
    # 40 sizes share 20 cells.
    (($(grep -c '<polygon' fine/*heat.svg) < 600))
}

@test "--png writes PNG files" {
    echo rate=10 | results >a.csv
    same "$(clsweep plot a.csv --png --columns file --no-header | xargs)" "./summary.png ./devices.png"
    same "$(head -c 4 summary.png | tail -c 3)" PNG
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
    run -0 words roofline.svg
    for part in "Below 19.4 operations a byte, fp32" "matrix 600000" "int32 33000" "fp64 30000" "memory-read: 3100 GB/s" \
        "gemm N=64: 9000 GFLOP/s"; do
        contains "$output" "$part"
    done
    for picture in {latency,cache}-sizes.svg; do
        contains "$(words "$picture" | paste -sd/)" "/4 GiB/working set/"
        contains "$(words "$picture" | paste -sd/)/" "/256 KiB/32 MiB/"
    done
}

@test "a roofline needs neither a kernel nor a cache" {
    whole_device 1 >a.csv
    clsweep plot a.csv --where benchmark=compute,stream
    contains "$(words roofline.svg)" "memory-read: 3100 GB/s"
}

@test "a benchmark that nothing declares is drawn in its own unit" {
    printf 'bytes=%s;local_size=%s;figure=%s\n' 1024 1 8 2048 1 9 2048 2 5 2048 4 7 >points
    results benchmark=new variant=new data= unit=GOP/s global_size=8 <points >rate.csv
    results benchmark=new variant=new data= unit=ns global_size=8 <points >time.csv
    clsweep plot rate.csv --dir rate
    clsweep plot time.csv --dir time
    contains "$(words rate/devices-operation-rate.svg)" "9.00 GOP/s"
    for picture in rate/new-{sizes,heat}.svg; do
        contains "$(words "$picture")" "operation rate (GOP/s"
    done
    contains "$(words rate/new-heat.svg)" "Best (framed): 9.00 GOP/s at"
    contains "$(words time/new-heat.svg)" "Best (framed): 5.00 ns at"
    contains "$(words time/new-sizes.svg)" "lower is better"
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
    contains "$(words kernel-k-n-8-tries.svg)" \
        "The best, 1.00 us, came at try 7 of 9. It is 8 times as fast as the reference."
    same "$(words kernel-k-n-8-parameters.svg | grep -x 'BIG\|IDLE\|N\|.*winner.*\|.*%' | paste -sd/)" \
        "BIG/the winner has 2/IDLE/the winner has 3/100%/0%"
}
