// Says which variants of a kernel are broken, for scripts/mutants.sh. It shares no code with
// clsweep, and draws its own data.
//
//   [oclgrind] truth FILE KERNEL TOLERANCE LOCAL ARGUMENT... <VARIANTS
//
// An ARGUMENT is spelled as for --arg, in the few forms that the subjects use. Each line of
// VARIANTS has a global size, and perhaps build options. The first is the original, which is
// trusted. For each it prints "truth: " and one of these, after whatever Oclgrind has to say about
// it:
//
//   same     every output is within half the tolerance
//   differs  one is beyond twice the tolerance, or they are no nearer than their own mean would be
//   input    an input has changed
//   unclear  none of those
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_half.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 8, MOST_VALUES = 1 << 16, MOST_SOURCE_BYTES = 1 << 20 };

typedef enum { SAME, UNCLEAR, DIFFERS, INPUT } Verdict;
typedef enum { UCHAR, UINT, HALF, FLOAT, DOUBLE } Type;
static const size_t TYPE_BYTES[] = {[UCHAR] = 1, [UINT] = 4, [HALF] = 2, [FLOAT] = 4, [DOUBLE] = 8};

typedef union {
    cl_uchar uchars[MOST_VALUES];
    cl_uint uints[MOST_VALUES];
    cl_half halves[MOST_VALUES];
    cl_float floats[MOST_VALUES];
    cl_double doubles[MOST_VALUES];
} Values;

typedef struct {
    const char *text;
    Type type;
    size_t count, sides[3];
    cl_mem memory; // NULL for a value, a sampler or local memory
    Values before, after, right;
} Argument;

static cl_context context;
static cl_command_queue queue;
static cl_int error;

static void check(cl_int code) {
    if (code != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d\n", code);
        exit(EXIT_FAILURE);
    }
}

static bool starts(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static double get(Type type, const Values *values, size_t i) {
    return type == UCHAR   ? values->uchars[i]
           : type == UINT  ? values->uints[i]
           : type == HALF  ? (double)cl_half_to_float(values->halves[i])
           : type == FLOAT ? values->floats[i]
                           : values->doubles[i];
}

static void put(Type type, Values *values, size_t i, double value) {
    switch (type) {
    case UCHAR:
        values->uchars[i] = (cl_uchar)(cl_uint)value;
        break;
    case UINT:
        values->uints[i] = (cl_uint)value;
        break;
    case HALF:
        values->halves[i] = cl_half_from_double(value, CL_HALF_RTE);
        break;
    case FLOAT:
        values->floats[i] = (cl_float)value;
        break;
    case DOUBLE:
        values->doubles[i] = value;
        break;
    }
}

// In [0, 1), from Knuth's linear congruential generator.
static double draw(void) {
    static cl_ulong state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return ldexp((double)(state >> 11), -53);
}

static void read_shape(const char *text, size_t sides[3]) {
    for (int i = 0; i < 3; i++) {
        char *end = NULL;
        sides[i] = text ? strtoul(text, &end, 10) : 1;
        text = end && *end == 'x' ? end + 1 : NULL;
    }
}

// An output starts with every bit set, which is a NaN in each real type.
static void fill(Argument *argument) {
    double low = argument->type >= HALF ? 0.5 : 0, high = argument->type >= HALF ? 1 : CL_UINT_MAX;
    const char *range = strstr(argument->text, "random=");
    if (range) {
        low = strtod(range + strlen("random="), NULL);
        high = strtod(strstr(range, "..") + 2, NULL);
    }
    const bool is_input = starts(argument->text, "in") && !strstr(argument->text, "zeros");
    memset(&argument->before, starts(argument->text, "out:") ? 0xff : 0, sizeof(Values));
    for (size_t i = 0; is_input && i < argument->count; i++) {
        put(argument->type, &argument->before, i, low + (high - low) * draw());
    }
}

static void prepare(Argument *argument, const char *text) {
    static const char *const NAMES[] = {"uchar", "uint", "half", "float", "double"};
    argument->text = text;
    const char *name = NULL;
    for (Type type = UCHAR; type <= DOUBLE && !name; type++) {
        name = strstr(text, NAMES[type]);
        argument->type = type;
    }
    if (!name || name == text) {
        return;
    }
    read_shape(strchr(name, ':') + 1, argument->sides);
    argument->count = argument->sides[0] * argument->sides[1] * (strstr(text, "image:") ? 4 : 1);
    check(argument->count <= MOST_VALUES ? CL_SUCCESS : CL_INVALID_BUFFER_SIZE);
    fill(argument);
    if (strstr(text, "image:")) {
        const cl_image_format format = {.image_channel_order = CL_RGBA,
                                        .image_channel_data_type =
                                            argument->type == FLOAT ? CL_FLOAT : CL_UNORM_INT8};
        const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                     .image_width = argument->sides[0],
                                     .image_height = argument->sides[1]};
        argument->memory = clCreateImage(context, 0, &format, &shape, NULL, &error);
    } else if (!starts(text, "local:")) {
        argument->memory =
            clCreateBuffer(context, 0, argument->count * TYPE_BYTES[argument->type], NULL, &error);
    }
    check(error);
}

