// Plain OpenCL kernels that set and square a buffer, in every shape that suits a processor, for
// scripts/peers.sh to hold clsweep's defaults against. Takes the size in bytes, and runs on the
// first CPU device. Prints a line for each shape: the work, its median GB/s, and the build options.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { RUNS = 7, MOST_PLATFORMS = 16 };

static const char *source =
    "#if NON_TEMPORAL\n"
    "#define STORE(at, value) __builtin_nontemporal_store(value, out + (at))\n"
    "#else\n"
    "#define STORE(at, value) out[at] = (value)\n"
    "#endif\n"
    "#define EACH(at) _Pragma(\"unroll\") for (size_t i = 0, at = get_global_id(0) * UNROLL; "
    "i < UNROLL; i++, at++)\n"
    "kernel void set(global VECTOR *restrict out, global const VECTOR *restrict in) {\n"
    "    EACH(at) STORE(at, (VECTOR)(9.0f));\n"
    "}\n"
    "kernel void square(global VECTOR *restrict out, global const VECTOR *restrict in) {\n"
    "    EACH(at) STORE(at, in[at] * in[at]);\n"
    "}\n";

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem in, out;
    size_t bytes;
} rig;

static void check(cl_int code) {
    if (code != CL_SUCCESS) {
        fprintf(stderr, "store_probe: OpenCL error %d\n", code);
        exit(EXIT_FAILURE);
    }
}

static rig rig_open(size_t bytes) {
    rig r = {.bytes = bytes};
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    check(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count));
    cl_int code = CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS && code != CL_SUCCESS; i++) {
        code = clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &r.device, NULL);
    }
    check(code);
    r.context = clCreateContext(NULL, 1, &r.device, NULL, NULL, &code);
    check(code);
    r.queue = clCreateCommandQueue(r.context, r.device, CL_QUEUE_PROFILING_ENABLE, &code);
    check(code);
    r.in = clCreateBuffer(r.context, CL_MEM_READ_ONLY, bytes, NULL, &code);
    check(code);
    r.out = clCreateBuffer(r.context, CL_MEM_WRITE_ONLY, bytes, NULL, &code);
    check(code);
    check(clEnqueueFillBuffer(r.queue, r.in, &(float){3}, sizeof(float), 0, bytes, 0, NULL, NULL));
    return r;
}

static int compare(const void *a, const void *b) {
    return (*(const cl_ulong *)a > *(const cl_ulong *)b) -
           (*(const cl_ulong *)a < *(const cl_ulong *)b);
}

// The last float shows that the kernel reached the buffer's end.
static double median_ns(const rig *r, cl_kernel kernel, size_t global, size_t local) {
    const size_t last = r->bytes - sizeof(float);
    float found = 0;
    check(
        clEnqueueWriteBuffer(r->queue, r->out, CL_TRUE, last, sizeof found, &found, 0, NULL, NULL));
    cl_ulong times[RUNS];
    for (size_t i = 0; i < RUNS; i++) {
        cl_event event = NULL;
        cl_ulong start = 0;
        check(clEnqueueNDRangeKernel(r->queue, kernel, 1, NULL, &global, local ? &local : NULL, 0,
                                     NULL, &event));
        check(clWaitForEvents(1, &event));
        check(
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
        check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof start, &times[i],
                                      NULL));
        times[i] -= start;
        clReleaseEvent(event);
    }
    check(
        clEnqueueReadBuffer(r->queue, r->out, CL_TRUE, last, sizeof found, &found, 0, NULL, NULL));
    check(found == 9 ? CL_SUCCESS : CL_INVALID_VALUE);
    qsort(times, RUNS, sizeof *times, compare);
    const cl_ulong median = times[RUNS / 2];
    return (double)median;
}

static void try_shape(const rig *r, int non_temporal, size_t width, size_t unroll) {
    static const char *const KERNELS[] = {"set", "square"};
    static const size_t LOCALS[] = {0, 256};
    char options[96];
    snprintf(options, sizeof options, "-w -DNON_TEMPORAL=%d -DVECTOR=float%zu -DUNROLL=%zu",
             non_temporal, width, unroll);
    cl_int code = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(r->context, 1, &source, NULL, &code);
    check(clBuildProgram(program, 1, &r->device, options, NULL, NULL));
    for (size_t k = 0; k < COUNT_OF(KERNELS); k++) {
        cl_kernel kernel = clCreateKernel(program, KERNELS[k], &code);
        check(code);
        check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &r->out));
        check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &r->in));
        for (size_t i = 0; i < COUNT_OF(LOCALS); i++) {
            const double ns = median_ns(r, kernel, r->bytes / (4 * width * unroll), LOCALS[i]);
            printf("%s,%.2f,%s local=%zu\n", KERNELS[k], (double)((k + 1) * r->bytes) / ns, options,
                   LOCALS[i]);
        }
        clReleaseKernel(kernel);
    }
    clReleaseProgram(program);
}

int main(int argc, char **argv) {
    const size_t bytes = argc == 2 ? strtoull(argv[1], NULL, 10) : 0;
    if (bytes == 0 || bytes % (1 << 20) != 0) {
        fprintf(stderr, "usage: store_probe BYTES, in whole MiB\n");
        return EXIT_FAILURE;
    }
    const rig r = rig_open(bytes);
    for (int non_temporal = 0; non_temporal <= 1; non_temporal++) {
        for (size_t width = 8; width <= 16; width *= 2) {
            for (size_t unroll = 1; unroll <= 16; unroll *= 4) {
                try_shape(&r, non_temporal, width, unroll);
            }
        }
    }
    return EXIT_SUCCESS;
}
