// Sends the command all that a case needs of one launch. Only one thread may be in here.
#pragma once

#include "library/kernels.h"
#include "library/link.h"
#include "library/queues.h"

// A launch as the application asks for it.
typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    bool is_task;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint waits;
    const cl_event *wait_list;
    cl_event *event;
    // What the library knows of it.
    const queue_note *on;
    const kernel_note *of;
    launch_shape shape;
    int64_t slot;
} launch;

typedef struct recording recording;

// Waits for the commands before the launch, and returns once its inputs are on disk. NULL if it
// cannot be recorded, which the command then knows.
recording *contents_before(const launch *l);

// Waits for the launch, sends what it left, and frees the recording. `code` is its call's, and
// `event` is looked at only after a success.
void contents_after(recording *r, cl_int code, cl_event event);
