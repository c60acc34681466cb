// Does the things that make an application hard to record, and prints a digest of each result.
//
//   awkward ACT...    with the acts of the table at the end
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

extern const char awkward_cl[];

enum { ITEMS = 256, BYTES = 4 * ITEMS, GROUP = 16, QUEUE_PROPERTIES_ARRAY = 0x1098 };

static void *loader;
#define CL(function) ((__typeof__(function) *)dlsym(loader, #function))
#define MUST(function, ...) must(CL(function)(__VA_ARGS__), #function)

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static const char *own_path;

static void must(cl_int code, const char *call) {
    if (code != CL_SUCCESS) {
        fprintf(stderr, "awkward: %s failed with %d\n", call, code);
        exit(7);
    }
}

static void print_digest(const char *title, const void *bytes, size_t length) {
    unsigned digest = 0;
    for (size_t i = 0; i < length; i++) {
        digest = 31 * digest + ((const unsigned char *)bytes)[i];
    }
    printf("%s %08x\n", title, digest);
}

static void show(const char *title, cl_command_queue through, cl_mem buffer, size_t bytes) {
    char found[4 * BYTES];
    MUST(clEnqueueReadBuffer, through, buffer, CL_TRUE, 0, bytes, found, 0, NULL, NULL);
    print_digest(title, found, bytes);
}

