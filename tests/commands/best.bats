#!/usr/bin/env bats
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr

load common
load rows

sweep() {
    results <<'ROWS'
local_size=0;rate=30
local_size=64;rate=20
local_size=128;rate=40
local_size=256;status=wrong;gb_per_s=900;median_ns=1
local_size=512;status=skipped
ROWS
}

@test "a script gets the bare local size, and failed or skipped rows never win" {
    sweep >sweep.csv
    run --separate-stderr -0 clsweep best sweep.csv --columns local_size --no-header
    same "$output" 128
    contains "$stderr" "1 of 5 points failed"
}

@test "the driver's choice is set against the best" {
    sweep >sweep.csv
    same "$(clsweep best sweep.csv | pick gb_per_s,auto_gb_per_s,auto_ratio)" 40.00,30.00,0.7500
    run -0 clsweep best sweep.csv --format table
    contains "$output" "40.0 GB/s       25% behind  local=128"
}

@test "repeats are pooled by their median, across files" {
    echo "local_size=64;rate=10/99
local_size=128;rate=20/21" | results >a.csv
    echo "local_size=64;rate=11
local_size=128;rate=19" | results repeat=3 >b.csv
    same "$(clsweep best a.csv b.csv | pick local_size,gb_per_s,repeats)" 128,20.00,3
}

@test "every timing of the winner is a median, and its notes are those of all repeats" {
    results >a.csv <<'ROWS'
repeat=1;median_ns=9;min_ns=7
repeat=2;median_ns=5;min_ns=1;notes=noisy
repeat=3;median_ns=6;min_ns=2;notes=looped
ROWS
    same "$(clsweep best a.csv | pick median_ns,min_ns,notes)" "6,2,looped noisy"
}

@test "a point that failed in one repeat does not win, unless a later run retried it" {
    results run_id=ra >a.csv <<'ROWS'
local_size=64;rate=10
local_size=128;rate=20/20
local_size=128;repeat=3;status=crash
ROWS
    same "$(clsweep best a.csv | pick local_size)" 64
    echo "local_size=128;repeat=3;rate=20" | results run_id=rb started=2025-03-05T00:00:00Z >retry.csv
    same "$(clsweep best a.csv retry.csv | pick local_size)" 128
    same "$(clsweep best retry.csv a.csv | pick local_size)" 128
}

@test "a row that is read twice is one repeat" {
    echo "rate=10/11" | results run_id=ra >a.csv
    run --separate-stderr -0 clsweep best a.csv a.csv --columns repeats --no-header
    same "$output" 2
    contains "$stderr" "counting once 2 rows"
}

@test "each device, variant, memory kind, data kind and size has its own winner" {
    results >a.csv <<'ROWS'
rate=1
rate=2;device_index=1
rate=3;variant=interleaved
rate=4;memory=pinned
rate=5;data=random
rate=6;bytes=4096000
ROWS
    same "$(clsweep best a.csv | pick gb_per_s)" "6.0000 1.0000 5.0000 4.0000 3.0000 2.0000"
    same "$(clsweep best a.csv --by variant | pick gb_per_s)" "6.0000 3.0000"
    run --separate-stderr -0 clsweep best a.csv --columns local_size --no-header
    contains "$stderr" "winners of 6 groups"
}

@test "rows with no rate are ranked by time, and a tie does not go by row order" {
    printf 'local_size=%s;median_ns=%s\n' 32 900 64 500 128 500 | results >a.csv
    (head -1 a.csv && tail -n+2 a.csv | tac) >reversed.csv
    same "$(clsweep best a.csv | pick local_size)" 64
    same "$(clsweep best reversed.csv | pick local_size)" 64
}

@test "a name from params counts as a column" {
    printf 'params=TILE=%s N=%s;rate=%s\n' 8 1 10 16 1 30 8 2 20 | results >a.csv
    same "$(clsweep best a.csv --columns TILE --no-header)" 16
    same "$(clsweep best a.csv --by TILE --columns TILE,N | pick TILE,N)" "8,2 16,1"
    same "$(clsweep best a.csv --where TILE=8 --columns N --no-header)" 2
}

@test "--where takes lists, sizes, auto and negation" {
    sweep >a.csv
    same "$(clsweep best a.csv --where local_size=auto,64 --where bytes=256M | pick local_size)" 0
    same "$(clsweep best a.csv --where local_size=auto,64 --where size=256M --columns size --no-header)" 268435456
    same "$(clsweep best a.csv --where 'local_size!=128,0' | pick local_size)" 64
    for size in '256 MiB' 0.25g 268435456B 0x10000000; do
        same "$(clsweep best a.csv --where "bytes=$size" | pick local_size)" 128
    done
    run -4 clsweep best a.csv --where bytes=256MB
    contains "$output" "no row meets --where"
}

@test "an unknown name exits 2 and lists the columns" {
    sweep >a.csv
    for option in --columns=locals --by=locals --where=locals=1; do
        run -2 clsweep best a.csv "$option"
        contains "$output" "'locals' is neither a column"
        contains "$output" local_size
    done
}

