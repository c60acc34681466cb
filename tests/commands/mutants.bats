#!/usr/bin/env bats
# A seeded sample of scripts/mutants.sh, whose truth does not come from clsweep.

load common

@test "no broken kernel of a sample is ok, and every right one is" {
    run -0 "$ROOT/scripts/mutants.sh" -n 2 -s 7 -f trials
    contains "$output" 'broken kernels: 15, of which 0 were ok, 0 could have won'
    contains "$output" 'of which 0 were wrong'
}