// Holds 1, 2, 3 and so on.
static cl_mem counted(cl_mem_flags flags, size_t bytes) {
    cl_int values[4 * ITEMS];
    for (cl_int i = 0; i < 4 * ITEMS; i++) {
        values[i] = i + 1;
    }
    return CL(clCreateBuffer)(context, flags | CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
}

static cl_kernel adder(cl_program from, cl_mem a, cl_mem b, cl_mem sum) {
    cl_kernel k = CL(clCreateKernel)(from, "add", NULL);
    const cl_mem all[] = {a, b, sum};
    for (cl_uint i = 0; i < 3; i++) {
        MUST(clSetKernelArg, k, i, sizeof *all, &all[i]);
    }
    return k;
}

static void launch(cl_command_queue on, cl_kernel k, size_t items, const cl_event *after,
                   cl_event *event) {
    MUST(clEnqueueNDRangeKernel, on, k, 1, NULL, &items, &(size_t){GROUP}, after != NULL, after,
         event);
}

// Each act has a size of its own, which makes its launch a distinct one.
static void add_in_place(const char *title, cl_program from, size_t items) {
    cl_mem same = counted(0, 4 * items);
    launch(queue, adder(from, same, same, same), items, NULL, NULL);
    show(title, queue, same, 4 * items);
}

static void alias(void) {
    add_in_place("alias", program, ITEMS);
}

static void sub_buffers(void) {
    cl_mem whole = counted(0, (size_t)4 * BYTES);
    cl_mem parts[2];
    for (size_t i = 0; i < 2; i++) {
        const cl_buffer_region where = {.origin = (i + 1) * BYTES, .size = BYTES};
        parts[i] = CL(clCreateSubBuffer)(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &where, NULL);
    }
    launch(queue, adder(program, whole, parts[0], parts[1]), ITEMS, NULL, NULL);
    show("sub-buffers", queue, whole, (size_t)4 * BYTES);
}

static void host_flags(void) {
    static _Alignas(4096) cl_int own[ITEMS / 2];
    cl_mem sum = CL(clCreateBuffer)(context, CL_MEM_USE_HOST_PTR, sizeof own, own, NULL);
    launch(queue,
           adder(program, counted(CL_MEM_HOST_NO_ACCESS, sizeof own),
                 counted(CL_MEM_HOST_WRITE_ONLY, sizeof own), sum),
           ITEMS / 2, NULL, NULL);
    void *const mapped = CL(clEnqueueMapBuffer)(queue, sum, CL_TRUE, CL_MAP_READ, 0, sizeof own, 0,
                                                NULL, NULL, NULL);
    print_digest("host-flags", mapped, sizeof own);
}

static void floats(void) {
    float values[ITEMS];
    for (int i = 0; i < ITEMS; i++) {
        values[i] = 1000.0F / (float)(i + 3);
    }
    const struct {
        cl_char tag, padding[3];
        cl_float factor;
    } how = {.tag = 'x', .factor = 0.7F};
    cl_mem from = CL(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, BYTES, values, NULL);
    cl_mem to = counted(0, BYTES);
    cl_kernel k = CL(clCreateKernel)(program, "mirror", NULL);
    MUST(clSetKernelArg, k, 0, sizeof from, &from);
    MUST(clSetKernelArg, k, 1, sizeof to, &to);
    MUST(clSetKernelArg, k, 2, sizeof(cl_mem), NULL);
    MUST(clSetKernelArg, k, 3, GROUP * sizeof(float), NULL);
    MUST(clSetKernelArg, k, 4, sizeof how, &how);
    MUST(clSetKernelArg, k, 5, sizeof(cl_float2), &(cl_float2){{0.1F, 3}});
    launch(queue, k, ITEMS, NULL, NULL);
    show("floats", queue, to, BYTES);
}

static void shift_picture(size_t rows) {
    unsigned char pixels[BYTES];
    for (size_t i = 0; i < BYTES; i++) {
        pixels[i] = (unsigned char)(i * i);
    }
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = GROUP, .image_height = GROUP};
    cl_mem from =
        CL(clCreateImage)(context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS,
                          &(cl_image_format){CL_BGRA, CL_UNORM_INT8}, &shape, pixels, NULL);
    cl_mem to = CL(clCreateImage)(context, CL_MEM_COPY_HOST_PTR | CL_MEM_WRITE_ONLY,
                                  &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, pixels, NULL);
    cl_sampler sampler =
        CL(clCreateSampler)(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    cl_kernel k = CL(clCreateKernel)(program, "shift", NULL);
    MUST(clSetKernelArg, k, 0, sizeof from, &from);
    MUST(clSetKernelArg, k, 1, sizeof sampler, &sampler);
    MUST(clSetKernelArg, k, 2, sizeof to, &to);
    MUST(clEnqueueNDRangeKernel, queue, k, 2, (size_t[]){0, 1}, (size_t[]){GROUP, rows},
         (size_t[]){GROUP, 1}, 0, NULL, NULL);
    MUST(clEnqueueReadImage, queue, to, CL_TRUE, (size_t[3]){0}, (size_t[]){GROUP, GROUP, 1}, 0, 0,
         pixels, 0, NULL, NULL);
    print_digest("images", pixels, sizeof pixels);
}

static void images(void) {
    shift_picture(GROUP - 1);
}

// Writes one row below the picture, which PoCL lets pass.
static void overrun(void) {
    shift_picture(GROUP);
}

// Its queue keeps no order, so only the event holds the second launch back.
static void *add_twice(void *sum) {
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                        0};
    cl_command_queue own = CL(clCreateCommandQueueWithProperties)(context, device, list, NULL);
    cl_kernel k = adder(program, sum, sum, sum);
    cl_event first = NULL;
    launch(own, k, GROUP, NULL, &first);
    launch(own, k, (size_t)2 * GROUP, &first, NULL);
    MUST(clFinish, own);
    return NULL;
}

static void threads(void) {
    pthread_t all[4];
    cl_mem sums[4];
    for (size_t i = 0; i < 4; i++) {
        sums[i] = counted(0, BYTES);
        pthread_create(&all[i], NULL, add_twice, sums[i]);
    }
    for (size_t i = 0; i < 4; i++) {
        pthread_join(all[i], NULL);
        show("threads", queue, sums[i], BYTES);
    }
}

