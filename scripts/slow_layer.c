// An OpenCL layer that makes every fill do 30% more work, for ab-rates.sh. Nothing is forged:
// the device first fills three tenths of the range once more, and the event starts with that work.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <string.h>

static cl_icd_dispatch driver;
static cl_event last_fill, its_extra_work;

static cl_int release(cl_event event) {
    if (event && event == last_fill) {
        driver.clReleaseEvent(its_extra_work);
        last_fill = NULL;
    }
    return driver.clReleaseEvent(event);
}

static cl_int fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_bytes,
                   size_t offset, size_t bytes, cl_uint waits, const cl_event *wait_list,
                   cl_event *event) {
    const size_t extra_bytes = bytes / pattern_bytes * 3 / 10 * pattern_bytes;
    // Either end of the range would be in the cache for the fill before or after, and cost less.
    const size_t middle = offset + extra_bytes;
    const int slowed =
        event && !last_fill &&
        driver.clEnqueueFillBuffer(queue, buffer, pattern, pattern_bytes, middle, extra_bytes,
                                   waits, wait_list, &its_extra_work) == CL_SUCCESS;
    const cl_int code = driver.clEnqueueFillBuffer(queue, buffer, pattern, pattern_bytes, offset,
                                                   bytes, waits, wait_list, event);
    last_fill = slowed && code == CL_SUCCESS ? *event : last_fill;
    return code;
}

static cl_int read_stamp(cl_event event, cl_profiling_info name, size_t capacity, void *value,
                         size_t *size_out) {
    const int is_early = event == last_fill && name != CL_PROFILING_COMMAND_END;
    return driver.clGetEventProfilingInfo(is_early ? its_extra_work : event, name, capacity, value,
                                          size_out);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version)) {
        return CL_INVALID_VALUE;
    }
    if (param_value) {
        *(cl_layer_api_version *)param_value = version;
    }
    if (param_value_size_ret) {
        *param_value_size_ret = sizeof version;
    }
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
    static cl_icd_dispatch table;
    const cl_uint known = sizeof table / sizeof(void *);
    *num_entries_ret = num_entries < known ? num_entries : known;
    memcpy(&driver, target_dispatch, *num_entries_ret * sizeof(void *));
    table = driver;
    table.clEnqueueFillBuffer = fill;
    table.clGetEventProfilingInfo = read_stamp;
    table.clReleaseEvent = release;
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
