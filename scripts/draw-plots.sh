#!/usr/bin/env bash
# Redraws the pictures in plots/ from results/*.csv. Needs clsweep on PATH, and gnuplot.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

clsweep plot results/*.csv --dir "$work/all" >/dev/null
# The kinds of work that most people come for keep this one short enough for a README.
clsweep plot results/*.csv --dir "$work/brief" --where benchmark=fill,memset,square,stream,transfer \
    --where memory=device,pageable,pinned --where 'variant!=map-read,map-write' >/dev/null

rm -f plots/*.svg
cp "$work"/brief/devices.svg "$work"/all/*-{roofline,cache-sizes,latency-sizes,memset-*heat,patterns,transfer-sizes,break-even}.svg plots/
ls plots/*.svg
