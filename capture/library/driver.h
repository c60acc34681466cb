// The calls below the library, which are the driver's or those of the user's own layers. Nothing in
// this folder may end the process, print, or call the driver while it holds a lock of its own.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include "protocol/protocol.h"

// The calls for an OpenCL object. It may be NULL only in a layer, where no loader has yet seen it.
const cl_icd_dispatch *below(const void *object);

// Makes a call whose first argument is its object.
#define PASS(call, object, ...) below(object)->call(object, __VA_ARGS__)
// Whether a query gave a value of exactly this type.
#define QUERY(call, object, name, into) (PASS(call, object, name, sizeof *(into), into, NULL) == 0)

// Answers a query of the application, as a driver would.
cl_int answer(const void *bytes, size_t size, size_t capacity, void *value, size_t *size_out);

// As a layer: fills `table` with `hooks` where it has them, and else with `target`'s calls, which
// are below from now on. Takes back what driver_divert did.
void driver_stack(cl_icd_dispatch *table, const cl_icd_dispatch *hooks,
                  const cl_icd_dispatch *target, size_t entries);

// Under a loader that has no layers: writes `hooks` into the platform's own table of calls, which
// every loader goes through.
void driver_divert(cl_platform_id platform, const cl_icd_dispatch *hooks);
