// Kinds of device that cannot be run here, imitated from their vendors' documentation.
#include "layer.h"

#include <stdio.h>
#include <string.h>

enum { PCI_BUS_INFO = 0x410f, TOPOLOGY_AMD = 0x4037, BOARD_NAME_AMD, FREE_MEMORY_AMD };
enum { CAPABILITY_MAJOR_NV = 0x4000, CAPABILITY_MINOR_NV, SUB_GROUP_SIZES_INTEL = 0x4108 };

static cl_icd_dispatch below;

static cl_int list_extensions(cl_device_id device, size_t capacity, void *value, size_t *size_out) {
    const occasion at = {"clGetDeviceInfo"};
    char own[4096] = "";
    char all[sizeof own + 256];
    below.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof own, own, NULL);
    const rule *const added = fires(WITH, at);
    const rule *const lacking = fires(WITHOUT, at);
    char *const word = lacking ? strstr(own, lacking->text) : NULL;
    if (word) {
        memset(word, ' ', lacking->text_bytes);
    }
    snprintf(all, sizeof all, "%s %s%s%s%s%s", own, added ? added->text : "",
             fires(INTEL_MATRIX, at) ? " cl_intel_subgroup_matrix_multiply_accumulate" : "",
             fires(NVIDIA, at) ? " cl_nv_device_attribute_query" : "",
             fires(AMD, at) ? " cl_amd_device_attribute_query" : "",
             fires(PCI_BUS, at) ? " cl_khr_pci_bus_info" : "");
    return answer(all, strlen(all) + 1, capacity, value, size_out);
}

static cl_int describe_device(cl_device_id device, cl_device_info name, size_t capacity,
                              void *value, size_t *size_out) {
    static const char BOARD[] = "Radeon Imitation";
    static const char EMBEDDED_NAME[] = "EMBEDDED_PROFILE";
    const occasion at = {"clGetDeviceInfo"};
    const rule *r = NULL;
    if (name == CL_DEVICE_EXTENSIONS) {
        return list_extensions(device, capacity, value, size_out);
    }
    if (name == PCI_BUS_INFO && (r = fires(PCI_BUS, at))) {
        const cl_uint address[] = {0, (cl_uint)r->number, 0, 0};
        return answer(address, sizeof address, capacity, value, size_out);
    }
    if (name == TOPOLOGY_AMD && fires(AMD, at)) {
        const cl_uchar topology[24] = {1, [21] = 0xc3, 2, 1};
        return answer(topology, sizeof topology, capacity, value, size_out);
    }
    if (name == BOARD_NAME_AMD && fires(AMD, at)) {
        return answer(BOARD, sizeof BOARD, capacity, value, size_out);
    }
    if (name == FREE_MEMORY_AMD && (r = fires(AMD, at))) {
        const size_t kib[] = {(size_t)r->number / 1024, (size_t)r->number / 1024};
        return answer(kib, sizeof kib, capacity, value, size_out);
    }
    if ((name == CAPABILITY_MAJOR_NV || name == CAPABILITY_MINOR_NV) && (r = fires(NVIDIA, at))) {
        const cl_uint digits[] = {(cl_uint)r->number / 10, (cl_uint)r->number % 10};
        return answer(&digits[name - CAPABILITY_MAJOR_NV], sizeof *digits, capacity, value,
                      size_out);
    }
    if (name == SUB_GROUP_SIZES_INTEL && (r = fires(INTEL_MATRIX, at))) {
        const size_t sizes[] = {32, (size_t)r->number};
        return answer(sizes, sizeof sizes, capacity, value, size_out);
    }
    if (name == CL_DEVICE_MEM_BASE_ADDR_ALIGN && (r = fires(ALIGNMENT, at))) {
        return answer(&(cl_uint){8 * (cl_uint)r->number}, sizeof(cl_uint), capacity, value,
                      size_out);
    }
    if (name == CL_DEVICE_PROFILE && fires(EMBEDDED, at)) {
        return answer(EMBEDDED_NAME, sizeof EMBEDDED_NAME, capacity, value, size_out);
    }
    return below.clGetDeviceInfo(device, name, capacity, value, size_out);
}

static cl_mem create_sub_buffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *code) {
    const rule *const r = fires(ALIGNMENT, (occasion){"clCreateSubBuffer"});
    if (r && ((const cl_buffer_region *)region)->origin % (size_t)r->number != 0) {
        *code = CL_MISALIGNED_SUB_BUFFER_OFFSET;
        return NULL;
    }
    return below.clCreateSubBuffer(whole, flags, type, region, code);
}

// The embedded profile need not have 64-bit integers, so any use of their names is an error.
static cl_program create_program(cl_context context, cl_uint count, const char **parts,
                                 const size_t *lengths, cl_int *code) {
    const char *all[8] = {"#define long @\n#define ulong @\n"};
    if (lengths || count >= COUNT_OF(all) ||
        !fires(EMBEDDED, (occasion){"clCreateProgramWithSource"})) {
        return below.clCreateProgramWithSource(context, count, parts, lengths, code);
    }
    memcpy(all + 1, parts, count * sizeof *parts);
    return below.clCreateProgramWithSource(context, count + 1, all, NULL, code);
}

void vendors_install(cl_icd_dispatch *table) {
    below = *table;
    table->clGetDeviceInfo = describe_device;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clCreateProgramWithSource = create_program;
}
