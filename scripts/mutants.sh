#!/usr/bin/env bash
# Measures the verdicts of `clsweep kernel` on kernels that are broken, or rewritten harmlessly.
# Usage: scripts/mutants.sh [-n COUNT] [-s SEED] [-f FOLDER] [PATTERN]
#
# mutants/subjects.bash lists the trials, each a kernel with a type and a range of data. PATTERN picks
# among names such as `axpby-half`, and -n draws that many. mutants/truth.c sorts a trial's variants
# into broken and right, under Oclgrind. They then race twice, with the broken ones first or last:
# some with a reference, and the rest without one but outnumbered by the right ones.
#
# Prints each false verdict with its command, which runs in FOLDER (build-mutants), and then the
# counts. Fails if there was one. Needs clsweep on PATH, Oclgrind and a C compiler. The kernels go
# out of bounds, so they run on PoCL and never on a GPU.
set -euo pipefail
here=$(cd "$(dirname "$0")/mutants" && pwd)

failed=0 count=1000 seed=1 folder=$here/../../build-mutants
while getopts n:s:f: option; do
    case $option in
    n) count=$OPTARG ;;
    s) seed=$OPTARG ;;
    f) folder=$OPTARG ;;
    *) exit 2 ;;
    esac
done
pattern=${!OPTIND:-.}
export OCL_ICD_VENDORS=pocl.icd

declare -A TOLERANCES=([half]=1e-2 [float]=1e-4 [double]=1e-12)
COPIES=(original copy copy copy) # the first variants of every kernel, which change nothing

die() { echo "mutants.sh: $*" >&2 && exit 2; }

