// What the CUDA runtime reaches on the first GPU, for scripts/peers.sh to hold clsweep against.
// Prints "name,GB/s" lines: medians by CUDA events, counted as clsweep counts. Buffers are 1 GiB,
// and for pinned transfers also 64 and 256 MiB.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_runtime.h>

static const size_t BYTES = size_t{1} << 30;

static void check(cudaError_t code) {
    if (code != cudaSuccess) {
        fprintf(stderr, "cuda_baseline: %s\n", cudaGetErrorString(code));
        exit(1);
    }
}

template <typename Work> static void report(const char *name, size_t moved, int runs, Work work) {
    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    std::vector<float> times_ms(runs);
    check(work());
    for (float &time_ms : times_ms) {
        check(cudaEventRecord(start));
        check(work());
        check(cudaEventRecord(end));
        check(cudaEventSynchronize(end));
        check(cudaEventElapsedTime(&time_ms, start, end));
    }
    std::sort(times_ms.begin(), times_ms.end());
    printf("%s,%.2f\n", name, moved / (times_ms[runs / 2] * 1e6));
}

int main() {
    unsigned *pinned;
    void *source, *target;
    check(cudaMallocHost(&pinned, BYTES));
    check(cudaMalloc(&source, BYTES));
    check(cudaMalloc(&target, BYTES));
    for (unsigned i = 0, word = 1; i < BYTES / sizeof *pinned; i++) {
        pinned[i] = word = word * 1664525u + 1013904223u;
    }
    for (size_t bytes = BYTES / 16; bytes <= BYTES; bytes *= 4) {
        report("write", bytes, 11,
               [&] { return cudaMemcpyAsync(source, pinned, bytes, cudaMemcpyHostToDevice); });
        report("read", bytes, 11,
               [&] { return cudaMemcpyAsync(pinned, source, bytes, cudaMemcpyDeviceToHost); });
    }
    report("memset", BYTES, 101, [&] { return cudaMemsetAsync(target, 0x5e, BYTES); });
    report("copy", 2 * BYTES, 101,
           [&] { return cudaMemcpyAsync(target, source, BYTES, cudaMemcpyDeviceToDevice); });
}
