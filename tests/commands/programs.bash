# Builds and runs the C programs that clsweep writes. Load it after `common`.
# shellcheck disable=SC2154 # `run` sets $status and $output

# compile FILE: into ./program, with the command that the docs promise.
compile() {
    "${PROGRAM_CC:-cc}" -std=c11 -Wall -Werror "$1" -lOpenCL -o program
}

passes() {
    run env -u OPENCL_LAYERS ./program "$@"
    same "exit status $status" "exit status 0"
    contains "${lines[-1]}" Passed
}

# fails_under RULES WORDS: the program fails, and prints WORDS.
fails_under() {
    echo "under '$1'"
    use_faults "$1"
    run ./program
    unset OPENCL_LAYERS
    all_fired
    ((status != 0))
    contains "$output" "$2"
    lacks "$output" Passed
}

is_short() {
    local count
    count=$(wc -l <"$1")
    ((count <= 200)) || { echo "$1 has $count lines" && false; }
}
