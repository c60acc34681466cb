#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # Miller's $ stands in quotes, and `run --separate-stderr` sets $stderr

load common
load rows

@test "every line has the figure that a program would get, in order" {
    whole_device 1 >a.csv
    same "$(clsweep summary a.csv | pick line,figure,unit | sed 's/\.00,/,/g')" \
        "fp32,60000,GFLOP/s fp64,30000,GFLOP/s fp16,120000,GFLOP/s int32,33000,GOP/s \
int8,130000,GOP/s matrix,600000,GFLOP/s matrix-bf16,610000,GFLOP/s matrix-tf32,300000,GFLOP/s \
matrix-int8,1900000,GOP/s matrix-fp8,1800000,GFLOP/s memory-read,3100,GB/s memory-write,3000,GB/s \
memory-copy,2900,GB/s cache,32000,GB/s local-memory,33300,GB/s image,2000,GB/s atomic,500,GOP/s \
latency,350,ns to-device,55,GB/s from-device,12,GB/s launch,17000,ns"
    same "$(clsweep summary a.csv | pick command | xargs -n 1 | sort -u)" clsweep-test
}

@test "a device takes at most 24 lines of 80 columns, with its facts and cache levels" {
    whole_device 1 >a.csv
    printf 'variant=%s;memory=%s;rate=%s;wall_ns=99999999\n' write pinned 60 write pageable 7 staged-write pageable 9 |
        results benchmark=transfer notes=noisy repeat=2 >>a.csv
    clsweep summary a.csv --format table >screen
    (($(wc -l <screen) <= 24 && $(wc -L <screen) <= 80))
    contains "$(cat screen)" "132 compute units, 1980 MHz, 80 GiB"
    contains "$(cat screen)" "end at 256 KiB (20.0 ns), 32 MiB (140 ns)"
    prints_no cache-sized cat screen
}

@test "devices stand side by side, and one device's files are joined" {
    whole_device 1 >a.csv
    echo "benchmark=stream;variant=read;rate=20" | results device=Small >b.csv
    echo "benchmark=stream;variant=copy;rate=10;notes=cache-sized" | results device=Small >c.csv
    run -0 clsweep summary a.csv b.csv c.csv --format table
    ((${#lines[@]} <= 24))
    same "$(xargs <<<"${lines[0]}")" "Test GPU Small"
    same "$(grep '^fp32\|^memory-[rc]' <<<"$output" | xargs)" \
        "fp32 60000 GFLOP/s - memory-read 3100 GB/s 20.0 GB/s memory-copy 2900 GB/s (cache) 10.0 GB/s"
}

@test "a file of schema 1 gives the lines that it has" {
    suite 100 1073741824 >a.csv
    same "$(clsweep summary a.csv | pick line)" "memory-write to-device launch"
    contains "$(clsweep summary a.csv --format table)" "constant data"
}

@test "a failed point gives no figure, and repeats are pooled" {
    results benchmark=stream >a.csv <<'ROWS'
variant=read;local_size=1;rate=10/11/90
variant=read;local_size=2;rate=50
variant=read;local_size=2;repeat=2;status=wrong
variant=copy;status=wrong;gb_per_s=70
ROWS
    run --separate-stderr -0 clsweep summary a.csv
    same "$(pick line,figure <<<"$output")" memory-read,11.00
    contains "$stderr" "2 of 3 points failed"
    contains "$(clsweep summary a.csv --format table | xargs)" "memory-copy wrong"
}

@test "a small transfer says what it gives with the wait" {
    echo "benchmark=transfer;variant=write;memory=pinned;bytes=4000;rate=4;wall_ns=10000" | results >a.csv
    contains "$(clsweep summary a.csv)" "(0.400 with the wait)"
}

@test "with no figure it exits 4 and says what measures them" {
    echo "benchmark=barrier;median_ns=5" | results >a.csv
    run --separate-stderr -4 clsweep summary a.csv
    is_empty "$output"
    contains "$stderr" "clsweep run"
}

@test "--wide has a row for each line and a column for each device, in any format" {
    whole_device 1 device=One >a.csv
    # shellcheck disable=SC2016 # the dollars are Miller's
    whole_device 2 device=Two | mlr --csv --infer-none put 'if ($variant == "fp32") { $status = "crash" }' >b.csv
    clsweep summary a.csv b.csv --wide >wide.csv
    same "$(head -n 1 wide.csv)" line,unit,One,Two
    same "$(pick line,One,unit <wide.csv)" "$(clsweep summary a.csv | pick line,figure,unit)"
    same "$(clsweep summary a.csv b.csv --wide --format jsonl --columns line,Two | head -n 1)" '{"line":"fp32","Two":"crash"}'
}

@test "a noisy figure shows its range, alone and beside another device" {
    fp32='benchmark=compute;variant=fp32'
    echo "$fp32;rate=101/150/194" | results device=Shared >repeats.csv
    echo "$fp32;rate=100/101/102" | results device=Steady >steady.csv
    echo "$fp32;rate=100" | results device=Once |
        mlr --csv put '$notes = "noisy"; $min_ns = $median_ns // 2; $p95_ns = $median_ns * 2' >once.csv
    contains "$(clsweep summary repeats.csv --format table)" "150 GB/s  noisy: 101 to 194"
    contains "$(clsweep summary once.csv --format table)" "100 GB/s  noisy: 50.0 to 200"
    contains "$(clsweep summary steady.csv repeats.csv --format table)" "101 GB/s  150 GB/s (101 to 194)"
}
