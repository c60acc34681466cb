#!/usr/bin/env bats
# Runs the docs. A page's `sh` blocks run in order in one folder, under `set -e`; its `console`
# blocks need hardware or software that a test cannot count on.

load common

# blocks LANGUAGE FILE
blocks() {
    awk -v opening="\`\`\`$1" '/^```/ { inside = $0 == opening; next } inside' "$2"
}

@test "every page's examples run" {
    for page in "$ROOT"/docs/*.md; do
        folder=$(basename "$page" .md)
        mkdir "$folder"
        cp -r "$ROOT/examples" "$folder"
        blocks sh "$page" >"$folder.sh"
        echo "running $folder"
        (cd "$folder" && HOME=$PWD bash -e -o pipefail "../$folder.sh" </dev/null >../log 2>&1) || {
            tail -n 20 log
            false
        }
    done
    # The GNU parallel recipe gathered a file for each host, and ranked them.
    same "$(cd fleet && echo node*.csv)" "node1.csv node2.csv node3.csv"
    same "$(distinct fleet/node2.csv host) $(distinct fleet/node2.csv status)" "node2 ok"
    contains "$(cat fleet/ranking.txt)" node3
}

@test "the CSV page has every column, and the README every page" {
    for name in $(clsweep merge "$ROOT/tests/data/schema-1.csv" | sed -n 1p | tr , ' '); do
        contains "$(cat "$ROOT/docs/csv.md")" "\`$name\`"
    done
    for page in "$ROOT"/docs/*.md; do
        contains "$(cat "$ROOT/README.md")" "(docs/${page##*/})"
    done
}

@test "a benchmark added as the architecture page says takes three files" {
    mkdir copy
    cp -r "$ROOT"/{CMakeLists.txt,README.md,bench,cmake,common,docs,examples,kernels,plots,tools} copy
    page=$ROOT/docs/architecture.md
    blocks c "$page" >copy/bench/negate.c
    blocks opencl "$page" >copy/kernels/negate.cl
    sed -i "/^clsweep_suite/i $(blocks cmake "$page")" copy/bench/CMakeLists.txt
    cmake -S copy -B copy/build -DCMAKE_BUILD_TYPE=Debug -DCLSWEEP_WERROR=ON >/dev/null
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
    [[ -s copy/build/share/man/man1/clsweep-negate.1 ]]
}
