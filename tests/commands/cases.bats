#!/usr/bin/env bats
# Case files, and what only they or their options can say.
# shellcheck disable=SC2016 # JSON and Miller read the dollars

load common
load faults

USERS=$ROOT/tests/data/users.cl
TOTAL=(clsweep-kernel "$ROOT/examples/total.json" --let N=5000 -D PER=4 --samples 2)

# points COLUMNS OPTION...: a dry run, with a space between its rows.
points() {
    clsweep-kernel --dry-run -q --no-header --columns "$@" | paste -sd' '
}

# refused JSON MESSAGE
refused() {
    printf '%s' "$1" >bad.json
    run -2 clsweep-kernel bad.json
    contains "$output" "bad.json: $2"
}

@test "two launches are timed and judged together, and their winner is a set of defines" {
    run -0 "${TOTAL[@]}" -o out.csv
    same "$(list variant), $(list status)" "plain sum_groups+sum_parts sum_groups+sum_parts, ok ok ok"
    same "$(column out.csv notes | grep -n unverified | cut -d: -f1)" 1
    [[ $(clsweep best out.csv --format defines) =~ ^-DGROUP=(64|256)\ -DPER=4$ ]]
    same "$(bash -c "$(column out.csv command | tail -n 1) --dry-run -q --columns params --no-header")" "$(column out.csv params | tail -n 1)"
    run -0 "${TOTAL[@]}" -o out.csv --resume
    same "$(rows out.csv)" 3

    faulty 0 "slowdown=1; takes=3 kernel=sum_groups; takes=4 kernel=sum_parts" "${TOTAL[@]}" -D GROUP=64
    (($(column out.csv median_ns | tail -n 1) >= 7000000))
    faulty 1 "drop kernel=sum_parts" "${TOTAL[@]}" -D GROUP=64
    same "$(list status)" "ok wrong"
    run -0 clsweep reproduce out.csv --dir repro --no-shrink
    cc -o program repro/*.c -lOpenCL
    run -1 ./program
    OPENCL_LAYERS='' ./program
}

@test "an argument can be an alias, a sub-buffer or null, in a kernel of two files" {
    mkdir in && printf '\1\0\0\0' >in/one.bin
    echo 'int twice(int x) { return 2 * x; }' >in/a.cl
    echo 'kernel void größe(global int *a, global int *b, global int *part, global int *none, int N) {
        *part = twice(*a + *b) + (a == b) + 10 * !none + N; }' >in/b.cl
    printf '\xef\xbb\xbf%s\r\n' '{"version": 1, "source": ["a.cl", "b.cl"], "let": {"N": 100},' >in/case.json
    printf '%s\r\n' '"buffers": {"x": "in:int:1:@one.bin", "y": "out:int:2K"}, "global": 1, "local": 1,' \
        '"args": ["x", "x", "y+4096", "null", "int:{N}"], "save-outputs": "saved"}' >>in/case.json
    clsweep-kernel in/case.json --samples 1 -q -o out.csv
    same "$(list variant) $(list status)" "größe ok"
    same "$(od -An -td4 -j$((128 + 4096)) -N4 in/saved/N=100-reference-y.npy | xargs)" 115
    same "$(cd in && points params case.json)" "$(list params)"
    contains "$(points detail in/case.json --buffer y=out:int:4)" "y+4096 is no part of a buffer of 16 bytes"
}

@test "a case is the same from any folder, and finds its headers" {
    mkdir -p "a b/inc"
    echo '#include "v.h"' >"a b/k.cl"
    echo 'kernel void k(global int *x) { *x = 3; }' >"a b/inc/v.h"
    echo '{"version": 1, "source": "k.cl", "kernel": "k", "build-options": "-I inc -w", "global": 1, "local": 1,
        "args": ["out:int:1:3"]}' >"a b/case.json"
    clsweep-kernel "a b" --samples 1 -q -o out.csv
    same "$(cd "a b" && points params case.json)" "$(list params)"
}

@test "an option replaces the file's key, and the closing line of a search names one point" {
    same "$(points GROUP,PER "$ROOT/examples/total.json" -D PER=8 --variant sum_groups+sum_parts)" "64,8 256,8"
    same "$(points local,local.2 "$ROOT/examples/total.json" -D PER=8 -D GROUP=64 --local 2:8,16)" "auto, 64,8 64,16"
    run -2 "${TOTAL[@]}" --local all
    contains "$output" "that is for a case with one launch"
    local search=(clsweep-kernel "$USERS" --kernel invert --global 8 --local "2,4" -D "A=1" -D A=1 --arg in:int:8 --arg out:int:8)
    run -0 "${search[@]}" --samples 1 --search --max-points 1
    read -ra winner <<<"$(grep -A1 Winner <<<"$output" | tail -n 1)"
    same "$(points A,local "${search[@]:1}" "${winner[@]}")" "1,2"
}

@test "a folder of cases runs into one table" {
    mkdir all
    for kernel in 10:doubled 9:invert; do
        clsweep-kernel "$USERS" --kernel "${kernel#*:}" --global 8 --local 4 --emit-case >"all/${kernel%:*}.json"
    done
    run -0 clsweep-kernel all --dry-run -q --format table
    same "$(awk '{ print $1 }' <<<"$output" | xargs)" "kernel variant invert doubled"
    run -2 clsweep-kernel all "$USERS"
}

@test "a macro may follow others, and have any name" {
    same "$(points X,Y,Z,global "$USERS" --kernel invert -D 'Z={max(Y, local_x)}' -D 'Y={X*2}' -D X=1,4 --global '{Z}' --local 4)" "1,2,4,4 4,8,8,8"
    run -2 clsweep-kernel "$USERS" -D 'A={B}' -D 'B={A}'
    contains "$output" "in a circle"
    echo 'kernel void a(global int *x) { *x = 1; } kernel void A(global int *x) { *x = 1; }' >k.cl
    local k=(k.cl --kernel "a,A" --variant A --global 1 --local 1 --arg out:int:1 -D "source=1,2" -D reference=3 -D unroll=4 -D "problem=5")
    clsweep-kernel "${k[@]}" --samples 1 -q -o out.csv
    same "$(list variant), $(clsweep best out.csv --columns unroll --no-header)" "A A, 4"
    [[ $(clsweep best out.csv --format defines) =~ ^-Dsource=[12]\ -Dreference=3\ -Dunroll=4\ -Dproblem=5$ ]]
    same "$(clsweep replay out.csv -q --columns D.source --no-header | sort | xargs)" "1 2"
    same "$(clsweep-kernel "${k[@]}" --dry-run -q --format table | sed -n 2p | xargs)" "variant global local D.source notes"
}

@test "--local divisors has the shapes that divide the global size" {
    same "$(points local "$USERS" --kernel invert --global 6x5 --local divisors)" "1x1 1x5 2x1 2x5 3x1 3x5 6x1 6x5"
    same "$(points local "$USERS" --kernel invert --let N=9,10 --global '{N}' --local divisors)" "1 3 9 1 2 5 10"
    contains "$(points local "$USERS" --kernel invert --global 1920x1080 --local divisors)" " 32x15 "
}

@test "a size that is also a parameter's name has one build log, and a hint" {
    echo 'kernel void k(global int *x, int N) { *x = N; }' >k.cl
    run -1 clsweep-kernel k.cl --problem N=1 -D A=1,2 --global 1 --local 1 --arg out:int:1 --arg 'int:{N}'
    same "$(grep -c 'The build failed' <<<"$output")" 1
    lacks "$output" generated
    contains "$output" "Give --let instead"
}

@test "a malformed case file is refused with its place" {
    local start="{\"version\": 1, \"source\": \"$USERS\", \"kernel\": \"invert\""
    refused $'{\n"version": 1,\n}' "line 3, column 1: "
    refused '{"future": 1, "version": 2}' "version: the file is newer"
    refused '{"version": 1, "sorce": "k.cl"}' "sorce: there is no such key"
    refused '{"version": 1, "source": "none.cl"}' "source: cannot read none.cl"
    refused "$start, \"launches\": [{\"lokal\": 1}]}" "launches[0].lokal: a launch has no such key"
    refused "$start, \"global\": \"{N}\"}" "global: unknown name 'N'"
    refused "$start, \"define\": {\"A\": \"0..3\"}}" "define.A takes NAME or NAME=LIST"
    refused "$start, \"global\": 1, \"args\": [\"int:1\", \"x\"]}" "args[1]: no buffer is called 'x'"
    refused "$start, \"global\": 1, \"buffers\": {\"x\": \"in:quad:1\"}}" "buffers.x: in:quad:1: it takes"
    refused "$start, \"global\": 1, \"args\": [\"out:int:1\"], \"reference\": [{\"kernel\": \"doubled\", \"args\": [\"null\"]}]}" \
        "args[0]: only the tuned launches take this output"
    refused "$start, \"global\": 1, \"buffers\": {\"y\": \"out:int:1:7\"}}" "buffers.y: no launch takes this output"
    refused "$start, \"let\": {\"A\": 1}, \"define\": {\"A\": 1}}" "define.A takes a name that is not a --let already"
    refused "$start, \"launches\": [$(printf '{},%.0s' {1..256}){}]}" "launches: expected an array of 1 to 256"
}

# pick WORD...: one of them, by $RANDOM.
pick() {
    shift $((RANDOM % $#))
    read -ra words <<<"$1"
    line+=("${words[@]}")
}

@test "a command line and its --emit-case give the same points" {
    printf '\0\0\0\0' >zero.bin
    for seed in $(seq "$(exhaustive && echo 300 || echo 8)"); do
        RANDOM=$seed line=("$USERS" -D "A=1,2")
        pick "--problem N=16" "--let N=16,24" "-D N=8..16" "--let M=8 --let N={M*2}"
        pick "--kernel invert" "--kernel invert,shifted" "--kernel invert --kernel shifted"
        pick "--global 16" "--global {N/A}" "--global 8,16 --global 32" "--global {N}x2 --global-offset 1x{A}"
        pick "--local auto,{A}" "--local all" "--local divisors --round-up" "--local 3 --local 4 --round-up"
        pick "" "-D A=4" "-D B={A+N} --require B>17" "-D FLAG --require A<2 --require N>8" "-D A=4 --only"
        pick "" "--arg in:int:{N} --arg out:int:global" "--buffer x=inout:int:2K --arg x --arg x+{4096}:4 --arg null" "--arg in:int:1:@zero.bin"
        pick "" "--reference doubled" "--reference $USERS:invert --reference-global 4" "--against A=2" \
            "--reference doubled --reference-local 2 --reference-build-options -w"
        pick "" "--tolerance 1e-3 --abs-tolerance 0.5" "--tolerance bits --flops 1K" "--ops N --bytes-moved A --build-options -I."
        ((RANDOM % 2)) || line+=(--build-options "-I inc -w")
        echo "seed $seed: ${line[*]}"
        clsweep-kernel "${line[@]}" --emit-case >case.json
        expected=$(points variant,bytes,params,detail "${line[@]}")
        [[ -n $expected ]]
        same "$(points variant,bytes,params,detail case.json)" "$expected"
    done
}

@test "the examples fit the schema, which has every key" {
    clsweep-kernel "$ROOT/examples/convolve.json" --emit-case >emitted.json
    local files=(-i emitted.json)
    for example in "$ROOT"/examples/*.json; do
        files+=(-i "$example")
    done
    /usr/bin/python3 -m jsonschema "${files[@]}" "$ROOT/docs/case.schema.json"
    echo '{"version": 1, "sorce": 1}' >bad.json
    run -1 /usr/bin/python3 -m jsonschema -i bad.json "$ROOT/docs/case.schema.json"
    run -2 clsweep-kernel bad.json
    for key in $(tr -d , <<<"${output#*A case takes }"); do
        grep -q "^    \"$key\":" "$ROOT/docs/case.schema.json" || same "$key" "a key of the schema"
    done
}
