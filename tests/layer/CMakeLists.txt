# An OpenCL layer that makes a healthy driver misbehave. docs/faults.md says how to use it.
add_library(fault_layer MODULE calls.c clocks.c commands.c devices.c layer.c mapping.c rules.c)
target_include_directories(fault_layer PRIVATE "${PROJECT_SOURCE_DIR}/common" ${OpenCL_INCLUDE_DIRS})
set_target_properties(fault_layer PROPERTIES C_VISIBILITY_PRESET hidden)
