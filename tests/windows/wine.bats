#!/usr/bin/env bats
# The Windows archive, unpacked and run under Wine. Wine hands OpenCL calls to this machine's loader,
# so PoCL and the fault layer are the same as in the other tests. Programs without `win` are Linux's.
# shellcheck disable=SC2016,SC2154 # the dollars are Miller's, and `run` sets $stderr

load ../commands/common
load ../commands/faults

THREE=(clsweep-fill --size 4K..16K --pattern-bytes 4 --samples 2)

setup_file() {
    export WINEPREFIX=$BATS_FILE_TMPDIR/prefix WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8
    mkdir "$WINEPREFIX" "$BATS_FILE_TMPDIR/Büro café"
    unzip -q "${CLSWEEP_WINDOWS_ARCHIVE:?}" -d "$BATS_FILE_TMPDIR/Büro café"
    TREE=$(echo "$BATS_FILE_TMPDIR/Büro café"/*)
    export TREE
    # Wine's own processes stay, and must not hold the streams of a test.
    { wineserver -p && wineboot --init && winecfg -v win10; } </dev/null >/dev/null 2>&1 3>&-
}

teardown_file() {
    wineserver -k
}

win() {
    wine "$TREE/bin/$1.exe" "${@:2}"
}

@test "the programs need only libraries of Windows, OpenCL 1.2 and the archive's own" {
    x86_64-w64-mingw32-objdump -p "$TREE"/bin/* >imports
    same "$(sed -n 's/.*DLL Name: //p' imports | LC_ALL=C sort -u | xargs)" "ADVAPI32.dll KERNEL32.dll OpenCL.dll libcsv.dll msvcrt.dll"
    grep -q clFinish imports
    prints_no SVM grep -oE '\bcl[A-Z]\w+' imports
    same "$(cd "$TREE/bin" && printf '%s\n' *.exe | sed 's/.exe$//' | sort)" "$(cd "$BUILD/bin" && printf '%s\n' * | sort)"
    ls "$TREE"/{README.md,docs/csv.md,examples/saxpy.cl,licences/{libcsv,jansson,gcc-runtime,mingw-w64}.txt} "$TREE"/licences/libcsv-source/*.orig.*
}

@test "a double click runs the quick suite, and leaves a CSV that Linux reads and a report" {
    exhaustive || use_faults "memory=$((96 << 20))" # which makes the large size small
    run -0 wine cmd /c "$(winepath -w "$TREE/measure.cmd")" </dev/null
    contains "$output" "Open quick.html"
    clsweep merge "$TREE/quick.csv" | cmp - "$TREE/quick.csv"
    clsweep run --quick --dry-run -q --format csv >planned.csv
    clsweep merge "$TREE/quick.csv" --where status=ok >ok.csv
    same "$(distinct ok.csv benchmark)" "$(distinct planned.csv benchmark)"
    prints_nothing mlr --icsv --onidx filter '$status != "ok" && $status != "skipped"' "$TREE/quick.csv"
    contains "$(distinct ok.csv os)" "Windows 10."
    contains "$(cat "$TREE/quick.html")" "</html>"
}

@test "a crash, a hang and a dropped kernel each give their row, and the sweep goes on" {
    cat >risky.cl <<'END'
kernel void risky(global volatile int *out) {
    out[get_global_id(0) + (MODE == 1 ? 1UL << 58 : 0)] = 7;
}
END
    run -1 win clsweep-kernel risky.cl --global 64 --local 8 -D MODE=0,1,2 --arg out:int:64 --samples 1 -o out.csv
    same "$(list status)" "ok crash ok"
    # Wine turns a bad access within a call into that call's error, so the layer also dies by a signal.
    for fault in crash=11:crash crash:error exit=0:crash hang:timeout drop:wrong; do
        faulty 1 "${fault%:*} on=NDRange kernel=clsweep_store nth=2" win "${MEMSET[@]}" --samples 2 --timeout "$PATIENCE" --verify all
        same "$(list status)" "${fault#*:} ok"
        eventually has_ended "$(process_of "${fault%%[:=]*}")"
    done
}

@test "a driver for Windows that crashes is named as the cause, and no dialog waits" {
    cp -r "$TREE/bin" .
    x86_64-w64-mingw32-objdump -p bin/clsweep-fill.exe | grep -oE '\bcl[A-Z]\w+' | sort -u |
        sed 's/.*/void &(void) { *(volatile int *)8 = 0; }/' | x86_64-w64-mingw32-gcc-win32 -x c -shared -o bin/OpenCL.dll -
    WINEDLLOVERRIDES+=";opencl=n" run -3 wine bin/clsweep.exe fill --timeout "$PATIENCE"
    contains "$output" "the worker was killed by an access violation (0xC0000005), in clGetPlatformIDs, at an address in OpenCL.dll"
    rm bin/OpenCL.dll
    WINEDLLOVERRIDES+=";opencl=n" run -3 wine bin/clsweep.exe fill
    contains "$output" "most likely OpenCL.dll"
}

@test "Ctrl-C and a kill keep finished rows and leave no worker, and --resume completes them" {
    for ending in INT:130 KILL:137; do
        rm -f out.csv
        use_faults "hang on=Fill size=16384 nth=1"
        start env --default-signal wine "$TREE/bin/clsweep-fill.exe" "${THREE[@]:1}" -o out.csv
        eventually has_fired hang
        kill "-${ending%:*}" "$started"
        ends_with "${ending#*:}"
        eventually has_ended "$(process_of hang)"
        same "$(list status)" "ok ok"
        win "${THREE[@]}" -o out.csv --resume -q
        same "$(list bytes)" "4096 8192 16384"
    done
}

@test "runs on one device take turns" {
    use_faults "hang on=Fill nth=1"
    wine "$TREE/bin/clsweep.exe" fill "${THREE[@]:1}" >/dev/null 2>&1 3>&- &
    local first=$!
    eventually has_fired hang
    start win "${THREE[@]}" -o out.csv
    eventually grep -qs "waiting for another run" stderr
    kill -KILL $first
    ends_with 0
    same "$(list status)" "ok ok ok"
}

# Wine would make these files, so the test looks at their names.
@test "no file gets a name that NTFS refuses" {
    use_faults "device-type=4; pci-bus=1"
    CLSWEEP_HOST='a:b*c' win "${THREE[@]}" -q -o '{host}.csv'
    same "$(echo ./*.lock ./*.csv)" "./clsweep-pci-0000_01_00.0.lock ./a_b_c.csv"
}

@test "the console keeps its code page" {
    printf '@%s\r\n' 'chcp 850' '%CLSWEEP% --version' '%CLSWEEP% fill --help >nul' 'chcp >after' >page.cmd
    CLSWEEP=\"$(winepath -w "$TREE/bin/clsweep.exe")\" script -qec "wine cmd /c page.cmd" screen </dev/null
    contains "$(sed 's/\x1b\[[?0-9]*[a-zA-Z]//g' screen)" clsweep
    contains "$(cat after)" 850
}

@test "names and labels keep every character, and lines end in LF" {
    label='größe 世 😀 "a\" \\ b'\\
    win clsweep fill "${THREE[@]:1}" --label "$label" -o 'ü 世.csv' --raw 'ü raw.csv' >stdout.csv 2>stderr
    same "$(distinct 'ü 世.csv' label) $(rows 'ü raw.csv')" "$label 6"
    cmp stdout.csv 'ü 世.csv'
    prints_no $'\r' cat ./*.csv stderr
    same "$(win clsweep merge '*世.csv' --format jsonl)" "$(clsweep merge 'ü 世.csv' --format jsonl)"
}

@test "parallel writers upgrade a released file once, and a merge beside them loses no row" {
    old=$ROOT/tests/data/release-0.1.0/results.csv
    cp "$old" out.csv
    local writers=()
    for label in a b c; do
        win clsweep-fill --size 1..200+1 --pattern-bytes 3 --no-lock -q --label $label -o out.csv >/dev/null &
        writers+=($!)
    done
    eventually grep -q ',c,' out.csv
    win clsweep merge out.csv -o out.csv
    for writer in "${writers[@]}"; do
        ends_with 4 "$writer"
    done
    same "$(rows out.csv) $(grep -c '^benchmark,' out.csv) $(echo out.csv*)" "$(($(rows "$old") + 600)) 1 out.csv"
}

@test "the commands that read files print what Linux's do" {
    cp "$ROOT"/results/*.csv .
    for command in best compare summary merge report; do
        clsweep $command ./*.csv >linux 2>&1
        win clsweep $command ./*.csv >windows 2>&1
        diff linux windows
    done
    run -2 win clsweep best missing.csv
    contains "$output" "cannot read missing.csv: No such file"
}

@test "a kernel finds its headers, hold lets go at Return, and ab runs both sides" {
    mkdir mine
    echo '#define VALUE 7' >mine/value.h
    printf '#include "value.h"\nkernel void k(global int *out) { out[get_global_id(0)] = VALUE; }\n' >mine/k.cl
    options=(--global 64 --local 8 --arg out:int:64 --samples 1 -q --columns "status,params")
    same "$(win clsweep kernel 'mine\k.cl' "${options[@]}")" "$(clsweep kernel mine/k.cl "${options[@]}")"
    echo | win clsweep hold --size 64K -q -o out.csv
    same "$(list status)" ok
    win clsweep ab --b NAME=b --max-repeats 3 -o ab.csv -- fill --size 4K --pattern-bytes 4 --samples 2 --repeat 3
    same "$(distinct ab.csv label) $(distinct ab.csv status)" "a b ok"
}

@test "recording is refused, and a recording from Linux is checked" {
    run -3 win clsweep-record --dir rec -- anything
    contains "$output" "only on Linux"
    clsweep record -q --dir rec -- "$BUILD/tests/awkward" alias >/dev/null
    run -0 win clsweep-check rec -q --columns verdict --no-header
    same "$output" same
}
