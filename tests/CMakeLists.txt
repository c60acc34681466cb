find_package(cmocka REQUIRED)
find_program(BATS bats)
if(NOT BATS)
  clsweep_missing("Bats was" bats bats)
endif()

# Helpers and test programs stay out of bin/, which holds only what gets installed.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_subdirectory(application)
add_subdirectory(layer)

add_library(imitated_nvml MODULE data/nvml.c)
set_target_properties(imitated_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY nvml)
target_compile_options(imitated_nvml PRIVATE -Wno-missing-prototypes -Wno-unused-parameter)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE compute_benchmark latency_benchmark room_tune room_program room_compare cmocka)
  add_test(NAME unit/${name} COMMAND ${name})
endforeach()

# `clsweep run` as a 32-bit x86 would compute: these are all the sources that work out expected floats,
# and they take the place of their libraries' objects.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_executable(run_x87 "${PROJECT_BINARY_DIR}/bench/run_main.c" ../common/patterns/pattern.c
                 ../bench/compute/chains.c ../bench/compute/matrix.c ../bench/square.c ../bench/stream.c)
  foreach(name square stream)
    set_source_files_properties(../bench/${name}.c PROPERTIES COMPILE_DEFINITIONS CLSWEEP_NAME="${name}")
  endforeach()
  set_source_files_properties("${PROJECT_BINARY_DIR}/bench/run_main.c" PROPERTIES COMPILE_DEFINITIONS CLSWEEP_NAME="run")
  target_compile_definitions(run_x87 PRIVATE CLSWEEP_SUMMARY="")
  target_compile_options(run_x87 PRIVATE -mfpmath=387 -O1)
  target_link_libraries(run_x87 PRIVATE $<TARGET_PROPERTY:clsweep-run,LINK_LIBRARIES>)
  set_target_properties(run_x87 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

# scripts/fuzz.sh links these. Compiling them here keeps them in step with the code.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzz_targets OBJECT ${fuzz_sources})
target_link_libraries(fuzz_targets PRIVATE room_tune)

file(GLOB command_tests CONFIGURE_DEPENDS commands/*.bats)
foreach(source IN LISTS command_tests)
  get_filename_component(name "${source}" NAME_WE)
  add_test(NAME commands/${name} COMMAND "${BATS}" --print-output-on-failure "${source}")
  set_tests_properties(commands/${name} PROPERTIES TIMEOUT 1800
                       ENVIRONMENT "CLSWEEP_BUILD=${PROJECT_BINARY_DIR}")
endforeach()

# CTest starts these first. They take longest.
set_tests_properties(commands/crashes commands/rounds commands/docs commands/runtimes
                     commands/failing_calls commands/files commands/clocks PROPERTIES COST 100)
