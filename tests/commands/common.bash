# Loaded by every .bats file: puts the built programs on PATH and gives each test an empty folder.
# CTest sets CLSWEEP_BUILD; set it yourself to run one file with `bats`.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=${CLSWEEP_BUILD:-$ROOT/build-test}
PATH=$BUILD/bin:$PATH
export OCL_ICD_VENDORS=pocl.icd

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export CLSWEEP_HOST=testhost CLSWEEP_DEVICE=pocl CLSWEEP_LOCK_DIR=$BATS_TEST_TMPDIR
}

# column FILE NAME: one column's values, a line each.
column() {
    mlr --icsv --onidx --infer-none cut -f "$2" "$1"
}

# distinct FILE NAME: one column's distinct values, sorted, on one line.
distinct() {
    column "$1" "$2" | LC_ALL=C sort -u | paste -sd' '
}

# rows FILE: how many rows there are. Fails on a file that Miller cannot read.
rows() {
    mlr --icsv --onidx count "$1"
}

# A command that fails inside "$(...)" leaves an empty text, so none may be expected. For the same
# reason the format stage refuses such a substitution as the text of `lacks` or `is_empty`.
is_given() {
    [[ -n $1 ]] || { echo 'an empty text proves nothing: use prints_nothing or prints_no' >&2 && false; }
}

same() {
    is_given "$2" || return
    [[ $1 == "$2" ]] || { printf 'expected: %s\n   found: %s\n' "$2" "$1" >&2 && false; }
}

contains() {
    is_given "$2" || return
    [[ $1 == *"$2"* ]] || { printf 'expected: %s\n      in: %s\n' "$2" "$1" >&2 && false; }
}

lacks() {
    [[ $1 != *"$2"* ]] || { printf 'unexpected: %s\n        in: %s\n' "$2" "$1" >&2 && false; }
}

# prints_no TEXT COMMAND...: the command succeeds, and its output lacks the text.
prints_no() {
    local printed
    printed=$(set -o pipefail && "${@:2}") || { echo "failed: ${*:2}" >&2 && return 1; }
    lacks "$printed" "$1"
}

# prints_nothing COMMAND...: the command succeeds, and prints only spaces and empty lines.
prints_nothing() {
    local printed
    printed=$(set -o pipefail && "$@") || { echo "failed: $*" >&2 && return 1; }
    [[ -z ${printed//[$' \n']/} ]] || { printf '%s printed: %s\n' "$*" "$printed" >&2 && false; }
}

# is_empty "$variable": for what `run` has captured, beside a check of its status.
is_empty() {
    [[ -z $1 ]] || { printf 'unexpected: %s\n' "$1" >&2 && false; }
}

# Whether this is `scripts/test.sh exhaustive`, which has time for every case.
exhaustive() {
    [[ -n ${CLSWEEP_EXHAUSTIVE:-} ]]
}
