#!/usr/bin/env bats
# clsweep reproduce: from failed rows to small programs, also when the rows are a stranger's.
# shellcheck disable=SC2154,SC2016 # `run` sets $stderr; Miller reads the dollars

load common
load faults
load programs

# fail_with RULES COMMAND...: makes out.csv, and leaves the rules in force. With no event clock there
# is none to check, which is most of the time of a small try.
fail_with() {
    faulty 1 "no-profiling; $1" "${@:2}" --samples 2
}

# reproduce STATUS ARGUMENT...: $said is what it prints, as one line.
reproduce() {
    run --separate-stderr clsweep reproduce --dir repro "${@:2}"
    same "exit status $status" "exit status $1"
    said=$(tr -s ' \n' ' ' <<<"$output")
}

files() {
    find repro -type f -printf '%f\n' | sort | paste -sd' '
}

# edited NAME VALUE [NAME VALUE]...: makes edited.csv from out.csv.
edited() {
    cp out.csv edited.csv
    for ((i = 1; i < $#; i += 2)); do
        NAME=${*:i:1} VALUE=${*:i+1:1} mlr -I --csv --infer-none put '$[ENV["NAME"]] = ENV["VALUE"]' edited.csv
    done
}

@test "a fault that begins at some size is shrunk from 64 MiB to there, and its points give one file" {
    fail_with "shorten on=Fill least=300000" clsweep-fill --size 64M --offset 0,64 --pattern-bytes 4
    contains "$stderr" "clsweep reproduce out.csv --dir repro"
    reproduce 0 out.csv --max-time 600
    same "$(files)" fill-wrong.c
    contains "$said" "2 failed points clsweep-fill --size 512K --memory device --offset 0 --pattern-bytes 1"
    contains "$said" "It fails with --size 512K, and passes with 256K."
    contains "$said" "The program fails too: 10 of 10 runs were wrong."
    local comment
    comment=$(sed -n '/^#/q; s|^// *||p' repro/fill-wrong.c | paste -sd' ')
    contains "$comment" "Device:   $(distinct out.csv device) Driver:   $(distinct out.csv driver) Expected: "
    contains "$comment" "Found:    the output is wrong from offset 262144: expected 01 01 01 01, found a5"
    contains "$comment" "passes with 256K. The program fails too"
    compile repro/fill-wrong.c
    passes
}

@test "a kernel's shape is shrunk with its size" {
    exhaustive || skip "each try compiles a kernel"
    fail_with "shorten kernel=clsweep_store least=3000" clsweep-memset --variant blocked --data constant \
        --size 64M --width 4 --unroll 8 --local 64
    reproduce 0 out.csv --max-time 600
    contains "$said" "--size 16K --memory device --data constant --width 1 --unroll 1 --global 4096 --local 1 "
    contains "$said" "The program fails too"
    is_short repro/memset-blocked-wrong.c
}

@test "a crash and an error are two failures, and neither is shrunk into the other" {
    fail_with "crash on=Fill least=16384; fail on=Fill least=4096" clsweep-fill --size 8K,32K --pattern-bytes 1
    reproduce 0 out.csv --max-time 600
    same "$(files)" "fill-crash.c fill-error.c"
    contains "$said" "fill-error.c: 1 failed point clsweep-fill --size 4K "
    contains "$said" "fails too: error -5 from clEnqueueFillBuffer("
    contains "$said" "fill-crash.c: 1 failed point clsweep-fill --size 16K "
    contains "$said" "fails too: it is killed by signal 11."
}

@test "failures that shrink to one case give one file, and a part of a word stays one" {
    exhaustive || skip "it shrinks twice"
    fail_with whole-words clsweep-fill --size 4098 --offset 0,1 --pattern-bytes 1
    reproduce 0 out.csv --max-time 600
    same "$(files)" fill-wrong.c
    contains "$said" "The program fails too"
}

@test "an occasional failure is looped, and its rate stated" {
    faulty 1 "no-profiling; drop on=Fill every=12" clsweep-fill --size 1 --pattern-bytes 1 --samples 50
    reproduce 0 out.csv --max-time 600
    [[ $said =~ occasional:\ about\ 1\ run\ in\ ([0-9]+)\ fails ]]
    ((BASH_REMATCH[1] >= 6 && BASH_REMATCH[1] <= 24))
    contains "$(cat repro/fill-wrong.c)" "run <= $((BASH_REMATCH[1] * 10));"
    contains "$said" "The program fails too"
    reproduce 0 out.csv --no-shrink
    contains "$said" "It is occasional: the row failed in 1 of 12 runs."
    contains "$(cat repro/fill-wrong.c)" "run <= 120;"
}

@test "it says plainly when the failure does not come again, and when there is no compiler" {
    fail_with "drop on=Fill" "${FILL[@]}"
    unset OPENCL_LAYERS
    reproduce 0 out.csv --max-time 0.001
    contains "$said" "It did not come again here"
    contains "$said" "The program does NOT fail here"
    same "$(files)" fill-wrong.c
    run -0 env PATH="$BUILD/bin" clsweep reproduce out.csv --dir repro --max-time 0.001
    contains "$(tr -s ' \n' ' ' <<<"$output")" "there is no cc on PATH"
}

@test "a timeout is not provoked again unless the user asks" {
    fail_with "fail on=Fill" "${FILL[@]}"
    edited status timeout detail "the worker made no progress for 60 s while sampling"
    use_faults "hang on=Fill"
    reproduce 0 edited.csv
    contains "$said" "neither shrunk nor run, since it may hang the device"
    same "$(files)" fill-timeout.c
    [[ ! -s faults/fired ]]
    exhaustive || return 0
    reproduce 0 edited.csv --provoke-timeouts --timeout 5 --max-time 1
    contains "$said" "The program did not end within"
    all_fired
}

@test "--no-shrink needs no device, and a missing device changes only what is tried" {
    fail_with "drop kernel=clsweep_store" "${MEMSET[@]}" --variant blocked
    mkdir none
    OCL_ICD_VENDORS=$PWD/none reproduce 0 out.csv --no-shrink
    contains "$said" "It was neither shrunk nor run."
    compile repro/memset-blocked-wrong.c
    passes
    fails_under "drop on=Kernel" "FAILED: 10 of 10 runs were wrong"
    edited device "Another GPU"
    reproduce 0 edited.csv
    contains "$said" "The device is not here"
}

@test "the longest program, with the longest detail, fits 200 lines" {
    fail_with "drop on=Fill" "${FILL[@]}"
    edited benchmark compute variant fp16 device_type gpu platform "NVIDIA CUDA" detail "$(seq -s' ' 900)" \
        command "clsweep-compute --variant fp16 --width 16 --unroll 32 --global 1081344 --local 256 --steps 64"
    reproduce 0 edited.csv --no-shrink
    contains "$(cat repro/compute-fp16-wrong.c)" fma.rn.f16x2
    # A story of shrinking takes up to four lines more.
    is_short <(cat repro/compute-fp16-wrong.c && seq 4)
}

@test "every point of the first release's file gets a program" {
    cp "$ROOT"/tests/data/release-0.1.0/saxpy.cl .
    mlr --csv --infer-none filter '$status == "ok" && $device_type != "host"' 'then' put '$status = "wrong"' \
        'then' head -n 1 -g benchmark "$ROOT/tests/data/release-0.1.0/results.csv" >old.csv
    reproduce 0 old.csv --no-shrink
    same "$(files | wc -w)" "$(rows old.csv)"
    contains "$(files)" kernel-saxpy-wrong.c
}

@test "a stranger's cells stay text, and name neither a host nor a path" {
    fail_with "drop on=Fill" "${FILL[@]}"
    local attack=$'"); */ ??/\n#error out\r#error out \\\n%n $(touch ran) `touch ran` \\'
    edited device "$attack" driver "$attack" platform "$attack" detail "on testhost: $attack ??/" \
        variant "../../$attack"
    reproduce 0 edited.csv --no-shrink
    same "$(find . -name '*.c' -printf '%h\n')" ./repro
    [[ ! -e ran ]]
    prints_no testhost cat repro/*.c
    compile repro/*.c
    passes
}

@test "only clsweep's own benchmarks are run, with only the options of a point" {
    fail_with "drop on=Fill" "${FILL[@]}"
    use_faults "mark on=Enqueue"
    local point="clsweep-fill --size 4K --pattern-bytes 4"
    for command in "touch ran" "$point; touch ran" "$point \$(touch ran)" "$point >ran" "./$point" "$point 'open" \
        "$point -o ran" "$point --output ran" "$point --outp ran" "$point --raw=ran" "$point --data-folder ." \
        "$point --in-process" "$point ran" "$point --size" "$point --size 4K..1G" "clsweep-memset --size 4K" ""; do
        echo "$command"
        edited command "$command"
        reproduce 2 edited.csv
        contains "$stderr" "no program for the wrong row of fill"
    done
    for name in ab run devices ../bin/clsweep-fill; do
        edited benchmark "$name" command "clsweep-$name --variant fill"
        reproduce 2 edited.csv
    done
    [[ ! -e ran && ! -s faults/fired ]]
    prints_nothing files
}

@test "a user's kernel is run only if its files are those of the row, and they go beside the program" {
    echo 'kernel void copy(global const uchar *in, global uchar *out) { out[get_global_id(0)] = in[get_global_id(0)]; }' >"it's.cl"
    seq 1000 1255 | tr -d '\n' >input
    fail_with "shorten kernel=copy" clsweep-kernel "it's.cl" --global 1024 --local 64 -D X=1 \
        --build-options '-w -D Y=2' --arg in:uchar:1024:@input --arg out:uchar:1024:@input
    reproduce 0 out.csv
    contains "$said" "A user's kernel is not shrunk. The program fails too"
    cmp input repro/data-*.bin
    rm -r repro

    use_faults "mark on=Build,Enqueue"
    local command
    command=$(list command)
    for more in "--save-outputs saved" "--build-options '-Xclang -load'" "--build-options '-D A -o ran'" \
        "-D 'Z=1 -o ran'" "--against X=1%20-o%20ran"; do
        edited command "$command $more"
        reproduce 2 edited.csv
        contains "$stderr" "its command "
    done
    for changed in input "it's.cl"; do
        cp "$changed" kept
        sed -i 's/1000\|\[get/ &/; s/^ 1000/2000/' "$changed"
        reproduce 2 out.csv
        contains "$stderr" "the files and options here give"
        mv kept "$changed"
    done
    [[ ! -s faults/fired ]]
    prints_nothing files
}

@test "the report takes the programs in, and no other file" {
    fail_with "drop on=Fill" "${FILL[@]}"
    reproduce 0 out.csv --no-shrink
    echo 'int secret;' >repro/mine.c
    { echo "// Point: long" && seq 20000; } >repro/long.c
    run -0 clsweep report out.csv --reproducers repro -o bug.md
    contains "$output" "no room for long.c"
    contains "$output" "fill-wrong.c: It was neither shrunk nor run."
    grep -qx 'It was neither shrunk nor run.' bug.md
    sed -n '/^```c$/,/^```$/p' bug.md | sed '1d;$d' | cmp - repro/fill-wrong.c
    prints_no secret cat bug.md
    contains "$(cat bug.md)" "| compute_units | $(list compute_units) |"
    clsweep report out.csv --reproducers repro --format html >bug.html 2>/dev/null
    contains "$(cat bug.html)" "#include &lt;CL/cl.h&gt;"
    run -2 clsweep report out.csv --reproducers faults
}

@test "with no failure or no folder, it says so" {
    run -4 clsweep reproduce "$ROOT/tests/data/release-0.1.0/results.csv" --where status=ok --dir repro
    contains "$output" --emit-c
    [[ ! -e repro ]]
    run -2 clsweep reproduce "$ROOT/tests/data/release-0.1.0/results.csv"
    contains "$output" "--dir FOLDER"
}

@test "it says that it waits for the device, and shrinks once it has that" {
    faulty 1 "drop on=Fill" "${FILL[@]}" --samples 1
    exec {lock}>"$CLSWEEP_LOCK_DIR/clsweep-cpu.lock"
    flock "$lock"
    start clsweep reproduce out.csv --dir repro {lock}>&-
    eventually grep -q "waiting for another run on" stderr
    exec {lock}>&-
    ends_with 0
    contains "$(cat stdout)" "It was shrunk from --size 64K"
}

@test "a signal that ends it ends the try too" {
    faulty 1 "drop on=Fill" "${FILL[@]}" --samples 1
    use_faults "hang on=Fill"
    unset CLSWEEP_TEST_CLOCKS # so that the hang lasts
    start clsweep reproduce out.csv --dir repro --timeout 1000
    eventually has_fired hang
    kill -TERM "$started"
    ends_with 143
    eventually has_ended "$(process_of hang)"
}
