#!/usr/bin/env bash
# Redraws the pictures in plots/ from results/*.csv. Needs clsweep on PATH, and gnuplot.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Drawn aside first, so that a failure leaves the old ones.
clsweep plot results/*.csv --dir "$work" >/dev/null
rm -f plots/*.svg
cp "$work"/*.svg plots/
ls plots/*.svg
