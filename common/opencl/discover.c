#include "opencl/discover.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"

enum { MOST_HANDLES = 256, NVIDIA_VENDOR_ID = 0x10de };

// Queries of extensions that older headers lack.
enum {
    PCI_BUS_INFO_KHR = 0x410f,
    PCI_BUS_NV = 0x4008,
    PCI_SLOT_NV = 0x4009,
    PCI_DOMAIN_NV = 0x400a,
    COMPUTE_CAPABILITY_MAJOR_NV = 0x4000,
    COMPUTE_CAPABILITY_MINOR_NV = 0x4001,
    SUB_GROUP_SIZES_INTEL = 0x4108,
    TOPOLOGY_AMD = 0x4037,
    BOARD_NAME_AMD = 0x4038,
    FREE_MEMORY_AMD = 0x4039,
};

// Exactly one of `platform` and `device` is set.
static cl_int query(cl_platform_id platform, cl_device_id device, cl_uint name, size_t size,
                    void *value, size_t *needed) {
    return platform ? CALL(clGetPlatformInfo, platform, name, size, value, needed)
                    : CALL(clGetDeviceInfo, device, name, size, value, needed);
}

static void query_text(scope *s, cl_platform_id platform, cl_device_id device, cl_uint name,
                       text *out) {
    const char *const call = platform ? "clGetPlatformInfo" : "clGetDeviceInfo";
    size_t size = 0;
    if (!scope_check(s, query(platform, device, name, 0, NULL, &size), call) || size == 0) {
        return;
    }
    char *const raw = allocate(size + 1, 1);
    scope_check(s, query(platform, device, name, size, raw, NULL), call);
    // Names come padded with NULs, and with NULs in the middle.
    for (char *nul = raw; (nul = memchr(nul, 0, size - (size_t)(nul - raw)));) {
        *nul = ' ';
    }
    text_add(out, raw);
    free(raw);
}

static void query_line(scope *s, cl_platform_id platform, cl_device_id device, cl_uint name,
                       char *field, size_t size) {
    text value = {0};
    query_text(s, platform, device, name, &value);
    copy_line(field, size, text_string(&value));
    text_free(&value);
}

// Reads a property of 4 or 8 bytes. With no scope it is optional, and reads 0 when refused.
static int64_t query_number(scope *s, cl_device_id device, cl_device_info name, size_t size) {
    union {
        uint32_t narrow;
        uint64_t wide;
    } value = {.wide = 0};
    const cl_int code = CALL(clGetDeviceInfo, device, name, size, &value, NULL);
    if (s) {
        scope_check(s, code, "clGetDeviceInfo");
    }
    return code != CL_SUCCESS ? 0 : size == 4 ? value.narrow : (int64_t)MIN(value.wide, INT64_MAX);
}

static void describe_limits(scope *s, cl_device_id device, device_info *info) {
    static const struct {
        cl_device_info name;
        size_t size, offset;
    } LIMITS[] = {
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), offsetof(device_info, memory_bytes)},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), offsetof(device_info, max_buffer_bytes)},
        {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof(cl_ulong), offsetof(device_info, cache_bytes)},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), offsetof(device_info, local_memory_bytes)},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), offsetof(device_info, max_local)},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), offsetof(device_info, compute_units)},
        {CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof(cl_uint), offsetof(device_info, clock_mhz)},
        {CL_DEVICE_ADDRESS_BITS, sizeof(cl_uint), offsetof(device_info, address_bits)},
        {CL_DEVICE_PROFILING_TIMER_RESOLUTION, sizeof(size_t),
         offsetof(device_info, timer_resolution_ns)},
    };
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        *(int64_t *)((char *)info + LIMITS[i].offset) =
            query_number(s, device, LIMITS[i].name, LIMITS[i].size);
    }
    const int64_t alignment_bits =
        query_number(s, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof(cl_uint));
    for (info->guard_bytes = LEAST_GUARD_BYTES; 8 * info->guard_bytes < alignment_bits;) {
        info->guard_bytes *= 2;
    }
    if (query_number(s, device, CL_DEVICE_IMAGE_SUPPORT, sizeof(cl_bool))) {
        info->traits |= TRAIT_IMAGES;
        info->max_image_sides[0] =
            query_number(s, device, CL_DEVICE_IMAGE2D_MAX_WIDTH, sizeof(size_t));
        info->max_image_sides[1] =
            query_number(s, device, CL_DEVICE_IMAGE2D_MAX_HEIGHT, sizeof(size_t));
    }
    size_t sizes[16] = {0};
    CHECK(s, clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
    for (size_t i = 0; i < 3; i++) {
        info->max_local_per_dimension[i] = (int64_t)MIN(sizes[i], INT32_MAX);
    }
}

