#!/usr/bin/env bats

load common

@test "a shell loop leaves one header and rows that Miller reads" {
    for l in 16 64 256; do clsweep-memset --size 1M --local $l --samples 2 -q -o sweep.csv >/dev/null; done
    same "$(grep -c '^benchmark,' sweep.csv)" 1
    same "$(distinct sweep.csv status)" ok
    same "$(distinct sweep.csv local_size)" "16 256 64"
}

@test "the four numbers set ITEMS ints to VALUE" {
    clsweep-memset 7 1024 256 64 --dump -q >row.csv 2>dump
    same "$(tr ' ' '\n' <dump | sort | uniq -c | xargs)" "1024 7"
    same "$(head -n 1 dump)" "7 7 7 7 7 7 7 7 7 7"
    same "$(tail -n 1 row.csv | cut -d, -f 1,2,4-8,14)" memset,blocked,4096,256,64,4,1,ok
    same "$(clsweep-memset -3 4 2 1 --dump -q 2>&1 >/dev/null)" "-3 -3 -3 -3"
}

@test "four numbers that do not divide exit 2 with the reason" {
    run -2 clsweep-memset 7 1000 256 64
    contains "$output" "ITEMS (1000) does not divide by GLOBAL (256)"
    run -2 clsweep-memset 7 1024 256 48
    contains "$output" "GLOBAL (256) does not divide by LOCAL (48)"
    run -2 clsweep-memset 7 1024 256
    run -2 clsweep-memset 7 0 256 64
}

@test "every layout, width and kind of data is right" {
    clsweep-memset --variant blocked,interleaved --size 96K --unroll 3 --width 1..16 --data all \
        --local 16 --samples 1 -q >out.csv
    same "$(rows out.csv) $(distinct out.csv status)" "20 ok"
}

@test "--emit-source prints straight-line stores and runs nothing" {
    clsweep-memset 7 1024 256 64 --emit-source -o out.csv >kernel.cl
    same "$(grep -c '^    out\[' kernel.cl)" 4
    prints_no "for (" cat kernel.cl
    [[ ! -e out.csv ]]
}

@test "past --max-unroll the kernel loops, and says so" {
    point=(--variant interleaved --global 64 --width 1 --data random --local 8 --max-unroll 4)
    clsweep-memset "${point[@]}" --unroll 4,11 --samples 1 -q >out.csv
    same "$(distinct out.csv status)" ok
    same "$(column out.csv notes | grep -n looped | cut -d: -f1)" 2
    same "$(clsweep-memset "${point[@]}" --unroll 11 --emit-source | grep -c '^    out\[')" 7
}

@test "stores are right beyond 4 GiB" {
    exhaustive || skip "it fills and checks that much memory"
    run clsweep-memset --variant interleaved --size 4100M --width 16 --unroll 4 --local 64 --data random \
        --samples 1 -q --columns status,detail --no-header
    if [[ $output == skipped,*needs* ]]; then
        skip "$output"
    fi
    same "$output" ok,
}
