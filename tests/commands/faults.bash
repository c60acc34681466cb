# Runs programs on PoCL under the fault layer (tests/README.md). Load it after `common`.
# shellcheck disable=SC2034,SC2154 # the tests use these names, and `run` sets others

# Seconds for --timeout where a hang is to time out. Nobody waits for them: on the tests' clock, a
# hang has lasted longer as soon as it begins.
PATIENCE=20

# One small point of each benchmark, short of its variant. Each buffer has BYTES bytes.
BYTES=65536
FILL=(clsweep-fill --size "$BYTES" --pattern-bytes 4)
SHAPE=(--size "$BYTES" --width 1 --unroll 4 --local 64)
MEMSET=(clsweep-memset "${SHAPE[@]}" --data constant)
SQUARE=(clsweep-square "${SHAPE[@]}" --layout blocked --memory device)
STREAM=(clsweep-stream "${SHAPE[@]}" --layout blocked)
TRANSFER=(clsweep-transfer --size "$BYTES")
HOSTPTR=(clsweep-hostptr --size "$BYTES" --offset 0)
BARRIER=(clsweep-barrier --global 16384 --local 64)
LAUNCH=(clsweep-launch --global 128 --local 64 --batch 3)
HOLD=(clsweep-hold --size "$BYTES" --seconds 0.001)
SAXPY=(clsweep-kernel "$ROOT/examples/saxpy.cl" --global 16384 --arg float:2 --arg in:float:16384
    --arg inout:float:16384)

# use_faults RULES: programs from here on run under these rules, with counts from zero.
use_faults() {
    rm -rf faults && mkdir -p faults/clocks && : >faults/fired
    export OPENCL_LAYERS=$BUILD/tests/layer/libfault_layer.so
    export CLSWEEP_FAULTS=$1 CLSWEEP_FAULT_DIR=$PWD/faults CLSWEEP_TEST_CLOCKS=$PWD/faults/clocks
    # Imitated time goes by the process's processor time, which is exact for one busy thread.
    [[ $1 != *profile=* && $1 != *slowdown=* ]] || export POCL_MAX_PTHREAD_COUNT=1 OMP_WAIT_POLICY=passive
}

# Fails unless every rule has fired. The loader ignores a layer that it cannot load.
all_fired() {
    local separators=${CLSWEEP_FAULTS//[^;]/}
    same "rules $(cut -d' ' -f1 faults/fired | sort -nu | paste -sd' ') of $CLSWEEP_FAULTS" \
        "rules $(seq -s' ' $((${#separators} + 1))) of $CLSWEEP_FAULTS"
}

# faulty STATUS RULES COMMAND...: runs the command into a new out.csv, and requires that exit status
# and that every rule fired. Sets $output and $stderr.
faulty() {
    echo "under '$2': ${*:3}"
    use_faults "$2"
    rm -f out.csv
    run --separate-stderr "${@:3}" -o out.csv </dev/null
    same "exit status $status" "exit status $1"
    all_fired
}

# list NAME [FILE]: one column of out.csv or FILE, in order, on one line.
list() {
    column "${2:-out.csv}" "$1" | paste -sd' '
}

# eventually COMMAND...: waits until the command succeeds.
eventually() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "never happened: $*" >&2 && return 1; }
        sleep 0.02
    done
}

# start COMMAND...: runs it in the background as $started, with its streams in files.
start() {
    "$@" >stdout 2>stderr </dev/null 3>&- &
    started=$!
}

# ends_with STATUS [PROCESS]: waits for $started or that process.
ends_with() {
    local code=0
    wait "${2:-$started}" || code=$?
    same "exit status $code" "exit status $1"
}

has_fired() {
    grep -q " $1 " faults/fired
}

# process_of ACTION: the process in which that action last fired.
process_of() {
    awk -v action="$1" '$2 == action { id = $4 } END { print id }' faults/fired
}

# time_out PROCESS: as far as its parent can tell, the process has now hung for 1100 s.
time_out() {
    printf '\1' | dd of="faults/clocks/$1" bs=1 seek=13 conv=notrunc status=none
}

# A zombie has ended: only its parent, which may be a container's init, can remove it.
has_ended() {
    [[ -n $1 ]] && ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}
