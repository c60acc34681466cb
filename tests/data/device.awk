# The rows of `whole_device` in tests/commands/rows.bash: a figure for every line of the summary,
# and beside some of them a better one that must not be taken. The caches end at 256 KiB and 32 MiB.
function row(fields, value, unit) {
    printf "%s;figure=%.4f;unit=%s\n", fields, value, unit
}
function bandwidth(fields, value) {
    row(fields, value, "GB/s")
}
BEGIN {
    count = split("fp32 60000 fp64 30000 fp16 120000 int32 33000 int8 130000 matrix 600000 " \
        "matrix-bf16 610000 matrix-tf32 300000 matrix-int8 1900000 matrix-fp8 1800000", peaks)
    for (i = 1; i < count; i += 2)
        for (share = 1; share <= 2; share++)
            row("benchmark=compute;bytes=;variant=" peaks[i] ";local_size=" 64 * share,
                scale * peaks[i + 1] * share / 2, peaks[i] ~ /int/ ? "GOP/s" : "GFLOP/s")
    for (bytes = 4096; bytes <= 2 ^ 32; bytes *= 2) {
        level = bytes <= 2 ^ 18 ? 1 : bytes <= 2 ^ 25 ? 2 : 3
        size = sprintf(";bytes=%.0f", bytes)
        row("benchmark=latency;variant=chase" size,
            (level == 1 ? 20 : level == 2 ? 140 : 350) / scale, "ns")
        bandwidth("benchmark=cache;variant=read" size,
                  scale * (level == 1 ? 32000 : level == 2 ? 8000 : 3200))
    }
    bandwidth("benchmark=stream;variant=read", scale * 3100)
    bandwidth("benchmark=stream;variant=read;bytes=4096;notes=cache-sized", scale * 9000)
    bandwidth("benchmark=stream;variant=copy", scale * 2900)
    bandwidth("benchmark=memset;data=random", scale * 3000)
    bandwidth("benchmark=memset;data=constant", scale * 7000)
    bandwidth("benchmark=localmem;variant=read;bytes=", scale * 33300)
    bandwidth("benchmark=image;variant=read", scale * 2000)
    row("benchmark=atomic;variant=spread", scale * 500, "GOP/s")
    row("benchmark=atomic;variant=local", scale * 4000, "GOP/s")
    bandwidth("benchmark=transfer;variant=write;memory=pinned", scale * 55)
    bandwidth("benchmark=transfer;variant=map-write", scale * 70)
    bandwidth("benchmark=transfer;variant=read;memory=pageable;notes=cache-sized", scale * 12)
    printf "benchmark=launch;variant=round-trip;bytes=;unit=ns;figure=%d;median_ns=%d\n",
        17000 / scale, 17000 / scale
}
