# peers.sh builds these where it runs. Building them with the tests keeps them under the same checks.
foreach(peer IN ITEMS bare_launch store_probe)
  add_executable(${peer} peers/${peer}.c)
  target_link_libraries(${peer} PRIVATE OpenCL::OpenCL)
  set_target_properties(${peer} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()

# The slower driver of ab-rates.sh.
add_library(slow_layer MODULE slow_layer.c)
target_include_directories(slow_layer PRIVATE ${OpenCL_INCLUDE_DIRS})

# mutants.sh also builds its own copy.
add_executable(mutants_truth mutants/truth.c)
target_link_libraries(mutants_truth PRIVATE OpenCL::OpenCL m)
set_target_properties(mutants_truth PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
