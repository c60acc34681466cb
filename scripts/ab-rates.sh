#!/usr/bin/env bash
# Measures how often the gate trips at 5% on PoCL: for `clsweep ab` and for two runs in sequence,
# with identical sides and with fills that really do 30% more work (slow_layer.c). It does so on a
# quiet machine, and beside a load that comes and goes. It takes twenty minutes.
# Usage: scripts/ab-rates.sh BUILD [TRIALS [quiet|loaded...]]
# BUILD was configured with -DCLSWEEP_TESTS=ON. Set KEEP to a folder to get the rows.
set -euo pipefail

build=$(realpath "${1:?usage: $0 BUILD [TRIALS [quiet|loaded...]]}")
trials=${2:-20}
machines=("${@:3}")
((${#machines[@]} > 0)) || machines=(quiet loaded)
layer=$build/scripts/libslow_layer.so
[[ -f $layer ]] || { echo "$layer is not built" >&2 && exit 2; }
PATH=$build/bin:$PATH
export OCL_ICD_VENDORS=pocl.icd
sweep=(fill --size 8M --pattern-bytes "1,4,8,16" --sample-time 0.01 --quiet)

scratch=$(mktemp -d)
rows=${KEEP:-$scratch}
mkdir -p "$rows"
trap 'rm -rf "$scratch"; wait' EXIT

# Keeps every processor busy for 0.3 to 1.5 s, rests as long, and ends when its flag is gone.
come_and_go() {
    local tenths
    while [[ -e $scratch/loading ]]; do
        tenths=$((3 + RANDOM % 13))
        for ((spinner = $(nproc); spinner > 0; spinner--)); do
            timeout "${tenths}e-1" sh -c 'while :; do :; done' &
        done
        wait
        sleep "$((3 + RANDOM % 13))e-1"
    done
}

declare -A trips
# count NAME COMMAND...: counts a trip under that name. Any other failure ends the script.
count() {
    local status=0
    "${@:2}" >/dev/null 2>"$scratch/said" || status=$?
    ((status <= 1)) || { cat "$scratch/said" >&2 && exit "$status"; }
    trips[$1]=$((${trips[$1]:-0} + status))
}

printf '%-8s %-12s %-22s %s\n' machine method "identical sides trip" "the slowdown is caught"
for machine in "${machines[@]}"; do
    trips=()
    if [[ $machine == loaded ]]; then
        touch "$scratch/loading"
        come_and_go &
    fi
    for ((trial = 1; trial <= trials; trial++)); do
        file=$rows/$machine-$trial
        rm -f "$file"-*.csv
        ab=(clsweep ab --fail-slower 5)
        count ab-same "${ab[@]}" --b NOTHING=1 -o "$file-ab-same.csv" -- "${sweep[@]}"
        count ab-slow "${ab[@]}" --b OPENCL_LAYERS="$layer" -o "$file-ab-slow.csv" -- "${sweep[@]}"
        # The baseline runs between the other two, so that it is next to both.
        clsweep "${sweep[@]}" --repeat 3 -o "$file-same.csv" >/dev/null
        clsweep "${sweep[@]}" --repeat 3 -o "$file-baseline.csv" >/dev/null
        OPENCL_LAYERS=$layer clsweep "${sweep[@]}" --repeat 3 -o "$file-slow.csv" >/dev/null
        count sequence-same clsweep compare "$file-baseline.csv" "$file-same.csv" --fail-slower 5
        count sequence-slow clsweep compare "$file-baseline.csv" "$file-slow.csv" --fail-slower 5
    done
    rm -f "$scratch/loading"
    wait
    for method in ab sequence; do
        printf '%-8s %-12s %-22s %s\n' "$machine" "$method" "${trips[$method-same]} of $trials" \
            "${trips[$method-slow]} of $trials"
    done
    for file in "$rows/$machine"-*-ab-slow.csv; do
        clsweep compare "$file" --baseline a --points --columns group,ratio --no-header | sed -n 's/^b,//p'
    done | sort -n | awk '{ ratio[NR] = $1 }
        END { printf "%-8s (the layer made the median point take %.0f%% longer)\n", "", 100 / ratio[int((NR + 1) / 2)] - 100 }'
done
