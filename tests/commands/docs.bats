#!/usr/bin/env bats
# Runs the docs, and holds them against the programs. tests/README.md says which blocks are run.
# shellcheck disable=SC2016 # the backquotes are Markdown's

load common

PAGES=("$ROOT"/README.md "$ROOT"/tests/README.md "$ROOT"/docs/*.md)

# blocks LANGUAGE FILE
blocks() {
    awk -v opening="\`\`\`$1" '/^```/ { inside = $0 == opening; next } inside' "$2"
}

# examples FILE: its sh blocks as one script, in which a block that is marked so must exit with 1.
examples() {
    awk '/^```/ && inside { inside = 0; if (fails) print "} && exit 1; [ $? -eq 1 ]" }
        inside
        $0 == "```sh" { inside = 1; fails = previous == "<!-- exits with 1 -->"; if (fails) print "{" }
        { previous = $0 }' "$1"
}

# prose FILE: what is in no block.
prose() {
    awk '/^ *```/ { inside = !inside; next } !inside' "$1"
}

# anchors FILE: its headings, as GitHub spells them in a link.
anchors() {
    prose "$1" | sed -n 's/^#\+ //p' | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-'
}

@test "every page's examples run" {
    export XDG_CACHE_HOME=${XDG_CACHE_HOME:-$HOME/.cache} # kernels that other tests have compiled
    clsweep merge "$ROOT/results/pocl-3.1.csv" --where benchmark=compute,stream -o quick.csv # as if from the quick suite
    for page in "${PAGES[@]}"; do
        folder=${page#"$ROOT/"}
        folder=${folder%.md}
        mkdir -p "$folder"
        cp -r "$ROOT"/{examples,results} quick.csv "$folder"
        ln -s "$BUILD" "$folder/build-test"
        echo "running $page"
        (cd "$folder" && HOME=$PWD bash -e -o pipefail <(examples "$page") </dev/null >log 2>&1) || {
            tail -n 20 "$folder/log"
            false
        }
    done
    # The GNU parallel recipe gathered a file for each host, and ranked them.
    cd docs
    same "$(cd sweeping && echo node*.csv)" "node1.csv node2.csv node3.csv"
    same "$(distinct sweeping/node2.csv host) $(distinct sweeping/node2.csv status)" "node2 ok"
    contains "$(cat sweeping/ranking.txt)" node3
    # The examples that are meant to find something did.
    same "$(cd compare && clsweep compare node*.csv --baseline median --columns host --no-header | sed -n 1p)" node3
    contains "$(ls kernel/outputs)" wrong
    contains "$(cat bug-reports/bug.md)" "program fails too: 10 of 10 runs were wrong"
    contains "$(cat ../README/log)" "Passed: 0 of"
    contains "$(cat ../tests/README/log)" $'8192,wrong\n16384,crash\n32768,ok'
}

@test "the reduction and the convolution among the examples run" {
    exhaustive || skip "each takes several builds"
    clsweep kernel "$ROOT/examples/reduce.json" --problem N=100000 -D PER=16 --local 96 --samples 1 -q -o out.csv
    clsweep kernel "$ROOT/examples/convolve.json" --let WIDTH=160 --let HEIGHT=90 --problem RADIUS=1 -D ROWS=4 \
        --local 16x4 --samples 1 -q -o out.csv
    same "$(distinct out.csv status) $(distinct out.csv variant)" "ok atomic plain strips tree"
}

@test "the pages show what the files in results/ say" {
    local page command count=0
    cd "$ROOT"
    # Each command of one line that only reads those files, and the text that follows it.
    awk -v into="$BATS_TEST_TMPDIR" '
        /^```sh/ { lines = 0; inside = 1; next }
        /^```text/ { showing = wanted; next }
        /^```/ { wanted = inside && lines == 1 && last ~ /results\// && last !~ />/; inside = showing = 0
                 if (wanted) print last >(into "/" ++n ".sh"); next }
        inside { lines++; last = $0; next }
        showing { print >(into "/" n ".txt"); next }
        /./ { wanted = 0 }' "${PAGES[@]}"
    for page in "$BATS_TEST_TMPDIR"/*.txt; do
        command=$(cat "${page%.txt}.sh")
        echo "$command"
        script -qec "stty cols 120; $command" /dev/null | tr -d '\r' | diff "$page" -
        count=$((count + 1))
    done
    ((count >= 7))
}

@test "every block is run, is marked as not run, or holds no command" {
    prints_nothing awk '
        function complain(what) { print FILENAME ":" FNR ": " what }
        /^ *```/ {
            if (!language && $0 !~ /^```(sh|console|text|c|opencl|cmake)$/) complain("an unknown or indented block")
            if ($0 == "```console" && previous !~ /^<!-- not run: .+ -->$/) complain("no mark")
            language = language ? "" : $0
        }
        language == "```text" && /^\$ / { complain("a command among output") }
        !language && previous == "" && /^    / { complain("an indented block") }
        { previous = $0 }' "${PAGES[@]}"
}

@test "every link leads to a file and a heading" {
    for page in "${PAGES[@]}"; do
        for link in $(prose "$page" | grep -oP '\]\(\K(?!https?:)[^)]+'); do
            target=$page
            [[ $link == '#'* ]] || target=${page%/*}/${link%#*}
            if [[ ! -e $target ]] || { [[ $link == *'#'* ]] && ! anchors "$target" | grep -qxF -- "${link#*#}"; }; then
                echo "$page: $link"
            fi
        done
    done >broken
    prints_nothing cat broken
}

@test "every option that the text names is in some help" {
    for command in $(clsweep --help | grep -oP '^    \K[a-z]+'); do
        clsweep "$command" --help
    done | grep -oP -- '--[a-z][a-z-]*' >known
    printf '%s\n' --exclusive --times >>known # Slurm's, and that of the architecture page's example
    for page in "${PAGES[@]}"; do
        prose "$page" | grep -oP '`(clsweep[^`]*|--[^`]*)`' || true
    done | grep -oP -- '--[a-z][a-z-]*' | sort -u >named
    contains "$(cat named)" --resume
    prints_nothing comm -13 <(sort -u known) <(sort -u named)
}

@test "the CSV page has every column, and the README every page" {
    for name in $(clsweep merge "$ROOT/tests/data/schema-1.csv" | sed -n 1p | tr , ' '); do
        contains "$(cat "$ROOT/docs/csv.md")" "\`$name\`"
    done
    for page in "$ROOT"/docs/*.md; do
        contains "$(cat "$ROOT/README.md")" "(docs/${page##*/})"
    done
}

