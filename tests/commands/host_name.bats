#!/usr/bin/env bats
# A row names its host by a pseudonym, unless the user asks for the name.
# shellcheck disable=SC2016 # Miller's $ stands in quotes

load common

POINT=(clsweep-square --variant host-serial --size 4K --samples 1 -q)

@test "the pseudonym stays the same, and {host} or CLSWEEP_HOST gives a name" {
    "${POINT[@]}" -o chosen.csv
    same "$(column chosen.csv host)" testhost
    unset CLSWEEP_HOST
    "${POINT[@]}" -o out.csv --raw '{host}-raw.csv'
    "${POINT[@]}" -o out.csv
    [[ $(distinct out.csv host) =~ ^host-[0-9a-f]{6}$ ]]
    "${POINT[@]}" -o '{host}.csv'
    same "$(column "$(uname -n).csv" host)" "$(uname -n)"
    [[ -s $(uname -n)-raw.csv ]]
}

@test "rows that have this host's real name resume, and those of another host do not" {
    CLSWEEP_HOST=$(uname -n) "${POINT[@]}" -o own.csv
    "${POINT[@]}" -o other.csv
    unset CLSWEEP_HOST
    "${POINT[@]}" -o own.csv --resume
    "${POINT[@]}" -o other.csv --resume
    same "$(rows own.csv) $(rows other.csv)" "1 2"
}

@test "the pseudonym depends on a secret, which a host with no machine-id keeps at home" {
    unshare -Urm true || skip "this user may not make a mount namespace"
    unset CLSWEEP_HOST
    with_home() {
        HOME=$PWD/$1 unshare -Urm sh -c '! [ -e /etc/machine-id ] || mount --bind /dev/null /etc/machine-id
            exec "$@"' - "${POINT[@]}" --columns host --no-header
    }
    same "$(with_home one)" "$(with_home one)"
    two=$(with_home two)
    [[ $two == host-* && $two != "$(with_home one)" ]]
}
