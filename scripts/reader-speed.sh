#!/usr/bin/env bash
# Times `best` and `merge` against Miller's plain copy, at a quarter, a half and a whole million
# rows. The rows are those of FILE, over and over, as if from further hosts with REPEATS each.
# Usage: scripts/reader-speed.sh FILE [REPEATS]
# Needs clsweep on PATH, Miller, GNU time and 1 GB in TMPDIR.
set -euo pipefail

sample=${1:?usage: $0 FILE [REPEATS]}
repeats=${2:-3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# No column before `label` can hold a comma, so awk can edit them.
clsweep merge "$sample" --where repeat=1 | awk -F, -v OFS=, -v repeats="$repeats" '
    NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; print; next }
    { rows[count++] = $0 }
    END {
        for (n = 0; n < 1000000; n++) {
            $0 = rows[n % count]
            pass = int(n / count)
            $at["host"] = "node" int(pass / repeats)
            $at["repeat"] = pass % repeats + 1
            print
        }
    }' >"$work/all.csv"

# The fastest of three runs, and its peak memory.
measure() {
    for _ in 1 2 3; do
        command time -f '%e %M' -o "$work/time" "$@" "$work/some.csv" >/dev/null
        cat "$work/time"
    done | sort -n | awk 'NR == 1 { printf " %6.2f s %5d MiB |", $1, $2 / 1024 }'
}

printf '| %7s | %18s | %18s | %18s |\n' rows "clsweep best" "clsweep merge" "mlr cat"
for rows in 250000 500000 1000000; do
    head -n $((rows + 1)) "$work/all.csv" >"$work/some.csv"
    printf '| %7d |' "$rows"
    measure clsweep best
    measure clsweep merge
    measure mlr --icsv --ocsv cat
    echo
done
