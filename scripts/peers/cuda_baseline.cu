// What the CUDA runtime reaches on the first GPU, for scripts/peers.sh to hold clsweep against.
// Prints "name,GB/s" lines: medians by CUDA events, counted as clsweep counts. Buffers are 1 GiB,
// and for pinned transfers also 64 and 256 MiB. "clock" lines give the MHz at which it really ran.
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

__global__ void count_cycles(float factor, float *sink, float *megahertz) {
    unsigned long long start_ns, end_ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start_ns));
    const long long start_cycle = clock64();
    float x = threadIdx.x;
    for (int i = 0; i < 1 << 19; i++) {
        x = x * factor + 0.3f;
    }
    *sink = x;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(end_ns) : : "memory");
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        *megahertz = (clock64() - start_cycle) * 1e3f / (end_ns - start_ns);
    }
}

// The limit of arithmetic follows the real clock, which need not be the one that the driver names.
static void report_clock(float *scratch) {
    int units;
    check(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
    for (int run = 0; run < 1000; run++) {
        float megahertz;
        count_cycles<<<units, run / 50 % 2 ? 1024 : 128>>>(-1.0f, scratch, scratch + 1);
        check(cudaMemcpy(&megahertz, scratch + 1, sizeof megahertz, cudaMemcpyDeviceToHost));
        printf("clock,%.0f\n", megahertz);
    }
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
    report_clock(static_cast<float *>(target));
}
