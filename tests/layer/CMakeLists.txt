# An OpenCL layer that makes a healthy driver misbehave. tests/README.md says how to use it.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(fault_layer MODULE ${sources} "${PROJECT_SOURCE_DIR}/common/os/posix_test_clock.c")
target_include_directories(fault_layer PRIVATE "${PROJECT_SOURCE_DIR}/common" ${OpenCL_INCLUDE_DIRS})
set_target_properties(fault_layer PROPERTIES C_VISIBILITY_PRESET hidden)
if(CLSWEEP_SANITIZE) # the programs of --emit-c load it too, and have no sanitizer's runtime
  target_compile_options(fault_layer PRIVATE -fno-sanitize=all)
  target_link_options(fault_layer PRIVATE -fno-sanitize=all)
endif()
