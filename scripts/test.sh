#!/usr/bin/env bash
# Installs the test tools and runs every check and test. Name stages to run only those:
#
#   scripts/test.sh [format] [lint] [tests] [clang] [sanitize]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.bash
source scripts/packages.bash

jobs=$(nproc)
sources() { find bench cmake common scripts tests tools -type f "$@" | sort; }

configure() {
    local folder=$1
    shift
    cmake -S . -B "$folder" -DCLSWEEP_TESTS=ON -DCLSWEEP_WERROR=ON "$@" >/dev/null
}

build() {
    configure "$@"
    cmake --build "$1" -j "$jobs" >/dev/null
}

run_tests() {
    (cd "$1" && shift && ctest -j "$jobs" --output-on-failure "$@")
}

stage_format() {
    sources \( -name '*.[ch]' -o -name '*.cu' \) | xargs clang-format --dry-run --Werror
    sources \( -name '*.sh' -o -name '*.bash' -o -name '*.bats' \) | xargs shellcheck -x .ci/run
}

stage_lint() {
    build build-test
    sources -name '*.c' | xargs -P "$jobs" -n 4 clang-tidy -p build-test --quiet 2>&1 |
        { grep -v 'warnings\? generated' || true; }
}

stage_tests() {
    build build-test
    run_tests build-test
}

# The other compiler, and the build without OpenMP.
stage_clang() {
    build build-clang -DCMAKE_C_COMPILER=clang -DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON
    run_tests build-clang -R 'unit/|commands/(benchmarks|memset)$'
}

# A sanitizer's own exit status, 1, would pass for a failed row, and a leak in a worker changes no
# status at all. So reports go to files, and any of them fails the stage.
stage_sanitize() {
    local reports=$PWD/build-sanitize/reports status=0
    build build-sanitize -DCLSWEEP_SANITIZE=ON
    rm -rf "$reports" && mkdir "$reports"
    # The leak check crashes on the thread-local storage of the libraries that PoCL loads.
    ASAN_OPTIONS=exitcode=99:log_path=$reports/asan:intercept_tls_get_addr=0 \
        UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
        LSAN_OPTIONS=suppressions=$PWD/tests/driver-leaks.txt:print_suppressions=0 \
        run_tests build-sanitize || status=$?
    ! grep -rh '' "$reports" && return $status
}

install_missing bats miller python3-junitparser libcmocka-dev oclgrind mesa-opencl-icd gnuplot-nox parallel zsh locales \
    clang clang-format clang-tidy shellcheck git dpkg-dev file groff-base procps time
if (($# == 0)); then
    set -- format lint tests clang sanitize
fi
for stage in "$@"; do
    echo "== $stage"
    "stage_$stage"
done