# Prints a line for each trial of a subject, which starts with its name and a seeded number.
subject() {
    local data type range arguments
    for data in $2; do
        type=${data%%:*} range=${data#"$type"} arguments=${*:6}
        arguments=${arguments//:T/:$type} arguments=${arguments//%/${range/:/:random=}}
        echo "${1%:*}-$data $(cksum <<<"$seed $1 $data" | cut -d' ' -f1) $1 $type" \
            "${tolerance:-${TOLERANCES[$type]:-0}} ${3// /,} $4 $5 $arguments"
    done
}

# These two print one source with all the variants, and add their names to $variants.
own_source() {
    mapfile -t -O ${#variants[@]} variants < <(grep -oP '\bIS\(\K\w+' "$1" | sort -u)
    printf '#define T %s\n#define T_%s\n' "$type" "$type"
    for m in "${!variants[@]}"; do
        ((m < ${#COPIES[@]})) || echo "#define variant_${variants[m]} $m"
    done
    cat "$here/prelude.cl" "$1"
}

example_source() {
    local edit_name edit
    echo "#if M < ${#COPIES[@]}" && cat "$1"
    while read -r edit_name edit; do
        if ! sed -Ez "$edit" "$1" | cmp -s - "$1"; then
            echo "#elif M == ${#variants[@]}" && sed -Ez "$edit" "$1"
            variants+=("$edit_name")
        fi
    done < <(grep -v '^#' "$here/edits.txt")
    echo '#endif'
}

# launches VARIANT...: the input of truth.c.
launches() {
    local m
    for m in "$@"; do
        if $by_macro; then echo "$global -DM=$m"; else echo "${global}x$((m + 1))"; fi
    done
}

# Sorts the variants into $right and $broken, and says why in $truths. Oclgrind's reports come before
# the line of the variant that they are about. Optimization would hide a read of what was never set.
find_truth() {
    local m truths_found judged=(0) checks=(--data-races --uninitialized)
    [[ ${arguments[*]} != *image:* ]] || checks=(--data-races) # it takes an image's size for unset
    for ((m = ${#COPIES[@]}; m < ${#variants[@]}; m++)); do judged+=("$m"); done
    launches "${judged[@]}" |
        oclgrind "${checks[@]}" --build-options -cl-opt-disable --num-threads 1 --max-errors 1000000 \
            "${truth[@]}" >truth.log 2>&1 || die "$name has no truth: $(tail -n 5 truth.log)"
    mapfile -t truths_found < <(awk '/^truth: / { print (said && $2 ~ /same|unclear/ ? "undefined" : $2); said = 0; next }
        /^\tKernel: / { said = 1 }' truth.log)
    [[ ${truths_found[0]} == same ]] || die "the original of $name is broken: $(head truth.log)"
    for m in "${!judged[@]}"; do
        truths[judged[m]]=${truths_found[m]}
        case ${truths_found[m]} in
        same) right+=("${judged[m]}") ;;
        unclear) echo "unclear - - $name ${variants[judged[m]]}" >>verdicts ;;
        *) broken+=("${judged[m]}") ;;
        esac
    done
}

# variants_in <ROWS: for each row of `status,params` but the reference's, its variant and its status.
variants_in() {
    awk -F, '!/reference=1/ {
        if (match($2, / M=[0-9]+/)) print substr($2, RSTART + 3, RLENGTH - 3), $1
        else if (split($2, sides, /[x ]/)) print sides[3] - 1, $1 }'
}

# race REFERENCE BROKEN_FIRST "BROKEN" "RIGHT": adds a line for each point to the file `verdicts`. A
# point's last row counts. One that `best` ranks at all would win if it were the fastest.
race() {
    local m status points statuses=() ranks=() rank=0 list
    if (($2)); then read -ra points <<<"$3 $4"; else read -ra points <<<"$4 $3"; fi
    local command=(clsweep kernel "$file" --kernel "$kernel" -d pocl --problem P=1 "${arguments[@]/#/--arg=}")
    [[ $tolerance == 0 ]] || command+=(--tolerance "$tolerance")
    [[ -z $1 ]] || command+=(--reference "$1" --reference-global "$global" --reference-local "$local")
    if $by_macro; then
        list=${points[*]} && command+=(--global "$global" --local "$local" -D "M=${list// /,}")
    else
        command+=(--global "$(launches "${points[@]}" | paste -sd,)" --local "${local}x1")
    fi
    # Refusing every kernel would pass no broken one, so a right one must be ok. But the tolerance of
    # long_rows would pass anything. And without a reference, nothing says who is right if the first point
    # is broken, or another writes more than it.
    local undecidable=false names
    names=$(for m in $3; do echo "${variants[m]}"; done)
    [[ $kernel != long_rows && (-n $1 || ($2 == 0 && $names != *one_too_many*)) ]] || undecidable=true
    rm -f race.csv
    "${command[@]}" -q -o race.csv --columns status,params --no-header >rows 2>race.log || (($? == 1)) ||
        die "${command[*]}: $(cat race.log)"
    while read -r m status; do statuses[m]=$status; done < <(variants_in <rows)
    while read -r m status; do ranks[m]=$((++rank)); done < <(
        clsweep best race.csv --top 99 --columns status,params --no-header 2>/dev/null | variants_in)
    for m in "${points[@]}"; do
        local kind=broken verdict=${statuses[m]:?"no row for variant $m of ${command[*]}"}
        [[ ${truths[m]:-same} != same ]] || kind=right
        # A kernel can break OpenCL's rules and still give the right answer on this device.
        if [[ $kind/$verdict == broken/ok && $(launches 0 "$m" | "${truth[@]}" 2>&1 | tail -n 1) == *same ]]; then
            truths[m]=latent
        fi
        [[ $kind/$verdict != right/error ]] || ! $undecidable || verdict=undecided
        echo "$kind $verdict ${ranks[m]:--} $name ${variants[m]} ${truths[m]:-same}" >>verdicts
        if [[ $kind/$verdict == @(broken/ok|right/!(ok|undecided)) || ($kind == broken && ${ranks[m]:-}) ]]; then
            echo "$name: ${variants[m]} (M=$m, ${truths[m]:-same}) is $verdict in: ${command[*]}"
            failed=1
        fi
    done
}

trial() {
    local name=$1 number=$2 kernel=${3#*:} type=$4 tolerance=$5 macros=$6 global=$7 local=$8 arguments=("${@:9}")
    local file=$kernel-$type.cl variants=("${COPIES[@]}") right=() broken=() truths=() by_macro=false i
    local truth=(./truth "$file" "$kernel" "$tolerance" "$local" "${arguments[@]}")
    {
        tr ',=' '\n ' <<<"$macros" | sed 's/^/#define /'
        if [[ $3 == *:* ]]; then example_source "$here/../../examples/${3%:*}.cl"; else own_source "$here/kernels/$3.cl"; fi
    } >"$file"
    local reference=$kernel
    if ! grep -q '^ *BEGIN' "$file"; then
        by_macro=true reference=right-$file:$kernel
        { printf '#undef M\n#define M 0\n' && cat "$file"; } >"right-$file"
    fi
    find_truth
    ((${#broken[@]} > 0)) || die "no variant of $name is broken"
    # The trial's number decides which broken variants race with a reference, and the orders.
    i=$((number / 4 % ${#broken[@]})) && broken=("${broken[@]:i}" "${broken[@]:0:i}")
    i=$((${#broken[@]} > 5 ? 3 : ${#broken[@]} / 2))
    race "$reference" $((number % 2)) "${broken[*]:i}" "${right[*]}"
    right=("${right[@]:1}" 0 1 2 3)
    race '' $((number / 2 % 2)) "${broken[*]:0:i}" "${right[*]:0:i+1}"
}

mkdir -p "$folder" && cd "$folder"
[[ truth -nt $here/truth.c ]] || cc -o truth "$here/truth.c" -lOpenCL -lm
: >verdicts
# shellcheck source=scripts/mutants/subjects.bash
mapfile -t trials < <(source "$here/subjects.bash" | grep -E "^[^ ]*($pattern)" | sort -k2,2n | sed -n "1,${count}p" | sort)
((${#trials[@]} > 0)) || die "no trial matches $pattern"
for line in "${trials[@]}"; do
    read -ra words <<<"$line"
    trial "${words[@]}"
done

awk '{ all[$1]++; with[$1 " " $2]++ }
    $1 == "broken" && $3 != "-" { ranked++; won += $3 == 1 }
    $6 == "latent" { latent++ }
    END {
        printf "broken kernels: %d, of which %d were ok, %d could have won and %d won\n", all["broken"], with["broken ok"], ranked, won
        printf "  ok, and giving the host the right answer on PoCL too: %d\n", latent
        printf "right kernels: %d, of which %d were wrong, %d ok and %d undecided\n", all["right"], with["right wrong"], with["right ok"], with["right undecided"]
        printf "left out, as too near the tolerance to say: %d\n", all["unclear"]
    }' verdicts
exit "$failed"
