#!/usr/bin/env bash
# Installs what is missing, builds into build/, and runs the quick suite into quick.csv.
# Arguments go to `clsweep run`.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.bash
source scripts/packages.bash

install_missing gnuplot-nox
cmake -S . -B build >/dev/null
cmake --build build -j "$(nproc)" >/dev/null
build/bin/clsweep run --quick -o quick.csv "$@"
echo "The programs are in build/bin. Next: build/bin/clsweep --help" >&2
