// Event clocks that are missing or wrong. A rule's `on` names the call that made the event.
#include "layer.h"

enum { QUEUED, SUBMIT, START, END, STAMP_COUNT }; // in the order of CL_PROFILING_COMMAND_*

static cl_icd_dispatch below;
static cl_kernel last_launched; // for a rule's `kernel`, until it is released

static const char *call_behind(cl_event event) {
    static const struct {
        cl_command_type type;
        const char *call;
    } CALLS[] = {
        {CL_COMMAND_NDRANGE_KERNEL, "clEnqueueNDRangeKernel"},
        {CL_COMMAND_WRITE_BUFFER, "clEnqueueWriteBuffer"},
        {CL_COMMAND_READ_BUFFER, "clEnqueueReadBuffer"},
        {CL_COMMAND_COPY_BUFFER, "clEnqueueCopyBuffer"},
        {CL_COMMAND_FILL_BUFFER, "clEnqueueFillBuffer"},
        {CL_COMMAND_MAP_BUFFER, "clEnqueueMapBuffer"},
    };
    cl_command_type type = 0;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
        if (CALLS[i].type == type) {
            return CALLS[i].call;
        }
    }
    return "another";
}

static cl_ulong scaled(cl_ulong ns, const rule *r) {
    return (cl_ulong)((long double)ns * r->number);
}

// Rules on durations see only the end, so that they count commands.
static cl_ulong distort(occasion at, const cl_ulong stamps[STAMP_COUNT], cl_uint which) {
    const rule *r = NULL;
    if ((r = fires(FAKE_STAMPS, at))) {
        return r->text_bytes > 0 ? (cl_ulong)r->number : which;
    }
    if (which >= START && fires(SWAP_STAMPS, at)) {
        return stamps[which == START ? END : START];
    }
    if ((r = fires(SCALE_CLOCK, at))) {
        return scaled(stamps[which], r);
    }
    if (which == END && (r = fires(SCALE_DURATION, at))) {
        return stamps[START] + scaled(stamps[END] - stamps[START], r);
    }
    if (which == END && (r = fires(LASTS, at))) {
        return stamps[START] + (cl_ulong)r->number;
    }
    return stamps[which];
}

static cl_int read_stamp(cl_event event, cl_profiling_info name, size_t capacity, void *value,
                         size_t *size_out) {
    const occasion at = {call_behind(event), 0, last_launched};
    const cl_uint which = name - CL_PROFILING_COMMAND_QUEUED;
    if (which >= STAMP_COUNT || fires(NO_STAMPS, at)) {
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    }
    cl_ulong stamps[STAMP_COUNT] = {0};
    for (cl_uint i = 0; i < STAMP_COUNT; i++) {
        const cl_int code = below.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + i,
                                                          sizeof *stamps, &stamps[i], NULL);
        if (code != CL_SUCCESS) {
            return code;
        }
    }
    const cl_ulong stamp = distort(at, stamps, which);
    return answer(&stamp, sizeof stamp, capacity, value, size_out);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *code) {
    if ((properties & CL_QUEUE_PROFILING_ENABLE) &&
        fires(NO_PROFILING, (occasion){"clCreateCommandQueue"})) {
        *code = CL_INVALID_QUEUE_PROPERTIES;
        return NULL;
    }
    return below.clCreateCommandQueue(context, device, properties, code);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *origin, const size_t *global, const size_t *local, cl_uint waits,
                     const cl_event *wait_list, cl_event *event) {
    last_launched = kernel;
    return below.clEnqueueNDRangeKernel(queue, kernel, dimensions, origin, global, local, waits,
                                        wait_list, event);
}

static cl_int release_kernel(cl_kernel kernel) {
    last_launched = kernel == last_launched ? NULL : last_launched;
    return below.clReleaseKernel(kernel);
}

void clocks_install(cl_icd_dispatch *table) {
    below = *table;
    table->clEnqueueNDRangeKernel = launch;
    table->clReleaseKernel = release_kernel;
    table->clGetEventProfilingInfo = read_stamp;
    table->clCreateCommandQueue = create_queue;
}
