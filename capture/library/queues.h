// Gives the application's queues profiling, and hides that from one which did not ask for it.
#pragma once

#include "library/handles.h"

enum { MOST_QUEUE_PROPERTIES = 32 };

typedef struct {
    cl_device_id device;
    device_note described;
    uint64_t device_key;
    bool hides_profiling;
    cl_queue_properties asked[MOST_QUEUE_PROPERTIES]; // as the application listed them
    size_t asked_count;
} queue_note;

// NULL when memory runs out, or for no queue.
const queue_note *queue_find(cl_command_queue queue);

void queues_install(cl_icd_dispatch *hooks);
