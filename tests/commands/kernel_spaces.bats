#!/usr/bin/env bats
# How clsweep-kernel reads spaces, problems and arguments.

load common

INTS=(--arg in:int:256 --arg out:int:256)

sweep() {
    clsweep-kernel "$ROOT/tests/data/users.cl" --samples 1 -q --kernel "$@"
}

# points COLUMNS OPTION...: a dry run, with a space between its rows.
points() {
    sweep invert --dry-run --no-header --columns "$@" | paste -sd' '
}

# npy FILE DESCR ORDER SHAPE DATA
npy() {
    printf "\x93NUMPY\1\0\x76\0%-117s\n%b" "{'descr': '$2', 'fortran_order': $3, 'shape': ($4), }" "$5" >"$1"
}

@test "sizes follow macros, and --require leaves combinations out" {
    same "$(points global,local,bytes --problem N=64,1K -D W=1..4 --require 'W != 2' --require 'N/W >= 64' \
        --global '{N / W}x{ceil_div(N, 48)}' --local '{16/W}x1' --arg 'in:int{W}:{N/W}')" \
        "64x2,16x1,256 1024x22,16x1,4096 256x22,4x1,4096"
    same "$(points global,local --global 100x3 --local 8..16x2,auto --round-up)" "104x4,8x2 112x4,16x2 100x3,auto"
    same "$(points local,bytes --global 16 --require 'local_x > 4' --arg 'in:int:{16/local_x}')" "8,8 16,4"
    run -0 clsweep-kernel "$ROOT/examples/saxpy.cl" --global 64 --local 4 -D A=1..10+1 -D B=1..10+1 \
        --require 'A < B' --dry-run
    contains "$output" "45 points"
}

@test "64 macros fit" {
    read -ra macros <<<"$(printf -- '-D M%d=1 ' {1..64})"
    same "$(points global --global '{M1 + M64}' --local 1 "${macros[@]}" -D M64=2)" "2 3"
}

@test "an expression with no value skips its point and says so" {
    same "$(points detail --global '{8/W}' --local 1 -D W=0,16,1 --flops '1 << 63 * W')" \
        "the expression of --global divides by zero the global size comes to 0 the expression of --flops overflows 64 bits"
    contains "$(points detail --global 8 --local 1 -D W=0 --require '8 % W')" "--require divides by zero"
    contains "$(points detail --global 8 --local auto --arg 'local:int:{local_x}')" "left to the driver"
}

@test "a mistake in an expression is a usage error that points at it" {
    run -2 sweep invert --global '64x{N/}' --problem N=1
    contains "$output" $'--global: expected a number, a name or \'(\' at character 7:\n    64x{N/}\n          ^'
    run -2 sweep invert --global 64 --arg 'in:int:{M}'
    contains "$output" "unknown name 'M'"
    run -2 sweep invert --global 64 --arg 'inn:int:{N}' --problem N=4
    contains "$output" "--arg inn:int:4: it takes"
    run -2 sweep invert --global 64 -D T=int --require 'T > 1'
    contains "$output" "T=int is no whole number"
    run -2 sweep invert --global 64 --require "$(printf '(%.0s' {1..65})"
    contains "$output" "limit of 64 levels"
    run -2 sweep invert --global 64 --local '{local_x}'
    run -2 sweep invert --global 64 -D N=1 --problem N=2
    run -2 sweep invert --global 64 --reference-global 8
    run -2 sweep invert --global 64 --against 'TILE=8'
    run -2 sweep invert --global 64 --flops 1 --ops 1
}

@test "a list of local shapes that looks like a slip is shown as it was read" {
    run -0 sweep invert --global 64x64 --local 32,64x1,2 --dry-run
    contains "$output" "--local was read as 3 shapes: 32 | 64x1 | 2"
    run -0 sweep invert --global 64x64 --local 32x1,64x2 --dry-run
    lacks "$output" warning
}

