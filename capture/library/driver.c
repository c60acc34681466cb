#include "library/driver.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_DRIVERS = 32 };

typedef void (*entry)(void);

static struct diversion {
    cl_icd_dispatch *table;
    size_t bytes;
    cl_icd_dispatch original;
} diversions[MOST_DRIVERS];
static size_t diversion_count;
static cl_icd_dispatch next_layer;
static bool is_layer;

// Every OpenCL object begins with a pointer to its driver's table.
static cl_icd_dispatch *table_of(const void *object) {
    return *(cl_icd_dispatch *const *)object;
}

const cl_icd_dispatch *below(const void *object) {
    if (is_layer) {
        return &next_layer;
    }
    for (size_t i = 0; i < diversion_count; i++) {
        if (diversions[i].table == table_of(object)) {
            return &diversions[i].original;
        }
    }
    return table_of(object);
}

cl_int answer(const void *bytes, size_t size, size_t capacity, void *value, size_t *size_out) {
    if (value && capacity < size) {
        return CL_INVALID_VALUE;
    }
    if (value) {
        memcpy(value, bytes, size);
    }
    if (size_out) {
        *size_out = size;
    }
    return CL_SUCCESS;
}

static void overlay(cl_icd_dispatch *table, const cl_icd_dispatch *hooks, size_t bytes) {
    for (size_t at = 0; at < bytes; at += sizeof(entry)) {
        entry hook = NULL;
        entry present = NULL;
        memcpy(&hook, (const char *)hooks + at, sizeof hook);
        memcpy(&present, (char *)table + at, sizeof present);
        if (hook && present) {
            memcpy((char *)table + at, &hook, sizeof hook);
        }
    }
}

void driver_stack(cl_icd_dispatch *table, const cl_icd_dispatch *hooks,
                  const cl_icd_dispatch *target, size_t entries) {
    if (is_layer) {
        return;
    }
    for (size_t i = 0; i < diversion_count; i++) {
        memcpy(diversions[i].table, &diversions[i].original, diversions[i].bytes);
    }
    memcpy(&next_layer, target, entries * sizeof(entry));
    is_layer = true;
    *table = next_layer;
    overlay(table, hooks, sizeof *table);
}

// A driver's table ends with the last call of its version of OpenCL.
static size_t table_bytes(cl_platform_id platform) {
    char version[NAME_BYTES] = "";
    PASS(clGetPlatformInfo, platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    return strcmp(version, "OpenCL 3.0") >= 0
               ? offsetof(cl_icd_dispatch, clSetContextDestructorCallback)
           : strcmp(version, "OpenCL 2.1") >= 0
               ? offsetof(cl_icd_dispatch, clSetProgramReleaseCallback)
           : strcmp(version, "OpenCL 2.0") >= 0
               ? offsetof(cl_icd_dispatch, clGetKernelSubGroupInfoKHR)
           : strcmp(version, "OpenCL 1.2") >= 0 ? offsetof(cl_icd_dispatch, clCreateFromGLTexture)
                                                : offsetof(cl_icd_dispatch, clCreateSubDevices);
}

void driver_divert(cl_platform_id platform, const cl_icd_dispatch *hooks) {
    cl_icd_dispatch *const table = table_of(platform);
    if (is_layer || below(platform) != table || diversion_count == MOST_DRIVERS) {
        return;
    }
    const size_t bytes = table_bytes(platform);
    const size_t into_page = (uintptr_t)table % (uintptr_t)sysconf(_SC_PAGESIZE);
    if (mprotect((char *)table - into_page, into_page + bytes, PROT_READ | PROT_WRITE) == 0) {
        struct diversion *const made = &diversions[diversion_count++];
        *made = (struct diversion){.table = table, .bytes = bytes};
        memcpy(&made->original, table, bytes);
        overlay(table, hooks, bytes);
    }
}
