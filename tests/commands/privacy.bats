#!/usr/bin/env bats
# People post what clsweep writes, so it names neither their home folder nor their hosts.
# shellcheck disable=SC2016 # the dollars are for the shell that runs a row's command

load common
load faults
load rows

@test "no output has the home folder, and a row's command still runs" {
    export XDG_CACHE_HOME=${XDG_CACHE_HOME:-$HOME/.cache} HOME=$PWD/home/alice
    mkdir -p "$HOME/inc" && cd "$HOME"
    echo '#define SCALE 3' >inc/scale.h
    printf '#include "scale.h"\nkernel void k(global int *y) { y[get_global_id(0)] = SCALE; }\n' >$'k\xe9.cl'
    sweep=(clsweep kernel "$PWD/"$'k\xe9.cl' --build-options "-I$HOME/inc" --global 4 --local 1 --arg out:int:4
        --label "in $HOME/work" --samples 1 -q)
    "${sweep[@]}" -o ok.csv --raw raw.csv --repeat 3 >printed.csv
    "${sweep[@]}" -o ok.csv --resume --repeat 3
    same "$(rows ok.csv)" 3
    sh -c "$(clsweep best ok.csv --columns command --no-header) --samples 1 -q -o again.csv"
    same "$(list params again.csv)" "$(distinct ok.csv params)"
    faulty 1 "crash on=NDRange" "${sweep[@]}"
    unset OPENCL_LAYERS
    clsweep reproduce out.csv --no-shrink --dir repro
    cc -std=c11 repro/*.c -lOpenCL -o ../program && (cd repro && ../../program)
    run -1 clsweep compare "$PWD/ok.csv" "$PWD/out.csv" --junit gate.xml --baseline "$PWD/ok.csv"
    clsweep compare "$PWD/ok.csv" "$PWD/again.csv" --by file >compared.csv
    clsweep report "$PWD"/{ok,out}.csv --reproducers repro --show-hosts -o report.md
    run -1 grep -ra alice ./*.csv repro gate.xml report.md
}

@test "rows that a release stored with the home folder are the same points, and are shown without it" {
    echo "rate=10/10/10;params=build-options=-I/home/alice/inc;command=clsweep-kernel /home/alice/k.cl --build-options '-I/home/alice/inc -w' /home/alice2" | results >old.csv
    echo "rate=10/10/10;params=build-options=-I~/inc" | results >new.csv
    HOME=/home/alice/ clsweep compare old.csv new.csv --strict
    same "$(HOME=/home/alice clsweep best old.csv --columns command --no-header)" \
        'clsweep-kernel "$HOME"/k.cl --build-options -I"$HOME"'"'/inc -w' /home/alice2"
}

@test "JUnit files and pictures have no host or folder, unless they are asked to" {
    mkdir private
    for host in secret1 secret2; do
        printf 'rate=10/11/12\nlocal_size=8;status=%s;rate=1;detail=on %s\n' "$([[ $host == *1 ]] && echo ok || echo error)" $host |
            results host=$host >private/$host.csv
    done
    run -1 clsweep compare private/*.csv --junit gate.xml
    clsweep plot private/*.csv --dir pictures
    contains "$(cat gate.xml)" 'name="machine 2"'
    run -1 grep -rE 'secret|private' gate.xml pictures
    run -1 clsweep compare private/*.csv --junit gate.xml --show-hosts
    clsweep plot private/*.csv --dir pictures --show-hosts
    same "$(grep -l secret2 gate.xml pictures/devices.svg | wc -l)" 2
}

@test "a file that is named after its device keeps its name" {
    echo rate=10 | results host=h100 "device=NVIDIA H100" >nvidia-h100.csv
    cp nvidia-h100.csv later.csv
    contains "$(clsweep report nvidia-h100.csv later.csv)" nvidia-h100.csv
}

@test "rows under this machine's real name are pooled and compared with those under its pseudonym" {
    unset CLSWEEP_HOST
    point=(clsweep square --variant host-serial --size 4K --samples 1 -q)
    "${point[@]}" -o "{host}.csv" && mv ./*.csv named
    "${point[@]}" --label "on $(hostname)" -o labelled.csv
    "${point[@]}" -o plain.csv
    same "$(clsweep best named plain.csv --columns host,repeats --no-header)" "$(column plain.csv host),2"
    same "$(clsweep best named --columns host --no-header)" "$(hostname)"
    contains "$(clsweep report labelled.csv)" "on machine 1"
}
