#!/usr/bin/env bats

load common
load rows

# hill [NAME=VALUE...]: 512 points. The top is TILE=16 local=4x32, and TILE=128 fails.
hill() {
    awk 'BEGIN {
        for (t = 0; t < 8; t++) for (x = 0; x < 8; x++) for (y = 0; y < 8; y++)
            printf "local_size=%d;params=TILE=%d local=%dx%d;%s\n", 2^(x + y), 2^t, 2^x, 2^y,
                t == 7 ? "status=crash" : "rate=" 200 - 3 * (t - 4)^2 - 2 * (x - 2)^2 - (y - 5)^2
    }' | results "$@"
}

@test "it finds the top in few tries, and prints whole rows of the file once each" {
    hill >sweep.csv
    clsweep replay sweep.csv --max-points 45 >tried.csv 2>log
    same "$(rows tried.csv) $(column tried.csv params | sort -u | wc -l)" "45 45"
    same "$(clsweep best tried.csv --columns params --no-header)" "TILE=16 local=4x32"
    same "$(clsweep merge sweep.csv | grep -cFxf tried.csv)" 46
    contains "$(cat log)" "tried 45 of 512 points; try "
    contains "$(cat log)" "gave 200 GB/s, the best of all"
}

@test "the seed alone sets the order" {
    hill >sweep.csv
    order() { clsweep replay sweep.csv -q --max-points 15 --columns params "$@"; }
    same "$(order --seed 3)" "$(order --seed 3)"
    [[ $(order --seed 3) != "$(order --seed 4)" ]]
}

@test "each problem has its own budget, and a small one is tried whole" {
    { hill bytes=1024 && printf '%s\n' 'unroll=1;status=wrong' 'unroll=2;status=error' | results; } >sweep.csv
    clsweep replay sweep.csv --max-points 5 >tried.csv 2>log
    same "$(column tried.csv bytes | uniq -c | xargs)" "5 1024 2 268435456"
    contains "$(cat log)" "tried 2 of 2 points; none of them is ok"
    run -4 clsweep replay sweep.csv --where bytes=1
    run -2 clsweep replay sweep.csv --max-points 0
}

@test "the script scores a folder of spaces" {
    mkdir spaces
    printf '%s\n' a,b,time_ms 1,1,2.5 1,2, 2,1,0.5 >spaces/tiny.csv
    run -0 "$ROOT/scripts/search-score.sh" spaces 2
    same "$(xargs <<<"$output")" "space 50 100 200 tiny 1.000 1.000 1.000 mean 1.000 1.000 1.000"
}
