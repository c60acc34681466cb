// Devices with other names, versions and limits. The limits are enforced as well as reported.
#include "layer.h"

#include <stdlib.h>

static cl_icd_dispatch below;

static const struct {
    cl_uint name;
    action does;
    size_t bytes; // of a number, or 0 for text
} PROPERTIES[] = {
    {CL_DEVICE_NAME, DEVICE_NAME, 0},
    {CL_DEVICE_VERSION, DEVICE_VERSION, 0},
    {CL_DRIVER_VERSION, DRIVER_VERSION, 0},
    {CL_PLATFORM_NAME, PLATFORM_NAME, 0},
    {CL_PLATFORM_VERSION, PLATFORM_VERSION, 0},
    {CL_DEVICE_TYPE, DEVICE_TYPE, sizeof(cl_device_type)},
    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, MAX_BUFFER, sizeof(cl_ulong)},
    {CL_DEVICE_GLOBAL_MEM_SIZE, MEMORY, sizeof(cl_ulong)},
    {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, CACHE, sizeof(cl_ulong)},
    {CL_DEVICE_LOCAL_MEM_SIZE, LOCAL_MEMORY, sizeof(cl_ulong)},
    {CL_DEVICE_MAX_COMPUTE_UNITS, UNITS, sizeof(cl_uint)},
    {CL_DEVICE_MAX_CLOCK_FREQUENCY, CLOCK_MHZ, sizeof(cl_uint)},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, DEVICE_GROUP_LIMIT, sizeof(size_t)},
};

static cl_int answer_by(const rule *r, size_t bytes, size_t capacity, void *value,
                        size_t *size_out) {
    const cl_uint narrow = bytes == sizeof narrow ? (cl_uint)r->number : 0;
    const cl_ulong wide = bytes == sizeof wide ? (cl_ulong)r->number : 0;
    return bytes == 0 ? answer(r->text, r->text_bytes + 1, capacity, value, size_out)
                      : answer(bytes == sizeof wide ? (const void *)&wide : &narrow, bytes,
                               capacity, value, size_out);
}

// Reads the value of `sides`, such as 1024x1024x64.
static bool limits_sides(occasion at, size_t sides[3]) {
    const rule *const r = fires(SIDES, at);
    const char *next = r ? r->text : "";
    for (size_t i = 0; i < 3; i++) {
        char *end = NULL;
        sides[i] = strtoul(next, &end, 10);
        next = end + (*end == 'x');
    }
    return r != NULL;
}

// 0 when no rule limits the kernel's groups.
static size_t group_limit(occasion at) {
    const rule *const own = fires(GROUP_LIMIT, at);
    const rule *const r = own ? own : fires(DEVICE_GROUP_LIMIT, at);
    return r ? (size_t)r->number : 0;
}

// Whether a rule has answered the query, with the result in `code`.
static bool replaced(const char *call, cl_uint name, size_t capacity, void *value, size_t *size_out,
                     cl_int *code) {
    for (size_t i = 0; i < COUNT_OF(PROPERTIES); i++) {
        const rule *const r =
            PROPERTIES[i].name == name ? fires(PROPERTIES[i].does, (occasion){call}) : NULL;
        if (r) {
            *code = answer_by(r, PROPERTIES[i].bytes, capacity, value, size_out);
            return true;
        }
    }
    return false;
}

static cl_int describe_platform(cl_platform_id platform, cl_platform_info name, size_t capacity,
                                void *value, size_t *size_out) {
    cl_int code = CL_SUCCESS;
    return replaced("clGetPlatformInfo", name, capacity, value, size_out, &code)
               ? code
               : below.clGetPlatformInfo(platform, name, capacity, value, size_out);
}

static cl_int describe_device(cl_device_id device, cl_device_info name, size_t capacity,
                              void *value, size_t *size_out) {
    rules_concern(device); // a worker's last query is about the device that it goes on to open
    if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && fires(DISCRETE, (occasion){"clGetDeviceInfo"})) {
        return answer(&(cl_bool){CL_FALSE}, sizeof(cl_bool), capacity, value, size_out);
    }
    size_t sides[3];
    if (name == CL_DEVICE_MAX_WORK_ITEM_SIZES &&
        limits_sides((occasion){"clGetDeviceInfo"}, sides)) {
        return answer(sides, sizeof sides, capacity, value, size_out);
    }
    cl_int code = CL_SUCCESS;
    return replaced("clGetDeviceInfo", name, capacity, value, size_out, &code)
               ? code
               : below.clGetDeviceInfo(device, name, capacity, value, size_out);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code) {
    const rule *const limit = fires(MAX_BUFFER, (occasion){"clCreateBuffer", size});
    const rule *const room = fires(ROOM, (occasion){"clCreateBuffer", size});
    if (room && (double)size > room->number) {
        *code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return NULL;
    }
    if (limit && limit->number > 0 && (double)size > limit->number) {
        *code = CL_INVALID_BUFFER_SIZE;
        return NULL;
    }
    return below.clCreateBuffer(context, flags, size, host, code);
}

static cl_int describe_kernel(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                              size_t capacity, void *value, size_t *size_out) {
    const size_t limit = name == CL_KERNEL_WORK_GROUP_SIZE
                             ? group_limit((occasion){"clGetKernelWorkGroupInfo", 0, kernel})
                             : 0;
    return limit > 0
               ? answer(&limit, sizeof limit, capacity, value, size_out)
               : below.clGetKernelWorkGroupInfo(kernel, device, name, capacity, value, size_out);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *origin, const size_t *global, const size_t *local, cl_uint waits,
                     const cl_event *wait_list, cl_event *event) {
    const occasion at = {"clEnqueueNDRangeKernel", global[0], kernel};
    const size_t limit = group_limit(at);
    size_t sides[3];
    const bool has_sides = limits_sides(at, sides);
    size_t items = 1;
    for (cl_uint i = 0; local && i < MIN(dimensions, 3); i++) {
        if (has_sides && local[i] > sides[i]) {
            return CL_INVALID_WORK_ITEM_SIZE;
        }
        items *= local[i];
    }
    return limit > 0 && items > limit
               ? CL_INVALID_WORK_GROUP_SIZE
               : below.clEnqueueNDRangeKernel(queue, kernel, dimensions, origin, global, local,
                                              waits, wait_list, event);
}

void devices_install(cl_icd_dispatch *table) {
    below = *table;
    table->clGetPlatformInfo = describe_platform;
    table->clGetDeviceInfo = describe_device;
    table->clCreateBuffer = create_buffer;
    table->clGetKernelWorkGroupInfo = describe_kernel;
    table->clEnqueueNDRangeKernel = launch;
}
