# Makes result files with known figures, for the tests of the commands that read them.

# results [NAME=VALUE...] > FILE: turns lines of NAME=VALUE;NAME=VALUE into whole rows. The
# arguments are for every row, and the rest has defaults. `rate` is in GB/s; a list such as
# rate=10/11/12 makes a row for each repeat.
results() {
    local shared
    shared=$(IFS=';' && echo "$*")
    sed "s|^|benchmark=memset;${shared:+$shared;}|" |
        mlr --idkvp --ifs ';' --ocsv --no-dedupe-field-names \
            put -q -f "$BATS_TEST_DIRNAME/../data/rows.mlr"
}

# suite SCALE LARGE [NAME=VALUE...] > FILE: a small run of every kind of picture, with all rates
# times SCALE, and LARGE bytes as the large size.
suite() {
    awk -v scale="$1" -v large="$2" -f "$BATS_TEST_DIRNAME/../data/suite.awk" | results "${@:3}"
}

# whole_device SCALE [NAME=VALUE...] > FILE: rows of schema 2 for every line of the summary, with all
# speeds times SCALE.
whole_device() {
    awk -v scale="$1" -f "$BATS_TEST_DIRNAME/../data/device.awk" |
        results compute_units=132 clock_mhz=1980 memory_bytes=85899345920 "${@:2}"
}

# pick COLUMNS [FILTER]: those columns of the CSV on standard input, as one line: "a,1 b,2".
pick() {
    mlr --icsv --ocsv --headerless-csv-output filter "${2:-true}" 'then' cut -o -f "$1" | paste -sd' '
}
