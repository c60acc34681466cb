#!/usr/bin/env bats

load common
load rows

@test "clean files come out byte for byte, under one header" {
    echo "rate=10/7.012" | results | clsweep merge - >a.csv
    echo 'rate=20;label=a "b", c' | results | clsweep merge - >b.csv
    clsweep merge a.csv - -o all.csv <b.csv
    (cat a.csv && tail -n+2 b.csv) | cmp - all.csv
}

@test "a file can be cleaned in place, and foreign columns are named" {
    echo "rate=10" | results | clsweep merge - >clean.csv
    mlr --csv --ofs ';' cat -N mine clean.csv >a.csv
    chmod 640 a.csv
    run -0 clsweep merge a.csv -o a.csv
    contains "$output" "a.csv: leaving out columns that are not clsweep's: mine"
    cmp clean.csv a.csv
    same "$(stat -c %a a.csv)" 640
}

@test "a bad input leaves the output as it was" {
    echo "rate=10/11" | results >a.csv
    head -c -60 a.csv >torn.csv
    echo precious >out.csv
    run -2 clsweep merge a.csv torn.csv -o out.csv
    contains "$output" "torn.csv:3: the row is torn"
    same "$(cat out.csv*)" precious
}

@test "it does not read what the shell is writing" {
    echo "rate=10" | results >a.csv
    run -2 bash -c 'clsweep merge a.csv >>a.csv'
    same "$(rows a.csv)" 1
}

@test "--where and --columns choose rows and columns" {
    printf 'rate=10\nstatus=error;detail=why;params=N=3\n' | results >a.csv
    same "$(clsweep merge a.csv --where 'status!=ok' --columns N,detail --no-header)" 3,why
}

@test "a formula stays text through any number of merges" {
    echo 'rate=10;label==SUM(A1)' | results >a.csv
    same "$(clsweep merge a.csv | clsweep merge - --columns label --no-header --format csv)" "'=SUM(A1)"
}

@test "a script gets a value as it is, and a spreadsheet gets text" {
    echo 'rate=10;params=Y=-0.5f Z=-f%28a%2Cb%29' | results >a.csv
    same "$(clsweep best a.csv --columns Y --no-header) $(clsweep best a.csv --columns Z --no-header)" "-0.5f -f(a,b)"
    same "$(clsweep best a.csv --columns Y,Z --no-header)" "-0.5f,\"'-f(a,b)\""
    same "$(clsweep best a.csv --columns Y | tail -n 1)" "'-0.5f"
}

@test "output that cannot be written exits 3" {
    echo "rate=10" | results >a.csv
    run -3 clsweep merge a.csv -o /dev/full
    run -3 clsweep merge a.csv -o a.csv/out.csv
}

@test "a result file is replaced only by one that has all its rows" {
    echo rate=10/11 | results | tee a.csv >copy.csv
    for option in --where=benchmark=memsat --where=repeat=1 --no-header --format=table --columns=benchmark,status; do
        run -2 clsweep merge a.csv "$option" -o ./a.csv
    done
    cmp a.csv copy.csv
    echo rate=20 | results >mine.csv
    run -2 clsweep merge mine.csv -o a.csv
    contains "$output" "a.csv has 2 rows that would be lost"
    clsweep merge mine.csv a.csv -o all.csv
    echo rate=30 | results | tail -n 1 >>mine.csv
    clsweep merge mine.csv a.csv -o all.csv
    clsweep merge mine.csv a.csv -o a.csv
    same "$(rows all.csv) $(rows a.csv)" "4 4"
    clsweep merge a.csv --where gb_per_s=20 -o a.csv --overwrite
    same "$(rows a.csv)" 1
}

@test "--where takes part of a device's name, and a whole label" {
    printf '%s\n' "device=NVIDIA H200;label=new" "device=Other;label=newer" | results rate=1 >a.csv
    same "$(clsweep merge a.csv --where device=h200 | pick label)" new
    same "$(clsweep merge a.csv --where label=new | pick label)" new
}

@test "--format jsonl has numbers as numbers, null for empty, and text as it is" {
    printf '%s\n' 'rate=7.012;label==a "b";params=N=0 M=007' | results >a.csv
    same "$(clsweep merge a.csv --format jsonl --columns label,detail,N,M,unit)" \
        '{"label":"=a \"b\"","detail":null,"N":0,"M":"007","unit":"GB/s"}'
    same "$(clsweep merge a.csv --format jsonl --columns figure)" \
        "{\"figure\":$(clsweep merge a.csv --columns figure --no-header | sed 's/0*$//')}"
    same "$(clsweep merge a.csv --format jsonl | mlr --ijsonl --ocsv cat | head -1)" "$(clsweep merge a.csv | head -1)"
}

@test "an interrupted merge leaves no file behind" {
    mkfifo input
    for signal in INT TERM HUP; do
        env --default-signal clsweep merge input -o out.csv 3>&- &
        # Opening the pipe waits until merge reads it, which is after it has begun its output.
        { compgen -G 'out.csv.part-*' && kill -$signal $! && { wait $! || true; }; } 8>input
        same "$(ls)" input
    done
}
