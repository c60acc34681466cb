#!/usr/bin/env bats
# Each benchmark on a healthy driver.

load common

KINDS=device,use-host-ptr,alloc-host-ptr,copy-host-ptr,svm-coarse,svm-fine

# where FILE CONDITION COLUMNS: the matching rows' values, on one line.
where() {
    mlr --icsv --onidx --ofs , filter "$2" 'then' cut -o -f "$3" "$1" | paste -sd' '
}

@test "the quick suite fits one screen, has every benchmark, and figures that agree with each other" {
    script -qec "stty cols 80; clsweep run --quick --size 1M -o suite.csv" /dev/null >terminal
    contains "$(cat terminal)" " s left"
    sed $'s/.*\e\\[K//; s/\r//g' terminal >screen
    (($(wc -l <screen) <= 35 && $(wc -L <screen) <= 80))
    prints_no variant cat screen
    contains "$(grep '^host pointers' screen)" "shared  with use-host-ptr and alloc-host-ptr"
    contains "$(grep '^beats host' screen)" "at squaring floats; with both transfers: "
    same "$(distinct suite.csv benchmark)" \
        "atomic barrier cache compute fill hostptr image latency launch localmem memset square stream transfer"
    # shellcheck disable=SC2016
    prints_nothing where suite.csv '$variant !=~ "^(host-threads|fp16|int8|matrix.*)$" && $status != "ok"' command
    # shellcheck disable=SC2016
    prints_nothing where suite.csv '$status == "ok" && !($min_ns <= $ci_low_ns && $ci_low_ns <= $median_ns &&
        $median_ns <= $ci_high_ns && $median_ns <= $p95_ns && $min_ns > 0 && $samples >= 3)' command
    # shellcheck disable=SC2016
    prints_nothing where suite.csv 'is_not_empty($gb_per_s) && abs($gb_per_s * $median_ns / $bytes_moved - 1) > 0.001' command
    # shellcheck disable=SC2016
    prints_nothing awk -F, '$15 ~ /\.[0-9][0-9][0-9]$|inf|nan/' suite.csv
}

@test "the command of every row runs exactly that point again" {
    {
        clsweep run --quick --size 256K --samples 1 -q | mlr --csv head -n "$(exhaustive && echo 99 || echo 1)" -g benchmark
        clsweep-memset 9 64 16 0 --max-unroll 2 --samples 1 -q --no-header
        clsweep-square --variant device --size 4004 --global 7 --local auto,3 --width 4 --layout blocked \
            --samples 1 -q --no-header
        clsweep-fill --size 6,8 --pattern-bytes 4 --offset 4 --value -1 --samples 1 -q --no-header
    } >suite.csv
    column suite.csv command >commands
    while read -r command; do
        $command --samples 1 -q --no-header </dev/null || (($? == 4))
    done <commands >again.csv
    same "$(cut -d, -f 1-14 again.csv)" "$(tail -n +2 suite.csv | cut -d, -f 1-14)"
}

@test "fill: every pattern width, offset and kind of memory" {
    clsweep-fill --size 64K --pattern-bytes 1..128 --offset 0,384 --memory "$KINDS" --samples 1 -q >out.csv
    same "$(rows out.csv) $(distinct out.csv status) $(distinct out.csv bytes_moved)" "96 ok 65536"
}

@test "fill: what cannot run is skipped with its reason" {
    run -4 clsweep-fill --size 100 --pattern-bytes 3,8 --memory device,pinned -q
    contains "$output" "a pattern of 3 bytes"
    contains "$output" "must divide by the pattern's 8 bytes"
}

@test "fill: over 1 GiB is split, unless --no-split" {
    clsweep-fill --size 1025M --pattern-bytes 128 --offset 384 --samples 1 -q >out.csv
    same "$(column out.csv status)" ok
    contains "$(column out.csv notes)" split
    contains "$(clsweep-fill --size 1025M --pattern-bytes 128 --no-split --dry-run -q)" "split=no"
}

@test "fill is set against the best kernel" {
    clsweep run fill memset --quick --size 1M -o file.csv >piped.csv 2>closing
    cmp file.csv piped.csv
    contains "$(cat closing)" "of the best kernel's"
}

@test "square: any element count and any global size" {
    clsweep-square --variant device,round-trip --size 4,32368,100004 --global 1,8092 --local auto --width 1,16 \
        --layout all --max-unroll 4 --memory device --samples 1 -q >out.csv
    same "$(rows out.csv) $(distinct out.csv status) $(distinct out.csv global_size)" "48 ok 1 8092"
}