static cl_program from_source(const char *source) {
    return CL(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
}

// Each unit has its own `own` and its own STEP, so the two cannot be joined as text.
static void linked(void) {
    cl_program header =
        from_source("int other(int x);\nstatic int own(int x) { return x + STEP; }");
    const cl_program units[] = {
        from_source("#include \"inner/steps.h\"\nint other(int x) { return own(x); }"),
        from_source("#include \"inner/steps.h\"\n"
                    "kernel void add(global int *a, global float *b, global int *sum) {\n"
                    "    sum[get_global_id(0)] = own(a[get_global_id(0)]) * other(1); }")};
    for (size_t i = 0; i < 2; i++) {
        MUST(clCompileProgram, units[i], 0, NULL, i == 0 ? "-DSTEP=2" : "-DSTEP=5", 1, &header,
             (const char *[]){"inner/steps.h"}, NULL, NULL);
    }
    add_in_place("linked", CL(clLinkProgram)(context, 0, NULL, NULL, 2, units, NULL, NULL, NULL),
                 ITEMS);
}

static void binary(void) {
    size_t bytes = 0;
    MUST(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    unsigned char *const cached = malloc(bytes);
    MUST(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof cached, (void *)&cached, NULL);
    cl_program loaded = CL(clCreateProgramWithBinary)(
        context, 1, &device, &bytes, (const unsigned char *[]){cached}, NULL, NULL);
    MUST(clBuildProgram, loaded, 0, NULL, "-w", NULL, NULL); // PoCL then names no types
    add_in_place("binary", loaded, ITEMS);
    free(cached);
}

static void shared_memory(void) {
    cl_int *const shared = CL(clSVMAlloc)(context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_kernel k = CL(clCreateKernel)(program, "add", NULL);
    MUST(clEnqueueSVMMemFill, queue, shared, &(cl_int){5}, sizeof *shared, BYTES, 0, NULL, NULL);
    for (cl_uint i = 0; i < 3; i++) {
        MUST(clSetKernelArgSVMPointer, k, i, shared);
    }
    launch(queue, k, ITEMS, NULL, NULL);
    MUST(clEnqueueSVMMap, queue, CL_TRUE, CL_MAP_READ, shared, BYTES, 0, NULL, NULL);
    print_digest("shared-memory", shared, BYTES);
}

static atomic_int called_back;

static void CL_CALLBACK launch_from_callback(cl_event event, cl_int status, void *k) {
    (void)event, (void)status;
    launch(queue, k, (size_t)4 * GROUP, NULL, NULL);
    called_back = 1;
}

// Whoever waited inside either launch would wait for ever.
static void no_waiting(void) {
    cl_mem sum = counted(0, BYTES);
    cl_kernel k = adder(program, sum, sum, sum);
    cl_event gate = CL(clCreateUserEvent)(context, NULL);
    cl_event ran = NULL;
    launch(queue, k, (size_t)3 * GROUP, &gate, &ran);
    MUST(clSetEventCallback, ran, CL_COMPLETE, launch_from_callback, k);
    MUST(clSetUserEventStatus, gate, CL_COMPLETE);
    MUST(clFlush, queue);
    while (!called_back) {
        usleep(1000);
    }
    show("no-waiting", queue, sum, BYTES);
}

static void properties(void) {
    const cl_queue_properties lists[][3] = {
        {0}, {CL_QUEUE_PROPERTIES, 0}, {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE}};
    cl_mem sum = counted(0, BYTES);
    for (size_t i = 0; i < 4; i++) {
        cl_command_queue own =
            i == 3 ? queue
                   : CL(clCreateCommandQueueWithProperties)(context, device, lists[i], NULL);
        cl_command_queue_properties flags = 0;
        cl_queue_properties list[8] = {0};
        size_t list_bytes = 0;
        cl_event ran = NULL;
        launch(own, adder(program, sum, sum, sum), (size_t)5 * GROUP, NULL, &ran);
        MUST(clWaitForEvents, 1, &ran);
        MUST(clGetCommandQueueInfo, own, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
        CL(clGetCommandQueueInfo)(own, QUEUE_PROPERTIES_ARRAY, sizeof list, list, &list_bytes);
        printf("properties %d, list %d of %zu bytes, profiling %d\n", (int)flags, (int)list[1],
               list_bytes,
               CL(clGetEventProfilingInfo)(ran, CL_PROFILING_COMMAND_END, 8, &(cl_ulong){0}, NULL));
    }
    char options[256] = "";
    cl_uint platforms = 0;
    MUST(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options,
         NULL);
    MUST(clGetPlatformIDs, 0, NULL, &platforms);
    printf("options %s, platforms %u\n", options, platforms);
}

static void child(void) {
    add_in_place("child", program, (size_t)6 * GROUP);
}

// It replaces itself, so no exit handler runs, and leaves the new program none of its descriptors.
static void start_child(void) {
    fflush(stdout);
    execl("/bin/sh", "sh", "-c", "\"$0\" child && true", own_path, (char *)NULL);
}

static double now_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// $LAUNCHES small launches. Their seconds go to standard error.
static void loop(void) {
    const char *const wanted = getenv("LAUNCHES");
    const long count = wanted ? strtol(wanted, NULL, 10) : 1500;
    cl_mem sum = counted(0, BYTES);
    cl_kernel k = adder(program, sum, counted(0, BYTES), sum);
    __typeof__(clSetKernelArg) *const set = CL(clSetKernelArg);
    __typeof__(clEnqueueNDRangeKernel) *const enqueue = CL(clEnqueueNDRangeKernel);
    double start = 0;
    for (long i = 0; i < count; i++) {
        must(set(k, 0, sizeof sum, &sum), "clSetKernelArg");
        must(enqueue(queue, k, 1, NULL, &(size_t){(size_t)7 * GROUP}, &(size_t){GROUP}, 0, NULL,
                     NULL),
             "clEnqueueNDRangeKernel");
        if (i % 100 == 0) {
            MUST(clFinish, queue);
        }
        start = i == 0 ? now_seconds() : start;
    }
    show("loop", queue, sum, BYTES);
    fprintf(stderr, "%.4f seconds\n", now_seconds() - start);
}

static const struct {
    const char *name;
    void (*run)(void);
} ACTS[] = {
    {"alias", alias},
    {"sub-buffers", sub_buffers},
    {"host-flags", host_flags},
    {"floats", floats},
    {"images", images},
    {"overrun", overrun},
    {"threads", threads},
    {"linked", linked},
    {"binary", binary},
    {"shared-memory", shared_memory},
    {"no-waiting", no_waiting},
    {"properties", properties},
    {"child", child},
    {"start-child", start_child},
    {"loop", loop},
};

// The header exists only in the current folder, which -I leads to.
static void open_device(void) {
    cl_platform_id platform = NULL;
    MUST(clGetPlatformIDs, 1, &platform, NULL);
    MUST(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = CL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    queue = CL(clCreateCommandQueue)(context, device, 0, NULL);
    mkdir("headers", S_IRWXU);
    FILE *const header = fopen("headers/gain.h", "w");
    must(!header || fputs("#define GAIN 3\n", header) < 0 || fclose(header) != 0, "fopen");
    program = from_source(awkward_cl);
    MUST(clBuildProgram, program, 0, NULL, "-I headers -cl-mad-enable", NULL, NULL);
}

int main(int argc, char **argv) {
    own_path = argv[0];
    loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    must(!loader, "dlopen");
    open_device();
    for (int i = 1; i < argc; i++) {
        size_t act = 0;
        while (act < sizeof ACTS / sizeof *ACTS && strcmp(ACTS[act].name, argv[i]) != 0) {
            act++;
        }
        must(act == sizeof ACTS / sizeof *ACTS, argv[i]);
        ACTS[act].run();
    }
    return 0;
}
