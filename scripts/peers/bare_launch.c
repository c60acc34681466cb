// An enqueue-and-wait loop with no harness around it, for scripts/peers.sh to hold clsweep-launch
// against. Takes the type of device, gpu or cpu. Prints the median host time of one empty launch
// in nanoseconds, on a queue with profiling and then on one without.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LAUNCHES = 20001, MOST_PLATFORMS = 16 };

static void check(cl_int code) {
    if (code != CL_SUCCESS) {
        fprintf(stderr, "bare_launch: OpenCL error %d\n", code);
        exit(EXIT_FAILURE);
    }
}

static long long now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static int compare(const void *a, const void *b) {
    return (*(const long long *)a > *(const long long *)b) -
           (*(const long long *)a < *(const long long *)b);
}

static long long median_launch_ns(cl_command_queue queue, cl_kernel kernel) {
    static long long times[LAUNCHES];
    const size_t one = 1;
    for (size_t i = 0; i < LAUNCHES; i++) {
        cl_event event = NULL;
        const long long start = now_ns();
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, &event));
        check(clWaitForEvents(1, &event));
        times[i] = now_ns() - start;
        clReleaseEvent(event);
    }
    qsort(times, LAUNCHES, sizeof *times, compare);
    return times[LAUNCHES / 2];
}

int main(int argc, char **argv) {
    const cl_device_type type =
        argc > 1 && strcmp(argv[1], "gpu") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    check(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count));
    cl_device_id device = NULL;
    cl_int code = CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS && code != CL_SUCCESS; i++) {
        code = clGetDeviceIDs(platforms[i], type, 1, &device, NULL);
    }
    check(code);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code);
    const char *source = "kernel void nothing(void) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "nothing", &code);
    check(code);
    const cl_command_queue_properties kinds[] = {CL_QUEUE_PROFILING_ENABLE, 0};
    for (size_t i = 0; i < 2; i++) {
        cl_command_queue queue = clCreateCommandQueue(context, device, kinds[i], &code);
        check(code);
        printf("%lld\n", median_launch_ns(queue, kernel));
        clReleaseCommandQueue(queue);
    }
    return EXIT_SUCCESS;
}
