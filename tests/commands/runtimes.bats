#!/usr/bin/env bats
# Runtimes other than PoCL. Oclgrind exits 0 whatever it finds, so its log is what counts.

load common

unset OCL_ICD_VENDORS
# Mesa unloads the modules that leak, so no suppression can name them.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0

# checked PROGRAM ARGUMENT...: every row is ok but for types that it lacks, and Oclgrind has nothing to say.
checked() {
    ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 \
        oclgrind --data-races --check-api --log oclgrind.log "$@" -d oclgrind --samples 1 -q >out.csv 2>errors
    grep -vE '^compute,(fp16|int8|matrix[^,]*),.*,skipped,' out.csv >ran.csv
    same "$(distinct ran.csv status)" ok
    prints_nothing cat oclgrind.log errors
    contains "$(distinct out.csv device)" Oclgrind
}

@test "Oclgrind: the quick suite" {
    checked clsweep-run --quick --batch 3
    same "$(distinct out.csv benchmark)" \
        "atomic barrier cache compute fill hostptr image latency launch localmem memset square stream transfer"
}

@test "Oclgrind: every form of the generated kernels" {
    shape=(--unroll 3 --width "1,4" --max-unroll "2,4" --local 4)
    checked clsweep-memset --variant blocked,interleaved --size 768 "${shape[@]}" --data all
    checked clsweep-stream --size 768 "${shape[@]}" --layout all
    checked clsweep-run memset stream square --variant blocked,copy,triad,device --size 768 --unroll 3 \
        --width 4 --local 4 --store non-temporal --quick
    checked clsweep-square --variant device --size 768,1004 "${shape[@]}" --layout all
}

@test "Oclgrind: the other variants and odd shapes of the kernels that measure peaks" {
    checked clsweep-compute --variant fp32,fp64,int32 --width 2 --unroll 3 --steps 2 --global 6 --local 3
    checked clsweep-latency --size 120 --line-bytes 12
    checked clsweep-cache --size 192 --width 2 --unroll 24 --local 3 --layout all
    checked clsweep-localmem --width 2 --stride 6 --global 12 --local 6,auto
    checked clsweep-atomic --width 2 --global 6 --local 3
    checked clsweep-image --size 768 --width 1 --unroll 3 --local 4 --layout all
}

@test "Oclgrind: hold and the examples" {
    checked clsweep-hold 1 --seconds 0
    checked clsweep-kernel "$ROOT/examples/saxpy.cl" --global 64 --local 8,16 \
        --arg float:2 --arg in:float:64 --arg inout:float:64
    checked clsweep-kernel "$ROOT/examples/blur.cl" --global 16x16 --local 1x1,4x2,16x8 -D TILE=4,16 \
        --arg in:float:256 --arg out:float:256 --arg int:16
    checked clsweep-kernel "$ROOT/examples/gemm.cl" --kernel tiled --problem N=16 -D TX=2,8 -D TY=4 -D WX=2 \
        -D WY=1,4 -D TK=4 --global '{N/WX}x{N/WY}' --local '{TX}x{TY}' --arg in:float:256 --arg in:float:256 \
        --arg out:float:256 --reference plain --reference-global 16x16 --tolerance 1e-4
    checked clsweep-kernel "$ROOT/examples/reduce.cl" --kernel tree,atomic --problem N=100 -D PER=3 --local 7 \
        --global 34 --round-up --arg in:uint:100:count --arg sum:uint:5:4950 --arg local:uint:group
    checked clsweep-kernel "$ROOT/examples/convolve.cl" --kernel strips --problem RADIUS=1 -D ROWS=2 \
        --global 5x3 --local 4x2 --round-up --arg in:image:float4:5x5 --arg sampler:clamp --arg in:float:9 \
        --arg out:image:float4:5x5 --reference plain --reference-global 5x5 --tolerance 1e-5
}

@test "rusticl: the quick suite, by the host's clock" {
    export RUSTICL_ENABLE=llvmpipe
    {
        clsweep run barrier fill hostptr launch memset square stream transfer --quick --size 1M -d rusticl -q
        # Their default amounts of work take this runtime seconds a run.
        clsweep run atomic cache compute image latency localmem --quick --size 16K --global 32 --samples 1 \
            -d rusticl -q --no-header
    } >out.csv
    # shellcheck disable=SC2016
    mlr --csv filter '$device_type != "host" && $status == "ok"' out.csv >ok.csv
    same "$(distinct ok.csv benchmark)" \
        "atomic barrier cache compute fill hostptr image latency launch localmem memset square stream transfer"
    same "$(distinct ok.csv clock)" host
    same "$(grep -c '^memset' ok.csv)" "$(grep -c '^memset.*bad-event-clock' ok.csv)"
}

@test "rusticl: a local size above the kernel's own limit is skipped, and the sweep goes on" {
    RUSTICL_ENABLE=llvmpipe clsweep-stream -d rusticl --variant copy --size 64K --width 1 --unroll 1 \
        --local 1024,16 --layout blocked -q >out.csv
    same "$(column out.csv status | xargs)" "skipped ok"
    contains "$(column out.csv detail)" "above this kernel's limit"
}
