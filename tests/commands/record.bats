#!/usr/bin/env bats
# `clsweep record`, on the application of tests/application.
# shellcheck disable=SC2016,SC2154 # for Miller and inner shells; `run` sets $stderr

load common
load faults

AWKWARD=$BUILD/tests/awkward
ACTS=(alias sub-buffers host-flags floats images threads linked binary shared-memory no-waiting
    properties loop start-child)

setup_file() {
    export WHOLE=$BATS_FILE_TMPDIR
    cd "$WHOLE" || return
    "$AWKWARD" "${ACTS[@]}" >bare 2>/dev/null
    clsweep record --dir rec -o app.csv --label first -- "$AWKWARD" "${ACTS[@]}" >recorded 2>told
    rm -r headers
}

# key CASE PATH: a value of the case, as Miller names it.
key() {
    mlr --ijson --onidx --ofs ' ' put -q "print $2" "$1"
}

@test "the application's output is the same, and it sees no profiling that it did not ask for" {
    cmp "$WHOLE/bare" "$WHOLE/recorded"
    contains "$(cat "$WHOLE/recorded")" "properties 0, list 0 of 24 bytes, profiling -7"
}

@test "each distinct launch has a row with its count, over threads and processes" {
    cd "$WHOLE"
    same "$(list variant app.csv)" "add add add mirror shift add add add add add add add add add add"
    same "$(list samples app.csv)" "1 1 1 1 1 4 4 1 1 1 1 1 4 1500 1"
    same "$(list global_size app.csv)" "256 256 128 256 240 16 32 256 256 256 48 64 80 112 96"
    for pair in benchmark=record status=ok unit=ns label=first device_index=0 device_type=cpu; do
        same "$(distinct app.csv "${pair%=*}")" "${pair#*=}"
    done
    same "$(column app.csv params | sort -u | wc -l)" 15
    grep -Eq '^add +[0-9.]+% .* 1521 +13$' told
    clsweep best app.csv >/dev/null
}

@test "the folder is private, and has each content once" {
    cd "$WHOLE"
    same "$(stat -c %a rec)" 700
    same "$(sha256sum rec/data/* | cut -c1-64 | sort -u | wc -l)" "$(find rec/data -type f | wc -l)"
    same "$(grep -l "$(key rec/001-add.json '$buffers["a"]' | cut -d@ -f2)" rec/*.json | wc -l)" 7
    run -1 grep -r "$WHOLE" rec
    run -2 clsweep record --dir rec -- false
    contains "$output" "rec is not empty"
}

@test "a case has the launch as it was made" {
    cd "$WHOLE/rec"
    same "$(key 002-add.json 'joinv($launches[1]["args"], " ")')" "a a+1024:1024 a+2048:1024"
    same "$(key 004-mirror.json 'joinv($launches[1]["args"], " ")')" \
        "from to null local:float:16 bytes:780000003333333f float2:0.100000001,3"
    contains "$(key 004-mirror.json '$buffers["to"]')" inout:float:256:
    same "$(key 005-shift.json '$launches[1]["global-offset"]')" 0x1
}

@test "what cannot be recorded is listed with the reason" {
    cd "$WHOLE"
    same "$(echo rec/*.txt)" "rec/010-add.txt rec/011-add.txt rec/012-add.txt"
    contains "$(cat told)" "010-add was not recorded: it takes shared virtual memory"
    contains "$(cat told)" "011-add was not recorded: a user event was not yet set"
    contains "$(cat rec/012-add.txt)" "from a callback"
}

@test "a loader that ignores layers gives the same cases, and no further platform" {
    mkdir vendors
    cp /etc/OpenCL/vendors/pocl.icd vendors
    # Debian's loader ignores OCL_ICD_FILENAMES, so it gets the library from its folder.
    clsweep record -q --dir rec -- sh -c 'echo "$OCL_ICD_FILENAMES" >vendors/z.icd
        exec env -u OPENCL_LAYERS OCL_ICD_VENDORS="$PWD/vendors" "$@"' - \
        "$AWKWARD" alias sub-buffers properties >out
    cmp rec/002-add.json "$WHOLE/rec/002-add.json"
    same "$(grep '^[po]' out)" "$(grep '^[po]' "$WHOLE/bare")"
}

@test "the command keeps its streams and its status, and hears why nothing was seen" {
    run -5 --separate-stderr clsweep record -- sh -c 'cat; exit 5' <<<"typed"
    same "$output" typed
    contains "$stderr" "no OpenCL call was seen"
    run -0 clsweep record -- "$AWKWARD"
    contains "$output" "launched no kernel"
    local state='grep -E "^Sig(Blk|Ign)" /proc/self/status; ls /proc/self/fd'
    same "$(clsweep record -o none.csv -- sh -c "$state")" "$(sh -c "$state")"
    run -127 clsweep record -- ./absent
    run -2 clsweep record true
    contains "$output" 'after `--`'
}

@test "--kernel picks, --skip waits, and --max-size costs only the cases" {
    run -0 clsweep record --dir rec --kernel mirror,blur -- "$AWKWARD" alias floats
    same "$(echo rec/0*)" rec/001-mirror.json
    contains "$output" "no kernel was called blur. There were: add mirror"
    LAUNCHES=4 run -0 clsweep record --dir later --skip 2 -- "$AWKWARD" loop alias
    same "$(od -An -td4 -N4 "later/$(key later/001-add.json '$buffers["a"]' | cut -d@ -f2 | tr -d :)" | xargs)" 7
    contains "$(cat later/002-add.txt)" "launched only 1 time"
    run -0 --separate-stderr clsweep record --dir small --max-size 6K -- "$AWKWARD" alias sub-buffers
    same "$output" "$(head -2 "$WHOLE/bare")"
    same "$(echo small/0*)" "small/001-add.json small/002-add.txt"
    contains "$stderr" "--max-size"
}

@test "the application outlives a folder that cannot be written, and the command's death" {
    run -0 --separate-stderr clsweep record --dir rec -- sh -c ': >rec/data; "$0" alias' "$AWKWARD"
    same "$output" "$(head -1 "$WHOLE/bare")"
    contains "$stderr" "001-add was not recorded: its files cannot be written"
    run -137 clsweep record --dir other -- sh -c 'kill -KILL $PPID; "$0" alias >after' "$AWKWARD"
    same "$(cat after)" "$(head -1 "$WHOLE/bare")"
}

@test "under the user's own layer, the launch that crashes is already on disk" {
    use_faults 'crash on=NDRange kernel=mirror'
    run -139 clsweep record --dir rec -o out.csv -- "$AWKWARD" alias floats
    all_fired
    contains "$output" "rec/002-mirror.json has its inputs, but the application ended during this launch"
    same "$(list status)" "ok crash"
    same "$(key rec/002-mirror.json '$buffers["from"]')" "$(key "$WHOLE/rec/004-mirror.json" '$buffers["from"]')"
}

@test "so is one that hangs, and a signal reaches the application" {
    use_faults 'hang on=NDRange'
    start clsweep record --dir rec -- "$AWKWARD" alias
    eventually has_fired hang
    ls rec/001-add.json
    kill -TERM "$started"
    ends_with 143
    has_ended "$(process_of hang)"
}

@test "times that cannot be true are no figure" {
    faulty 0 fake-stamps sh -c 'clsweep record "$@" -- "$0" alias' "$AWKWARD"
    same "$(list status) $(list figure)" "skipped "
    contains "$stderr" "no times that can be true"
}