@test "square: the host runs once, and the summary compares it with the device" {
    clsweep-square --size 4004,1M --quick >out.csv 2>summary
    # shellcheck disable=SC2016
    same "$(where out.csv '$variant == "host-serial"' device_index,device_type,clock,bytes_moved)" \
        ",host,host,8008 ,host,host,2097152"
    [[ $(cat summary) =~ "The kernel alone "(overtakes|does not overtake)" the host" ]]
}

@test "stream: every layout and width, with bytes read and written counted" {
    clsweep-stream --size 192K --unroll 3 --width 1,4,16 --layout all --local 16 --samples 1 -q >out.csv
    same "$(rows out.csv) $(distinct out.csv status)" "18 ok"
    # shellcheck disable=SC2016
    same "$(where out.csv '$vector_width == 4 && $params == "layout=blocked"' variant,bytes_moved)" \
        "read,212992 copy,393216 triad,589824"
}

@test "transfer: every variant and kind of memory, at odd sizes" {
    clsweep-transfer --size 1,4097,5000001 --memory "$KINDS" --samples 2 -q >out.csv
    same "$(rows out.csv) $(distinct out.csv status)" "144 ok"
    clsweep-transfer --size 5000001 --memory pageable,pinned --samples 2 -q >out.csv
    # shellcheck disable=SC2016
    same "$(where out.csv '$status == "ok" && $memory == "pinned"' variant,bytes_moved)" \
        "write,5000001 read,5000001 duplex,10000002"
}

@test "transfer: a map that moves nothing has a time and no bandwidth" {
    clsweep-transfer --variant map-read,map-write --size 1M --memory device -q >out.csv
    # shellcheck disable=SC2016
    same "$(where out.csv '$notes =~ "zero-copy" && $median_ns > 0' variant,gb_per_s,bytes_moved)" "map-read,, map-write,,"
}

@test "transfer: the summary names the fastest route" {
    run -0 clsweep-transfer --variant write,staged-write --size 64K --memory pageable --samples 3
    [[ $output =~ "Out of pageable memory: "(staged-)?"write from 64 KiB" ]]
}

@test "hostptr: one verdict for each flag" {
    clsweep-hostptr --size 1K,100001 --offset 0,1 --samples 2 >out.csv 2>summary
    # shellcheck disable=SC2016
    same "$(where out.csv '$status != "ok"' memory,offset_bytes | tr ' ' '\n' | sort -u)" "alloc-host-ptr,1"
    contains "$(cat summary)" "use-host-ptr: works; shared"
    contains "$(cat summary)" "alloc-host-ptr: works; shared"
    contains "$(cat summary)" "copy-host-ptr: works; copied"
}

@test "barrier: every variant at several local sizes, and two work-items" {
    clsweep-barrier --global 12K --local auto,1,3,64 --samples 1 -q >out.csv
    same "$(rows out.csv) $(distinct out.csv status)" "16 ok"
    clsweep-barrier --quick -q >out.csv
    # shellcheck disable=SC2016
    same "$(where out.csv '$global_size == 2' local_size,status)" "0,ok 0,ok 0,ok"
}

@test "launch: the host's time for each launch, and the time in the queue" {
    clsweep-launch --global 64 --local 8 --batch 5 -q >out.csv
    same "$(where out.csv true variant,params,status,clock,gb_per_s)" "round-trip,,ok,host, batched,batch=5,ok,host,"
    (($(column out.csv queued_ns | head -n 1) > 0))
}

@test "hold: 256 MiB by default, until Return" {
    echo | clsweep-hold >out.csv 2>log
    same "$(where out.csv true bytes,status)" 268435456,ok
    contains "$(cat log)" "The contents were unchanged"
}

@test "hold: at the end of input it keeps holding, until a signal" {
    clsweep-hold 8 -o out.csv </dev/null >/dev/null 2>log 3>&- &
    holder=$!
    for _ in $(seq 600); do grep -q holding log && break || sleep 0.1; done
    sleep 1
    kill -0 "$holder"
    same "$(where out.csv true bytes,status)" 8388608,ok
    kill -TERM "$holder"
    wait "$holder"
    contains "$(cat log)" "The contents were unchanged"
}

@test "hold: --seconds ends it, and more than there is gets a refusal" {
    clsweep-hold --size 1M --seconds 0.1 -q </dev/null >out.csv
    same "$(distinct out.csv status)" ok
    run -4 clsweep-hold --size 101%
    contains "$output" "cannot hold"
    run -2 clsweep-hold 4G
    contains "$output" "use --size"
}
