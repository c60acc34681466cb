// What the ICD loader calls when OPENCL_LAYERS names this library.
#include "layer.h"

#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

cl_icd_dispatch driver;
test_clock *own_clock;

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

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return param_name == CL_LAYER_API_VERSION ? answer(&version, sizeof version, param_value_size,
                                                       param_value, param_value_size_ret)
                                              : CL_INVALID_VALUE;
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
    static cl_icd_dispatch table;
    *num_entries_ret = MIN(num_entries, (cl_uint)(sizeof table / sizeof(void *)));
    memcpy(&driver, target_dispatch, *num_entries_ret * sizeof(void *));
    rules_load();
    static test_clock unshared;
    own_clock = test_clock_open(getpid());
    own_clock = own_clock ? own_clock : &unshared;
    table = driver;
    imitated_time_install(&table);
    mapping_install(&table);
    commands_install(&table);
    clocks_install(&table);
    open_maps_install(&table);
    vendors_install(&table);
    devices_install(&table);
    calls_install(&table);
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
