#!/usr/bin/env bash
# Holds `clsweep record` and `clsweep check` against Debian's applications, on PoCL.
#
#   scripts/applications.sh FOLDER [replay] [faults] [clean] [overrun]
#
#   replay   Is each application's output the same when it is recorded, and do its cases run?
#   faults   In RUNS runs (20), one kernel gets a fault. Is it the first that `check` accuses?
#   clean    Does `check` accuse any in as many runs without a fault?
#   overrun  What does `check` say of ffmpeg's pad_opencl?
#
# It installs the applications, needs the tests' build, and works in FOLDER. APPLICATIONS picks among
# them. It uses no other driver, since pad_opencl writes outside its image, which can fault a GPU.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
build=${CLSWEEP_BUILD:-$root/build-test}
PATH=$build/bin:$PATH
mkdir -p "${1:?name a folder to work in}"
cd "$1"
shift
# shellcheck source=scripts/packages.bash
source "$root/scripts/packages.bash"
install_missing ffmpeg gegl clfft-client libopencv-imgproc-dev g++ oclgrind
export OCL_ICD_VENDORS=pocl.icd OPENCV_OPENCL_DEVICE=:CPU: GEGL_USE_OPENCL=cpu

# Each application prints its result, or a digest of it.
cat >ffmpeg <<'END'
filters='avgblur_opencl=2,convolution_opencl=0 -1 0 -1 5 -1 0 -1 0,erosion_opencl,unsharp_opencl'
filters=$filters,transpose_opencl,nlmeans_opencl=p=3:r=3,sobel_opencl,prewitt_opencl
ffmpeg -nostdin -v error -init_hw_device opencl=o:0.0 -filter_hw_device o -f lavfi \
    -i "testsrc2=s=${1:-64x48}:d=0.12" -vf "format=yuv420p,hwupload,${2:-$filters},hwdownload,format=yuv420p" -f md5 -
END
echo ./opencv.bin >opencv
echo 'gegl in.png -o out.png -- brightness-contrast contrast=1.2 box-blur radius=2 edge-sobel \
    pixelize size-x=4 size-y=4 vignette invert-linear && md5sum out.png' >gegl
# shellcheck disable=SC2016 # for the inner shell
echo 'for size in "-x 96 -y 40" "-x 1000 --double" "-x 64 -b 8 --inv -o"; do
    clFFT-client -c -p 1 $size | grep -F "*****"; done' >clfft
[[ -f in.png ]] || ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=64x48 -frames:v 1 in.png
[[ -x opencv.bin ]] ||
    g++ -O1 -I/usr/include/opencv4 "$root/scripts/applications/opencv.cpp" -o opencv.bin -lopencv_{core,imgproc}

# record FOLDER APPLICATION [ARGUMENT...]
record() {
    rm -rf "$1"
    clsweep record -q --dir "$1" -- sh "./$2" "${@:3}" 2>"$1.log"
}

accused() {
    { clsweep check trial -q --no-oclgrind --columns verdict,kernel || true; } |
        awk -F, '/^(differs|undefined)/ && !first { first = $2 } END { print first ? first : "none" }'
}

replay() {
    for name in ${APPLICATIONS:-ffmpeg opencv gegl clfft}; do
        sh "./$name" >"$name.bare" 2>/dev/null
        record "$name.rec" "$name" >"$name.recorded"
        clsweep kernel "$name.rec" --samples 1 -q --columns status --no-header >"$name.rows" 2>>"$name.rec.log" || true
        echo "$name: the output is $(cmp -s "$name".{bare,recorded} && echo identical || echo DIFFERENT);" \
            "$(grep -c ^ok "$name.rows") of $(find "$name.rec" -name '[0-9]*-*' | wc -l) distinct launches replay ok"
    done
}

# application_of RUN: ffmpeg and OpenCV take turns.
application_of() {
    (($1 % 2)) && echo ffmpeg || echo opencv
}

faults() {
    local named=0 harmless=0 cases
    RANDOM=${SEED:-1}
    for ((run = 0; run < ${RUNS:-20}; run++)); do
        name=$(application_of $run)
        [[ -f $name.recorded ]] || record "$name.rec" "$name" >"$name.recorded"
        cases=("$name".rec/*.json)
        picked=${cases[RANDOM % ${#cases[@]}]}
        # The layer damages a bit of a buffer, so it needs the place of one that is written.
        # shellcheck disable=SC2016 # Miller's
        read -r kernel written < <(mlr --ijson --onidx --ofs ' ' put -q 'num written = -1;
            for (i, name in $launches[1]["args"]) {
                if (i <= 16 && any([$buffers[name] ?? ""], func(b) { return b =~ "^inout:[a-z]+:[0-9]" })) { written = i - 1 } }
            print $launches[1]["kernel"]." ".written' "$picked")
        kinds=(drop shorten "flip=$((RANDOM % 256)) arg=$written")
        fault="${kinds[RANDOM % (written < 0 ? 2 : 3)]} on=NDRange kernel=$kernel"
        rm -rf fired && mkdir fired
        OPENCL_LAYERS=$build/tests/layer/libfault_layer.so CLSWEEP_FAULT_DIR=$PWD/fired CLSWEEP_FAULTS=$fault \
            record trial "$name" >trial.out
        found=$(accused)
        # OpenCV rounds its work sizes up so far that half of one may still cover the picture.
        if [[ $found == none ]] && cmp -s trial.out "$name.recorded"; then
            echo "$name, $fault: the application's output stayed the same, so another fault is drawn"
            harmless=$((harmless + 1)) run=$((run - 1))
            continue
        fi
        echo "$name, $fault: fired $(wc -l <fired/fired) times, and check accuses $found"
        [[ $found != "$kernel" ]] || named=$((named + 1))
    done
    echo "faults: the kernel was named in $named of $run runs; $harmless more faults changed nothing"
}

clean() {
    local accusing=0
    for ((run = 0; run < ${RUNS:-20}; run++)); do
        record trial "$(application_of $run)" >/dev/null
        [[ $(accused) == none ]] || accusing=$((accusing + 1))
    done
    echo "clean: a kernel was accused in $accusing of $run runs"
}

overrun() {
    record trial ffmpeg 32x24 pad_opencl=iw+8:ih+12 >/dev/null || true
    clsweep check trial -q || true
}

(($# > 0)) || set -- replay faults clean overrun
for part in "$@"; do
    case $part in
    replay) replay ;;
    faults) faults ;;
    clean) clean ;;
    overrun) overrun ;;
    *) echo "unknown part: $part" >&2 && exit 2 ;;
    esac
done