@test "kernels race within each problem, and a type that follows a macro makes problems" {
    echo 'kernel void a(global T *x) { *x = 3; } kernel void b(global T *x) { *x = 3; }' >k.cl
    clsweep-kernel k.cl --kernel a --kernel b -D T=int,double --global 1 --local 1 --arg 'out:{T}:1' \
        --ops 1000 --samples 1 -q -o out.csv
    same "$(column out.csv variant | xargs) $(distinct out.csv status)" "a a b b ok"
    same "$(distinct out.csv unit) $(distinct out.csv operations)" "GOP/s 1000"
    same "$(clsweep best out.csv --columns T --no-header | sort | xargs)" "double int"
    same "$(bash -c "$(column out.csv command | tail -n 1) -q --dry-run --columns variant,T --no-header")" b,double
    same "$(points variant --kernel doubled,triples --global 4 --local 4)" "invert doubled triples"
}

@test "a reference may be in another file, and has one row for each problem" {
    same "$(points variant,N,W --problem N=1..4 -D W=8,16 --require 'N != 2' --require 'W > 8' --global 8 \
        --local 4 --reference doubled)" "doubled,1,8 doubled,4,8 invert,1,16 invert,4,16"
    echo 'kernel void right(global const int *a, global int *b) { b[get_global_id(0)] = -1 - a[get_global_id(0)]; }' >r.cl
    sweep invert --global 256 --local 4 "${INTS[@]}" --reference r.cl:right -o out.csv
    same "$(column out.csv variant | xargs) $(distinct out.csv status)" "right invert ok"
    same "$(column out.csv notes | grep -n unverified | cut -d: -f1)" 1
}

@test "vectors and structs arrive whole, and one of another size is an error" {
    local unpack=(unpack --global 5 --local 1 --arg 'out:long:5:-3,4,7,-1,9')
    sweep "${unpack[@]}" --arg struct:char:-3,float4:1,2,3,4,short[3]:5,6,7,ulong:18446744073709551615 --arg int2:8,9
    run -1 sweep "${unpack[@]}" --arg long:1 --arg int2:8,9
    contains "$output" "--arg long:1 does not match argument 2: it has 8 bytes, and 48 are needed"
}

@test "a value of one byte can have a typedef" {
    echo 'typedef char small; kernel void k(global int *out, small value) { *out = value; }' >k.cl
    clsweep-kernel k.cl --global 1 --local 1 --arg out:int:1:-6 --arg char:-6 --samples 1
}

@test "a 3-D image is read through its sampler" {
    local image=(between_slices --global 4 --local 4 --tolerance 0.01)
    sweep "${image[@]}" --arg in:normimage:uchar:2x2x2:0,0,0,0,255,255,255,255 \
        --arg sampler:clamp-to-edge,linear,normalized --arg out:float:4:0.5
    run -1 sweep "${image[@]}" --arg in:image:float:2x2 --arg sampler --arg out:float:4
    contains "$output" "does not match argument 1"
}

@test "NumPy files give inputs and expected outputs, in either byte order, and outputs are saved" {
    npy x.npy '>i4' False '2, 2' '\0\0\0\1\0\0\0\2\0\0\0\3\0\0\1\0'
    npy y.npy '<i4' False '2, 2' '\376\377\377\377\375\377\377\377\374\377\377\377\377\376\377\377'
    sweep invert --global 4 --local 4 --arg in:@x.npy --arg out:@y.npy --save-outputs saved
    cmp y.npy saved/reference-2.npy
    run -1 sweep invert --problem N=1 --global 4 --local 4 --arg in:@y.npy --arg out:@y.npy --save-outputs saved
    same "$(od -An -td4 -j128 saved/N=1-wrong-2.npy | xargs)" "1 2 3 256"

    head -c 140 x.npy >short.npy
    run -2 sweep invert --global 4 --arg in:@short.npy
    contains "$output" "short.npy is cut short"
    npy columns.npy '<i4' True '2, 2' '0123456789abcdef'
    run -2 sweep invert --global 4 --arg in:@columns.npy
    contains "$output" "columns.npy is in Fortran order"
    run -2 sweep invert --global 4 --arg in:float:4:@x.npy
    contains "$output" "x.npy holds int, not float"
}
