# peers.sh builds this where it runs. Building it with the tests keeps it under the same checks.
add_executable(bare_launch peers/bare_launch.c)
target_link_libraries(bare_launch PRIVATE OpenCL::OpenCL)
set_target_properties(bare_launch PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# The slower driver of ab-rates.sh.
add_library(slow_layer MODULE slow_layer.c)
target_include_directories(slow_layer PRIVATE ${OpenCL_INCLUDE_DIRS})
