#!/usr/bin/env bats
# One rule for every output of every command. A new output needs only a line in the table.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # the table's dollars are expanded later; `run` sets $output

load common
load faults
load rows

# KIND|FILE|COMMAND. The command reads the result file $IN if it reads any, and writes FILE in the
# folder $DIR. It `replaces` that file or `adds` to it, or it `prints` and has no file.
OUTPUTS=(
    'replaces|out.csv|clsweep merge "$IN" --where repeat=1 -o "$DIR/out.csv"'
    'replaces|out.xml|clsweep compare "$IN" other.csv --junit "$DIR/out.xml"'
    'replaces|out.xml|clsweep compare other.csv other.csv --known "$IN" --junit "$DIR/out.xml"'
    'replaces|out.md|clsweep report "$IN" -o "$DIR/out.md"'
    'replaces|devices.svg|clsweep plot "$IN" other.csv --where benchmark=memset --dir "$DIR"'
    'replaces|fill-wrong.c|clsweep reproduce "$IN" --no-shrink --dir "$DIR"'
    'replaces|out.xml|clsweep ab --b X=1 --max-repeats 3 -q --fail-slower 1e12 --known "$IN" --junit "$DIR/out.xml" -- "${HOST[@]}"'
    'adds|out.csv|clsweep ab --b X=1 --max-repeats 3 -q -o "$DIR/out.csv" -- "${HOST[@]}"'
    'adds|out.csv|clsweep "${HOST[@]}" -o "$DIR/out.csv"'
    'adds|out.csv|clsweep record -q -o "$DIR/out.csv" -- "${FILL[@]}" --samples 1 -q'
    'adds|raw.csv|clsweep "${HOST[@]}" --raw "$DIR/raw.csv"'
    'prints||clsweep merge "$IN"'
    'prints||clsweep best "$IN"'
    'prints||clsweep best "$IN" --format table'
    'prints||clsweep summary "$IN"'
    'prints||clsweep summary "$IN" --format table'
    'prints||clsweep summary "$IN" --wide'
    'prints||clsweep compare "$IN" other.csv'
    'prints||clsweep report "$IN"'
    'prints||clsweep "${HOST[@]}"'
    'prints||clsweep "${HOST[@]}" --dry-run'
    'prints||clsweep devices'
    'prints||clsweep --help'
    'prints||"${FILL[@]}" --emit-c'
    'prints||"${MEMSET[@]}" --variant blocked --emit-source'
)
# shellcheck disable=SC2034 # the table uses it
HOST=(square --variant host-serial --size 4K --samples 1 -q)

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    printf '%s\n' rate=10/11/12 "benchmark=fill;variant=fill;bytes=4096;pattern_bytes=4;offset_bytes=0;status=wrong;command=clsweep-fill --size 4K --pattern-bytes 4" |
        results >in.csv
    echo rate=20/21/22 | results label=other >other.csv
    clsweep merge other.csv --format csv-semicolon >saved.csv
    head -c -60 other.csv >torn.csv
    cp "$ROOT/tests/data/release-0.2.0/raw.csv" .
}

# for_each KINDS CHECK: calls CHECK in a new folder for each such output, with $command and $file.
for_each() {
    local entry kind
    for entry in "${OUTPUTS[@]}"; do
        IFS='|' read -r kind name command <<<"$entry"
        [[ $1 == *$kind* ]] || continue
        echo "$command"
        cd "$(mktemp -d -p "$BATS_TEST_TMPDIR")" && cp "$BATS_FILE_TMPDIR"/*.csv . && mkdir to
        IN=in.csv DIR=to file=to/$name
        "$2"
    done
}

# exits STATUS [OPTION]: the command, with that option after its name, ends so.
exits() {
    local words=${command#clsweep }
    [[ -z ${2:-} ]] || words="${words%% *} $2 ${words#* }"
    [[ $command == clsweep\ * ]] && words="clsweep $words"
    run eval "$words"
    same "exit status $status" "exit status $1"
}

spares_its_input() {
    cp in.csv "$file"
    ln "$file" hard.csv
    ln -s "$file" soft.csv
    for IN in "$file" "$PWD/to/../$file" hard.csv soft.csv -; do
        exits 2 <"$file"
        contains "$output" --overwrite
        cmp in.csv "$file"
    done
    IN=- exits 2 < <(cat "$file")
    cmp in.csv "$file"
}

@test "no output replaces an input, however that was given" {
    for_each replaces spares_its_input
}

spares_results() {
    for kind in other saved torn raw; do
        cp $kind.csv "$file"
        exits 2
        contains "$output" "would be lost"
        cmp $kind.csv "$file"
    done
    exits 0 --overwrite
    run -1 cmp -s raw.csv "$file"
}

@test "no output replaces a result file, unless --overwrite is given" {
    for_each replaces spares_results
}

adds_only_to_its_own() {
    for kind in saved.csv "$ROOT/examples/saxpy.cl"; do
        cp "$kind" "$file"
        exits 3
        cmp "$kind" "$file"
    done
    exits 0 --overwrite
    local first
    first=$(rows "$file")
    exits 0
    same "$(rows "$file")" $((2 * first))
}

@test "rows are added only to a file of their kind, and --overwrite begins it anew" {
    for_each adds adds_only_to_its_own
    run -2 clsweep "${HOST[@]}" -o out.csv --overwrite --resume
}

makes_folders() {
    DIR=new/deep
    exits 0
    exits 0
    [[ -s new/deep/$name ]]
    DIR=in.csv/below
    exits 3
}

@test "an output's folders are made, and a command can be run again" {
    for_each "replaces adds" makes_folders
}

minds_the_size_limit() {
    [[ -n $name ]] && target=/dev/null || target=printed
    run bash -c "$(declare -p HOST FILL MEMSET IN DIR); ulimit -f 0; $command 2>&1 >$target"
    same "exit status $status" "exit status 3"
    contains "$output" "File too large"
    [[ -z $(find to -type f -size +0) ]]
}

minds_a_full_disk() {
    if [[ -n $name ]]; then ln -s /dev/full "$file"; else command+=" >/dev/full"; fi
    exits 3
    contains "$output" "No space left on device"
}

@test "--save-outputs makes its folder, and replaces neither a kernel's input nor results" {
    save=(clsweep kernel "$ROOT/examples/saxpy.cl" --global 4 --local 1 --arg float:2 --arg in:float:4
        --samples 1 -q --save-outputs new/deep)
    "${save[@]}" --arg inout:float:4
    file=$(echo new/deep/*.npy)
    cp "$file" first.npy
    run ! "${save[@]}" --arg "inout:float:4:@$file"
    contains "$output" "is an input"
    cmp "$file" first.npy
    cp "$BATS_FILE_TMPDIR/other.csv" "$file"
    run ! "${save[@]}" --arg inout:float:4
    contains "$output" "would be lost"
    "${save[@]}" --arg inout:float:4 --overwrite
    cmp "$file" first.npy
}

@test "a size limit or a full disk gives a message and status 3" {
    for_each "replaces adds prints" minds_the_size_limit
    for_each "replaces adds prints" minds_a_full_disk
}