# Configures a copy of the project, with the benchmark that the manual adds.
copy_with_negate() {
    mkdir copy
    cp -r "$ROOT"/{CMakeLists.txt,README.md,bench,capture,case,cmake,common,docs,examples,kernels,plots,tools,tune} copy
    page=$ROOT/docs/extending.md
    blocks c "$page" | sed '/"summary\/answers.h"/,$d' >copy/bench/negate.c
    blocks opencl "$page" >copy/kernels/negate.cl
    blocks c "$page" | sed -n '/"summary\/answers.h"/,$p' >answers.c
    grep -q negate_answers answers.c
    cc -std=c11 -Werror -fsyntax-only -I copy/common answers.c
    sed -i "/^clsweep_suite/i $(blocks cmake "$page")" copy/bench/CMakeLists.txt
    cmake -S copy -B copy/build -G Ninja -DCMAKE_BUILD_TYPE=None -DCLSWEEP_WERROR=ON >/dev/null
}

# compiles FILE: with the options that the copy's build gives it, and without what it links.
compiles() {
    local command
    command=$(ninja -C copy/build -t commands -s "$1^")
    eval "${command%% -MD *} -fsyntax-only \"\$1\""
}

@test "the manual's benchmark compiles, and an include against the order of the folders does not" {
    copy_with_negate
    compiles "$PWD/copy/bench/negate.c"
    local entry file
    for entry in bench/negate.c:tune/binding.h common/trace/trace.c:measure/trial.h case/making.c:opencl/api.h \
        common/run/pass.c:case/case.h tools/best/best.c:plot/picture.h; do
        file=$PWD/copy/${entry%:*}
        [[ -n $(find copy -path "*/${entry#*:}") ]]
        echo "#include \"${entry#*:}\"" >>"$file"
        run -1 compiles "$file"
        contains "$output" "${entry#*:}: No such file"
    done
}

@test "a benchmark added as the manual says takes three files" {
    exhaustive || skip "it builds everything again"
    copy_with_negate
    cmake --build copy/build -j 2 >/dev/null
    copy/build/bin/clsweep run negate --size 1M -q >out.csv
    same "$(distinct out.csv benchmark) $(distinct out.csv status) $(distinct out.csv unit)" "negate ok GOP/s"
    same "$(distinct out.csv params) $(distinct out.csv operations)" "times=1 times=9 2359296 262144"
    contains "$(copy/build/bin/clsweep negate --size 1M --times 3 -q --format table)" GOP/s
    contains "$(copy/build/bin/clsweep best out.csv --format table)" GOP/s
    contains "$(copy/build/bin/clsweep compare out.csv <(sed s/testhost/other/ out.csv) --format table)" GOP/s
    copy/build/bin/clsweep report out.csv -o report.md
    contains "$(cat report.md)" GOP/s
    contains "$(copy/build/bin/clsweep --help)" "negate "
    mlr --csv --infer-none head -n 1 'then' put '$status = "wrong"' out.csv >wrong.csv
    copy/build/bin/clsweep reproduce wrong.csv --dir . --no-shrink
    cc -std=c11 -Wall -Werror negate-wrong.c -lOpenCL && ./a.out
    [[ -s copy/build/share/man/man1/clsweep-negate.1 ]]
}
