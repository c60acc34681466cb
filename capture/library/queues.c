#include "library/queues.h"

#include <string.h>

#include "library/link.h"

enum { MOST_DEVICES = 256 };

static void describe_device(device_note *out, cl_device_id device) {
    PASS(clGetDeviceInfo, device, CL_DEVICE_NAME, NAME_BYTES - 1, out->name, NULL);
    PASS(clGetDeviceInfo, device, CL_DRIVER_VERSION, NAME_BYTES - 1, out->driver, NULL);
    cl_platform_id platform = NULL;
    if (!QUERY(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, &platform) || !platform) {
        return;
    }
    PASS(clGetPlatformInfo, platform, CL_PLATFORM_NAME, NAME_BYTES - 1, out->platform, NULL);
    cl_device_id all[MOST_DEVICES];
    cl_uint count = 0;
    PASS(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, all, &count);
    for (cl_uint i = 0; i < MIN(count, MOST_DEVICES); i++) {
        out->slot = all[i] == device ? i : out->slot;
    }
}

// The note outlasts the application's references, as the queue's events do.
static queue_note *note_queue(cl_command_queue queue, bool hides_profiling) {
    cl_device_id device = NULL;
    if (!queue || !QUERY(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, &device)) {
        return NULL;
    }
    queue_note *const note = handle_note(queue, NOTED_QUEUE, sizeof *note);
    if (note) {
        note->device = device;
        note->hides_profiling = hides_profiling;
        describe_device(&note->described, device);
        note->device_key = mix_bytes(0, &note->described, sizeof note->described);
    }
    return note;
}

const queue_note *queue_find(cl_command_queue queue) {
    const queue_note *const note = handle_find(queue, NOTED_QUEUE);
    return note ? note : note_queue(queue, false); // an extension made it
}

static cl_command_queue create(cl_context context, cl_device_id device,
                               cl_command_queue_properties properties, cl_int *code) {
    cl_command_queue queue =
        PASS(clCreateCommandQueue, context, device, properties | CL_QUEUE_PROFILING_ENABLE, code);
    const bool hides = queue && !(properties & CL_QUEUE_PROFILING_ENABLE);
    queue = queue ? queue : PASS(clCreateCommandQueue, context, device, properties, code);
    note_queue(queue, hides);
    return queue;
}

static cl_command_queue create_with_list(cl_context context, cl_device_id device,
                                         const cl_queue_properties *asked, cl_int *code) {
    cl_queue_properties wider[MOST_QUEUE_PROPERTIES + 2] = {CL_QUEUE_PROPERTIES};
    size_t count = 0;
    for (size_t next = 2; asked && asked[count] && count + 2 < MOST_QUEUE_PROPERTIES; count += 2) {
        const bool is_flags = asked[count] == CL_QUEUE_PROPERTIES;
        memcpy(wider + (is_flags ? 0 : next), asked + count, 2 * sizeof *asked);
        next += is_flags ? 0 : 2;
    }
    const bool can_add =
        !(asked && asked[count]) && !(wider[1] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
    wider[1] |= CL_QUEUE_PROFILING_ENABLE;
    cl_command_queue queue =
        can_add ? PASS(clCreateCommandQueueWithProperties, context, device, wider, code) : NULL;
    const bool hides = queue != NULL;
    queue = queue ? queue : PASS(clCreateCommandQueueWithProperties, context, device, asked, code);
    queue_note *const note = note_queue(queue, hides);
    if (note && hides && asked) {
        note->asked_count = count + 1;
        memcpy(note->asked, asked, note->asked_count * sizeof *asked);
    }
    return queue;
}

static cl_int tell_of_queue(cl_command_queue queue, cl_command_queue_info name, size_t capacity,
                            void *value, size_t *size_out) {
    const queue_note *const note = handle_find(queue, NOTED_QUEUE);
    const bool hides = note && note->hides_profiling;
#ifdef CL_QUEUE_PROPERTIES_ARRAY
    if (hides && name == CL_QUEUE_PROPERTIES_ARRAY &&
        PASS(clGetCommandQueueInfo, queue, name, 0, NULL, &(size_t){0}) == CL_SUCCESS) {
        return answer(note->asked, note->asked_count * sizeof *note->asked, capacity, value,
                      size_out);
    }
#endif
    const cl_int code = PASS(clGetCommandQueueInfo, queue, name, capacity, value, size_out);
    if (hides && name == CL_QUEUE_PROPERTIES && value && code == CL_SUCCESS) {
        *(cl_command_queue_properties *)value &= ~(cl_bitfield)CL_QUEUE_PROFILING_ENABLE;
    }
    return code;
}

static cl_int tell_of_times(cl_event event, cl_profiling_info name, size_t capacity, void *value,
                            size_t *size_out) {
    cl_command_queue queue = NULL;
    const queue_note *const note = QUERY(clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE, &queue)
                                       ? handle_find(queue, NOTED_QUEUE)
                                       : NULL;
    return note && note->hides_profiling
               ? CL_PROFILING_INFO_NOT_AVAILABLE
               : PASS(clGetEventProfilingInfo, event, name, capacity, value, size_out);
}

void queues_install(cl_icd_dispatch *hooks) {
    hooks->clCreateCommandQueue = create;
    hooks->clCreateCommandQueueWithProperties = create_with_list;
    hooks->clGetCommandQueueInfo = tell_of_queue;
    hooks->clGetEventProfilingInfo = tell_of_times;
}
