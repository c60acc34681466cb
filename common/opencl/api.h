// The OpenCL headers, and the names of their error codes.
#pragma once

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdbool.h>
#include <stdint.h>

// A loader for OpenCL 1.2 lacks these, so they are looked up instead of linked.
typedef struct {
    __typeof__(clSVMAlloc) *allocate;
    __typeof__(clSVMFree) *release;
    __typeof__(clSetKernelArgSVMPointer) *set_argument;
    __typeof__(clEnqueueSVMMemcpy) *copy;
    __typeof__(clEnqueueSVMMemFill) *fill;
    __typeof__(clEnqueueSVMMap) *map;
    __typeof__(clEnqueueSVMUnmap) *unmap;
} svm_calls;

// NULL with such a loader.
const svm_calls *loader_svm_calls(void);

#define clSVMAlloc (loader_svm_calls()->allocate)
#define clSVMFree (loader_svm_calls()->release)
#define clSetKernelArgSVMPointer (loader_svm_calls()->set_argument)
#define clEnqueueSVMMemcpy (loader_svm_calls()->copy)
#define clEnqueueSVMMemFill (loader_svm_calls()->fill)
#define clEnqueueSVMMap (loader_svm_calls()->map)
#define clEnqueueSVMUnmap (loader_svm_calls()->unmap)

typedef struct {
    char name[40];
    bool returned;
    int64_t waited_ns; // for commands, the last time
} call_record;

// Never NULL. A worker points it at memory that outlasts a crash.
extern call_record *latest_call;
void call_begins(const char *name);

// Every OpenCL call goes through this, which has the function's result.
#define CALL(function, ...) CALL_NAMED(#function, function, __VA_ARGS__)
#define CALL_NAMED(name, function, ...)                                                            \
    __extension__({                                                                                \
        call_begins(name);                                                                         \
        __typeof__(function(__VA_ARGS__)) const call_result = function(__VA_ARGS__);               \
        latest_call->returned = true;                                                              \
        call_result;                                                                               \
    })

// "CL_OUT_OF_RESOURCES", or "an unknown error".
const char *error_name(cl_int code);
