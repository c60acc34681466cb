#!/usr/bin/env bats
# shellcheck disable=SC2016 # the dollars in filters are Miller's

load common
load rows

two_devices() {
    suite 100 1073741824 >gpu.csv
    suite 1 268435456 device=Small host=beta >cpu.csv
}

# fleet: 50 hosts with two cards each, which differ by up to 2%.
fleet() {
    awk 'BEGIN { for (node = 1; node <= 50; node++) for (card = 0; card < 2; card++) {
        id = sprintf("host=node%d;device_index=%d;device_bus=pci-%d", node, card, card)
        print id ";rate=" 100 + (node + card) % 3
        print id ";benchmark=transfer;rate=" (node == 37 && card == 1 ? 25 : 50)
    } }' | results
}

@test "two default runs meet at their own large sizes" {
    two_devices
    same "$(clsweep compare gpu.csv cpu.csv | pick group,bytes,ratio '$benchmark == "memset"')" \
        "Test GPU,1073741824,1.0000 Small,268435456,0.01000"
    same "$(clsweep compare gpu.csv cpu.csv | pick ratio '$benchmark == "launch"')" "1.0000 0.01000"
    run -0 clsweep compare gpu.csv cpu.csv --format table
    [[ $output =~ "memset blocked"\ +"1 GiB / 256 MiB"\ +"4000 GB/s"\ +"40.0 GB/s"\ +"0.010x" ]]
}

@test "host variants are set against each other, not against a device" {
    two_devices
    same "$(clsweep compare gpu.csv cpu.csv | pick group,baseline '$variant == "host-serial"')" \
        "host code alpha,host code alpha host code beta,host code alpha"
}

@test "a cache-sized figure never faces a memory-sized one" {
    printf 'bytes=1048576;rate=80;notes=cache-sized\nrate=10\n' | results >a.csv
    echo 'rate=500;notes=cache-sized' | results device=Cached >b.csv
    same "$(clsweep compare a.csv b.csv | pick size_class,status,gb_per_s)" \
        "memory,ok,10.00 memory,missing, cache,ok,80.00 cache,ok,500.00"
    same "$(clsweep compare a.csv b.csv --points | pick ratio,gb_per_s '$group == "Cached"')" ", ,500.00"
}

@test "times meet only at equal sizes" {
    printf 'bytes=100;median_ns=10\nbytes=200;median_ns=20\n' | results >a.csv
    echo 'bytes=100;median_ns=40' | results device=B >b.csv
    echo 'bytes=300;median_ns=40' | results device=C >c.csv
    same "$(clsweep compare a.csv b.csv | pick bytes,ratio)" "100,1.0000 100,0.2500"
    same "$(clsweep compare a.csv c.csv | pick bytes,ratio)" "200,1.0000 300,"
}

@test "a failure at the largest size is shown, not passed over for a smaller size" {
    printf 'bytes=1000000;rate=10\nrate=10\n' | results >a.csv
    printf 'bytes=1000000;rate=10\nstatus=crash\n' | results device=B >b.csv
    same "$(clsweep compare a.csv b.csv | pick status,failed_points)" "ok,0 crash,1"
    same "$(clsweep compare a.csv b.csv --each-size | pick status)" "ok ok ok crash"
}

@test "--wide has a column of plain numbers for each group" {
    two_devices
    same "$(clsweep compare gpu.csv cpu.csv --wide | pick "unit,Test GPU,Small" '$benchmark == "fill"')" \
        "GB/s,3200.00,32.00"
    run -0 clsweep compare gpu.csv cpu.csv --wide --format csv-semicolon --columns benchmark,Small
    contains "$output" "fill;32,00"
}

@test "groups are named by what tells them apart" {
    echo rate=10 | results >a.csv
    cp a.csv b.csv
    echo rate=10 | results "driver=Test 2.0" >c.csv
    same "$(clsweep compare a.csv b.csv | pick group)" "a.csv b.csv"
    same "$(clsweep compare a.csv c.csv | pick group)" "Test 1.0 Test 2.0"
    same "$(clsweep compare a.csv a.csv | pick group)" "(1) (2)"
    run -0 clsweep compare a.csv
    contains "$output" "only one group"
}

@test "the baseline is the group that ran first, however the rows are sorted" {
    results >a.csv <<'ROWS'
label=after;rate=5;started=2025-03-05T08:00:00Z
label=before;rate=10;started=2025-03-04 09:00:00
ROWS
    same "$(clsweep compare a.csv | pick group,ratio)" "before,1.0000 after,0.5000"
    same "$(clsweep compare a.csv --baseline AFT | pick group,ratio)" "before,2.0000 after,1.0000"
    run -2 clsweep compare a.csv --baseline never
    contains "$output" "before"
}

@test "a baseline that names two unlike groups is refused" {
    printf 'device=%s;device_index=%s;rate=1\n' "GPU A" 0 "GPU B" 1 CPU 2 | results >a.csv
    run -2 clsweep compare a.csv --baseline "PU "
    contains "$output" "names several groups"
}

@test "--by takes a column of the point, or a name from params, out of the match" {
    printf 'memory=%s;params=TILE=%s;rate=%s\n' pageable 8 10 pinned 8 40 pinned 16 20 | results >a.csv
    same "$(clsweep compare a.csv --by memory | pick group,ratio)" "pageable,1.0000 pinned,4.0000"
    same "$(clsweep compare a.csv --by TILE --points | pick group,ratio '$memory == "pinned"')" \
        "TILE=8,1.0000 TILE=16,0.5000"
}

