#!/usr/bin/env bash
# Scores the search on measured tuning spaces, with `clsweep replay`. A score is the best time of a
# space over the best time found: the median over the seeds, after 50, 100 and 200 points.
# Usage: scripts/search-score.sh FOLDER [SEEDS]
# Each CSV in FOLDER is a result file of one problem, or has a column for each parameter and then
# time_ms, which is empty where the configuration failed. Needs clsweep on PATH, and Miller.
set -euo pipefail

folder=${1:?usage: $0 FOLDER [SEEDS]}
seeds=${2:-20}
sweep=$(mktemp)
trap 'rm -f "$sweep"' EXIT

as_results() {
    # shellcheck disable=SC2016 # the dollars are Miller's
    mlr --csv put 'if (haskey($*, "time_ms")) {
        failed = is_empty($time_ms);
        $* = {
            "benchmark": "kernel", "variant": "space", "bytes": "", "memory": "", "data": "",
            "global_size": "", "local_size": "", "unroll": "", "vector_width": "",
            "pattern_bytes": "", "offset_bytes": "",
            "params": joinkv(mapexcept($*, "time_ms"), "=", " "), "status": failed ? "error" : "ok",
            "gb_per_s": "", "median_ns": failed ? "" : int(round(1e6 * $time_ms)),
            "host": "", "device": "", "device_index": "", "device_bus": "", "driver": "", "label": "",
        }
    }' "$1"
}

# shellcheck disable=SC2016
with_mean='
    for (n, score in mapexcept($*, "space")) { @sum[string(n)] += score }
    @count += 1;
    end {
        mean = {"space": "mean"};
        for (n, sum in @sum) { mean[n] = sum / @count }
        emit mean
    }'

for space in "$folder"/*.csv; do
    as_results "$space" >"$sweep"
    best=$(clsweep best "$sweep" --columns median_ns --no-header 2>/dev/null)
    for ((seed = 1; seed <= seeds; seed++)); do
        clsweep replay "$sweep" --max-points 200 --seed "$seed" --quiet --columns status,median_ns \
            --no-header | awk -F, -v space="$(basename "$space" .csv)" -v best="$best" '
            $1 == "ok" && best / $2 > score { score = best / $2 }
            { after[NR] = score + 0 }
            END {
                printf "space=%s", space
                for (n = 50; n <= 200; n *= 2) printf ",%d=%f", n, after[n < NR ? n : NR]
                print ""
            }'
    done
done | mlr --opprint stats1 -i -a median -f 50,100,200 -g space 'then' rename -r '_median$,' \
    'then' put "$with_mean" 'then' format-values -n -f %.3f
