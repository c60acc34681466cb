# Runs the kernels of data/users.cl, and others that a test writes. Load it after `common`.
# shellcheck disable=SC2016,SC2034,SC2154 # Miller reads the dollars, the tests use INTS, and `run` sets $output

INTS=(--arg in:int:256 --arg out:int:256)

# sweep KERNEL OPTION...
sweep() {
    clsweep-kernel "$ROOT/tests/data/users.cl" --local 4 --samples 2 -q --kernel "$@"
}

# shifted FROM TO FACTOR OPTION...
shifted() {
    sweep shifted --arg in:float:256 --arg out:float:256 --arg "int:$1" --arg "int:$2" --arg "float:$3" "${@:4}"
}

winner() {
    clsweep best "$1" --columns "$2" --no-header 2>/dev/null
}

# Runs the command of each failed row of out.csv alone.
failures_fail_again() {
    mlr --icsv --onidx filter '$status != "ok"' 'then' cut -f command out.csv >commands
    [[ -s commands ]]
    while read -r command; do
        run -1 --separate-stderr bash -c "$command --samples 1 -q --columns status --no-header"
        same "$output" wrong
    done <commands
}

# mutant BODY PARAMETERS OPTION...: a kernel of 64 work-items, in which i is the global ID.
mutant() {
    echo "kernel void k($2) { const int i = get_global_id(0); $1 }" >k.cl
    clsweep-kernel k.cl --global 64 --samples 3 -q "${@:3}"
}