static bool is_version_2(const char *version) {
    return strncmp(version, "OpenCL ", 7) == 0 && strtol(version + 7, NULL, 10) >= 2;
}

static void describe_kind(scope *s, cl_device_id device, bool platform_has_svm, device_info *info) {
    const int64_t type = query_number(s, device, CL_DEVICE_TYPE, sizeof(cl_device_type));
    // The type is a bit field, and Oclgrind sets every bit.
    const bool simulated = (type & CL_DEVICE_TYPE_GPU) && (type & CL_DEVICE_TYPE_CPU);
    info->type = simulated                           ? DEVICE_OTHER
                 : type & CL_DEVICE_TYPE_GPU         ? DEVICE_GPU
                 : type & CL_DEVICE_TYPE_CPU         ? DEVICE_CPU
                 : type & CL_DEVICE_TYPE_ACCELERATOR ? DEVICE_ACCELERATOR
                                                     : DEVICE_OTHER;
    const int64_t floats = query_number(s, device, CL_DEVICE_SINGLE_FP_CONFIG, sizeof(cl_bitfield));
    const int64_t vendor = query_number(s, device, CL_DEVICE_VENDOR_ID, sizeof(cl_uint));
    const bool unified = query_number(NULL, device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof(cl_bool));
    // A 2.0 call on a 1.2 platform crashes in the loader.
    const int64_t svm =
        platform_has_svm && is_version_2(info->opencl) && loader_svm_calls()
            ? query_number(NULL, device, CL_DEVICE_SVM_CAPABILITIES, sizeof(cl_bitfield))
            : 0;
    info->traits |= (unified || (type & CL_DEVICE_TYPE_CPU) ? TRAIT_HOST_MEMORY : 0) |
                    (svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER ? TRAIT_SVM_COARSE : 0) |
                    (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER ? TRAIT_SVM_FINE : 0) |
                    (floats & CL_FP_ROUND_TO_NEAREST ? TRAIT_ROUNDS_TO_NEAREST : 0) |
                    (simulated ? TRAIT_SIMULATED : 0) |
                    // NVIDIA gives 256 as the limit of kernels that run with 1024.
                    (vendor == NVIDIA_VENDOR_ID ? TRAIT_UNDERSTATES_GROUP_LIMIT : 0);
}

static void describe_bus(cl_device_id device, const char *extensions, device_info *info) {
    cl_uint address[4] = {0}; // domain, bus, device, function
    bool known = false;
    // PoCL answers these queries for a CPU, so the extension string decides.
    if (choice_index(extensions, "cl_khr_pci_bus_info") >= 0) {
        known = CALL(clGetDeviceInfo, device, PCI_BUS_INFO_KHR, sizeof address, address, NULL) == 0;
    } else if (choice_index(extensions, "cl_nv_device_attribute_query") >= 0) {
        known = CALL(clGetDeviceInfo, device, PCI_BUS_NV, sizeof *address, &address[1], NULL) == 0;
        const cl_uint slot = (cl_uint)query_number(NULL, device, PCI_SLOT_NV, sizeof slot);
        address[0] = (cl_uint)query_number(NULL, device, PCI_DOMAIN_NV, sizeof *address);
        address[2] = slot >> 3;
        address[3] = slot & 7;
    } else if (info->traits & TRAIT_AMD_ATTRIBUTES) {
        enum { ON_PCIE = 1 };
        struct {
            cl_uint type;
            cl_uchar unused[17], bus, device, function;
        } topology = {0};
        known =
            CALL(clGetDeviceInfo, device, TOPOLOGY_AMD, sizeof topology, &topology, NULL) == 0 &&
            topology.type == ON_PCIE;
        address[1] = topology.bus;
        address[2] = topology.device;
        address[3] = topology.function;
    }
    if (known) {
        snprintf(info->bus, sizeof info->bus, "pci-%04x:%02x:%02x.%x", address[0],
                 address[1] & 0xff, address[2] & 0xff, address[3] & 0xf);
    }
}

