// The OpenCL headers, and the names of their error codes.
#pragma once

// clsweep makes OpenCL 1.2 calls. SVM calls need the 2.0 declarations, and a device that has SVM.
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

// "CL_OUT_OF_RESOURCES", or "an unknown error".
const char *error_name(cl_int code);
