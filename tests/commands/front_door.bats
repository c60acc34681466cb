#!/usr/bin/env bats

load common

OWN_COMMANDS=(summary best compare merge plot replay report)

@test "the help opens with examples and lists every program and command" {
    run -0 clsweep --help
    same "${lines[1]}" "Examples:"
    for program in "$BUILD"/bin/clsweep-* "${OWN_COMMANDS[@]}"; do
        contains "$output" "    ${program##*/clsweep-} "
    done
    same "$(clsweep help best)" "$(clsweep best --help)"
    [[ $(clsweep --version) == "clsweep "[0-9]* ]]
}

@test "every own command has a manual page and completion" {
    for name in "" "${OWN_COMMANDS[@]}"; do
        contains "$(clsweep ${name:+"$name"} --help=man)" ".TH clsweep${name:+-$name} 1"
        contains "$(clsweep ${name:+"$name"} --help=zsh)" "_clsweep${name:+_$name}() {"
        clsweep ${name:+"$name"} --help=bash | bash -n
    done
}

@test "an unknown or missing command, or a missing file, exits 2" {
    run -2 clsweep bset
    contains "$output" "unknown command 'bset'"
    run -2 clsweep
    for name in "${OWN_COMMANDS[@]}"; do
        run -2 clsweep "$name"
        contains "$output" "name a result file"
        run -2 clsweep "$name" absent.csv
        contains "$output" "cannot read absent.csv"
    done
}

@test "a benchmark is run from the front door's own folder, with its arguments and status" {
    mkdir elsewhere
    cp "$BUILD/bin/clsweep" elsewhere
    ln -s elsewhere/clsweep link
    run -3 ./link memset
    contains "$output" "elsewhere/clsweep-memset"
    printf '#!/bin/sh\nprintf "[%%s]" "$@"\nexit 4\n' >elsewhere/clsweep-memset
    chmod +x elsewhere/clsweep-memset
    run -4 ./link memset --local "1 2" --help
    same "$output" "[--local][1 2][--help]"
}

@test "it needs no OpenCL library" {
    run -0 ldd "$BUILD/bin/clsweep"
    contains "$output" libcsv
    lacks "$output" OpenCL
}

@test "the help leads with the first three commands that a user needs" {
    same "$(clsweep --help | sed -n '/Start with/,/^$/p' | awk '/^    / { print $1 }' | xargs)" "run compare kernel"
}