@test "--by keeps the devices of a group apart" {
    printf 'label=%s;device_index=%s;rate=%s\n' old 0 100 old 1 10 new 0 100 new 1 5 | results >a.csv
    same "$(clsweep compare a.csv --by label | pick group,device_index,ratio)" \
        "old,0,1.0000 new,0,1.0000 old,1,1.0000 new,1,0.5000"
}

@test "the median leads with the slow card, although its twin is healthy" {
    fleet >fleet.csv
    mlr --csv split -g host --prefix node fleet.csv
    run -0 clsweep compare node_*.csv --baseline median --columns group,benchmark,ratio --no-header
    same "${lines[0]}" "node37 #1,transfer,0.5000"
    run -0 clsweep compare node_*.csv --baseline median --format table
    [[ ${lines[2]} =~ ^"node37 #1"\ +pci-1.*0.50x\ +transfer ]]
}

@test "the median leads with a failing card before a slow one" {
    fleet >fleet.csv
    echo "host=node9;device_bus=pci-0;local_size=8;status=wrong" | results | tail -1 >>fleet.csv
    same "$(clsweep compare fleet.csv --baseline median --columns group --no-header | uniq | head -2)" \
        "node9 #0
node37 #1"
}

@test "each model of a mixed fleet has its own median" {
    printf 'host=%s;device=%s;rate=%s\n' a Big 100 b Big 100 c Big 80 d Big 100 e Small 10 f Small 10 \
        g Small 10 | results >a.csv
    same "$(clsweep compare a.csv --baseline median | pick host,ratio '$ratio != 1')" c,0.8000
}

verdict() {
    echo "rate=$1" | results label=old >old.csv
    echo "rate=$2" | results label=new >new.csv
    clsweep compare old.csv new.csv "${@:3}" | pick verdict '$group == "new"'
}

@test "a verdict needs three repeats a side that stand clear of each other" {
    same "$(verdict 100/101/102 50/51/52)" slower
    same "$(verdict 100/101/102 120/121/122)" faster
    same "$(verdict 100/100.1/100.2 97/97/97)" inconclusive
    same "$(verdict 100/100.1/100.2 97/97/97 --threshold 1%)" slower
    same "$(verdict 100/101/102 80/81/99)" inconclusive
    same "$(verdict 100/101/102 50/51)" ""
}

@test "noise between repeats raises the bar, but not past a twofold change" {
    same "$(verdict 100/101/120 90/91/92)" inconclusive
    same "$(verdict 100/101/300 50/51/52)" slower
    same "$(verdict 100/101/102/103/104/105/106/107/108/109 50/50/50/50/50/50/50/50/50/200)" slower
}

@test "the same noise raises the bar less when more repeats show it" {
    same "$(verdict 100/105/110 80/84/88)" inconclusive
    same "$(verdict 100/100/100/105/105/105/110/110/110 80/80/80/84/84/84/88/88/88)" slower
}

# timed_verdict OLD NEW [OPTION...]: each side lists its repeats as MEDIAN_NS:MIN_NS.
timed_verdict() {
    local side
    for side in "old $1" "new $2"; do
        awk '{ for (i = 2; i <= NF; i++) {
            split($i, ns, ":")
            printf "label=%s;repeat=%d;median_ns=%s;min_ns=%s\n", $1, i - 1, ns[1], ns[2]
        } }' <<<"$side" | results
    done | clsweep compare - "${@:3}" | pick verdict '$group == "new"'
}

@test "the fastest samples bear out a large change where the medians overlap" {
    local wandering="900:200 300:200 400:200"
    same "$(timed_verdict "$wandering" "1800:400 600:400 800:400")" slower
    same "$(timed_verdict "1800:400 600:400 800:400" "$wandering")" faster
    same "$(timed_verdict "$wandering" "1800:400 600:400 800:400" --threshold 60)" inconclusive
    same "$(timed_verdict "$wandering" "1000:210 350:190 700:200")" inconclusive
}

@test "two disturbed repeats neither make a slowdown nor hide one" {
    same "$(timed_verdict "100:100 100:100 100:100" "110:110 150:150 150:150")" inconclusive
    same "$(timed_verdict "100:100 150:150 150:150" "200:200 200:200 210:210")" slower
}

@test "the fastest samples give no verdict alone, from one side, or against the other repeats" {
    same "$(timed_verdict "400:100 400:100 400:100" "400:390 400:390 400:390")" inconclusive
    same "$(timed_verdict "900:200 300:200 400:200" "1800: 600: 800:")" inconclusive
    same "$(timed_verdict "900:200 300:200 400:200" "1800:400 600: 800:400")" inconclusive
    same "$(timed_verdict "100:99 100:99 300:299" "100:99 300:299 300:299")" inconclusive
}

@test "a table is cut into blocks that fit the terminal" {
    printf 'label=a-rather-long-label-%s;rate=10\n' 1 2 3 4 5 | results >a.csv
    run -0 script -qec 'stty cols 100; clsweep compare a.csv --no-header' /dev/null
    same "$(grep -c memset <<<"$output")" 3
}
