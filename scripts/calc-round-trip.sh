#!/usr/bin/env bash
# Opens a result file in LibreOffice Calc and saves it as CSV again, in English and in German, and
# checks that `best` and `compare` still say the same.
# Usage: scripts/calc-round-trip.sh FILE [FOLDER to keep the saved files in]
set -euo pipefail

COMPARED=benchmark,variant,bytes,local_size,params,group,status,gb_per_s,ratio,verdict
original=${1:?usage: $0 FILE [FOLDER]}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
saved=${2:-$work}

# round_trip NAME LOCALE LANGUAGE-ID FILE OPEN-SEPARATOR SAVE-SEPARATOR. Separators are ASCII codes.
round_trip() {
    local profile=$work/profile-$2
    mkdir -p "$profile/user"
    cat >"$profile/user/registrymodifications.xcu" <<XML
<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>$2</value></prop></item>
</oor:items>
XML
    cp "$4" "$work/$1.csv"
    # 76 is UTF-8. The eighth option turns on "detect special numbers", which finds dates.
    soffice "-env:UserInstallation=file://$profile" --headless \
        --infilter="Text - txt - csv (StarCalc):$5,34,76,1,,$3,false,true" \
        --convert-to "csv:Text - txt - csv (StarCalc):$6,34,76,1,,$3,false,false,true" \
        --outdir "$work/out" "$work/$1.csv" >/dev/null 2>&1
    cp "$work/out/$1.csv" "$saved/calc-$1.csv"
}

answers() {
    clsweep best "$1"
    clsweep compare "$original" - --columns "$COMPARED" <"$1"
    clsweep compare "$original" - --columns "$COMPARED" --points <"$1"
} 2>&1

clsweep merge "$original" --format csv-semicolon -o "$work/semicolons.csv"
round_trip english en-US 1033 "$original" 44 44
round_trip german de-DE 1031 "$original" 44 59
round_trip german-semicolon de-DE 1031 "$work/semicolons.csv" 59 59

for name in english german german-semicolon; do
    diff <(answers "$original") <(answers "$saved/calc-$name.csv")
    echo "$name: the same answers, from $(diff "$original" "$saved/calc-$name.csv" | grep -c '^>') changed lines"
done
