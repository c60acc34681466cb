#!/usr/bin/env bats
# A signal ends any phase of a run at once, and loses nothing that was measured.
# shellcheck disable=SC2154 # `start` sets $started

load common
load faults

@test "a run that is stopped in an early round keeps its rows, and its last line resumes it" {
    use_faults "hang on=Fill size=16384 nth=1"
    start env --default-signal clsweep fill --size 4K..32K --pattern-bytes 4 --repeat 2 \
        -o "my rows.csv" --raw raw.csv -q
    eventually has_fired hang
    kill -INT "$started"
    ends_with 130
    eventually has_ended "$(process_of hang)"
    same "$(list bytes "my rows.csv") $(list status "my rows.csv")" "4096 8192 ok ok"
    same "$(rows raw.csv)" "$(mlr --icsv --onidx stats1 -a sum -f samples "my rows.csv")"
    contains "$(cat stderr)" "interrupted. What was measured is in my rows.csv."
    bash -c "$(tail -n 1 stderr)"
    same "$(mlr --icsv --onidx count-distinct -f bytes,repeat 'then' count "my rows.csv")" 8
    same "$(rows "my rows.csv")" 8
}

shows() {
    grep -qs -- "$1" screen
}

# Each sift would take minutes, and so outlast `eventually`.
@test "sifting combinations shows its progress, and a signal ends it" {
    echo 'kernel void k(global int *out) { *out = A + B + C; }' >k.cl
    local slow='A + B + C' mode
    for _ in {1..400}; do slow+=' + A / C - A / C'; done
    cat >sift <<END
echo \$\$ >id
exec env --default-signal clsweep-kernel k.cl --global 1 --local 1 --arg out:int:1 -D A=1..1000+1 \
    -D B=1..1000+1 -D C=1..99+1 --require '$slow == 3' "\$@"
END
    for mode in "INT" "TERM --dry-run" "TERM --search"; do
        rm -f screen
        start script -qfec "stty cols 100; exec sh sift ${mode#"${mode%% *}"}" screen
        eventually shows "applying the restrictions"
        kill -"${mode%% *}" "$(cat id)"
        eventually has_ended "$(cat id)"
        ends_with $((128 + $(kill -l "${mode%% *}")))
        prints_no "meets the restrictions" cat screen
    done
}