@test "with no ok row it prints nothing and exits 4" {
    echo "status=error" | results >a.csv
    run --separate-stderr -4 clsweep best a.csv
    is_empty "$output"
    head -1 a.csv >header.csv
    run -4 clsweep best header.csv
}

@test "output that cannot be written exits 3" {
    sweep >a.csv
    run -3 bash -c 'clsweep best a.csv >/dev/full'
}

@test "on a narrow terminal, text wraps within its column and none is lost" {
    printf 'global_size=67108864;unroll=16;vector_width=16;params=layout=interleaved;rate=10\n' |
        results >a.csv
    script -qec 'stty cols 64; clsweep best a.csv' /dev/null | tr -d '\r' >narrow
    (($(wc -L <narrow) <= 64 && $(clsweep best a.csv --format table | wc -L) > 64))
    same "$(xargs -n 1 <narrow | sort)" "$(clsweep best a.csv --format table | xargs -n 1 | sort)"
}

@test "--top gives the first few of each group, in order" {
    { sweep && printf 'variant=interleaved;local_size=%s;rate=%s\n' 8 10 16 50 | results; } >a.csv
    same "$(clsweep best a.csv --top 2 | pick variant,rank,local_size)" \
        "blocked,1,128 blocked,2,0 interleaved,1,16 interleaved,2,8"
    same "$(clsweep best a.csv --top 9 --by device | pick local_size)" "16 128 0 64 8"
    contains "$(clsweep best a.csv --top 3 --format table)" "3  20.0 GB/s  50% behind"
    run -2 clsweep best a.csv --top 0
}

@test "--where compares numbers, sizes and dates, and an empty cell never passes" {
    results >a.csv <<'ROWS'
local_size=8;bytes=1024;rate=1;params=T=0.5
local_size=64;bytes=1048576;rate=2;params=T=9
local_size=128;bytes=1073741824;rate=4;params=T=10;started=2025-11-01T00:00:00Z
variant=other;bytes=;median_ns=5;params=T=float
ROWS
    passing() { clsweep best a.csv --where "$1" | pick local_size; }
    same "$(passing 'bytes<1M')" 8
    same "$(passing 'bytes<=1M')" "8 64"
    same "$(passing 'bytes > 1M')" 128
    same "$(passing 'figure>=2' | xargs)" "64 128"
    same "$(passing 'gb_per_s<1.5')" 8
    same "$(passing 'T<10')" "8 64"
    same "$(passing 'started>2025-04')" 128
    for wrong in 'bytes<big' 'T>' 'bytes<1,2' '<4'; do
        run -2 clsweep best a.csv --where "$wrong"
        contains "$output" "bytes>=1M"
    done
}

@test "--columns local gives the shape of every benchmark" {
    results >a.csv <<'ROWS'
benchmark=kernel;local_size=64;params=local=8x8;rate=1
local_size=64;rate=1
variant=interleaved;local_size=0;rate=1
ROWS
    same "$(clsweep best a.csv --columns local --no-header | xargs)" "8x8 64 auto"
    same "$(clsweep best a.csv --where local=8x8 | pick benchmark)" kernel
}

@test "the released columns keep their places" {
    sweep >a.csv
    same "$(clsweep best a.csv | head -1 | cut -d, -f47-53)" \
        command,repeats,auto_gb_per_s,auto_median_ns,auto_ratio,figure,unit
}

@test "rows rank by their figure, in whatever unit" {
    results >a.csv <<'ROWS'
variant=fp32;local_size=0;figure=300;unit=GFLOP/s;median_ns=10
variant=fp32;local_size=64;figure=400;unit=GFLOP/s;median_ns=20
variant=load;local_size=0;figure=1.5;unit=ns;median_ns=20
variant=load;local_size=64;figure=3;unit=ns;median_ns=10
ROWS
    same "$(clsweep best a.csv | pick local_size,figure,unit,auto_ratio)" \
        "64,400.00,GFLOP/s,0.7500 0,1.5000,ns,1.0000"
    run -0 clsweep best a.csv --format table
    contains "$output" "400 GFLOP/s"
    contains "$output" "1.50 ns"
}

@test "a problem has one winner, whatever the kernel and the global size" {
    printf 'variant=%s;global_size=%s;params=source=ab problem=N N=%s;median_ns=%s;notes=%s\n' \
        plain 64 64 900 '' tiled 16 64 300 '' tiled 8 64 100 partial \
        plain 128 128 700 '' tiled 32 128 800 '' | results benchmark=kernel >a.csv
    same "$(clsweep best a.csv --columns N,variant,global | pick N,variant,global)" "64,tiled,16 128,plain,128"
}

@test "--format defines says so when the reference beats every tuned point" {
    printf '%s\n' 'variant=plain;params=reference=plain source=1;rate=20' 'variant=tiled;params=T=4 source=1;rate=10' |
        results benchmark=kernel >a.csv
    run --separate-stderr -0 clsweep best a.csv --format defines
    same "$output" -DT=4
    contains "$stderr" "the reference, plain, is faster"
}
