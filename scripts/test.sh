#!/usr/bin/env bash
# Installs the test tools and runs the checks and tests. Name stages to run only those:
#
#   scripts/test.sh [format] [lint] [tests] [sanitize] [windows] [exhaustive]
#
# The first four are the default. tests/README.md says what each does.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.bash
source scripts/packages.bash

jobs=$(nproc)
export CMAKE_GENERATOR=Ninja
export OMP_WAIT_POLICY=passive # tests share the processors, so idle threads must not spin

sources() { find bench capture case cmake common scripts tests tools tune -type f "$@" | sort; }

configure() {
    cmake -S . -B "$1" -DCLSWEEP_TESTS=ON -DCLSWEEP_WERROR=ON "${@:2}" >/dev/null
}

# Silent unless it fails.
build() {
    cmake --build "$1" -j "$jobs" >"$1/build.log" || { grep -v '^\[' "$1/build.log" && false; }
}

# Tests wait for their programs now and then, so one more runs than there are processors.
run_tests() {
    (cd "$1" && ctest -j $((jobs + 1)) --output-on-failure "${@:2}" | grep -v '^ *Start ')
}

# tidy BUILD_FOLDER [OPTION...] <FILES. The analyzer spends most of its time on the last of a
# function's paths, which are left to the exhaustive stage.
tidy() {
    local depth=(--extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=10000})
    [[ -z ${CLSWEEP_EXHAUSTIVE:-} ]] || depth=()
    # With these macros, OpenCL's headers would bring in all of the compiler's vector functions.
    xargs -P "$jobs" -n 4 clang-tidy --quiet "${depth[@]}" --extra-arg=-U__{MMX,SSE,SSE2}__ -p "$@" 2>&1 |
        { grep -v 'warnings\? generated' || true; }
}

stage_format() {
    sources \( -name '*.[ch]' -o -name '*.cu' \) | xargs clang-format --dry-run --Werror
    sources \( -name '*.sh' -o -name '*.bash' -o -name '*.bats' \) | xargs shellcheck -x .ci/run
    # These assertions would pass when their command fails. common.bash has the forms to use.
    if grep -rnE '(lacks|is_empty) "[^"]*\$\(' tests/*/*.ba{ts,sh}; then return 1; fi
    # The build keeps folders from including each other, and tsort does so for files.
    sources -name '*.[ch]' | xargs grep -o '^#include ".*\.h"' |
        sed -E 's,^(common|tools|bench|capture)/,,; s/\.[ch]:#include "/ /; s/\.h"$//' | tsort >/dev/null
}

stage_lint() {
    sources -name '*.c' ! -name 'windows_*' | tidy build-test
}

# A sanitizer has most to find in the readers of text and files, and in cleaning up after a failure.
# Those tests of commands run only under it, when both stages are asked for.
COMMANDS_UNDER_SANITIZER='commands/(best|compare|gate|merge|replay|report|schema|spreadsheets|summary|'
COMMANDS_UNDER_SANITIZER+='failing_calls|kernel_spaces|kernel_verdicts|search)$'
# These repeat the same arithmetic for a minute, on code that the tests of the commands reach too.
SIMULATIONS='unit/(search|verdict)_test$'

stage_tests() {
    local left_out=()
    [[ " ${running[*]} " != *" sanitize "* ]] || left_out=(-E "$COMMANDS_UNDER_SANITIZER")
    run_tests build-test "${left_out[@]}"
}

# This is also the build with the other compiler, and the one without OpenMP.
#
# A sanitizer's own exit status, 1, would pass for a failed row, and a leak in a worker changes no
# status at all. So reports go to files, and any of them fails the stage.
stage_sanitize() {
    local reports=$PWD/build-sanitize/reports status=0
    local chosen=(-R "unit/|$COMMANDS_UNDER_SANITIZER" -E "$SIMULATIONS")
    [[ -z ${CLSWEEP_EXHAUSTIVE:-} ]] || chosen=()
    configure build-sanitize -DCLSWEEP_SANITIZE=ON -DCMAKE_C_COMPILER=clang -DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON \
        -DCMAKE_C_FLAGS_RELEASE=-O0
    build build-sanitize
    rm -rf "$reports" && mkdir "$reports"
    # The leak check crashes on the thread-local storage of the libraries that PoCL loads.
    ASAN_OPTIONS=exitcode=99:log_path=$reports/asan:intercept_tls_get_addr=0 \
        UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
        LSAN_OPTIONS=suppressions=$PWD/tests/driver-leaks.txt:print_suppressions=0 \
        run_tests build-sanitize "${chosen[@]}" || status=$?
    ! grep -rh '' "$reports" && return $status
}

stage_windows() {
    install_missing wine wine64 unzip
    CLSWEEP_WINDOWS_ARCHIVE=$(CLSWEEP_WERROR=ON scripts/package.sh windows build-windows)
    export CLSWEEP_WINDOWS_ARCHIVE
    bats --print-output-on-failure tests/windows
    sources -name 'windows_*.c' | tidy build-windows/clsweep --extra-arg=--target=x86_64-w64-mingw32
}

stage_exhaustive() {
    export CLSWEEP_EXHAUSTIVE=1
    install_missing clang-19
    stage_lint
    stage_tests
    stage_sanitize
}

# Runs every stage even after one has failed, and adds those that did to $failed.
run_stages() {
    local stage start status
    for stage in "$@"; do
        start=$SECONDS
        # In a condition, a stage would not stop at its first failure.
        set +e
        (set -e && "stage_$stage")
        status=$?
        set -e
        echo "== $stage took $((SECONDS - start)) s"
        ((status == 0)) || echo "== $stage FAILED" >>"$failed"
    done
}

if (($# == 0)); then
    set -- format lint tests sanitize
fi
reading=() running=() beside=()
for stage in "$@"; do
    case $stage in
    format | lint) reading+=("$stage") ;;
    windows) beside+=("$stage") ;;
    tests | sanitize | exhaustive) running+=("$stage") ;;
    *) echo "There is no stage called '$stage'." >&2 && exit 2 ;;
    esac
done
install_missing ninja-build bats miller python3-junitparser python3-jsonschema libcmocka-dev oclgrind mesa-opencl-icd gnuplot-nox parallel zsh \
    locales intel-opencl-icd clang-15 clang llvm libclang-rt-dev clang-format clang-tidy shellcheck git dpkg-dev file groff-base procps time
configure build-test

# The stages that only read the sources use the time that the tests spend waiting.
failed=build-test/failed-stages
: >"$failed"
(
    trap - INT
    run_stages "${reading[@]}"
) >build-test/reading.log 2>&1 &
[[ ! " $* " =~ \ (tests|windows|exhaustive)\  ]] || build build-test
# Wine leaves a processor idle for much of its time.
(
    trap - INT
    run_stages "${beside[@]}"
) >build-test/windows.log 2>&1 &
run_stages "${running[@]}"
wait
cat build-test/{windows,reading}.log "$failed"
[[ ! -s $failed ]]
