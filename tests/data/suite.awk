# The rows of `suite` in tests/commands/rows.bash. Work takes a fixed latency plus its bytes at a
# fixed rate, so the break-even sizes are known.
function row(fields, bytes, latency_ns, rate) {
    printf "%s;bytes=%.0f;rate=%.6f%s\n", fields, bytes, bytes / (latency_ns + bytes / rate),
        bytes <= 4194304 ? ";notes=cache-sized" : ""
}
BEGIN {
    split("0 64 256", locals)
    for (unroll = 1; unroll <= 16; unroll *= 4)
        for (i = 1; i <= 3; i++)
            row(sprintf("unroll=%d;vector_width=1;global_size=%.0f;local_size=%d", unroll,
                        large / 4 / unroll, locals[i]), large, 0, scale * (10 * i + (unroll == 4) * 10))
    for (pattern = 1; pattern <= 8; pattern *= 2)
        row("benchmark=fill;variant=fill;pattern_bytes=" pattern, large, 0, scale * 4 * pattern)
    host = ";device=Test CPU;device_type=host;device_index=;driver=;platform=;memory=pageable"
    for (bytes = 4096; bytes <= large; bytes *= 4) {
        row("benchmark=transfer;variant=write;memory=pinned", bytes, 5000, scale * 5)
        row("benchmark=transfer;variant=write;memory=pageable", bytes, 5000, scale)
        row("benchmark=square;variant=device", bytes, 5000, scale * 40)
        row("benchmark=square;variant=round-trip;memory=pinned", bytes, 200000, scale * 2)
        row("benchmark=square;variant=host-serial" host, bytes, 0, 10)
    }
    printf "benchmark=launch;variant=round-trip;memory=;data=;bytes=;median_ns=%d\n", 20000 / scale
}
