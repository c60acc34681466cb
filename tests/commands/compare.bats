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

@test "a map that copies nothing has no ratio against another device's copy" {
    echo 'rate=10' | results >a.csv
    echo 'median_ns=100;notes=zero-copy' | results device=B >b.csv
    echo 'median_ns=100;notes=zero-copy' | results label=new >new.csv
    same "$(clsweep compare a.csv b.csv | pick ratio)" "1.0000 "
    same "$(clsweep compare a.csv new.csv | pick ratio)" "1.0000 268435.46"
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

@test "three repeats a side give a verdict, and fewer give none" {
    same "$(verdict 100/101/102 50/51/52)" slower
    same "$(verdict 100/101/102 120/121/122)" faster
    same "$(verdict 100/100.1/100.2 97/97/97)" same
    same "$(verdict 100/100.1/100.2 97/97/97 --threshold 1%)" slower
    same "$(verdict 100/101/102 80/81/99)" inconclusive
    prints_nothing verdict 100/101/102 50/51
    prints_nothing verdict 100 50
    same "$(clsweep compare old.csv new.csv | pick ratio,ratio_low,repeats_needed '$group == "new"')" 0.5000,,
}

@test "a ratio has an interval, and an inconclusive one says how many repeats it needs" {
    same "$(verdict 95/100/105 67/70/73)" slower
    same "$(clsweep compare old.csv new.csv | pick ratio,ratio_low,ratio_high '$group == "new"')" \
        0.7000,0.6456,0.7593
    same "$(verdict 92/100/108 80/87/94)" inconclusive
    same "$(clsweep compare old.csv new.csv | pick repeats_needed '$group == "new"')" 6
    run -0 clsweep compare old.csv new.csv --format table
    [[ $output =~ 0.87x\ +"0.76 to 1.00"\ +inconclusive\ +"6 repeats" ]]
}

@test "from five repeats up, one disturbed repeat neither makes a slowdown nor hides one" {
    same "$(verdict 100/101/102/103/104 50/51/52/53/200)" slower
    same "$(verdict 100/101/102/103/104 100/101/102/103/20)" same
}

@test "repeats that agree by chance count for no more than their samples allow" {
    printf 'label=%s;repeat=%s;median_ns=%s\n' old 1 100 old 2 100 old 3 101 new 1 120 new 2 120 new 3 121 >rows
    same "$(results <rows | clsweep compare - | pick verdict '$group == "new"')" slower
    same "$(results ci_low_ns=70 ci_high_ns=150 <rows | clsweep compare - | pick verdict '$group == "new"')" \
        inconclusive
}

@test "the rows of ab are paired by repeat, so that drift cancels" {
    printf 'label=%s;rate=%s\n' a 100/50/200 b 70/35.1/139 >rows
    same "$(results run_id=run-1 <rows | clsweep compare - | pick verdict '$group == "b"')" slower
    same "$(results <rows | clsweep compare - | pick verdict '$group == "b"')" inconclusive
}

# in_unit UNIT FIGURE: turns the rows on standard input into that unit.
in_unit() {
    mlr --csv put -s unit="$1" -s figure="$2" \
        '$gb_per_s = ""; $schema = 2; $figure = @figure; $unit = @unit; $operations = 1000'
}

@test "every unit is compared in its own direction" {
    echo 'variant=fp32;median_ns=10' | results | in_unit GFLOP/s 100 >a.csv
    echo 'variant=fp32;median_ns=10' | results device=B | in_unit GFLOP/s 250 >b.csv
    echo 'variant=fp32;median_ns=10' | results device=C | in_unit GFLOP/s 300 >c.csv
    same "$(clsweep compare a.csv b.csv | pick figure,unit,ratio)" "100.00,GFLOP/s,1.0000 250.00,GFLOP/s,2.5000"
    same "$(clsweep compare b.csv c.csv --baseline median | pick ratio)" "0.9091 1.0909"
    same "$(clsweep compare a.csv b.csv --wide | pick unit,B)" GFLOP/s,250.00
    echo 'variant=chase;median_ns=10' | results | in_unit ns 20.5 >a.csv
    echo 'variant=chase;median_ns=10' | results device=B | in_unit ns 82 >b.csv
    same "$(clsweep compare a.csv b.csv | pick ratio)" "1.0000 0.2500"
    same "$(clsweep compare a.csv b.csv --wide | pick 'unit,Test GPU')" ns,20.50
}

@test "new columns follow the released ones" {
    two_devices
    same "$(clsweep compare gpu.csv cpu.csv | sed -n 1p)" "benchmark,variant,memory,data,size_class,bytes,\
global_size,local_size,unroll,vector_width,pattern_bytes,offset_bytes,params,status,gb_per_s,median_ns,ratio,\
verdict,repeats,failed_points,notes,group,baseline,host,device,device_index,device_bus,driver,label,detail,\
figure,unit,operations,model,device_part,compute_units,clock_mhz,memory_bytes,cache_bytes,host_threads,\
ratio_low,ratio_high,repeats_needed,failure,measured_mhz,power_w,temperature_c,link,cause"
}

@test "a table is cut into blocks that fit the terminal" {
    printf 'label=a-rather-long-label-%s;rate=10\n' 1 2 3 4 5 | results >a.csv
    run -0 script -qec 'stty cols 100; clsweep compare a.csv --no-header' /dev/null
    same "$(grep -c memset <<<"$output")" 3
}

@test "small sizes that differ get no ratio, and a cache's line is the summary's" {
    printf 'benchmark=hostptr;variant=create;%s\n' "bytes=1048576;rate=40" "bytes=33554432;rate=2;device=Other" | results >a.csv
    same "$(clsweep compare a.csv | pick device,ratio)" "Test GPU,1.0000 Other,"
    printf 'benchmark=hostptr;variant=create;device=Other;bytes=1048576;rate=20\n' | results >>a.csv
    same "$(clsweep compare a.csv | pick bytes,ratio)" "1048576,1.0000 1048576,0.5000"
    cards=("$ROOT"/results/nvidia-h{100,200}.csv --where benchmark=cache --columns figure --no-header)
    same "$(clsweep compare "${cards[@]}")" "$(clsweep summary "${cards[@]}")"
}