static void describe_extensions(scope *s, cl_device_id device, device_info *info) {
    static const struct {
        const char *word;
        device_trait trait;
    } TRAITS[] = {
        {"FULL_PROFILE", TRAIT_INT64},
        {"cles_khr_int64", TRAIT_INT64},
        {"cl_khr_fp64", TRAIT_FP64},
        {"cl_khr_fp16", TRAIT_FP16},
        {"cl_khr_integer_dot_product", TRAIT_INTEGER_DOT},
        {"cl_amd_device_attribute_query", TRAIT_AMD_ATTRIBUTES},
    };
    text words = {0};
    query_text(s, NULL, device, CL_DEVICE_PROFILE, &words);
    query_text(s, NULL, device, CL_DEVICE_EXTENSIONS, &words);
    for (size_t i = 0; i < COUNT_OF(TRAITS); i++) {
        info->traits |=
            choice_index(text_string(&words), TRAITS[i].word) >= 0 ? TRAITS[i].trait : 0;
    }
    if (choice_index(text_string(&words), "cl_nv_device_attribute_query") >= 0) {
        info->compute_capability =
            10 * query_number(NULL, device, COMPUTE_CAPABILITY_MAJOR_NV, sizeof(cl_uint)) +
            query_number(NULL, device, COMPUTE_CAPABILITY_MINOR_NV, sizeof(cl_uint));
    }
    if (choice_index(text_string(&words), "cl_intel_subgroup_matrix_multiply_accumulate") >= 0) {
        size_t sizes[8] = {0};
        CALL(clGetDeviceInfo, device, SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, NULL);
        info->matrix_sub_group = (int64_t)sizes[0];
        for (size_t i = 1; i < COUNT_OF(sizes) && sizes[i] > 0; i++) {
            info->matrix_sub_group = MIN(info->matrix_sub_group, (int64_t)sizes[i]);
        }
    }
    if (info->traits & TRAIT_AMD_ATTRIBUTES) { // whose device's name is only its instruction set
        query_line(&(scope){0}, NULL, device, BOARD_NAME_AMD, info->model, sizeof info->model);
    }
    // On Arm, PoCL has only its own driver's name for the processor, such as `pthread`.
    if (info->type == DEVICE_CPU && !strchr(info->name, ' ')) {
        const device_info host = device_for_host();
        memcpy(info->model, host.model, sizeof info->model);
    }
    if (!*info->model) {
        memcpy(info->model, info->name, sizeof info->model);
    }
    describe_bus(device, text_string(&words), info);
    text_free(&words);
}

static void describe_device(scope *s, cl_device_id device, bool platform_has_svm,
                            device_info *info) {
    query_line(s, NULL, device, CL_DEVICE_NAME, info->name, sizeof info->name);
    query_line(s, NULL, device, CL_DEVICE_VERSION, info->opencl, sizeof info->opencl);
    // A spreadsheet would take a bare version for a number or a date.
    text driver = {0};
    text_printf(&driver, "%s ", info->platform);
    query_text(s, NULL, device, CL_DRIVER_VERSION, &driver);
    copy_line(info->driver, sizeof info->driver, text_string(&driver));
    text_free(&driver);
    describe_limits(s, device, info);
    describe_kind(s, device, platform_has_svm, info);
    describe_extensions(s, device, info);
}

