#!/usr/bin/env bash
# Measures how often `clsweep compare` is wrong. It runs the suite SETS times with 3 repeats each,
# then compares every pair of sets: as they are, and with one side's times doubled.
# Usage: scripts/verdict-rates.sh FOLDER [SETS [OPTION of clsweep run...]]
# Needs clsweep on PATH, and Miller. Sets that are already in FOLDER are used again.
set -euo pipefail

folder=${1:?usage: $0 FOLDER [SETS [OPTION...]]}
sets=${2:-3}
mkdir -p "$folder"

for ((set = 1; set <= sets; set++)); do
    clsweep run --repeat 3 --resume --quiet --output "$folder/$set.csv" "${@:3}" >/dev/null
done

doubled() {
    # shellcheck disable=SC2016 # the dollars are Miller's
    mlr --csv put 'if ($status == "ok") {
        for (name, time in $*) {
            if (name =~ "_ns$" && is_not_empty(time)) { $[name] = 2 * time }
        }
        if (is_not_empty($gb_per_s)) { $gb_per_s = fmtnum($bytes_moved / $median_ns, "%.8f") }
    }' "$1"
}

verdicts() {
    clsweep compare "$1" "$2" --points --columns verdict,median_ns --no-header | grep '^[a-z]'
}

# share TITLE PATTERN SCALE: how many of the verdicts on standard input match, among all points and
# among those that took a millisecond or more before their times were multiplied by SCALE.
share() {
    awk -F, -v title="$1" -v pattern="$2" -v scale="$3" '
        { hit = $1 ~ pattern; long = $2 >= scale * 1e6 }
        { hits += hit; longs += long; long_hits += hit && long }
        END {
            printf "%s: %d of %d (%.1f%%); from 1 ms up, %d of %d (%.1f%%)\n", title, hits, NR,
                100 * hits / NR, long_hits, longs, longs ? 100 * long_hits / longs : 0
        }'
}

for ((a = 1; a <= sets; a++)); do
    for ((b = a + 1; b <= sets; b++)); do
        verdicts "$folder/$a.csv" "$folder/$b.csv"
    done
done | share "identical runs called faster or slower" 'faster|slower' 1

for ((a = 1; a <= sets; a++)); do
    for ((b = 1; b <= sets; b++)); do
        if ((a != b)); then
            doubled "$folder/$b.csv" | verdicts "$folder/$a.csv" -
        fi
    done
done | share "twofold slowdowns called slower" 'slower' 2
