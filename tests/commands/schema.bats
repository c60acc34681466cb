#!/usr/bin/env bats
# Every version must read the files of every earlier schema. Never edit those files.

load common

@test "a schema 1 file is read whole" {
    old=$ROOT/tests/data/schema-1.csv
    clsweep merge "$old" >merged.csv
    same "$(mlr --csv --infer-none cut -o -f "$(head -n 1 "$old")" merged.csv)" "$(mlr --csv --infer-none cat "$old")"
    same "$(distinct merged.csv status)" "crash error ok skipped timeout wrong"
}

@test "new files start with the columns of schema 1" {
    header=$(head -n 1 "$ROOT/tests/data/schema-1.csv")
    clsweep-square --variant host-serial --size 4K --samples 1 -q >new.csv
    same "$(head -c ${#header} new.csv)" "$header"
}

@test "the reference results are read, and have no failed row" {
    clsweep merge "$ROOT"/results/*.csv >merged.csv
    same "$(distinct merged.csv status)" ok
}