// Having none is ordinary for both lists, and leaves the count unwritten.
static cl_uint list_platforms(scope *s, cl_platform_id platforms[MOST_HANDLES]) {
    cl_uint count = 0;
    const cl_int code = CALL(clGetPlatformIDs, MOST_HANDLES, platforms, &count);
    return code != CL_PLATFORM_NOT_FOUND_KHR && scope_check(s, code, "clGetPlatformIDs")
               ? MIN(count, MOST_HANDLES)
               : 0;
}

static cl_uint list_devices(scope *s, cl_platform_id platform, cl_device_id devices[MOST_HANDLES]) {
    cl_uint count = 0;
    const cl_int code =
        CALL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, MOST_HANDLES, devices, &count);
    return code != CL_DEVICE_NOT_FOUND && scope_check(s, code, "clGetDeviceIDs")
               ? MIN(count, MOST_HANDLES)
               : 0;
}

static void report_problem(const discovery *report, const scope *s, const char *what,
                           const char *platform) {
    if (!scope_ok(s)) {
        text message = {0};
        text_printf(&message, "could not list %s%s: %s\n", what, platform, s->failure.detail);
        report->problem(report->context, text_string(&message));
        text_free(&message);
    }
}

static void discover_platform(const discovery *report, cl_platform_id platform, device_info *next) {
    scope s = {0};
    char version[128];
    query_line(&s, platform, NULL, CL_PLATFORM_NAME, next->platform, sizeof next->platform);
    report->platform(report->context, next->platform);
    query_line(&s, platform, NULL, CL_PLATFORM_VERSION, version, sizeof version);
    report_problem(report, &s, "the name or version of a platform", "");
    s = (scope){0}; // its devices may work all the same
    cl_device_id devices[MOST_HANDLES];
    const cl_uint count = list_devices(&s, platform, devices);
    report_problem(report, &s, "the devices of ", next->platform);
    uint64_t places[MOST_HANDLES];
    for (cl_uint slot = 0; slot < count; slot++, next->index++) {
        scope own = {0};
        device_info info = *next;
        info.slot = slot;
        describe_device(&own, devices[slot], is_version_2(version), &info);
        // The tiles of one card are devices with the same name and bus.
        places[slot] = hash_string(hash_string(0, info.name), info.bus);
        for (cl_uint before = 0; *info.bus && before < slot; before++) {
            info.part += places[before] == places[slot];
        }
        report_problem(report, &own, "a device of ", next->platform);
        if (scope_ok(&own)) {
            report->device(report->context, &info);
        }
    }
}

void discover_devices(const discovery *report) {
    scope s = {0};
    cl_platform_id platforms[MOST_HANDLES];
    const cl_uint count = list_platforms(&s, platforms);
    report_problem(report, &s, "the platforms", "");
    for (device_info next = {0}; next.platform_slot < count; next.platform_slot++) {
        discover_platform(report, platforms[next.platform_slot], &next);
    }
}

cl_device_id find_device(scope *s, const device_info *wanted) {
    cl_platform_id platforms[MOST_HANDLES];
    cl_device_id devices[MOST_HANDLES];
    char name[sizeof wanted->name];
    if (wanted->platform_slot < list_platforms(s, platforms) &&
        wanted->slot < list_devices(s, platforms[wanted->platform_slot], devices)) {
        query_line(s, NULL, devices[wanted->slot], CL_DEVICE_NAME, name, sizeof name);
        if (strcmp(name, wanted->name) == 0) {
            return devices[wanted->slot];
        }
    }
    scope_fail(s, FAILURE_CALL, "the driver no longer lists this device");
    return NULL;
}

int64_t free_device_bytes(cl_device_id device, const device_info *info) {
    size_t kib[2] = {0}; // in all, and in the largest block
    const bool known =
        (info->traits & TRAIT_AMD_ATTRIBUTES) &&
        CALL(clGetDeviceInfo, device, FREE_MEMORY_AMD, sizeof kib, kib, NULL) == CL_SUCCESS;
    return known ? saturating_product((int64_t)MIN(kib[0], INT64_MAX), KIB) : INT64_MAX;
}
