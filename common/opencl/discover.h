// Finds the devices of every platform. Only workers call this: a child forked after any OpenCL
// call hangs.
#pragma once

#include "opencl/scope.h"

typedef struct {
    void (*platform)(void *context, const char *name); // about to be asked for its devices
    void (*device)(void *context, const device_info *found);
    void (*problem)(void *context, const char *lines); // a platform or a device was left out
    void *context;
} discovery;

void discover_devices(const discovery *report);

// The handle of a device that discover_devices reported, perhaps in another process.
cl_device_id find_device(scope *s, const device_info *wanted);

// How much of the device's memory is free now. INT64_MAX where the driver does not tell.
int64_t free_device_bytes(cl_device_id device, const device_info *info);
