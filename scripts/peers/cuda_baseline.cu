// What the CUDA runtime reaches on the first GPU, for scripts/peers.sh to hold clsweep against.
// Prints "name,GB/s" lines: medians by CUDA events, counted as clsweep counts. Buffers are 1 GiB,
// and for pinned transfers also 64 and 256 MiB. Then come cuBLAS's GFLOP/s on random matrices,
// under the names of clsweep's variants. `gemm` is the fp32 product of examples/gemm.cl, without
// TF32.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cublas_v2.h>
#include <cuda_runtime.h>

static const size_t BYTES = size_t{1} << 30;

static void check(cudaError_t code) {
    if (code != cudaSuccess) {
        fprintf(stderr, "cuda_baseline: %s\n", cudaGetErrorString(code));
        exit(1);
    }
}

static void check(cublasStatus_t code) {
    if (code != CUBLAS_STATUS_SUCCESS) {
        fprintf(stderr, "cuda_baseline: %s\n", cublasGetStatusString(code));
        exit(1);
    }
}

template <typename Work> static void report(const char *name, double amount, int runs, Work work) {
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
    printf("%s,%.2f\n", name, amount / (times_ms[runs / 2] * 1e6));
}

template <typename Element> __global__ void randomise(Element *matrix, float most) {
    unsigned word = (blockIdx.x * blockDim.x + threadIdx.x) * 0x9e3779b1u;
    word = (word ^ word >> 15) * 0x85ebca77u;
    matrix[blockIdx.x * blockDim.x + threadIdx.x] =
        Element(int(word ^ word >> 13) * 0x1p-31f * most);
}

// Prints a line each for a transposed and a plain first matrix, which suit different types.
template <typename Element, typename Sum>
static void multiply(const char *name, int n, cudaDataType in, cudaDataType out,
                     cublasComputeType_t how) {
    cublasHandle_t blas;
    Element *operands;
    void *product;
    const Sum one = 1, zero = 0;
    check(cublasCreate(&blas));
    check(cudaMalloc(&operands, sizeof(Element) * 2 * n * n));
    check(cudaMalloc(&product, sizeof(Sum) * n * n));
    randomise<<<2 * n * n / 256, 256>>>(operands, in == CUDA_R_8I ? 127 : 1);
    for (cublasOperation_t first : {CUBLAS_OP_T, CUBLAS_OP_N}) {
        const auto work = [&] {
            return cublasGemmEx(blas, first, CUBLAS_OP_N, n, n, n, &one, operands, in, n,
                                operands + n * n, in, n, &zero, product, out, n, how,
                                CUBLAS_GEMM_DEFAULT);
        };
        if (work() == CUBLAS_STATUS_SUCCESS) { // an older card lacks some types
            report(name, 2.0 * n * n * n, 21, work);
        }
    }
    check(cudaFree(operands));
    check(cudaFree(product));
    check(cublasDestroy(blas));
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
    multiply<float, float>("gemm", 4096, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    multiply<__half, float>("matrix", 8192, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
    multiply<__nv_bfloat16, float>("matrix-bf16", 8192, CUDA_R_16BF, CUDA_R_16BF,
                                   CUBLAS_COMPUTE_32F);
    multiply<float, float>("matrix-tf32", 8192, CUDA_R_32F, CUDA_R_32F,
                           CUBLAS_COMPUTE_32F_FAST_TF32);
    multiply<signed char, int>("matrix-int8", 8192, CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
}
