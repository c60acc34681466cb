#!/usr/bin/env bash
# Measures how the gate treats identical runs, each with 3 repeats or more: how many pairs of them
# trip it at 5%, and how many points of 1 ms or more get the verdict `same`.
# Usage: scripts/verdict-rates.sh FILE FILE...
#    or: scripts/verdict-rates.sh FOLDER [SETS [OPTION of clsweep run...]]
# The second form first runs the suite SETS times (3), using the sets that FOLDER already has.
# Needs clsweep on PATH, and Miller. What tripped the gate goes to standard error.
set -euo pipefail

files=("${1:?usage: $0 FILE FILE... or $0 FOLDER [SETS [OPTION...]]}" "${@:2}")
if [[ ! -f $1 ]]; then
    mkdir -p "$1"
    files=()
    for ((set = 1; set <= ${2:-3}; set++)); do
        files+=("$1/$set.csv")
        clsweep run --repeat 3 --resume --quiet --output "$1/$set.csv" "${@:3}" >/dev/null
    done
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

pairs=0 tripped=0
for a in "${!files[@]}"; do
    for b in "${!files[@]}"; do
        ((a != b)) || continue
        status=0
        clsweep compare "${files[a]}" "${files[b]}" --fail-slower 5 \
            --columns benchmark,device_type,median_ns,verdict >"$scratch/$a-$b.csv" 2>"$scratch/said" ||
            status=$?
        ((status == 0)) || cat "$scratch/said" >&2
        ((status <= 1)) || exit "$status"
        pairs=$((pairs + 1)) tripped=$((tripped + status))
    done
done
echo "ordered pairs that trip the gate at 5%: $tripped of $pairs"

# shellcheck disable=SC2016 # the dollars are Miller's
mlr --icsv --opprint put -q '
    if ($verdict != "" && $device_type != "host" && $median_ns >= 1000000) {
        for (name in ["all", $benchmark]) {
            @points[name] += 1;
            @same[name] += $verdict == "same" ? 1 : 0;
        }
    }
    end {
        for (name, points in @points) {
            print (name == "all" ? "device points of 1 ms or more that are the same" : "  " . name) . ": " .
                @same[name] . " of " . points . " (" . fmtnum(100.0 * @same[name] / points, "%.1f") . "%)";
        }
    }' "$scratch"/*.csv
