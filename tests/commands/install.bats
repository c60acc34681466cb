#!/usr/bin/env bats
# The installed tree, the packages, and what is generated for them.

load common

setup_file() {
    export PREFIX=$BATS_FILE_TMPDIR/moved
    cmake --install "$BUILD" --prefix "$BATS_FILE_TMPDIR/first" >/dev/null
    mv "$BATS_FILE_TMPDIR/first" "$PREFIX"
}

# offered WORD...: what bash offers for the last word.
offered() (
    # shellcheck source=/dev/null
    source "$PREFIX/share/bash-completion/completions/clsweep"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _clsweep_complete
    echo "${COMPREPLY[*]}"
)

@test "the programs find each other in a moved prefix, and through a link" {
    ln -s "$PREFIX/bin/clsweep" front-door
    PATH=/usr/bin:/bin ./front-door run fill --quick --size 64K -q -o out.csv >/dev/null
    same "$(distinct out.csv status)" ok
    PATH=/usr/bin:/bin ./front-door record -q --dir rec -- "$BUILD/tests/awkward" alias >/dev/null
    ls rec/001-add.json
    same "$(ls "$PREFIX/bin")" "$(ls "$BUILD/bin")"
}

@test "the installed manual has what its first example reads" {
    cd "$PREFIX/share/doc/clsweep"
    run -0 "$PREFIX/bin/clsweep" summary results/nvidia-h200.csv
    contains "$output" memory-read
    ls CHANGELOG.md docs/measure.md examples/{saxpy.cl,failure.csv} tests/README.md plots/summary.svg
}

@test "every program has a help that opens with examples, and a clean manual page" {
    for program in "$PREFIX"/bin/*; do
        run -0 "$program" --help
        same "${lines[1]}" Examples:
        groff -man -Tutf8 -ww "$PREFIX/share/man/man1/${program##*/}.1" 2>warnings >page
        prints_nothing cat warnings
        contains "$(cat page)" "Print the version."
    done
    [[ -s $PREFIX/share/man/man1/clsweep-compare.1 ]]
}

@test "bash completes commands, options and their values" {
    same "$(offered clsweep me)" "memset merge"
    same "$(offered clsweep memset --unr)" --unroll
    same "$(offered clsweep-transfer --memory pinned,svm)" "pinned,svm-coarse pinned,svm-fine"
    same "$(offered clsweep run ba)" barrier
    same "$(offered clsweep best --format csv)" "csv csv-semicolon"
}

@test "zsh completes commands, options and their values" {
    cat >typing.zsh <<'END'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=($PREFIX/share/zsh/site-functions \$fpath); autoload compinit; compinit -u -D"
zpty -w shell 'clsweep() { print -r -- "ran $*." }'
zpty -w shell $'clsweep trans\t--mem\tpin\t'
zpty -w shell exit
while zpty -r shell line; do print -r -- $line; done
END
    contains "$(timeout 120 zsh -f typing.zsh)" "ran transfer --memory pinned."
}

@test "the .deb names its libraries, and both packages hold the programs" {
    cpack --config "$BUILD/CPackConfig.cmake" -B packages >/dev/null
    depends=$(dpkg-deb -f packages/*.deb Depends)
    contains "$depends" libcsv3
    contains "$depends" libopencl
    contains "$(dpkg-deb -c packages/*.deb)" ./usr/bin/clsweep-memset
    contains "$(dpkg-deb -c packages/*.deb)" ./usr/lib/clsweep/libclsweep-capture.so
    contains "$(tar -tf packages/*.tar.gz)" /share/man/man1/clsweep-fill.1
}

@test "a missing package is named" {
    run -1 cmake -S "$ROOT" -B build -DCMAKE_DISABLE_FIND_PACKAGE_OpenCL=ON
    contains "$(xargs <<<"$output")" "Install ocl-icd-opencl-dev"
}
