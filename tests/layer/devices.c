// Devices with other names, versions and limits. The limits are enforced as well as reported.
#include "layer.h"

static cl_icd_dispatch below;

static const struct {
    cl_uint name;
    action does;
    bool is_text; // else 64 bits
} PROPERTIES[] = {
    {CL_DEVICE_NAME, DEVICE_NAME, true},        {CL_DRIVER_VERSION, DRIVER_VERSION, true},
    {CL_PLATFORM_NAME, PLATFORM_NAME, true},    {CL_PLATFORM_VERSION, PLATFORM_VERSION, true},
    {CL_DEVICE_TYPE, DEVICE_TYPE, false},       {CL_DEVICE_MAX_MEM_ALLOC_SIZE, MAX_BUFFER, false},
    {CL_DEVICE_GLOBAL_MEM_SIZE, MEMORY, false},
};

// Whether a rule has answered the query, with the result in `code`.
static bool replaced(const char *call, cl_uint name, size_t capacity, void *value, size_t *size_out,
                     cl_int *code) {
    for (size_t i = 0; i < COUNT_OF(PROPERTIES); i++) {
        const rule *const r =
            PROPERTIES[i].name == name ? fires(PROPERTIES[i].does, (occasion){call}) : NULL;
        if (r) {
            *code = PROPERTIES[i].is_text
                        ? answer(r->text, r->text_bytes + 1, capacity, value, size_out)
                        : answer(&(cl_ulong){(cl_ulong)r->number}, sizeof(cl_ulong), capacity,
                                 value, size_out);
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
    const rule *const limit =
        name == CL_KERNEL_WORK_GROUP_SIZE
            ? fires(GROUP_LIMIT, (occasion){"clGetKernelWorkGroupInfo", 0, kernel})
            : NULL;
    return limit
               ? answer(&(size_t){(size_t)limit->number}, sizeof(size_t), capacity, value, size_out)
               : below.clGetKernelWorkGroupInfo(kernel, device, name, capacity, value, size_out);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *origin, const size_t *global, const size_t *local, cl_uint waits,
                     const cl_event *wait_list, cl_event *event) {
    const rule *const limit =
        fires(GROUP_LIMIT, (occasion){"clEnqueueNDRangeKernel", global[0], kernel});
    return limit && local && (double)local[0] > limit->number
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
