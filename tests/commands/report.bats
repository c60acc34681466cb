#!/usr/bin/env bats
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr

load common
load rows

@test "Markdown has failures with detail and command, then the summary, the environment and figures" {
    printf 'rate=25\nlocal_size=8;status=error;detail=CL_OUT_OF_RESOURCES;command=clsweep-memset --local 8\n' |
        results >a.csv
    clsweep report a.csv -o r.md
    same "$(grep '^### ' r.md | paste -sd' ')" \
        "### Failures ### Summary ### Environment ### Headline figures"
    contains "$(cat r.md)" "| driver | Test 1.0 |"
    contains "$(cat r.md)" $'# CL_OUT_OF_RESOURCES\nclsweep-memset --local 8\n'
    contains "$(cat r.md)" "| 25.0 GB/s |"
    same "$(clsweep report - <a.csv)" "$(cat r.md)"
}

@test "a failure that comes and goes is reported as such" {
    printf 'rate=25/26\nrepeat=3;status=timeout\n' | results >a.csv
    contains "$(clsweep report a.csv)" "(1 of 3 runs)"
}

@test "the host name is left out, wherever it stands" {
    mkdir secret7
    printf 'rate=25\nlocal_size=8;status=error;detail=no /scratch/Secret7/x\n' |
        results host=secret7.example.org "label=on secret7" >secret7/secret7_a.csv
    cp secret7/secret7_a.csv secret7/secret7_b.csv
    for format in markdown html; do
        run -0 clsweep report secret7/*.csv --format "$format"
        lacks "${output,,}" secret7
        lacks "$output" example.org
        contains "$output" "on machine 1"
    done
    contains "$(clsweep report secret7/*.csv --show-hosts)" "on secret7"
}

@test "Markdown fits a GitHub comment, and failures do not crowd out the figures" {
    awk 'BEGIN { long = sprintf("%900s", ""); gsub(/ /, "*", long)
        for (i = 0; i < 1500; i++) {
            print "device_index=" i % 5 ";variant=v" i ";status=crash;detail=" long ";command=" long
            print "device_index=" i % 5 ";driver=" i % 5 long ";variant=w" i ";rate=10;params=" long
        } }' | results >a.csv
    clsweep report a.csv -o r.md
    (($(wc -c <r.md) < 65536))
    contains "$(cat r.md)" "more failed points are left out"
    contains "$(cat r.md)" "### Headline figures"
}

@test "names stay text in both forms" {
    # shellcheck disable=SC2016 # nothing may expand these
    echo 'status=error;device=<script>|`a`*b* @all #1;detail=``` <img>' | results >a.csv
    run -0 clsweep report a.csv
    # shellcheck disable=SC2016
    contains "$output" '\<script\>\|\`a\`\*b\* @&#8288;all \#&#8288;1'
    contains "$output" $'````\n# ``` <img>\nclsweep-test\n````'
    run -0 clsweep report a.csv --format html --title '</title>'
    contains "$output" "&lt;script&gt;"
    contains "$output" "<title>&lt;/title&gt;</title>"
    lacks "$output" "<script"
    lacks "$output" "<img>"
}

@test "HTML is one offline file with a comparison and the pictures" {
    suite 100 1073741824 >gpu.csv
    suite 1 268435456 device=Small host=beta >cpu.csv
    clsweep report gpu.csv cpu.csv -o r.html
    same "$(grep -c '<img alt="[^"]\+" src="data:image/svg+xml,[^"<>]*">' r.html)" 5
    contains "$(cat r.html)" ' class="number">0.010x</td>'
    same "$(sed 's/src\(set\)\?="data:[^"]*"//g; s/href="#[A-Za-z]*"//' r.html | grep -c 'src=\|srcset=\|href=\|url(\|@import')" 0
}

@test "HTML opens with the card and the failures, and has each picture for a phone too" {
    printf 'rate=25\nlocal_size=8;status=error\n' | results >a.csv
    clsweep report a.csv -o r.html
    same "$(grep -o '<h2 id="[A-Za-z]*\|<img alt="Test GPU' r.html | sed -n '1,3s/.*"//p' | xargs)" \
        "Test GPU Failures Summary"
    same "$(grep -c '<source media="[^"]*" srcset="data:[^" ]*width=%22440%22' r.html)" "$(grep -c '<img' r.html)"
}

@test "without gnuplot the page comes without pictures" {
    echo rate=12 | results >a.csv
    run -0 env PATH="$BUILD/bin" clsweep report a.csv -o r.html
    contains "$output" "Install gnuplot-nox"
    contains "$(cat r.html)" "12.0 GB/s"
    prints_no "<img" cat r.html
}

@test "a fleet is ranked against its median" {
    printf 'host=n%s;rate=%s\n' 1 10 2 10 3 10 4 10 5 4 6 10 7 10 8 10 | results >a.csv
    run -0 clsweep report a.csv --show-hosts
    contains "$output" "Test GPU (8 groups)"
    contains "$output" $'|\n| n5 | 0.40x | 0.40x |'
}

@test "it refuses an unknown ending, and to replace its input" {
    echo rate=10 | results >a.csv
    run -2 clsweep report a.csv -o r.pdf
    contains "$output" ".html or .md"
    run -2 clsweep report a.csv -o a.csv --format html
    same "$(rows a.csv)" 1
}

@test "a host called like its system or an option changes neither" {
    echo 'status=error;detail=failed;command=clsweep-kernel /home/kernel/k.cl --kernel k' |
        results host=kernel "os=Debian, kernel 6.1" "driver=Open kernel driver" >a.csv
    run -0 clsweep report a.csv
    contains "$output" "clsweep-kernel /home/machine 1/k.cl --kernel k"
    contains "$output" "Debian, kernel 6.1"
    contains "$output" "Open kernel driver"
}

@test "where the dates do not order two runs, it gives advice that it can follow" {
    printf '%s\n' "label=a;started=3/4/2026 9:00" "label=b;started=4/3/2026 9:00" | results rate=10 >a.csv
    run --separate-stderr -0 clsweep report a.csv
    contains "$stderr" "give each a file of its own"
    lacks "$stderr" --baseline
}

@test "both forms have the summary and the device's facts, and HTML has contents that lead somewhere" {
    whole_device 1 model=Board >a.csv
    run -0 clsweep report a.csv
    same "${lines[2]}" "### Summary"
    for fact in "| fp32 | 60000 GFLOP/s |" "end at 256 KiB" "| model | Board |" "| compute_units | 132 |" \
        "| memory_bytes | 80 GiB |"; do
        contains "$output" "$fact"
    done
    clsweep report a.csv -o r.html
    contains "$(cat r.html)" "<td>clock_mhz</td><td>1980</td>"
    same "$(sed -n 's/.*href="#\([^"]*\)".*/\1/p' r.html | xargs)" "Summary Pictures Environment Headline"
    same "$(sed -n 's/<h2 id="\([^"]*\)".*/\1/p' r.html | xargs)" "Summary Pictures Environment Headline"
}