static cl_int bind(cl_kernel kernel, cl_uint index, const Argument *argument) {
    static const size_t ORIGIN[3] = {0};
    static Values value;
    const size_t bytes = argument->count * TYPE_BYTES[argument->type];
    if (argument->memory) {
        check(strstr(argument->text, "image:")
                  ? clEnqueueWriteImage(queue, argument->memory, CL_TRUE, ORIGIN, argument->sides,
                                        0, 0, &argument->before, 0, NULL, NULL)
                  : clEnqueueWriteBuffer(queue, argument->memory, CL_TRUE, 0, bytes,
                                         &argument->before, 0, NULL, NULL));
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &argument->memory);
    }
    if (starts(argument->text, "local:")) {
        return clSetKernelArg(kernel, index, bytes, NULL);
    }
    if (starts(argument->text, "sampler:clamp-to-edge")) {
        cl_sampler sampler =
            clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
        return clSetKernelArg(kernel, index, sizeof sampler, &sampler);
    }
    put(argument->type, &value, 0, strtod(strchr(argument->text, ':') + 1, NULL));
    return clSetKernelArg(kernel, index, TYPE_BYTES[argument->type], &value);
}

static cl_int read_back(Argument *argument) {
    static const size_t ORIGIN[3] = {0};
    if (strstr(argument->text, "image:")) {
        return clEnqueueReadImage(queue, argument->memory, CL_TRUE, ORIGIN, argument->sides, 0, 0,
                                  &argument->after, 0, NULL, NULL);
    }
    check(clEnqueueReadBuffer(queue, argument->memory, CL_TRUE, 0,
                              argument->count * TYPE_BYTES[argument->type], &argument->after, 0,
                              NULL, NULL));
    for (size_t i = 1; starts(argument->text, "sum:uint:") && i < argument->count; i++) {
        argument->after.uints[0] += argument->after.uints[i];
        argument->after.uints[i] = 0;
    }
    return CL_SUCCESS;
}

// Each value is held to its own size. Only where there are both signs can a value be small because
// its terms cancel, and there the size is at least the output's standard deviation.
static Verdict judge(const Argument *argument, double tolerance) {
    const size_t bytes = argument->count * TYPE_BYTES[argument->type];
    const bool unchanged = memcmp(&argument->after, &argument->right, bytes) == 0;
    if (unchanged || starts(argument->text, "in:")) {
        return unchanged ? SAME : INPUT;
    }
    if (argument->type < HALF || tolerance == 0) {
        return DIFFERS;
    }
    double count = 0, sum = 0, squares = 0, least = 0;
    for (size_t i = 0; i < argument->count; i++) {
        const double right = get(argument->type, &argument->right, i);
        if (!isnan(right)) {
            count++, sum += right, squares += right * right, least = fmin(least, right);
        }
    }
    const double variance = squares / count - pow(sum / count, 2);
    double worst = 0, squared_errors = 0;
    for (size_t i = 0; i < argument->count; i++) {
        const double right = get(argument->type, &argument->right, i);
        const double found = get(argument->type, &argument->after, i);
        if (!isnan(right) != !isnan(found)) {
            return DIFFERS;
        }
        if (!isnan(right) && found != right) {
            const double size = fmax(fabs(right), least < 0 ? sqrt(variance) : 0);
            worst = fmax(worst, fabs(found - right) / size);
            squared_errors += pow(found - right, 2);
        }
    }
    if (worst > 2 * tolerance || squared_errors / count > variance / 2) {
        return DIFFERS;
    }
    return worst <= tolerance / 2 ? SAME : UNCLEAR;
}

static cl_kernel build(const char *path, const char *name, const char *options) {
    static char text[MOST_SOURCE_BYTES];
    FILE *file = fopen(path, "rb");
    check(file && fread(text, 1, sizeof text - 1, file) > 0 ? CL_SUCCESS : CL_INVALID_VALUE);
    fclose(file);
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){text}, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, name, &error);
    check(error);
    return kernel;
}

int main(int argc, char **argv) {
    static const char *const WORDS[] = {"same", "unclear", "differs", "input"};
    static Argument arguments[MOST_ARGUMENTS];
    check(argc > 5 && argc - 5 <= MOST_ARGUMENTS ? CL_SUCCESS : CL_INVALID_VALUE);
    const cl_uint count = (cl_uint)argc - 5;
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, &error);
    check(error);
    for (cl_uint i = 0; i < count; i++) {
        prepare(&arguments[i], argv[5 + i]);
    }

    cl_kernel kernel = NULL;
    char line[256];
    while (fgets(line, sizeof line, stdin)) {
        const bool is_original = !kernel;
        line[strcspn(line, "\n")] = '\0';
        const char *options = line + strcspn(line, " ");
        kernel = is_original || *options ? build(argv[1], argv[2], options) : kernel;
        for (cl_uint i = 0; i < count; i++) {
            check(bind(kernel, i, &arguments[i]));
        }
        size_t global[3], local[3];
        read_shape(line, global);
        read_shape(argv[4], local);
        check(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, local, 0, NULL, NULL));
        Verdict worst = SAME;
        for (Argument *argument = arguments; argument < arguments + count; argument++) {
            if (argument->memory) {
                check(read_back(argument));
                if (is_original) {
                    argument->right =
                        starts(argument->text, "in:") ? argument->before : argument->after;
                }
                const Verdict verdict = judge(argument, strtod(argv[3], NULL));
                worst = verdict > worst ? verdict : worst;
            }
        }
        printf("truth: %s\n", WORDS[worst]);
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}
