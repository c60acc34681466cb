// The two ways into an application. A loader with layers finds this library in OPENCL_LAYERS.
// NVIDIA's has none, but takes it for one more driver in OCL_ICD_FILENAMES.
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "library/kernels.h"
#include "library/launch.h"
#include "library/link.h"
#include "library/queues.h"
#include "library/timing.h"

#define EXPORTED __attribute__((visibility("default")))

// From CL/cl_layer.h, which older distributions lack.
enum { LAYER_API_VERSION = 0x4240, LAYER_API_VERSION_100 = 100 };
EXPORTED cl_int clGetLayerInfo(cl_uint name, size_t capacity, void *value, size_t *size_out);
EXPORTED cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_out,
                            const cl_icd_dispatch **table_out);

enum { MOST_PLATFORMS = 16 };

// There are none if the command is gone, so that the application runs as it would without it.
static const cl_icd_dispatch *hooks(void) {
    static cl_icd_dispatch all;
    if (!board && link_start()) {
        queues_install(&all);
        timing_install(&all);
        recipes_install(&all);
        kernels_install(&all);
        launch_install(&all);
    }
    return &all;
}

cl_int clGetLayerInfo(cl_uint name, size_t capacity, void *value, size_t *size_out) {
    const cl_uint version = LAYER_API_VERSION_100;
    return name == LAYER_API_VERSION ? answer(&version, sizeof version, capacity, value, size_out)
                                     : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_out,
                   const cl_icd_dispatch **table_out) {
    static cl_icd_dispatch table;
    *entries_out = MIN(entries, (cl_uint)(sizeof table / sizeof(void *)));
    driver_stack(&table, hooks(), target, *entries_out);
    *table_out = &table;
    return CL_SUCCESS;
}

static void divert_library(const char *name) {
    void *const library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    void *(*const find)(const char *) =
        library ? (void *(*)(const char *))dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    cl_int (*const list)(cl_uint, cl_platform_id *, cl_uint *) =
        find ? (cl_int(*)(cl_uint, cl_platform_id *, cl_uint *))find("clIcdGetPlatformIDsKHR")
             : NULL;
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (list && list(MOST_PLATFORMS, platforms, &count) == CL_SUCCESS) {
        for (cl_uint i = 0; i < MIN(count, MOST_PLATFORMS); i++) {
            driver_divert(platforms[i], hooks());
        }
    }
}

// NVIDIA's loader cuts OCL_ICD_FILENAMES apart where it lies, so this process and its children see
// only the first name. Then this puts the library back after that one. Returns the whole list.
static const char *mend_named_drivers(void) {
    char *const named = getenv("OCL_ICD_FILENAMES");
    const char *const whole = getenv(DRIVERS_VARIABLE);
    if (!named || !whole || !strchr(whole, ':') || strchr(named, ':')) {
        return named;
    }
    for (size_t i = 0; whole[i]; i++) {
        if (named[i] != (whole[i] == ':' ? '\0' : whole[i])) {
            return named;
        }
    }
    const char *const own = strrchr(whole, ':');
    memcpy(named + strlen(named), own, strlen(own) + 1);
    return whole;
}

// Those that the loader opens: the ones named in the environment, and those of the vendors' folder.
static void divert_drivers(void) {
    char name[PATH_MAX];
    const char *named = mend_named_drivers();
    for (; named && *named; named += strspn(named, ":")) {
        const size_t length = strcspn(named, ":");
        snprintf(name, sizeof name, "%.*s", (int)length, named);
        if (length > 0) {
            divert_library(name);
        }
        named += length;
    }
    const char *const folder = getenv("OCL_ICD_VENDORS");
    snprintf(name, sizeof name, "%s/*.icd", folder ? folder : "/etc/OpenCL/vendors");
    glob_t found = {0};
    glob(name, GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *const file = fopen(found.gl_pathv[i], "re");
        if (file && fgets(name, sizeof name, file)) {
            name[strcspn(name, "\n")] = '\0';
            divert_library(name);
        }
        if (file) {
            fclose(file);
        }
    }
    globfree(&found);
}

// The first thing that a loader asks of a driver. With no answer it goes on to the next, and the
// application sees no further platform.
EXPORTED void *clGetExtensionFunctionAddress(const char *func_name) {
    static bool asked;
    (void)func_name;
    if (!asked) {
        asked = true;
        divert_drivers();
    }
    return NULL;
}
